/* The names of entries, and their C++ qualifiers. */
#include "core/dwarf/dwarf.h"

enum {
	RECENT_STRINGS = 4093,
	RECENT_NAMES = 1021,
	MAX_QUALIFIERS = 32,
};

/* A namespace or a class, with what it holds. */
struct container {
	uint64_t start, end; /* first, to search by */
	size_t parent;       /* its index plus one; 0 at the top level */
	int depth;
};

struct name_cache {
	struct recent_string {
		const struct dw_section *section;
		size_t offset;
		const char *string;
	} strings[RECENT_STRINGS];
	struct recent_name {
		uint64_t id;
		const char *name;
	} qualified[CONFIG_CXX ? RECENT_NAMES : 1];
	const struct dw_unit *unit;
	struct {
		VECTOR_OF(struct container);
	} containers;
};

static struct name_cache *cache_of(struct dwarf *dwarf)
{
	if (!dwarf->names)
		dwarf->names = arena_allocate(&dwarf->arena, sizeof(*dwarf->names));
	return dwarf->names;
}

void dwarf_release_names(struct dwarf *dwarf)
{
	vector_free(&cache_of(dwarf)->containers);
}

const char *dwarf_string(struct dwarf *dwarf, const struct dw_entry *entry, unsigned name)
{
	struct dw_cursor string;

	if (!entry_string(entry, name, &string))
		return NULL;

	struct recent_string *recent = &cache_of(dwarf)->strings[string.at % RECENT_STRINGS];

	if (recent->section != string.section || recent->offset != string.at) {
		recent->section = string.section;
		recent->offset = string.at;
		recent->string = keep_string(dw_string(&string));
	}
	return recent->string;
}

/* Entries do not point at their parents, so one walk lists all of the unit's containers. */
static void list_containers(struct name_cache *cache, struct dw_unit *unit)
{
	struct dw_entry entry;
	size_t open = 0;

	cache->unit = unit;
	cache->containers.count = 0;
	for (bool more = dw_root(unit, &entry); more; more = dw_next(&entry, true)) {
		while (open && cache->containers.items[open - 1].depth >= entry.depth) {
			cache->containers.items[open - 1].end = entry.offset;
			open = cache->containers.items[open - 1].parent;
		}
		if (dw_is(&entry, DW_NAMESPACES | DW_RECORDS)) {
			*vector_add(&cache->containers) =
			        (struct container){entry.offset, unit->end, open, entry.depth};
			open = cache->containers.count;
		}
	}
}

/* Moves to the innermost container around the entry. */
static bool step_to_container(struct name_cache *cache, struct dw_entry *entry)
{
	if (cache->unit != entry->unit)
		list_containers(cache, entry->unit);
	/* It is the last one that starts before the entry, or one of those around that. */
	size_t number = vector_count_up_to(&cache->containers, &(uint64_t){entry->offset - 1},
	                                   by_leading_64);

	while (number && cache->containers.items[number - 1].end <= entry->offset)
		number = cache->containers.items[number - 1].parent;
	return number &&
	       dw_entry_at(entry->unit,
	                   cache->containers.items[number - 1].start - entry->unit->start, entry);
}

/* An anonymous container adds nothing to the names inside it. */
static const char *qualify(struct dwarf *dwarf, struct dw_entry entry, unsigned depth)
{
	dw_follow(&entry, DW_AT_signature, &entry);

	struct name_cache *cache = cache_of(dwarf);
	uint64_t id = entry_id(&entry);
	struct recent_name *recent = &cache->qualified[entry.offset % COUNT_OF(cache->qualified)];

	if (recent->id == id)
		return recent->name;

	const char *name = dwarf_string(dwarf, &entry, DW_AT_name), *outer = NULL;

	for (int i = 0; i < MAX_ORIGINS && entry_step_to_origin(&entry); i++)
		;
	if (depth < MAX_QUALIFIERS && dwarf_has_qualified_names(entry.unit) &&
	    step_to_container(cache, &entry))
		outer = qualify(dwarf, entry, depth + 1);
	if (name && outer) {
		struct text text = {0};

		text_add(&text, "%s::%s", outer, name);
		name = keep_string(text.items);
		vector_free(&text);
	}
	*recent = (struct recent_name){id, name || !depth ? name : outer};
	return recent->name;
}

bool dwarf_has_qualified_names(const struct dw_unit *unit)
{
	return CONFIG_CXX && !unit_is_c(unit);
}

const char *dwarf_qualified_name(struct dwarf *dwarf, const struct dw_entry *entry)
{
	/* A program that was optimised as a whole can mix languages in one unit. */
	struct dw_entry origin = entry_abstract(entry);

	if (dwarf_has_qualified_names(origin.unit))
		return qualify(dwarf, origin, 0);
	return dwarf_string(dwarf, &origin, DW_AT_name);
}
