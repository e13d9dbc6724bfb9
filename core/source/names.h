/* What the debug sources do alike with names. */
#ifndef CORE_SOURCE_NAMES_H
#define CORE_SOURCE_NAMES_H

#include "core/source/function.h"

/* A copy that lives until exit. Equal strings are one pointer, and NULL stays NULL. */
const char *keep_string(const char *string);

/* Leaves one of the globals, from number `first` on, that a plain name has found; or fails. */
bool choose_global(struct variables *found, size_t first, const char *name);

#endif
