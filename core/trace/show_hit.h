/* Hits as text and as JSON. */
#ifndef CORE_TRACE_SHOW_HIT_H
#define CORE_TRACE_SHOW_HIT_H

#include "core/trace/hit.h"

/* How this run shows them. */
extern struct notation {
	bool is_json;
	bool counts_ticks; /* times are a counter's, and are shown whole */
} notation;

static inline bool shows_json(void)
{
	return CONFIG_JSON && notation.is_json;
}

/* "COMM-PID [CPU] SECONDS: EVENT:", or the same as the start of a JSON object. */
void show_heading(struct text *text, const struct hit *hit);
/* " NAME=VALUE" for each datum and a line for each frame of the hit's stacks, or JSON members. */
void show_values(struct text *text, const struct hit *hit, const struct data *data);

#endif
