/* From a request to probes, channels and a reader that is ready to be opened. */
#ifndef CORE_TRACE_SETUP_H
#define CORE_TRACE_SETUP_H

#include "core/trace/channel.h"
#include "core/trace/request.h"

/* Start with zeros, and with the command's process as the reader's one thread. */
struct recording {
	bool sees_exec; /* the command's first record tells of its new name */
	struct reader reader;
	/* This process and those that carry its output. The kernel leaves out the first few. */
	struct threads carriers;
	size_t kernel_omits;
};

bool set_up_recording(struct trace_request *request, struct recording *recording);
/* Gives a channel that turned up later its filter and summaries. */
void set_up_late_channel(const struct trace_request *request, struct channel *channel);

#endif
