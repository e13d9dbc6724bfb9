/* The events that the running kernel offers. tracefs_attach() comes first. */
#ifndef CORE_EVENTS_CATALOG_H
#define CORE_EVENTS_CATALOG_H

#include "core/events/format.h"

/* A file of tracefs, or one with an absolute path, until the next call. NULL on failure. */
char *read_kernel_file(const char *layout, ...) PRINTF_LIKE(1);

/* Where the events' folders are: "events", unless catalog_move() has named an instance. */
extern const char *catalog_folder;
void catalog_move(const char *instance);

/* Replaces `names` with those of a group's events. */
void catalog_list(const char *group, struct strings *names);
/* Sets kernel_layout. `buffer` is "." or "instances/NAME". */
bool catalog_layout(const char *buffer);
/* Fills a format that has only its names. */
bool catalog_format(struct event_format *event);
/* The names of the event with this id. */
bool catalog_find(uint16_t id, const char **group, const char **name);

#endif
