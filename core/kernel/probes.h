/* The probe events that the running kernel holds. tracefs_attach() comes first. */
#ifndef CORE_KERNEL_PROBES_H
#define CORE_KERNEL_PROBES_H

#include "core/definition/event.h"

/* kprobes and uprobes have their own files. */
enum probe_kind {
	KPROBE,
	UPROBE,
	PROBE_KINDS
};

enum probe_kind probe_kind_of(const struct event *event);
/* "kprobe_events" or "uprobe_events". */
const char *probe_file(enum probe_kind kind);
/* Fails, naming the option to build with, if the kernel lacks that file. */
bool probes_are_configured(enum probe_kind kind);

/*
 * Appends everybody's kprobe and uprobe events, with their definitions and counts. The kernel
 * hides a kprobe's raw address: it is given as 0.
 */
bool probes_read(struct events *events);

/* In any instance. */
bool probe_is_enabled(const struct event *event);

struct probe_state {
	bool is_enabled;
	uint64_t hits, misses;
};

/* Events asked for in turn share one reading of the counts; asking for one again renews it. */
bool probe_state(const struct event *event, struct probe_state *state);

struct install_options {
	bool rename;  /* a name in use gains _1, _2 and so on; otherwise it is refused */
	bool dry_run; /* check all that can be checked, and write nothing */
	bool is_last; /* after success signals stay blocked, so that the exit status is true */
};

/*
 * Checks each event's identity, adapts the events to this kernel and adds them, all or nothing,
 * also when a signal arrives. Afterwards `events` says what was added.
 */
bool probes_install(struct events *events, struct install_options options);
/* Removes what the latest probes_install() added. It allocates nothing, so it suits atexit(). */
void probes_undo(void);
/* Says that something of tracefs could not be removed, and errno's reason. It allocates nothing. */
void report_leftover(const char *name);
/* Fails unless the event was made for the code that is here, and can do it no harm. */
bool probe_verify(const struct event *event);

/* The line that removes it. */
const char *probe_deletion(const struct event *event);
/* Fails if the event is in use; being enabled is no hindrance if it may be disabled. */
bool probe_is_removable(const struct event *event, bool disable);
/* Refuses an event that is enabled, unless it may disable it. */
bool probe_remove(const struct event *event, bool disable);

#endif
