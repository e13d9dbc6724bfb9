/* Where hits end: as lines, in summaries or in a capture. */
#ifndef CORE_TRACE_SINK_H
#define CORE_TRACE_SINK_H

#include "core/events/dat.h"
#include "core/trace/channels.h"
#include "core/trace/counts.h"
#include "core/trace/process.h"
#include "core/trace/session.h"

/* Start with the request and the reader, and zeros. */
struct sink {
	const struct trace_request *request;
	const struct reader *reader;
	struct output output;
	struct counts counts;
	struct dat dat;
	uint64_t unpaired;
};

/* Whether hits are printed as they come. */
static inline bool sink_prints_hits(const struct trace_request *request)
{
	return !(CONFIG_VALUES && (request->is_timed || request->counted_names.count)) &&
	       !(CONFIG_TRACE_DAT && request->capture_path);
}

bool sink_open(struct sink *sink);
/* Readies a channel for the summaries. Fails if it lacks a value to be counted by. */
bool sink_prepare(const struct sink *sink, struct channel *channel);
/* Takes a hit, or an entry for the capture. */
bool sink_take(struct sink *sink, const struct hit *hit);
/* Prints the summaries, and completes the capture. */
bool sink_finish(struct sink *sink, const struct channels *channels);

#endif
