/* Writing records as a trace.dat of version 6, which trace-cmd and KernelShark open on any host. */
#ifndef CORE_EVENTS_TRACE_DAT_H
#define CORE_EVENTS_TRACE_DAT_H

#include "core/events/format.h"

/* There is one file in a run. */
bool dat_open(const char *path);
bool dat_add(const struct record *record);
/* Says that this CPU lost records before its next one. */
void dat_mark_loss(uint32_t cpu);
/* For each event that was recorded. It must still exist when the file is finished. */
void dat_add_format(const struct event_format *event);
/* `buffer` is the ftrace folder that was read. `tasks` has a line "PID NAME" for each thread. */
bool dat_finish(const char *buffer, const char *tasks);

#endif
