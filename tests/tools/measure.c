/*
 * Runs a command several times, with its output dropped. Prints the best wall time in
 * microseconds, the peak resident memory in KiB, the bytes that it read, and its exit status.
 * Pages that it maps count as memory, not as bytes read.
 *
 *   measure RUNS COMMAND...
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct cost {
	long long microseconds, kibibytes, bytes;
	int status;
};

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

static long long bytes_read_by(pid_t child)
{
	char path[64];
	long long bytes = 0;

	snprintf(path, sizeof(path), "/proc/%d/io", child);
	FILE *file = fopen(path, "r");
	if (file) {
		if (fscanf(file, "rchar: %lld", &bytes) != 1)
			bytes = 0;
		fclose(file);
	}
	return bytes;
}

static struct cost run_once(char **command)
{
	long long start = now();
	pid_t child = fork();
	struct cost cost;
	struct rusage usage;
	siginfo_t info;
	int status;

	if (child == 0) {
		int nowhere = open("/dev/null", O_WRONLY);

		dup2(nowhere, STDOUT_FILENO);
		dup2(nowhere, STDERR_FILENO);
		execvp(command[0], command);
		_exit(127);
	}
	/* The child's counters can be read only until it is reaped. */
	if (child < 0 || waitid(P_PID, (id_t)child, &info, WEXITED | WNOWAIT) != 0) {
		perror("measure");
		exit(EXIT_FAILURE);
	}
	cost.microseconds = now() - start;
	cost.bytes = bytes_read_by(child);
	wait4(child, &status, 0, &usage);
	cost.kibibytes = usage.ru_maxrss;
	cost.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return cost;
}

int main(int count, char **arguments)
{
	if (count < 3) {
		fputs("usage: measure RUNS COMMAND...\n", stderr);
		return 2;
	}

	struct cost best = run_once(arguments + 2);

	for (long runs = strtol(arguments[1], NULL, 10); runs > 1; runs--) {
		struct cost cost = run_once(arguments + 2);

		if (cost.microseconds < best.microseconds)
			best = cost;
	}
	printf("%lld %lld %lld %d\n", best.microseconds, best.kibibytes, best.bytes, best.status);
	return 0;
}
