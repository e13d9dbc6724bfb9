/* --latency: the durations of one function's calls, each kept to three digits. */
#ifndef CORE_TRACE_LATENCY_H
#define CORE_TRACE_LATENCY_H

#include "core/base/base.h"

/* Start with the name, and zeros. */
struct latencies {
	const char *name;
	uint64_t count, total, shortest, longest;
	/* How many calls took 0 to 999 ns; then 100 to 999 times 10 ns, times 100 ns, and so on. */
	struct {
		VECTOR_OF(uint64_t);
	} steps;
};

void latencies_add(struct latencies *latencies, uint64_t nanoseconds);
/* Appends the figures and a histogram, as text or as JSON, with no final newline. */
void latencies_print(struct text *text, const struct latencies *latencies);

#endif
