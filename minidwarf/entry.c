/* Walking the tree of entries, and reading their attributes. */
#include "minidwarf/internal.h"

static struct dw_cursor unit_cursor(const struct dw_unit *unit, size_t offset)
{
	return (struct dw_cursor){unit->section, offset, unit->end};
}

static const struct abbreviation *search_code(const struct dw_abbreviations *table,
                                              struct dw_cursor *cursor, size_t code)
{
	for (size_t i = 0; i < table->count; i++)
		if (table->items[i].code == code)
			return &table->items[i];
	dw_fail(cursor, "an abbreviation is unknown");
	return NULL;
}

/* NULL for the entry that ends a list of children, and on error. */
HOT const struct abbreviation *find_code(const struct dw_abbreviations *table,
                                         struct dw_cursor *cursor, size_t code)
{
	if (!code)
		return NULL;
	/* Compilers number them in order. */
	if (code <= table->count && table->items[code - 1].code == code)
		return &table->items[code - 1];
	return search_code(table, cursor, code);
}

/* Moves from an entry's first attribute to the one at `index`, which may be one past the last. */
static void skip_attributes(struct dw_unit *unit, const struct attribute *attributes, size_t index,
                            struct dw_cursor *cursor)
{
	size_t known = index - 1;

	while (known && (attributes[known].position == VARIES ||
	                 attributes[known].form == DW_FORM_implicit_const))
		known--;
	if (known)
		dw_skip(cursor, attributes[known].position);
	for (; known < index; known++)
		dw_read_form(unit, &unit->format, cursor, attributes[known].form, NULL);
}

static void land(struct dw_entry *entry, const struct dw_abbreviations *table,
                 const struct abbreviation *abbreviation, const struct dw_cursor *cursor)
{
	entry->attributes = cursor->at;
	entry->abbreviation = (uint32_t)(abbreviation - table->items);
	entry->tag = abbreviation->tag;
}

static bool read_entry(struct dw_unit *unit, uint64_t offset, struct dw_entry *entry)
{
	const struct dw_abbreviations *table = dw_abbreviations(unit);
	struct dw_cursor cursor = unit_cursor(unit, unit->start);

	dw_skip(&cursor, offset);
	*entry = (struct dw_entry){.unit = unit, .offset = cursor.at};

	size_t code = cursor.at >= unit->root && dw_more(&cursor) ? dw_small_leb(&cursor) : 0;
	const struct abbreviation *abbreviation = find_code(table, &cursor, code);

	if (!abbreviation)
		return dw_fail(&cursor, "a reference leads to no entry");
	land(entry, table, abbreviation, &cursor);
	return true;
}

bool dw_root(struct dw_unit *unit, struct dw_entry *root)
{
	if (!read_entry(unit, unit->root - unit->start, root))
		return false;
	if (!unit->is_prepared)
		dw_prepare_unit(root);
	return true;
}

bool dw_entry_at(struct dw_unit *unit, uint64_t offset, struct dw_entry *entry)
{
	return (unit->is_prepared || dw_root(unit, entry)) && read_entry(unit, offset, entry);
}

HOT void skip_bytes(struct dw_cursor *cursor, size_t size)
{
	if (size <= cursor->end - cursor->at)
		cursor->at += size;
	else
		dw_skip(cursor, size);
}

/* Follows a sibling link. One that goes backwards or leaves the unit is an error. */
HOT void skip_to_sibling(const struct dw_unit *unit, const struct abbreviation *abbreviation,
                         struct dw_cursor *cursor)
{
	skip_bytes(cursor, abbreviation->sibling);

	size_t link = cursor->at - unit->start;
	size_t sibling = window_has(cursor, 4)
	                         ? load_word(window_bytes(cursor), unit->section->file->big_endian)
	                         : (size_t)dw_fixed(cursor, 4);

	skip_bytes(cursor, sibling >= link + 4 ? sibling - (cursor->at - unit->start) : SIZE_MAX);
}

HOT bool is_among(unsigned tag, unsigned wanted)
{
	static const uint8_t groups[] = {
	        [DW_TAG_subprogram] = DW_FUNCTIONS, [DW_TAG_inlined_subroutine] = DW_INLINED,
	        [DW_TAG_lexical_block] = DW_BLOCKS, [DW_TAG_try_block] = DW_BLOCKS,
	        [DW_TAG_catch_block] = DW_BLOCKS,   [DW_TAG_structure_type] = DW_RECORDS,
	        [DW_TAG_class_type] = DW_RECORDS,   [DW_TAG_union_type] = DW_RECORDS,
	        [DW_TAG_namespace] = DW_NAMESPACES, [DW_TAG_module] = DW_NAMESPACES,
	        [DW_TAG_variable] = DW_VARIABLES,
	};

	return (DW_ANY | groups[tag < sizeof(groups) ? tag : 0]) & wanted;
}

bool dw_is(const struct dw_entry *entry, unsigned groups)
{
	return is_among(entry->tag, groups);
}

