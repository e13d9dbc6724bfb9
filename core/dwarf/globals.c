/* Variables outside functions. */
#include "core/dwarf/dwarf.h"

/* How good an answer a variable is for its name. */
enum rank {
	RANK_HIDDEN, /* another file's static */
	RANK_DECLARED,
	RANK_EXTERNAL,
	RANK_STATIC_GONE, /* optimised out, but it still hides an external */
	RANK_STATIC,
};

struct hunt {
	struct dwarf *dwarf;
	const char *pattern;
	bool wants_all;
	struct name_filter filter;
	struct dw_unit *own_unit;
	/* The units whose source is in the function: more than its own after link-time
	 * optimisation. */
	struct {
		VECTOR_OF(const struct dw_unit *);
	} homes;
	struct variables *found;
	struct variables declared; /* in a list of the whole file, these follow the definitions */
	/* For a plain name, `found` has from `first` on those of the best rank so far. */
	size_t first;
	enum rank best_rank;
};

static bool is_home(const struct hunt *hunt, const struct dw_unit *unit)
{
	for_each (home, &hunt->homes)
		if (*home == unit)
			return true;
	return false;
}

static void find_homes(struct hunt *hunt, struct dw_entry entry)
{
	hunt->own_unit = entry.unit;
	*vector_add(&hunt->homes) = entry.unit;
	do {
		const struct dw_unit *unit = entry_abstract(&entry).unit;

		if (unit->type != DW_UT_partial && !is_home(hunt, unit))
			*vector_add(&hunt->homes) = unit;
	} while (dw_next(&entry, true));
}

static enum rank rank_of(const struct hunt *hunt, const struct dw_entry *entry)
{
	bool is_defined = dw_has(entry, DW_AT_location) || dw_has(entry, DW_AT_const_value);
	const struct dw_unit *home = entry_abstract(entry).unit;

	if (entry_number(entry, DW_AT_external))
		return is_defined ? RANK_EXTERNAL : RANK_DECLARED;
	if (!is_home(hunt, home->type == DW_UT_partial ? entry->unit : home))
		return RANK_HIDDEN;
	return is_defined ? RANK_STATIC : RANK_STATIC_GONE;
}

/* With a symbol, the definition could add nothing but the length of an array. */
static bool declaration_is_enough(struct dwarf *dwarf, const struct dw_entry *entry)
{
	struct symbol symbol;
	struct type type;

	return type_resolve(&dwarf->source, entry_type(entry), &type) && type.size &&
	       dwarf_declared_symbol(dwarf, entry, &symbol);
}

/* Several units may define one external, and the function's own unit may be searched twice. */
static bool is_repeat(const struct hunt *hunt, const struct variable *variable, enum rank rank)
{
	for_each (known, hunt->found)
		if (known >= hunt->found->items + hunt->first && known->name == variable->name &&
		    (rank != RANK_STATIC || known->handle == variable->handle))
			return true;
	return false;
}

static void consider(struct hunt *hunt, const struct dw_entry *entry)
{
	enum rank rank = rank_of(hunt, entry);
	struct variables *list = hunt->found;
	struct variable variable = {.name = dwarf_qualified_name(hunt->dwarf, entry),
	                            .type = entry_type(entry),
	                            .handle = entry_id(entry)};

	if (rank == RANK_HIDDEN || rank < hunt->best_rank)
		return;
	if (hunt->wants_all) {
		if (rank == RANK_DECLARED && hunt->own_unit)
			return;
		if (rank == RANK_DECLARED)
			list = &hunt->declared;
	} else if (rank > hunt->best_rank) {
		bool is_enough = rank == RANK_DECLARED && declaration_is_enough(hunt->dwarf, entry);

		hunt->best_rank = is_enough ? RANK_EXTERNAL : rank;
		list->count = hunt->first;
	} else if (is_repeat(hunt, &variable, rank)) {
		return;
	}
	*vector_add(list) = variable;
}

static void search_unit(struct hunt *hunt, struct dw_unit *unit)
{
	struct dw_entry entry;

	if (!dwarf_unit_root(hunt->dwarf, unit, &entry))
		return;
	while (next_outer_entry(&entry, DW_VARIABLES)) {
		const char *name = name_filter_name(&hunt->filter, &entry);

		if (name && name_matches(hunt->pattern, name))
			consider(hunt, &entry);
	}
}

/* After link-time optimisation, even the function's own statics can be in any unit. */
static bool is_settled(const struct hunt *hunt)
{
	if (hunt->wants_all)
		return hunt->own_unit;
	return hunt->best_rank >= RANK_EXTERNAL && hunt->homes.count <= 1;
}

bool dwarf_globals(struct source *source, struct function *function, const char *pattern,
                   struct variables *found)
{
	struct dwarf *dwarf = dwarf_of(source);
	struct hunt hunt = {dwarf, pattern, is_glob(pattern), .found = found,
	                    .first = found->count};
	struct dw_entry entry;

	hunt.filter.dwarf = dwarf;
	hunt.filter.passes_every_name = true;
	if (function && function->id && entry_of_id(dwarf, function->id, &entry)) {
		find_homes(&hunt, entry);
		search_unit(&hunt, hunt.own_unit);
	}
	if (!is_settled(&hunt)) {
		name_filter_start(&hunt.filter, dwarf, &(struct strings){&pattern, 1, 0});
		for (struct dw_unit *unit = NULL;
		     !is_settled(&hunt) && (unit = dwarf_next_unit(dwarf, unit));)
			if (name_filter_passes_unit(&hunt.filter, unit))
				search_unit(&hunt, unit);
		name_filter_release(&hunt.filter);
	}
	for_each (variable, &hunt.declared)
		*vector_add(found) = *variable;
	vector_free(&hunt.declared);
	vector_free(&hunt.homes);
	return dwarf_is_sound(dwarf) &&
	       (hunt.wants_all || choose_global(found, hunt.first, pattern));
}

type_id dwarf_declared(struct source *source, struct function *function, enum declared_kind kind,
                       const char *name)
{
	static const uint8_t tags[] = {[DECLARED_VARIABLE] = DW_TAG_variable,
	                               [DECLARED_FUNCTION] = DW_TAG_subprogram,
	                               [DECLARED_STRUCT] = DW_TAG_structure_type};
	struct dwarf *dwarf = dwarf_of(source);
	type_id found = VOID_TYPE;
	struct dw_entry entry;

	if (!function->id || !entry_of_id(dwarf, function->id, &entry) ||
	    !dw_root(entry.unit, &entry))
		return VOID_TYPE;
	while (next_outer_entry(&entry, DW_VARIABLES | DW_FUNCTIONS | DW_RECORDS)) {
		if (entry.tag != tags[kind] || !same(dwarf_string(dwarf, &entry, DW_AT_name), name))
			continue;
		found = kind == DECLARED_STRUCT ? entry_id(&entry) : entry_type(&entry);
		if (kind == DECLARED_FUNCTION || !dw_has(&entry, DW_AT_declaration))
			break;
	}
	return found;
}
