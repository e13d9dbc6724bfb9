/* The events that the running kernel offers. tracefs_attach() comes first. */
#ifndef CORE_EVENTS_CATALOG_H
#define CORE_EVENTS_CATALOG_H

#include "core/events/format.h"

/* Appends the names in a folder of tracefs that match a glob, less `enable` and `filter`. */
void catalog_list(const char *folder, const char *pattern, struct strings *names);
/* `buffer` is "." or "instances/NAME". */
bool catalog_layout(const char *buffer, struct layout *layout);
/* Appends one of an event's files. */
bool catalog_read(const char *group, const char *name, const char *file, struct text *text);
/* Fills a format that has only its names and layout. */
bool catalog_format(struct event_format *event);
/* The names of the event with this id. */
bool catalog_find(uint16_t id, const char **group, const char **name);

#endif
