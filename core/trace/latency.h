/* --latency: the durations of one function's calls, each kept to three digits. */
#ifndef CORE_TRACE_LATENCY_H
#define CORE_TRACE_LATENCY_H

#include "core/base/base.h"

enum {
	LATENCY_DECADES = 17
};

/* Start with zeros. */
struct latencies {
	uint64_t count, total, shortest, longest;
	/* Decade N counts durations by their first three digits, in units of 10^N nanoseconds. */
	uint64_t *decades[LATENCY_DECADES];
};

void latencies_add(struct latencies *latencies, uint64_t nanoseconds);
/* The shortest duration that this share of the calls did not exceed. */
uint64_t latencies_percentile(const struct latencies *latencies, unsigned percent);
/* Appends the figures and a histogram, with no final newline. */
void latencies_print(struct text *text, const struct latencies *latencies, const char *event);
void latencies_print_json(struct text *json, const struct latencies *latencies, const char *event);

#endif
