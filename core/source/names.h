/* What the debug sources do alike with names and queries. */
#ifndef CORE_SOURCE_NAMES_H
#define CORE_SOURCE_NAMES_H

#include "core/source/source.h"

/* A copy that lives until exit. Equal strings are one pointer, and NULL stays NULL. */
const char *keep_string(const char *string);

/* Leaves one of the globals, from number `first` on, that a plain name has found; or fails. */
bool choose_global(struct variables *found, size_t first, const char *name);

/* A function's heading has no row of its own, so a search by line looks a little further on. */
static inline uint32_t last_line_searched(const struct query *query)
{
	const uint32_t longest_heading = 16;

	return query->last_line < UINT32_MAX - longest_heading ? query->last_line + longest_heading
	                                                       : UINT32_MAX;
}

#endif
