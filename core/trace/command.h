/* The command that a trace runs. */
#ifndef CORE_TRACE_COMMAND_H
#define CORE_TRACE_COMMAND_H

#include <sys/types.h>

#include "core/base/base.h"

struct command {
	pid_t process;
	int gate;
	bool has_ended;
	int status; /* as a shell gives it */
};

/* Forks. The child waits to be released, and ends if this program does first. */
bool command_prepare(struct command *command, char **arguments);
void command_release(const struct command *command);
bool command_has_ended(struct command *command);
/* Asks a command that still runs to end. */
void command_end(struct command *command);

#endif
