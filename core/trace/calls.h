/* Calls that have been entered and have not yet returned, in a bounded table. */
#ifndef CORE_TRACE_CALLS_H
#define CORE_TRACE_CALLS_H

#include "core/trace/channel.h"

void calls_enter(const struct channel *channel, const struct record *record);
/* Appends the entry's values to the hit of a return, and times the call. */
void calls_return(struct hit *hit);
/* After a loss an entry could meet the return of a later call. */
void calls_forget(void);

#endif
