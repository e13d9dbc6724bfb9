/* The events that a call of add or trace asks for. */
#ifndef APPLETS_COMMON_REQUEST_H
#define APPLETS_COMMON_REQUEST_H

#include "applets/applet.h"
#include "core/plan/plan.h"

/*
 * Resolves the call's words and each -a; "-" reads saved definitions from standard input. It takes
 * --max-probes and --no-inlines from the call. Gives a status, having reported any failure.
 */
int request_events(struct call *call, struct plan_options *options, struct events *events);

#endif
