/* The channels of one trace: choosing their events, and finding a record's. */
#ifndef CORE_TRACE_CHANNELS_H
#define CORE_TRACE_CHANNELS_H

#include "core/trace/channel.h"

/* Start with the layout, and zeros. A channel stays where it is until exit. */
struct channels {
	struct layout layout;
	struct {
		VECTOR_OF(struct channel *); /* by id */
	} list;
	struct events known_probes; /* everybody's */
	/* The tracepoints that tell of threads' names, or NULL. */
	const struct channel *task_created, *task_renamed;
};

/* Adds the events that were installed for this trace, and ties returns to their entries. */
bool channels_add_installed(struct channels *channels, const struct events *events);
/* Adds the existing events that a glob, [GROUP:]EVENT, matches. */
bool channels_add_matching(struct channels *channels, const char *pattern);
void channels_add_task_events(struct channels *channels);

struct channel *channels_find(const struct channels *channels, uint16_t id);
/*
 * Adds the event with this id, for a record in somebody else's buffer. One that no longer exists
 * is shown as bytes.
 */
struct channel *channels_discover(struct channels *channels, uint16_t id);

#endif
