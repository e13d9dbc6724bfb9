/* Which members of a type some bytes belong to. */
#ifndef CORE_WHERE_MEMBER_H
#define CORE_WHERE_MEMBER_H

#include "core/source/source.h"

/* `size` bytes at `offset`, plus some unknown multiple of `stride`. */
struct extent {
	int64_t offset;
	uint64_t size, stride;
};

/*
 * Appends the path to the bytes, and says whether there is one: ".a.b[2]", "[]" for an unknown
 * index, ".{a, b}" for several members and ".{a | b}" for those of a union. `*exact` is the type of
 * the one scalar that has exactly those bytes, or VOID_TYPE.
 */
bool member_path(struct source *source, type_id type, struct extent extent, struct text *path,
                 type_id *exact);

#endif
