/* What the user asked of a trace. Zeros and NULL mean that it was not given. */
#ifndef CORE_TRACE_REQUEST_H
#define CORE_TRACE_REQUEST_H

#include "core/definition/event.h"
#include "core/events/reader.h"
#include "core/target/target.h"

#define TOP_BUFFER "top"

struct trace_request {
	bool as_json, with_stacks, is_timed;

	struct events events;    /* to add, and to remove afterwards */
	struct strings patterns; /* of events that exist */
	const char *buffer;      /* or: an instance that somebody else fills, or TOP_BUFFER */

	char **command;
	uint32_t process;
	const char *filter;
	uint64_t count;
	uint64_t duration; /* in nanoseconds */

	struct strings counted_names;
	const char *capture_path;

	const struct transport *transport;
	size_t buffer_size;
	const struct target_request *target;
};

static inline bool reads_existing_buffer(const struct trace_request *request)
{
	return CONFIG_FTRACE_RECORDS && request->buffer;
}

static inline bool captures(const struct trace_request *request)
{
	return CONFIG_TRACE_DAT && request->capture_path;
}

/* Whether hits are printed as they come. */
static inline bool prints_hits(const struct trace_request *request)
{
	return !(CONFIG_VALUES && (request->is_timed || request->counted_names.count)) &&
	       !captures(request);
}

#endif
