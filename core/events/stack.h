/* The records in which ftrace keeps call stacks. */
#ifndef CORE_EVENTS_STACK_H
#define CORE_EVENTS_STACK_H

#include "core/events/format.h"

/* Loads one format for each space. One that the kernel lacks has the id 0. */
void stack_formats_load(const struct layout *layout, struct event_format formats[SPACES]);
/* Appends a record's addresses. */
void stack_decode(const struct event_format *event, struct bytes payload, struct stack *stack);
/* Replaces `payload` with a record of the stack, to follow `hit`. */
void stack_encode(const struct event_format *event, const struct record *hit,
                  const struct stack *stack, struct text *payload);

#endif
