/* Units: their headers, finding them, and joining the halves of split ones. */
#include "minidwarf/internal.h"

size_t dw_list_header_size(const struct dw_unit *unit)
{
	if (unit->format.version < 5)
		return 0;
	return unit->format.offset_size == 8 ? 20 : 12;
}

/* In a .dwp, an index says where each unit's part of the other sections starts. */
static void add_package_bases(struct dw_unit *unit, struct dw_section *index)
{
	struct dw_cursor cursor = dw_cursor(index, 4);
	uint32_t column_count = (uint32_t)dw_fixed(&cursor, 4);
	uint32_t row_count = (uint32_t)dw_fixed(&cursor, 4);
	unsigned own_kind = unit->section->kind == DW_TYPES ? DW_SECT_TYPES : DW_SECT_INFO;

	dw_skip(&cursor, dw_fixed(&cursor, 4) * 12); /* the hash table */

	const struct dw_cursor kinds = dw_take(&cursor, (uint64_t)column_count * 4);

	while (row_count-- && dw_more(&kinds)) {
		uint32_t bases[DW_SECT_RNGLISTS + 1] = {0};

		for (struct dw_cursor column = kinds; dw_more(&column);) {
			uint32_t kind = (uint32_t)dw_fixed(&column, 4);

			bases[kind <= DW_SECT_RNGLISTS ? kind : 0] = (uint32_t)dw_fixed(&cursor, 4);
		}
		if (bases[own_kind] != unit->start)
			continue;
		unit->abbrev_base += bases[DW_SECT_ABBREV];
		unit->str_offsets_base += bases[DW_SECT_STR_OFFSETS];
		unit->locations_base += bases[DW_SECT_LOCLISTS];
		unit->ranges_base += bases[DW_SECT_RNGLISTS];
		return;
	}
	dw_fail(&cursor, "a unit is not in the index");
}

static bool is_type_unit(const struct dw_unit *unit)
{
	return unit->type == DW_UT_type || unit->type == DW_UT_split_type;
}

/* A split unit states no bases: each follows the header of its part. */
static void imply_bases(struct dw_unit *unit)
{
	struct dw_section *index =
	        sibling_section(unit->section, is_type_unit(unit) ? DW_TU_INDEX : DW_CU_INDEX);

	unit->locations_base = unit->ranges_base = dw_list_header_size(unit);
	if (unit->format.version >= 5)
		unit->str_offsets_base = (size_t)2 * unit->format.offset_size;
	if (index->size)
		add_package_bases(unit, index);
}

static bool read_header(struct dw_cursor *cursor, struct dw_unit *unit)
{
	struct dw_format *format = &unit->format;

	*unit = (struct dw_unit){.section = cursor->section, .start = cursor->at};
	*cursor = dw_take_record(cursor, format);
	format->version = (uint8_t)dw_fixed(cursor, 2);
	if (format->version >= 5) {
		unit->type = dw_byte(cursor);
		format->address_size = dw_byte(cursor);
	}
	unit->abbrev_base = dw_narrow(dw_fixed(cursor, format->offset_size));
	if (format->version < 5) {
		unit->type = unit->section->kind == DW_TYPES ? DW_UT_type : DW_UT_compile;
		format->address_size = dw_byte(cursor);
	}
	if (unit->type != DW_UT_compile && unit->type != DW_UT_partial)
		unit->signature = dw_fixed(cursor, 8);
	if (is_type_unit(unit))
		unit->type_offset = dw_narrow(dw_fixed(cursor, format->offset_size));
	unit->root = cursor->at;
	unit->end = cursor->end;
	if (is_split(unit->section))
		imply_bases(unit);
	return dw_check_format(cursor, format) && !unit->section->file->reader->error.what;
}

