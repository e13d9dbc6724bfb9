/* Range lists and location lists, which differ in little but the expression; address tables. */
#include "minidwarf/internal.h"

static struct dw_cursor open_list(struct dw_unit *unit, const struct dw_value *value,
                                  bool is_location)
{
	bool is_old = unit->format.version < 5;
	enum dw_section_kind kind = (is_location ? DW_LOCLISTS : DW_RNGLISTS) - is_old;
	size_t base = is_location ? unit->locations_base : unit->ranges_base;
	struct dw_section *section = sibling_section(unit->section, kind);
	uint64_t offset = value->number;

	if (value->class == DW_LIST_INDEX) {
		offset = base + dw_table_item(section, base, offset, unit->format.offset_size);
	} else if (skeleton_of(unit) && kind == DW_RANGES) {
		/* GNU's split units leave their ranges with the skeleton. */
		section = sibling_section(unit->skeleton->section, kind);
		offset += unit->skeleton->ranges_base;
	} else if (skeleton_of(unit)) {
		offset += base - dw_list_header_size(unit);
	}
	return dw_cursor(section, offset);
}

static void start_list(const struct dw_entry *entry, struct dw_list *list)
{
	*list = (struct dw_list){.unit = entry->unit, .base = entry->unit->base_address};
}

bool dw_ranges(const struct dw_entry *entry, struct dw_list *list)
{
	struct dw_value value;

	start_list(entry, list);
	if (dw_attribute(entry, DW_AT_ranges, &value)) {
		list->cursor = open_list(entry->unit, &value, false);
		return true;
	}
	if (!dw_attribute(entry, DW_AT_high_pc, &value))
		return false;
	list->start = dw_number(entry, DW_AT_low_pc);
	list->end = value.number + (value.class == DW_ADDRESS ? 0 : list->start);
	list->is_single = list->is_pending = true;
	return true;
}

bool dw_locations(const struct dw_entry *entry, unsigned name, struct dw_list *list)
{
	struct dw_value value;

	start_list(entry, list);
	if (!dw_attribute(entry, name, &value))
		return false;
	if (value.class == DW_BLOCK) {
		list->end = UINT64_MAX;
		list->expression = value.bytes;
		list->is_single = list->is_pending = true;
		return true;
	}
	list->cursor = open_list(entry->unit, &value, true);
	if (name == DW_AT_location && dw_attribute(entry, DW_AT_GNU_locviews, &value))
		list->views = open_list(entry->unit, &value, true);
	return true;
}

/* Before version 5 an item is two addresses, and their values tell its kind. */
static unsigned read_old_item(struct dw_list *list)
{
	const struct dw_format *format = &list->unit->format;

	list->start = dw_fixed(&list->cursor, format->address_size);
	list->end = dw_fixed(&list->cursor, format->address_size);
	if (list->start == dw_wrap_address(format, UINT64_MAX)) {
		list->start = list->end;
		return DW_LLE_base_address;
	}
	return list->start || list->end ? DW_LLE_offset_pair : DW_LLE_end_of_list;
}

/* Reads an item's operands into `start` and `end`, and gives its kind as a DW_LLE_*. */
static unsigned read_item(struct dw_list *list)
{
	static const uint8_t operands[][2] = {
	        [DW_LLE_base_addressx] = {AS_LEB, 0},
	        [DW_LLE_startx_endx] = {AS_LEB, AS_LEB},
	        [DW_LLE_startx_length] = {AS_LEB, AS_LEB},
	        [DW_LLE_offset_pair] = {AS_LEB, AS_LEB},
	        [DW_LLE_base_address] = {AS_ADDRESS, 0},
	        [DW_LLE_start_end] = {AS_ADDRESS, AS_ADDRESS},
	        [DW_LLE_start_length] = {AS_ADDRESS, AS_LEB},
	        [DW_LLE_GNU_view_pair] = {AS_LEB, AS_LEB},
	};
	struct dw_cursor *cursor = &list->cursor;
	const struct dw_format *format = &list->unit->format;
	unsigned kind = dw_byte(cursor);

	/* Range lists have no default item, so their later kinds are numbered one lower. */
	if (cursor->section->kind == DW_RNGLISTS && kind >= DW_LLE_default_location)
		kind++;
	if (kind > DW_LLE_GNU_view_pair) {
		dw_fail(cursor, "a list item is unknown");
		return DW_LLE_end_of_list;
	}

	bool has_old_length = kind == DW_LLE_startx_length && format->version < 5;

	list->start = dw_decode(cursor, format, operands[kind][0], NULL);
	list->end = dw_decode(cursor, format, has_old_length ? 4 : operands[kind][1], NULL);
	if (kind >= DW_LLE_base_addressx && kind <= DW_LLE_startx_length)
		list->start = dw_indexed_address(list->unit, list->start);
	if (kind == DW_LLE_startx_endx)
		list->end = dw_indexed_address(list->unit, list->end);
	if (kind == DW_LLE_startx_length || kind == DW_LLE_start_length)
		list->end += list->start;
	return kind;
}

bool dw_list_next(struct dw_list *list)
{
	struct dw_cursor *cursor = &list->cursor;
	const struct dw_format *format = &list->unit->format;

	if (list->is_pending) {
		list->is_pending = false;
		return true;
	}
	list->start_view = list->end_view = 0;
	while (dw_more(cursor)) {
		bool is_old = format->version < 5;
		unsigned kind = is_old && !is_split(cursor->section) ? read_old_item(list)
		                                                     : read_item(list);

		if (kind == DW_LLE_end_of_list)
			break;
		if (kind == DW_LLE_base_address || kind == DW_LLE_base_addressx) {
			list->base = list->start;
			continue;
		}
		if (kind == DW_LLE_GNU_view_pair) {
			list->start_view = (uint32_t)list->start;
			list->end_view = (uint32_t)list->end;
			continue;
		}
		if (kind == DW_LLE_offset_pair) {
			list->start = dw_wrap_address(format, list->base + list->start);
			list->end = dw_wrap_address(format, list->base + list->end);
		}
		if (cursor->section->kind >= DW_LOC)
			dw_decode(cursor, format, is_old ? 2 | COUNTED : AS_BLOCK,
			          &list->expression);
		/* No compiler writes a default location; it comes out as an empty range. */
		if (list->views.section && kind != DW_LLE_default_location) {
			list->start_view = (uint32_t)dw_leb(&list->views);
			list->end_view = (uint32_t)dw_leb(&list->views);
		}
		return true;
	}
	cursor->at = cursor->end;
	return false;
}

bool dw_aranges_next(struct dw_aranges *aranges)
{
	struct dw_cursor *set = &aranges->set;
	struct dw_format *format = &aranges->format;

	for (;;) {
		while (dw_more(set)) {
			aranges->start = dw_fixed(set, format->address_size);
			aranges->end = aranges->start + dw_fixed(set, format->address_size);
			if (aranges->end != aranges->start)
				return true;
		}
		if (!dw_more(&aranges->sets))
			return false;

		size_t start = aranges->sets.at;

		*set = dw_take_record(&aranges->sets, format);
		format->version = (uint8_t)dw_fixed(set, 2);
		aranges->unit_offset = dw_narrow(dw_fixed(set, format->offset_size));
		format->address_size = dw_byte(set);
		dw_skip(set, 1); /* the size of a segment selector */
		/* Pairs are aligned to their own size. */
		if (dw_check_format(set, format))
			dw_skip(set, (start - set->at) & (2U * format->address_size - 1));
	}
}
