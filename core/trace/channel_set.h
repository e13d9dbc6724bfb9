/* The channels of one trace: choosing their events, and finding a record's. */
#ifndef CORE_TRACE_CHANNEL_SET_H
#define CORE_TRACE_CHANNEL_SET_H

#include "core/trace/channel.h"

/* The first that was added. A channel stays where it is until exit. */
extern struct channel *channels;

/* Adds the events that were installed for this trace, and ties returns to their entries. */
bool channels_add_installed(const struct events *events);
/* Adds the existing events that a glob, [GROUP:]EVENT, matches. */
bool channels_add_matching(const char *pattern);
/* Adds a tracepoint that tells of threads' names. False if the kernel lacks it. */
bool channels_add_namer(const char *name);

struct channel *channel_find(uint16_t id);
/*
 * Adds the event with this id, for a record in somebody else's buffer. One that no longer exists
 * is shown as bytes.
 */
struct channel *channel_discover(uint16_t id);

#endif
