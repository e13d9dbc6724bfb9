/* Entries as probes see them: by id, through their origins, and in the walks that find them. */
#include "core/dwarf/dwarf.h"

uint64_t entry_id(const struct dw_entry *entry)
{
	const struct dw_unit *unit = entry->unit;
	uint64_t offset = entry->offset - unit->start;

	if (offset > UINT32_MAX)
		dwarf_reject(entry, "a unit is over 4 GiB");
	return (uint64_t)unit->number << 32 | offset;
}

bool entry_of_id(struct dwarf *dwarf, uint64_t id, struct dw_entry *entry)
{
	uint32_t number = (uint32_t)(id >> 32) & ((1U << (ID_SPARE_SHIFT - 32)) - 1);
	struct dw_unit *unit = dw_unit_numbered(dwarf->reader, number);

	return unit && dw_entry_at(unit, (uint32_t)id, entry);
}

bool entry_step_to_origin(struct dw_entry *entry)
{
	return dw_follow(entry, DW_AT_abstract_origin, entry) ||
	       dw_follow(entry, DW_AT_specification, entry);
}

struct dw_entry entry_abstract(const struct dw_entry *entry)
{
	struct dw_entry origin = *entry;

	for (int i = 0; i < MAX_ORIGINS && dw_follow(&origin, DW_AT_abstract_origin, &origin); i++)
		;
	return origin;
}

bool entry_holder(const struct dw_entry *entry, unsigned name, struct dw_entry *holder)
{
	*holder = *entry;
	for (int i = 0; i < MAX_ORIGINS; i++) {
		if (dw_has(holder, name))
			return true;
		if (!entry_step_to_origin(holder))
			break;
	}
	return false;
}

uint64_t entry_number(const struct dw_entry *entry, unsigned name)
{
	struct dw_entry holder;

	return entry_holder(entry, name, &holder) ? dw_number(&holder, name) : 0;
}

bool entry_string(const struct dw_entry *entry, unsigned name, struct dw_cursor *string)
{
	struct dw_entry holder;
	struct dw_value value;

	if (!entry_holder(entry, name, &holder) || !dw_attribute(&holder, name, &value))
		return false;
	*string = value.bytes;
	return value.class == DW_STRING;
}

type_id entry_type(const struct dw_entry *entry)
{
	struct dw_entry type;

	if (!entry_holder(entry, DW_AT_type, &type) || !dw_follow(&type, DW_AT_type, &type))
		return VOID_TYPE;
	return entry_id(&type);
}

#define BIT(number) ((uint64_t)1 << (number))

static bool has_language(const struct dw_unit *unit, uint64_t languages)
{
	return unit->language < 64 && languages >> unit->language & 1;
}

bool unit_is_c(const struct dw_unit *unit)
{
	return has_language(unit, BIT(DW_LANG_C89) | BIT(DW_LANG_C) | BIT(DW_LANG_C99) |
	                                  BIT(DW_LANG_C11) | BIT(DW_LANG_C17));
}

bool unit_is_cplusplus(const struct dw_unit *unit)
{
	return has_language(unit,
	                    BIT(DW_LANG_C_plus_plus) | BIT(DW_LANG_C_plus_plus_03) |
	                            BIT(DW_LANG_C_plus_plus_11) | BIT(DW_LANG_C_plus_plus_14) |
	                            BIT(DW_LANG_C_plus_plus_17) | BIT(DW_LANG_C_plus_plus_20));
}

bool tag_is_record(unsigned tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

bool next_code_range(struct dwarf *dwarf, struct dw_list *list)
{
	while (dw_list_next(list))
		if (list->start < list->end && elf_is_code(dwarf->main->elf, list->start))
			return true;
	return false;
}

/* In C++, types, lambdas and the methods of local classes are defined inside classes. */
static uint64_t containers(const struct dw_unit *unit)
{
	uint64_t tags = DW_TAG_BIT(DW_TAG_namespace) | DW_TAG_BIT(DW_TAG_module);

	return unit_is_c(unit) ? 0 : tags | RECORD_TAGS;
}

bool next_function_entry(struct dw_entry *entry, bool with_inlined)
{
	const uint64_t functions = DW_TAG_BIT(DW_TAG_subprogram),
	               copies = DW_TAG_BIT(DW_TAG_inlined_subroutine);
	const uint64_t blocks = DW_TAG_BIT(DW_TAG_lexical_block) | DW_TAG_BIT(DW_TAG_try_block) |
	                        DW_TAG_BIT(DW_TAG_catch_block);
	uint64_t wanted = with_inlined ? functions | copies : functions;

	return entry->unit->language != DW_LANG_Mips_Assembler &&
	       dw_next_of(entry, wanted, wanted | blocks | containers(entry->unit));
}

bool next_outer_entry(struct dw_entry *entry, uint64_t wanted)
{
	return dw_next_of(entry, wanted, containers(entry->unit));
}
