/* Abbreviation tables, compiled so that most entries are skipped with one addition. */
#include "minidwarf/internal.h"

static bool is_foreign_origin(const struct attribute *attribute)
{
	return (attribute->name == DW_AT_abstract_origin ||
	        attribute->name == DW_AT_specification) &&
	       (attribute->form < DW_FORM_ref1 || attribute->form > DW_FORM_ref_udata);
}

static uint16_t read_short_number(struct dw_cursor *cursor)
{
	uint64_t number = dw_leb(cursor);

	if (number > UINT16_MAX)
		dw_fail(cursor, "a tag, attribute or form is out of range");
	return (uint16_t)number;
}

static void read_attributes(struct dw_cursor *cursor, struct dw_abbreviations *table,
                            struct abbreviation *abbreviation)
{
	for (;;) {
		struct attribute attribute = {.position = abbreviation->size};

		attribute.name = read_short_number(cursor);
		attribute.form = read_short_number(cursor);
		if (!attribute.name && !attribute.form)
			return;
		if (abbreviation->attribute_count == DW_MAX_ATTRIBUTES ||
		    table->attribute_count == DW_MAX_ABBREVIATED) {
			dw_fail(cursor, "there are too many attributes");
			return;
		}
		if (!dw_grow(cursor, &table->attributes, table->attribute_count, sizeof(attribute)))
			return;
		if (attribute.name == DW_AT_sibling && attribute.form == DW_FORM_ref4)
			abbreviation->sibling = abbreviation->size;
		if (attribute.form == DW_FORM_implicit_const) {
			attribute.position = (uint32_t)(cursor->at - table->offset);
			dw_leb(cursor);
		}

		unsigned size = abbreviation->size +
		                dw_encoded_size(&table->format, dw_form_encoding(attribute.form));

		abbreviation->size = size < VARIES ? (uint16_t)size : VARIES;
		abbreviation->attribute_count++;
		table->has_foreign_origins |= is_foreign_origin(&attribute);
		table->attributes[table->attribute_count++] = attribute;
	}
}

static void read_table(const struct dw_unit *unit, struct dw_abbreviations *table)
{
	struct dw_cursor cursor =
	        dw_cursor(sibling_section(unit->section, DW_ABBREV), unit->abbrev_base);

	table->section = unit->section;
	table->offset = unit->abbrev_base;
	table->format = unit->format;
	table->has_foreign_origins = false;
	table->count = table->attribute_count = 0;
	while (dw_more(&cursor)) {
		struct abbreviation abbreviation = {
		        .code = (uint32_t)dw_leb(&cursor),
		        .first_attribute = (uint32_t)table->attribute_count,
		        .sibling = VARIES,
		};

		if (!abbreviation.code)
			return;
		abbreviation.tag = read_short_number(&cursor);
		abbreviation.has_children = dw_byte(&cursor);
		read_attributes(&cursor, table, &abbreviation);
		if (table->count == DW_MAX_ABBREVIATED)
			dw_fail(&cursor, "there are too many abbreviations");
		else if (dw_grow(&cursor, &table->items, table->count, sizeof(abbreviation)))
			table->items[table->count++] = abbreviation;
	}
}

static bool serves(const struct dw_abbreviations *table, const struct dw_unit *unit)
{
	return table->offset == unit->abbrev_base && table->section == unit->section &&
	       table->format.version == unit->format.version &&
	       table->format.offset_size == unit->format.offset_size &&
	       table->format.address_size == unit->format.address_size;
}

const struct dw_abbreviations *dw_abbreviations(struct dw_unit *unit)
{
	if (unit->abbreviations && serves(unit->abbreviations, unit))
		return unit->abbreviations;

	struct dw_reader *reader = unit->section->file->reader;

	for (size_t i = 0; i < ABBREVIATION_TABLES; i++) {
		unit->abbreviations = &reader->tables[i];
		if (serves(unit->abbreviations, unit))
			return unit->abbreviations;
	}
	unit->abbreviations = &reader->tables[reader->next_table++ % ABBREVIATION_TABLES];
	read_table(unit, unit->abbreviations);
	return unit->abbreviations;
}

bool dw_has_foreign_origins(struct dw_unit *unit)
{
	return dw_abbreviations(unit)->has_foreign_origins;
}
