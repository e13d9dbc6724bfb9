/* Code addresses and call stacks, as text and as JSON. */
#ifndef CORE_TRACE_SHOW_STACK_H
#define CORE_TRACE_SHOW_STACK_H

#include "core/trace/hit.h"

/* SYMBOL or SYMBOL+OFFSET, or the address where there is no symbol. */
void show_address(struct text *text, enum space space, uint32_t process, uint64_t address);
/* A line, or a JSON object, for each frame. */
void show_stack(struct text *text, const struct hit *hit, enum space space,
                const struct stack *stack);
/* Makes an event that is yet to be installed record what completes its stacks. */
void prepare_for_stacks(struct event *event);

#endif
