/* Which threads to trace, and which to leave out, from /proc. */
#ifndef CORE_TRACE_PROCESSES_H
#define CORE_TRACE_PROCESSES_H

#include "core/events/reader.h"

/* Whether ftrace, which uses the first namespace's numbers, would misread this program's. */
bool is_in_pid_namespace(void);
bool add_threads_of(uint32_t process, struct threads *threads);
/*
 * Adds the processes that carry the output of those given, through pipes and pseudo-terminals.
 * Their hits would make more output, without end.
 */
void add_output_carriers(struct threads *carriers);

#endif
