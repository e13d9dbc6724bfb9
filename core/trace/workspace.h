/*
 * The group of probes and the ftrace instance that belong to one trace. Both are named
 * probebox_NUMBER, and a lock on that number shows that their owner is alive.
 */
#ifndef CORE_TRACE_WORKSPACE_H
#define CORE_TRACE_WORKSPACE_H

#include "core/definition/event.h"

#define WORKSPACE_PREFIX "probebox_"

/* Takes a number, and removes what traces that were killed have left. */
bool workspace_claim(void);
/* Moves the events into the group, and adds them to the kernel. */
bool workspace_install(struct events *events);
/* Makes the instance and gives its folder, or NULL. */
const char *workspace_make_instance(void);
/* Removes all of it, once its files are closed. It allocates nothing, so it suits atexit(). */
void workspace_release(void);

#endif
