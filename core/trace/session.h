/* One run of trace: set up, record, show and clean up. */
#ifndef CORE_TRACE_SESSION_H
#define CORE_TRACE_SESSION_H

#include "core/trace/request.h"

/* `status` is the command's. It can run only once. */
bool trace_run(struct trace_request *request, int *status);

#endif
