/* Signals that would end the program only ask a trace to stop, so that it can clean up. */
#ifndef CORE_TRACE_SIGNALS_H
#define CORE_TRACE_SIGNALS_H

#include <signal.h>

extern volatile struct stop_request {
	sig_atomic_t signal;     /* the latest, or 0 */
	sig_atomic_t is_overdue; /* it came seconds ago */
} stop_request;

void signals_catch(void);

#endif
