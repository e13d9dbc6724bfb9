/* Abbreviation tables, compiled so that most entries are skipped with one addition. */
#include "minidwarf/internal.h"

enum {
	STANDARD_FORMS = DW_FORM_addrx4 + 1
};

static bool is_foreign_origin(const struct attribute *attribute)
{
	return (attribute->name == DW_AT_abstract_origin ||
	        attribute->name == DW_AT_specification || attribute->name == DW_AT_signature) &&
	       (attribute->form < DW_FORM_ref1 || attribute->form > DW_FORM_ref_udata);
}

static void add_attribute(struct dw_cursor *cursor, struct dw_abbreviations *table,
                          struct attribute attribute)
{
	size_t count = table->attribute_count;

	table->has_foreign_origins |= is_foreign_origin(&attribute);
	if (count & (count - 1) || dw_grow(cursor, &table->attributes, count, sizeof(attribute)))
		table->attributes[table->attribute_count++] = attribute;
}

static unsigned form_size(const struct dw_format *format, size_t form)
{
	return dw_encoded_size(format, dw_form_encoding(form));
}

static void read_attributes(struct dw_cursor *cursor, struct dw_abbreviations *table,
                            struct abbreviation *abbreviation, const uint16_t *form_sizes)
{
	unsigned size = 0;

	abbreviation->size = abbreviation->attribute_count = 0;
	for (size_t count = 0; count <= DW_MAX_ATTRIBUTES; count++) {
		size_t name = read_code_number(cursor), form = read_code_number(cursor);
		struct attribute attribute = {(uint16_t)name, (uint16_t)form, size};

		if (!name && !form) {
			abbreviation->size = (uint16_t)size;
			abbreviation->attribute_count = (uint8_t)count;
			return;
		}
		if ((name | form) > UINT16_MAX || table->attribute_count == DW_MAX_ABBREVIATED)
			break;
		if (name == DW_AT_sibling && form == DW_FORM_ref4)
			abbreviation->sibling = (uint16_t)size;
		if (form == DW_FORM_implicit_const) {
			attribute.position = (uint32_t)(cursor->at - table->offset);
			dw_leb(cursor);
		}
		add_attribute(cursor, table, attribute);
		size += form < STANDARD_FORMS ? form_sizes[form] : form_size(&table->format, form);
		if (size > VARIES)
			size = VARIES;
	}
	dw_fail(cursor, "an abbreviation is too large");
}

static void read_table(const struct dw_unit *unit, struct dw_abbreviations *table)
{
	struct dw_cursor cursor =
	        dw_cursor(sibling_section(unit->section, DW_ABBREV), unit->abbrev_base);
	uint16_t form_sizes[STANDARD_FORMS];

	for (size_t form = 0; form < STANDARD_FORMS; form++)
		form_sizes[form] = (uint16_t)form_size(&unit->format, form);
	table->section = unit->section;
	table->offset = unit->abbrev_base;
	table->format = unit->format;
	table->has_foreign_origins = false;
	table->count = table->attribute_count = 0;
	while (dw_more(&cursor) &&
	       dw_grow(&cursor, &table->items, table->count, sizeof(*table->items))) {
		struct abbreviation *abbreviation = &table->items[table->count];

		abbreviation->code = (uint32_t)dw_leb(&cursor);
		if (!abbreviation->code)
			return;
		abbreviation->first_attribute = (uint32_t)table->attribute_count;
		abbreviation->sibling = VARIES;
		abbreviation->tag = (uint16_t)dw_leb(&cursor);
		abbreviation->has_children = dw_byte(&cursor);
		read_attributes(&cursor, table, abbreviation, form_sizes);
		if (++table->count == DW_MAX_ABBREVIATED)
			dw_fail(&cursor, "there are too many abbreviations");
	}
}

static bool serves(const struct dw_abbreviations *table, const struct dw_unit *unit)
{
	return table->offset == unit->abbrev_base && table->section == unit->section &&
	       !memcmp(&table->format, &unit->format, sizeof(unit->format));
}

const struct dw_abbreviations *dw_abbreviations(struct dw_unit *unit)
{
	if (unit->abbreviations && unit->abbreviations->user == unit)
		return unit->abbreviations;

	struct dw_reader *reader = unit->section->file->reader;
	struct dw_abbreviations *table = reader->tables, *end = table + ABBREVIATION_TABLES;

	while (table < end && !serves(table, unit))
		table++;
	if (table == end) {
		table = &reader->tables[reader->next_table++ % ABBREVIATION_TABLES];
		read_table(unit, table);
	}
	table->user = unit;
	unit->abbreviations = table;
	return table;
}

bool dw_has_foreign_origins(struct dw_unit *unit)
{
	return dw_abbreviations(unit)->has_foreign_origins;
}
