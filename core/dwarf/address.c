/* Finding functions by address. */
#include "core/dwarf/dwarf.h"

bool dwarf_has_code(struct dwarf *dwarf, const struct dw_entry *function,
                    const struct ranges *ranges)
{
	struct dw_list list;

	if (!dw_ranges(function, &list))
		return false;
	while (next_code_range(dwarf, &list)) {
		if (!ranges)
			return true;
		for (size_t i = 0; i < ranges->count; i++)
			if (ranges->items[i].start < list.end && list.start < ranges->items[i].end)
				return true;
	}
	return false;
}

void dwarf_find_overlapping(struct dwarf *dwarf, struct dw_unit *unit, const struct ranges *ranges,
                            struct function_ids *found)
{
	struct dw_entry entry;

	if (!dwarf_unit_root(dwarf, unit, &entry))
		return;
	while (next_function_entry(&entry, false))
		if (dwarf_has_code(dwarf, &entry, ranges))
			*vector_add(found) = entry_id(&entry);
}

/* Neighbours are merged, so that a section for each function does not cost a range for each. */
static void add_unit_range(struct dwarf *dwarf, struct range range, size_t unit_offset)
{
	struct unit_range *last =
	        dwarf->unit_ranges.count ? vector_last(&dwarf->unit_ranges) : NULL;

	if (last && last->unit_offset == unit_offset &&
	    range.start - last->range.end <= MAX_ENTRY_PAD)
		last->range.end = range.end;
	else
		*vector_add(&dwarf->unit_ranges) = (struct unit_range){range, unit_offset};
}

static void read_aranges(struct dwarf *dwarf)
{
	struct dw_aranges aranges = {.sets = dw_cursor(main_section(dwarf, DW_ARANGES), 0)};

	while (dw_aranges_next(&aranges))
		add_unit_range(dwarf, (struct range){aranges.start, aranges.end},
		               aranges.unit_offset);
}

/* clang writes no .debug_aranges, so in a file of mixed objects it has only some units. */
static void read_root_ranges(struct dwarf *dwarf)
{
	struct dw_section *info = main_section(dwarf, DW_INFO);
	struct dw_entry root;
	struct dw_list list;

	dwarf->has_root_ranges = true;
	dwarf->unit_ranges.count = 0;
	for (struct dw_unit *unit = dw_unit_at(info, 0); unit; unit = dw_unit_at(info, unit->end)) {
		if (!dw_root(unit, &root))
			return;
		/* GCC leaves the ranges of a split unit to the other half when there are many. */
		if (!dw_ranges(&root, &list) &&
		    !(dwarf_unit_root(dwarf, unit, &root) && dw_ranges(&root, &list)))
			continue;
		while (next_code_range(dwarf, &list))
			add_unit_range(dwarf, (struct range){list.start, list.end}, unit->start);
	}
}

/* False if no unit claims any of the range. */
static bool search_units(struct dwarf *dwarf, const struct ranges *ranges,
                         struct function_ids *found)
{
	const struct range *wanted = ranges->items;
	size_t before = found->count;
	bool is_claimed = false;

	for_each (known, &dwarf->unit_ranges) {
		if (known->range.end <= wanted->start || wanted->end <= known->range.start)
			continue;

		struct dw_unit *unit = dw_unit_at(main_section(dwarf, DW_INFO), known->unit_offset);

		is_claimed = true;
		if (unit)
			dwarf_find_overlapping(dwarf, unit, ranges, found);
		if (found->count > before) {
			found->count = before + 1;
			break;
		}
	}
	return is_claimed;
}

/* The compiler's description of a function may start only after its entry pad. */
static bool search_with_pad(struct dwarf *dwarf, uint64_t address, struct function_ids *found)
{
	struct image *image = dwarf->source.image;
	size_t before = found->count;
	struct range range = {address, address + 1};
	struct ranges wanted = {.items = &range, .count = 1};
	bool is_claimed = search_units(dwarf, &wanted, found);
	struct symbol symbol;

	if (found->count > before || !image->ops->symbol_at(image, address, &symbol) ||
	    address - symbol.address >= MAX_ENTRY_PAD)
		return is_claimed;
	range.end = symbol.address + (symbol.size < MAX_ENTRY_PAD ? symbol.size : MAX_ENTRY_PAD);
	return search_units(dwarf, &wanted, found) || is_claimed;
}

bool dwarf_search_address(struct source *source, uint64_t address, struct function_ids *found)
{
	struct dwarf *dwarf = dwarf_of(source);

	if (!dwarf->unit_ranges.count)
		read_aranges(dwarf);
	if (!search_with_pad(dwarf, address, found) && !dwarf->has_root_ranges) {
		read_root_ranges(dwarf);
		search_with_pad(dwarf, address, found);
	}
	return dwarf_is_sound(dwarf);
}

bool dwarf_line_at(struct source *source, uint64_t address, struct source_line *line,
                   const char **directory)
{
	struct dwarf *dwarf = dwarf_of(source);

	if (!dwarf->unit_ranges.count)
		read_aranges(dwarf);
	for_each (known, &dwarf->unit_ranges) {
		struct dw_unit *unit =
		        range_holds(known->range, address)
		                ? dw_unit_at(main_section(dwarf, DW_INFO), known->unit_offset)
		                : NULL;

		if (unit && dwarf_find_line(dwarf, unit, address, line)) {
			*directory = dwarf_directory(dwarf, unit);
			return true;
		}
	}
	return false;
}
