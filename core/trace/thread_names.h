/* Threads' names, as they were at the time of each hit. */
#ifndef CORE_TRACE_THREAD_NAMES_H
#define CORE_TRACE_THREAD_NAMES_H

#include "core/events/format.h"

/* The tracepoints of the group "task" that tell of new names. */
#define TASK_CREATED "task_newtask"
#define TASK_RENAMED "task_rename"

/* Takes in a record of one of them. */
void thread_names_follow(const struct event_format *event, const struct record *record);
/* After a loss, which may have held new names, those of living threads are looked up again. */
void thread_names_doubt(uint64_t time);
/* Valid until the next call. */
const char *thread_name(uint32_t number);
/* "PID NAME" lines for the threads that were named. */
const char *thread_names_list(void);

#endif