/* How many of the known units start at or before the offset. */
static size_t count_up_to(const struct dw_units *units, size_t offset)
{
	size_t low = 0, high = units->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (units->items[middle]->start <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool insert(struct dw_cursor *blame, struct dw_units *units, size_t place,
                   struct dw_unit *unit)
{
	const size_t item_size = sizeof(struct dw_unit *);

	if (!dw_grow(blame, &units->items, units->count, item_size))
		return false;
	memmove(&units->items[place + 1], &units->items[place],
	        (units->count++ - place) * item_size);
	units->items[place] = unit;
	return true;
}

struct dw_unit *dw_unit_at(struct dw_section *section, uint64_t offset)
{
	struct dw_cursor cursor = dw_cursor(section, offset);
	struct dw_units *all = &section->file->reader->units;
	size_t place = count_up_to(&section->units, cursor.at);

	if (!dw_more(&cursor))
		return NULL;
	if (place && section->units.items[place - 1]->start == cursor.at)
		return section->units.items[place - 1];

	struct dw_unit *unit = malloc(sizeof(*unit));

	if (!unit) {
		dw_fail(&cursor, dw_no_memory);
	} else if (all->count == DW_MAX_UNITS) {
		dw_fail(&cursor, "there are too many units");
	} else if (read_header(&cursor, unit) && insert(&cursor, all, all->count, unit)) {
		unit->number = (uint32_t)all->count;
		return insert(&cursor, &section->units, place, unit) ? unit : NULL;
	}
	free(unit);
	return NULL;
}

struct dw_unit *dw_unit_numbered(struct dw_reader *reader, uint32_t number)
{
	return number && number <= reader->units.count ? reader->units.items[number - 1] : NULL;
}

struct dw_unit *dw_unit_holding(struct dw_section *section, uint64_t offset)
{
	size_t place = count_up_to(&section->units, dw_narrow(offset));
	struct dw_unit *unit = place ? section->units.items[place - 1] : dw_unit_at(section, 0);

	while (unit && unit->end <= offset)
		unit = dw_unit_at(section, unit->end);
	return unit;
}

struct dw_unit *dw_unit_signed(struct dw_file *file, uint64_t signature, bool is_type)
{
	for (int kind = is_type ? DW_TYPES : DW_INFO; kind >= DW_INFO; kind--) {
		struct dw_section *section = &file->sections[kind];
		struct dw_unit *unit = dw_unit_at(section, 0);
		struct dw_entry root;

		for (size_t next = 1; unit; next++) {
			/* Before version 5, a split unit's id is in its root. */
			if (CONFIG_SPLIT_DWARF && !is_type && !unit->is_prepared &&
			    unit->format.version < 5)
				dw_root(unit, &root);
			if (unit->signature == signature && is_type_unit(unit) == is_type)
				return unit;
			if (next < section->units.count &&
			    section->units.items[next]->start == unit->end)
				unit = section->units.items[next];
			else
				unit = dw_unit_at(section, unit->end);
		}
	}
	return NULL;
}

void dw_prepare_unit(const struct dw_entry *root)
{
	static const struct {
		uint16_t name, field;
	} bases[] = {
	        {DW_AT_str_offsets_base, offsetof(struct dw_unit, str_offsets_base)},
	        {DW_AT_addr_base, offsetof(struct dw_unit, addr_base)},
	        {DW_AT_GNU_addr_base, offsetof(struct dw_unit, addr_base)},
	        {DW_AT_rnglists_base, offsetof(struct dw_unit, ranges_base)},
	        {DW_AT_GNU_ranges_base, offsetof(struct dw_unit, ranges_base)},
	        {DW_AT_loclists_base, offsetof(struct dw_unit, locations_base)},
	};
	struct dw_unit *unit = root->unit;

	unit->is_prepared = true;
	unit->language = (uint16_t)dw_number(root, DW_AT_language);
	if (root->tag == DW_TAG_partial_unit)
		unit->type = DW_UT_partial;
	if (dw_has(root, DW_AT_GNU_dwo_id)) {
		unit->signature = dw_number(root, DW_AT_GNU_dwo_id);
		unit->type = is_split(unit->section) ? DW_UT_split_compile : DW_UT_skeleton;
	}
	if (is_split(unit->section))
		return;
	for (size_t i = 0; i < sizeof(bases) / sizeof(bases[0]); i++) {
		size_t base = dw_narrow(dw_number(root, bases[i].name));

		if (base)
			memcpy((char *)unit + bases[i].field, &base, sizeof(base));
	}
	unit->base_address = dw_number(root, DW_AT_low_pc);
}

bool dw_join_split(struct dw_unit *skeleton, struct dw_file *file)
{
	struct dw_unit *split = dw_unit_signed(file, skeleton->signature, false);

	if (!split)
		return false;
	skeleton->split = split;
	split->skeleton = skeleton;
	split->base_address = skeleton->base_address;
	return true;
}

struct dw_cursor dw_string_offsets(struct dw_unit *unit)
{
	struct dw_section *section = sibling_section(unit->section, DW_STR_OFFSETS);
	size_t header_size = (size_t)2 * unit->format.offset_size;
	struct dw_format format;
	struct dw_entry root;

	if (!section->size || !dw_root(unit, &root) || unit->str_offsets_base < header_size)
		return (struct dw_cursor){section, 0, 0};

	struct dw_cursor cursor = dw_cursor(section, unit->str_offsets_base - header_size);

	return dw_take_record(&cursor, &format);
}
