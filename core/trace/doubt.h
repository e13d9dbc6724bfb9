/*
 * Fields that hold a number and yet no value. The kernel does not flag a numeric fetch that faults,
 * and the marker for a variable that is gone is a number like any other.
 */
#ifndef CORE_TRACE_DOUBT_H
#define CORE_TRACE_DOUBT_H

#include "core/trace/channel.h"

/* Names the fields that doubt_add_guards() makes. */
#define GUARD_PREFIX "__base"

/* The fetch of `field` goes through the pointer that `base` records. */
struct guard {
	const struct event_field *field, *base;
};

/* Makes an event also record the pointers that its numbers are fetched through, if they fit. */
void doubt_add_guards(struct event *event);

/* Learns from a probe's definitions which fields to doubt. */
void doubt_prepare(struct channel *channel);
/* Whether the field was fetched through a null pointer or an error pointer. */
bool doubt_is_fault(const struct channel *channel, const struct event_field *field,
                    struct bytes payload);
/* Whether a field that equals MISSING_MARKER means it. */
bool doubt_is_marker(const struct channel *channel, const struct event_field *field,
                     struct bytes payload);

#endif
