#include "core/trace/signals.h"

#include <unistd.h>

#include "core/base/base.h"

enum {
	/* How long output may hold up a trace that has been told to stop. */
	PATIENCE_SECONDS = 2
};

volatile struct stop_request stop_request;

static void take_signal(int number)
{
	if (number == SIGCHLD)
		return; /* it only ends a wait */
	if (number == SIGALRM && stop_request.signal)
		stop_request.is_overdue = true;
	else
		stop_request.signal = number;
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
