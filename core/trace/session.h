/* One run of trace: set up, record, show and clean up. */
#ifndef CORE_TRACE_SESSION_H
#define CORE_TRACE_SESSION_H

#include "core/definition/event.h"
#include "core/events/reader.h"
#include "core/target/target.h"

/* What the user asked for. Zeros and NULL mean that it was not given. */
struct trace_request {
	struct events events;    /* to add, and to remove afterwards */
	struct strings patterns; /* of events that exist */
	const char *buffer;      /* or: an instance that somebody else fills, or TOP_BUFFER */

	char **command;
	uint32_t process;
	const char *filter;
	uint64_t count;
	uint64_t duration; /* in nanoseconds */

	bool as_json, with_stacks, is_timed;
	struct strings counted_names;
	const char *capture_path;

	const struct transport *transport;
	size_t buffer_size;
	const struct target_request *target;
};

#define TOP_BUFFER "top"

/* `status` is the command's. It can run only once. */
bool trace_run(struct trace_request *request, int *status);

#endif
