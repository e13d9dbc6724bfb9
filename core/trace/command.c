#include "core/trace/command.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/trace/signals.h"

enum {
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
	STATUS_SIGNALLED = 128,
};

static _Noreturn void run_child(int gate, char **arguments)
{
	char byte;

	if (read(gate, &byte, 1) != 1)
		_exit(STATUS_CANNOT_RUN);
	execvp(arguments[0], arguments);
	int status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;

	record_system_failure("cannot run %s", arguments[0]);
	report_failure();
	_exit(status);
}

bool command_prepare(struct command *command, char **arguments)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0 || (command->process = fork()) < 0)
		return fail_errno("cannot start %s", arguments[0]);
	if (!command->process) {
		close(ends[1]);
		run_child(ends[0], arguments);
	}
	close(ends[0]);
	command->gate = ends[1];
	return true;
}

void command_release(const struct command *command)
{
	if (write(command->gate, "", 1) != 1)
		detail("the command ended before it began");
	close(command->gate); /* so that it never waits for ever */
}

bool command_has_ended(struct command *command)
{
	int status;

	if (!command->has_ended && waitpid(command->process, &status, WNOHANG) > 0) {
		command->has_ended = true;
		command->status = WIFEXITED(status) ? WEXITSTATUS(status)
		                                    : STATUS_SIGNALLED + WTERMSIG(status);
	}
	return command->has_ended;
}

void command_end(struct command *command)
{
	if (command_has_ended(command))
		return;
	kill(command->process, SIGTERM);
	/* A trace that has seen all it was asked to has succeeded. */
	if (stop_request.signal && stop_request.signal != SIGPIPE)
		command->status = STATUS_SIGNALLED + stop_request.signal;
}
