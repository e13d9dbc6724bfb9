/* The records in which ftrace keeps call stacks. */
#ifndef CORE_EVENTS_STACK_RECORD_H
#define CORE_EVENTS_STACK_RECORD_H

#include "core/events/format.h"

/* One that the kernel lacks has the id 0. */
const struct event_format *stack_format(enum space space);
/* Appends a record's addresses. */
void stack_decode(const struct record *record, enum space space, struct stack *stack);
/* Replaces `payload` with a record of one of the hit's stacks, to follow the hit. */
void stack_encode(const struct record *hit, enum space space, struct text *payload);

#endif
