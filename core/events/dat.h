/* Writing records as a trace.dat of version 6, which trace-cmd and KernelShark open on any host. */
#ifndef CORE_EVENTS_DAT_H
#define CORE_EVENTS_DAT_H

#include "core/base/file.h"
#include "core/events/format.h"
#include "core/events/page.h"

struct dat {
	struct new_file file;
	struct layout layout;
	const char *buffer; /* the ftrace folder that the layout is from */
	FILE *spool;        /* full pages, each after its CPU's number */
	struct {
		VECTOR_OF(struct dat_cpu);
	} cpus;
	/* The caller lists the events that it wrote, before it finishes. */
	struct {
		VECTOR_OF(const struct event_format *);
	} events;
	struct event_format stack_formats[SPACES];
	struct text stack;
	uint64_t oversized; /* records that were left out, being larger than a page */
};

/* Start with the layout and the buffer, and zeros. */
bool dat_open(struct dat *dat, const char *path);
bool dat_add(struct dat *dat, const struct record *record);
/* `tasks` has a line "PID NAME" for each thread. The events must still exist. */
bool dat_finish(struct dat *dat, const struct text *tasks);

#endif
