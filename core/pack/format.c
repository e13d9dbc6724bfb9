#include "core/pack/format.h"

enum {
	SYMBOL_KEY_BITS = 16,
	LINE_GROUP_SHIFT = 8,
};

const struct table_layout table_layouts[TABLE_COUNT] = {
        [TABLE_FUNCTIONS] = {FIELD_COUNT, RUNNING_COUNT, 255, 1},
        [TABLE_ORIGINS] = {FIELD_TEXT + 1, 0, 64, 12},
        [TABLE_TYPES] = {FIELD_REFERENCES + 1, 0, 32, 12},
        [TABLE_FILES] = {FIELD_TEXT + 1, 0, 16, 24},
        [TABLE_TEXTS] = {FIELD_TEXT + 1, 0, 64, 1},
        [TABLE_UNITS] = {FIELD_LOCATIONS + 1, 0, 128, 1},
        [TABLE_EXTERNALS] = {FIELD_LOCATIONS + 1, 0, 32, 1},
        [TABLE_CODE] = {FIELD_STEP_TARGETS + 1, 1, 96, 2},
        [TABLE_SYMBOLS] = {FIELD_SIZES + 1, 0, 48, 6},
        [TABLE_REGIONS] = {FIELD_TEXT + 1, 0, 16, 1},
        [TABLE_MARKERS] = {FIELD_TEXT + 1, 0, 16, 1},
        [TABLE_NAMES] = {1, 0, 16, 1},
        [TABLE_LINES] = {1, 0, 16, 1},
        [TABLE_SYMBOL_NAMES] = {1, 0, 16, 1},
        [TABLE_IMAGES] = {FIELD_TEXT + 1, 0, 0, 1},
};

uint32_t name_key(const char *name)
{
	const char *colon = strrchr(name, ':');

	if (colon)
		name = colon + 1;
	return hash_bytes(name, strcspn(name, ".")) & ((1U << NAME_KEY_BITS) - 1);
}

uint32_t symbol_key(const char *name)
{
	return name_key(name) >> (NAME_KEY_BITS - SYMBOL_KEY_BITS);
}

uint64_t line_key(uint32_t file, uint32_t line)
{
	uint32_t group = line >> LINE_GROUP_SHIFT, last = (1U << LINE_GROUP_BITS) - 1;

	return (uint64_t)file << LINE_GROUP_BITS | (group < last ? group : last);
}

struct source_line call_context(const struct function *function, const struct scope *scope)
{
	const struct scope *caller = scope_owner(function, scope_parent(function, scope));

	while (--scope > caller)
		if (scope->kind == SCOPE_INLINED &&
		    scope_owner(function, scope_parent(function, scope)) == caller)
			return scope->called;
	return caller->declared;
}

void timeline_add(struct timeline *timeline, struct moment at)
{
	if (!timeline->count || moment_compare(vector_last(timeline)->at, at))
		*vector_add(timeline) =
		        (struct mark){at, at.view ? RANK_LATER_VIEW : RANK_FIRST_VIEW, 0};
}

void promote_line(struct source_line recent[RECENT_LINES], size_t index, struct source_line line)
{
	memmove(recent + 1, recent, index * sizeof(line));
	recent[0] = line;
}
