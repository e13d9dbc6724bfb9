/* The process side of a trace: its signals, its output and the command that it runs. */
#ifndef CORE_TRACE_PROCESS_H
#define CORE_TRACE_PROCESS_H

#include <sys/types.h>

#include "core/base/base.h"

/* From now on a signal that would end the program only asks it to stop. */
void signals_catch(void);
/* The latest such signal, or 0. */
int stop_signal(void);

/* Lines gather in a buffer, and only whole ones are written. Start with zeros. */
struct output {
	struct text text;
	size_t line_start, previous_line_start;
	bool is_closed;
	int error; /* why, unless the reader has merely gone */
};

void output_end_line(struct output *output);
/* Takes back the latest whole line, if it has not yet been written. */
bool output_retract_line(struct output *output);
void output_flush(struct output *output);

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
