/* Pairing returns with their entries. The calls that are open take bounded memory. */
#ifndef CORE_TRACE_PAIRING_H
#define CORE_TRACE_PAIRING_H

#include "core/trace/hit.h"

void pairing_enter(const struct hit *hit);
/* Appends the entry's values to the hit of a return, and times the call. */
void pairing_return(struct hit *hit);
/* After a loss an entry could meet the return of a later call. */
void pairing_forget(void);

#endif
