/* Hits as text and as JSON. */
#ifndef CORE_TRACE_SHOW_H
#define CORE_TRACE_SHOW_H

#include "core/trace/channel.h"

/*
 * "COMM-PID [CPU] SECONDS: EVENT:", or the same as the start of a JSON object; one run uses only
 * one of the two. Ticks of a counter are shown whole.
 */
void show_heading(struct text *text, const struct hit *hit, bool as_json, bool counts_ticks);
/* " NAME=VALUE" for each datum, and then a line for each frame of the hit's stacks. */
void show_values(struct text *text, const struct hit *hit, const struct datum *data, size_t count);
/* The same as members of a JSON object. */
void show_json_values(struct text *json, const struct hit *hit, const struct datum *data,
                      size_t count);

/* SYMBOL or SYMBOL+OFFSET, or the address where there is no symbol. */
void show_address(struct text *text, enum space space, uint32_t process, uint64_t address);
/* Starts a line for each frame. */
void show_stack(struct text *text, enum space space, uint32_t process, const struct stack *stack);

#endif
