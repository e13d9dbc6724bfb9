/*
 * Fields that hold a number and yet no value. The kernel does not flag a numeric fetch that faults,
 * so a guard field records the pointer that the fetch goes through.
 */
#ifndef CORE_TRACE_GUARDS_H
#define CORE_TRACE_GUARDS_H

#include "core/trace/channel.h"

/* Adds guards to an event that is yet to be installed, as many as fit. */
void guards_add(struct event *event);
/* Adds a field to each of its sites. NULL leaves the fetches to the caller. False if it is full. */
bool event_add_field(struct event *event, const char *name, const char *fetch);
/* Learns from a probe's definitions which fields have guards, and which may hold the marker. */
void guards_attach(const struct event *probe, struct event_format *event);

#endif
