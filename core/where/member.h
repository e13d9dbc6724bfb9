/* Which members of a type some bytes belong to. */
#ifndef CORE_WHERE_MEMBER_H
#define CORE_WHERE_MEMBER_H

#include "core/source/source.h"

/* `size` bytes at `offset`, plus some unknown multiple of `stride`. */
struct extent {
	int32_t offset, size, stride;
};

/* An offset or a size for an extent. One past 512 MiB becomes negative, and so matches nothing. */
int32_t extent_field(uint64_t number);

/* How many items of `size` bytes lie wholly before an offset. */
int32_t extent_index(int32_t offset, int32_t size);
bool is_multiple(int32_t number, int32_t size);

/*
 * Appends the path to the bytes, and says whether there is one: ".a.b[2]", "[]" for an unknown
 * index, ".{a, b}" for several members and ".{a | b}" for those of a union. `*exact` is the type of
 * the one scalar that has exactly those bytes, or VOID_TYPE.
 */
bool member_path(struct source *source, type_id type, const struct extent *extent,
                 struct text *path, type_id *exact);

#endif
