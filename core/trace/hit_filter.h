/* --filter. Every hit is tested here; the kernel is given the part that it can test first. */
#ifndef CORE_TRACE_HIT_FILTER_H
#define CORE_TRACE_HIT_FILTER_H

#include "core/trace/hit.h"

/* NULL, with a failure, if the text is wrong or names what this channel lacks. */
const struct expr *hit_filter_parse(const char *text, const struct channel *channel);
/* A test in the kernel's language that passes at least the hits that this one does; or NULL. */
const char *hit_filter_for_kernel(const struct expr *test, const struct channel *channel);
/* The hit has its context. A test that hangs on a value which is missing fails. */
bool hit_filter_passes(const struct expr *test, const struct hit *hit);

#endif
