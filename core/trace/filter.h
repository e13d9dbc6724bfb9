/* --filter. Every hit is tested here; the kernel is given the part that it can test first. */
#ifndef CORE_TRACE_FILTER_H
#define CORE_TRACE_FILTER_H

#include "core/trace/channel.h"

struct hit_filter {
	const struct expr *test;
	const char *kernel_text; /* passes at least the hits that `test` does; or NULL */
};

/* NULL, with a failure, if the text is wrong or names what this channel lacks. */
struct hit_filter *hit_filter_parse(const char *text, const struct channel *channel);
/* A test that hangs on a value which is missing fails. */
bool hit_filter_passes(const struct hit_filter *filter, const struct hit *hit);

#endif
