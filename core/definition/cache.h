/* Events kept by their target's build-id, as the text of `add -D`. */
#ifndef CORE_DEFINITION_CACHE_H
#define CORE_DEFINITION_CACHE_H

#include "core/definition/event.h"

/* Replaces events of the same names. */
bool cache_store(const struct events *events);
/* Appends the events cached for one build, or with NULL for every build. */
bool cache_load(const char *identity, struct events *events);
bool cache_remove(const struct event *event);

#endif
