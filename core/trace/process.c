#include "core/trace/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/trace/spell.h"

enum {
	FLUSH_SIZE = 32 << 10,
	/* How long output may hold up a trace that has been told to stop. */
	PATIENCE_SECONDS = 2,
	STATUS_CANNOT_RUN = 126,
	STATUS_NOT_FOUND = 127,
	STATUS_SIGNALLED = 128,
};

static volatile sig_atomic_t latest_signal, is_overdue;

static void take_signal(int number)
{
	if (number == SIGCHLD)
		return; /* it only ends a wait */
	if (number == SIGALRM && latest_signal)
		is_overdue = true;
	else
		latest_signal = number;
	alarm(PATIENCE_SECONDS);
}

void signals_catch(void)
{
	static const uint8_t caught[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM,
	                                 SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGCHLD};

	for (size_t i = 0; i < COUNT_OF(caught); i++) {
		struct sigaction before, action = {.sa_handler = take_signal};

		action.sa_flags = caught[i] == SIGALRM ? 0 : SA_RESTART;
		sigaction(caught[i], &action, &before);
		if (caught[i] == SIGHUP && before.sa_handler == SIG_IGN)
			sigaction(SIGHUP, &before, NULL); /* nohup */
	}
}

int stop_signal(void)
{
	return latest_signal;
}

void output_flush(struct output *output)
{
	for (size_t done = 0; done < output->text.count && !output->is_closed;) {
		ssize_t length =
		        write(STDOUT_FILENO, output->text.items + done, output->text.count - done);

		if (length < 0 && errno != EINTR) {
			output->is_closed = true;
			output->error = errno == EPIPE ? 0 : errno;
			break;
		}
		done += length < 0 ? 0 : (size_t)length;
		if (done < output->text.count && is_overdue) {
			output->is_closed = true;
			note("\nthe output is too slow to wait for; the last hits are not shown");
		}
	}
	text_cut(&output->text, 0);
	output->line_start = output->previous_line_start = 0;
}

void output_end_line(struct output *output)
{
	spell(&output->text, "\n");
	output->previous_line_start = output->line_start;
	output->line_start = output->text.count;
	if (output->text.count >= FLUSH_SIZE)
		output_flush(output);
}

bool output_retract_line(struct output *output)
{
	if (output->previous_line_start == output->line_start)
		return false;
	output->line_start = output->previous_line_start;
	text_cut(&output->text, output->line_start);
	return true;
}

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
	if (latest_signal && latest_signal != SIGPIPE)
		command->status = STATUS_SIGNALLED + latest_signal;
}
