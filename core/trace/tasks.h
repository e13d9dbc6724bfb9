/* Threads: their names at the time of each hit, and which of them to trace. */
#ifndef CORE_TRACE_TASKS_H
#define CORE_TRACE_TASKS_H

#include "core/events/format.h"
#include "core/events/reader.h"

/* The tracepoints of the group "task" that tell of new names. */
#define TASK_CREATED "task_newtask"
#define TASK_RENAMED "task_rename"

/* Takes in a record of one of them. */
void tasks_follow(const struct event_format *event, const struct record *record);
/* After a loss, which may have held new names, those of living threads are looked up again. */
void tasks_doubt_names(uint64_t time);
/* Valid until the next call. */
const char *task_name(uint32_t thread);
/* Appends "PID NAME" lines for the threads that were named. */
void tasks_print(struct text *text);

/* Whether ftrace, which uses the first namespace's numbers, would misread this program's. */
bool is_in_pid_namespace(void);
bool add_threads_of(uint32_t process, struct threads *threads);
/*
 * Adds the processes that carry the output of those given, through pipes and pseudo-terminals.
 * Their hits would make more output, without end.
 */
void add_output_carriers(struct threads *threads);

#endif