static bool walk(struct dw_entry *entry, bool descend, unsigned wanted, unsigned entered)
{
	struct dw_unit *unit = entry->unit;
	const struct dw_abbreviations *table = dw_abbreviations(unit);
	struct dw_cursor cursor = unit_cursor(unit, entry->attributes);
	/* Entries below `deepest` are passed over, for want of a sibling link. */
	int depth = entry->depth, deepest = depth + descend;

	if (!dw_more(&cursor) || !table->items)
		return false;
	for (const struct abbreviation *abbreviation = &table->items[entry->abbreviation];;) {
		if (!abbreviation) {
			depth--;
		} else if (abbreviation->sibling != VARIES && depth >= deepest) {
			skip_to_sibling(unit, abbreviation, &cursor);
		} else {
			if (abbreviation->size != VARIES)
				skip_bytes(&cursor, abbreviation->size);
			else
				skip_attributes(unit,
				                table->attributes + abbreviation->first_attribute,
				                abbreviation->attribute_count, &cursor);
			depth += abbreviation->has_children;
		}
		if (depth > DW_MAX_DEPTH)
			return dw_fail(&cursor, "entries are nested too deeply");
		if (depth <= 0 || cursor.at == cursor.end)
			return false;
		entry->offset = cursor.at;
		abbreviation = find_code(table, &cursor, read_code_number(&cursor));
		if (!abbreviation || depth > deepest)
			continue;
		if (is_among(abbreviation->tag, wanted)) {
			land(entry, table, abbreviation, &cursor);
			entry->depth = (int16_t)depth;
			return true;
		}
		deepest = depth + is_among(abbreviation->tag, entered);
	}
}

bool dw_next(struct dw_entry *entry, bool descend)
{
	return walk(entry, descend, DW_ANY, 0);
}

bool dw_next_of(struct dw_entry *entry, unsigned wanted, unsigned entered)
{
	return walk(entry, !entry->depth || dw_is(entry, entered), wanted, entered);
}

bool dw_first_child(const struct dw_entry *parent, struct dw_entry *child)
{
	*child = *parent;
	child->depth = 0;
	return dw_next(child, true);
}

static void read_attribute(const struct dw_entry *entry, const struct attribute *attributes,
                           size_t index, struct dw_value *value)
{
	struct dw_unit *unit = entry->unit;
	struct dw_cursor cursor = unit_cursor(unit, entry->attributes);
	unsigned form = attributes[index].form;

	if (form == DW_FORM_implicit_const) {
		cursor = dw_cursor(sibling_section(unit->section, DW_ABBREV),
		                   unit->abbrev_base + attributes[index].position);
		form = DW_FORM_sdata;
	} else if (attributes[index].position != VARIES) {
		dw_skip(&cursor, attributes[index].position);
	} else {
		skip_attributes(unit, attributes, index, &cursor);
	}
	dw_read_form(unit, &unit->format, &cursor, form, value);
}

/* Reads the attribute, or with no `value` only looks for it. */
bool dw_attribute(const struct dw_entry *entry, unsigned name, struct dw_value *value)
{
	struct dw_unit *unit = entry->unit;
	const struct dw_abbreviations *table = dw_abbreviations(unit);

	/* After an error, a table that is read again comes out empty. */
	if (unit->section->file->reader->error.what)
		return false;

	const struct abbreviation *abbreviation = &table->items[entry->abbreviation];

	for (size_t index = 0; index < abbreviation->attribute_count; index++) {
		const struct attribute *attributes =
		        &table->attributes[abbreviation->first_attribute];

		if (attributes[index].name != name)
			continue;
		if (value)
			read_attribute(entry, attributes, index, value);
		return true;
	}
	return false;
}

bool dw_has(const struct dw_entry *entry, unsigned name)
{
	return dw_attribute(entry, name, NULL);
}

uint64_t dw_number(const struct dw_entry *entry, unsigned name)
{
	struct dw_value value;

	return dw_attribute(entry, name, &value) ? value.number : 0;
}

const char *dw_text(const struct dw_entry *entry, unsigned name)
{
	struct dw_value value;

	if (!dw_attribute(entry, name, &value) || value.class != DW_STRING)
		return NULL;
	return dw_string(&value.bytes);
}

bool dw_follow(const struct dw_entry *entry, unsigned name, struct dw_entry *target)
{
	struct dw_unit *unit = entry->unit;
	struct dw_file *file = unit->section->file;
	struct dw_cursor blame = unit_cursor(unit, entry->offset);
	struct dw_value value;

	if (!dw_attribute(entry, name, &value))
		return false;
	if (value.class == DW_SUPPLEMENT_REFERENCE && file->supplement) {
		file = file->supplement;
		value.class = DW_FILE_REFERENCE;
	}
	if (value.class == DW_FILE_REFERENCE) {
		unit = dw_unit_holding(&file->sections[DW_INFO], value.number);
		value.number -= unit ? unit->start : 0;
	} else if (value.class == DW_SIGNATURE) {
		unit = dw_unit_signed(file, value.number, true);
		value.number = unit ? unit->type_offset : 0;
	} else if (value.class != DW_UNIT_REFERENCE) {
		unit = NULL;
	}
	if (!unit)
		return dw_fail(&blame, "a reference leads to no entry");
	return dw_entry_at(unit, value.number, target);
}
