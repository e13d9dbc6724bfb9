/* Entries as probes see them: by id, through their origins, and in the walks that find them. */
#include "core/dwarf/dwarf.h"

uint64_t entry_id(const struct dw_entry *entry)
{
	const struct dw_unit *unit = entry->unit;
	size_t offset = entry->offset - unit->start;

	if (offset != (uint32_t)offset)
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

static bool has_language(const struct dw_unit *unit, const char *languages)
{
	return unit->language && unit->language <= INT8_MAX && strchr(languages, unit->language);
}

bool unit_is_c(const struct dw_unit *unit)
{
	static const char languages[] = {
	        DW_LANG_C11, DW_LANG_C99, DW_LANG_C89, DW_LANG_C, DW_LANG_C17, DW_LANG_C23, 0};

	return has_language(unit, languages);
}

bool unit_is_cplusplus(const struct dw_unit *unit)
{
	static const char languages[] = {DW_LANG_C_plus_plus,    DW_LANG_C_plus_plus_03,
	                                 DW_LANG_C_plus_plus_11, DW_LANG_C_plus_plus_14,
	                                 DW_LANG_C_plus_plus_17, DW_LANG_C_plus_plus_20,
	                                 DW_LANG_C_plus_plus_23, 0};

	return has_language(unit, languages);
}

bool next_code_range(struct dwarf *dwarf, struct dw_list *list)
{
	while (dw_list_next(list))
		if (list->start < list->end && elf_is_code(dwarf->main->elf, list->start))
			return true;
	return false;
}

/* In C++, types, lambdas and the methods of local classes are defined inside classes. */
static unsigned containers(const struct dw_unit *unit)
{
	return unit_is_c(unit) ? 0 : DW_NAMESPACES | DW_RECORDS;
}

bool next_function_entry(struct dw_entry *entry, bool with_inlined)
{
	unsigned wanted = with_inlined ? DW_FUNCTIONS | DW_INLINED : DW_FUNCTIONS;

	return entry->unit->language != DW_LANG_Mips_Assembler &&
	       dw_next_of(entry, wanted, wanted | DW_BLOCKS | containers(entry->unit));
}

bool next_outer_entry(struct dw_entry *entry, unsigned wanted)
{
	return dw_next_of(entry, wanted, containers(entry->unit));
}
