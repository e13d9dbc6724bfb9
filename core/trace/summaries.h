/* --latency and --count-by: what is gathered from hits, and printed at the end. */
#ifndef CORE_TRACE_SUMMARIES_H
#define CORE_TRACE_SUMMARIES_H

#include "core/trace/hit.h"

/* These ready a channel. They fail if it cannot be timed, or lacks a value to be counted by. */
bool summaries_time(struct channel *channel);
bool summaries_count_by(struct channel *channel, const struct strings *names);
/* The hit has its context. */
void summaries_take(const struct hit *hit);
void summaries_print(void);

#endif
