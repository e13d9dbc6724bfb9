/* The probe events that the running kernel holds. tracefs_attach() comes first. */
#ifndef CORE_KERNEL_PROBES_H
#define CORE_KERNEL_PROBES_H

#include "core/definition/event.h"

/* Appends everybody's kprobe and uprobe events, with their definitions and no values. */
bool probes_read(struct events *events);

struct probe_state {
	bool is_enabled; /* in any instance */
	uint64_t hits, misses;
};

bool probe_state(const struct event *event, struct probe_state *state);

struct install_options {
	bool rename;  /* a name in use gains _1, _2 and so on; otherwise it is refused */
	bool dry_run; /* check all that can be checked, and write nothing */
};

/*
 * Checks each event's identity, adapts the events to this kernel and adds them, all or nothing,
 * also when a signal arrives. Afterwards `events` says what was added.
 */
bool probes_install(struct events *events, struct install_options options);
/* Refuses an event that is enabled, unless it may disable it. */
bool probe_remove(const struct event *event, bool disable);

#endif
