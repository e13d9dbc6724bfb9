/* Completing a type that its own unit only declares. */
#include "core/dwarf/dwarf.h"

enum {
	DEFINITIONS_COMPARED = 16 /* a kernel repeats a common struct in thousands of units */
};

struct inquiry {
	struct dwarf *dwarf;
	struct name_filter filter;
	struct completion completion;
	uint32_t layout;
	unsigned met;
};

/* A number that differs between two layouts. Names are interned, so their addresses stand in. */
static uint32_t layout_digest(struct source *source, type_id id)
{
	struct members members = {0};
	struct type type;
	uint32_t digest = 0;

	if (dwarf_type(source, id, &type) && dwarf_members(source, &type, &members))
		digest = (uint32_t)type.size;
	for_each (member, &members) {
		/* Each unit has its own ids, so the member's type is told by its shape. */
		bool has_shape =
		        type_resolve(source, member->type, &type) && !type_is_record(&type);

		member->type = (type_id)digest << 32;
		if (has_shape)
			member->type |= (uint32_t)type.size << 8 | type.kind << 1 | type.is_signed;
		/* Its padding was zeroed when it was added. */
		digest = hash_bytes(member, sizeof(*member));
	}
	vector_free(&members);
	return digest;
}

/* C++ lets one type be declared a class and defined a struct. */
static unsigned tag_family(unsigned tag)
{
	return tag == DW_TAG_class_type ? DW_TAG_structure_type : tag;
}

static void search_unit(struct inquiry *inquiry, struct dw_entry entry)
{
	struct completion *completion = &inquiry->completion;

	while (inquiry->met < DEFINITIONS_COMPARED && next_outer_entry(&entry, DW_RECORDS)) {
		if (tag_family(entry.tag) != completion->tag || dw_has(&entry, DW_AT_declaration) ||
		    !same(name_filter_name(&inquiry->filter, &entry), completion->name))
			continue;

		uint32_t layout = layout_digest(&inquiry->dwarf->source, entry_id(&entry));

		if (!inquiry->met++) {
			completion->definition = entry_id(&entry);
			inquiry->layout = layout;
		} else if (layout != inquiry->layout) {
			completion->definition = VOID_TYPE;
			inquiry->met = DEFINITIONS_COMPARED;
		}
	}
}

/* A split file holds type units too, which no skeleton stands for. */
static void search_split_file(struct inquiry *inquiry, struct dw_file *file)
{
	struct dw_entry root;

	for (struct dw_unit *unit = dw_unit_at(&file->sections[DW_INFO], 0);
	     unit && dw_root(unit, &root); unit = dwarf_next_unit(inquiry->dwarf, unit))
		search_unit(inquiry, root);
}

static void search_all(struct inquiry *inquiry)
{
	struct dwarf *dwarf = inquiry->dwarf;
	struct dw_file *searched = NULL;
	struct dw_entry root;

	name_filter_start(&inquiry->filter, dwarf,
	                  &(struct strings){&inquiry->completion.name, 1, 0});
	for (struct dw_unit *unit = NULL;
	     inquiry->met < DEFINITIONS_COMPARED && (unit = dwarf_next_unit(dwarf, unit));) {
		if (!name_filter_passes_unit(&inquiry->filter, unit) ||
		    !dwarf_unit_root(dwarf, unit, &root))
			continue;
		if (!CONFIG_SPLIT_DWARF || !unit->split) {
			search_unit(inquiry, root);
		} else if (searched != unit->split->section->file) {
			searched = unit->split->section->file;
			search_split_file(inquiry, searched);
		}
	}
	name_filter_release(&inquiry->filter);
}

static type_id find_definition(struct dwarf *dwarf, const char *name, unsigned tag)
{
	struct inquiry inquiry = {dwarf, .completion = {name, VOID_TYPE, tag}};

	for_each (known, &dwarf->completions)
		if (known->name == name && known->tag == tag)
			return known->definition;
	search_all(&inquiry);
	*vector_add(&dwarf->completions) = inquiry.completion;
	return inquiry.completion.definition;
}

bool dwarf_complete(struct source *source, struct type *type)
{
	struct dwarf *dwarf = dwarf_of(source);
	struct dw_entry entry;
	const char *name =
	        entry_of_id(dwarf, type->id, &entry) ? dwarf_qualified_name(dwarf, &entry) : NULL;
	type_id definition = name ? find_definition(dwarf, name, tag_family(entry.tag)) : VOID_TYPE;

	return definition ? dwarf_type(source, definition, type) : dwarf_is_sound(dwarf);
}
