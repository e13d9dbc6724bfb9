#include "core/trace/processes.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/events/catalog.h"
#include "core/kernel/tracefs.h"
#include "core/trace/thread_names.h"

#define FIRST_PID_NAMESPACE 0xeffffffcU /* its inode number, fixed by the kernel */

enum {
	MAX_CARRIERS = 16,
	TARGET_SIZE = 64,
};

bool is_in_pid_namespace(void)
{
	struct stat status;

	return stat("/proc/self/ns/pid", &status) == 0 && status.st_ino != FIRST_PID_NAMESPACE;
}

static bool threads_have(const struct threads *threads, uint32_t thread)
{
	for_each (known, threads)
		if (*known == thread)
			return true;
	return false;
}

/* Replaces `numbers` with the entries of a folder that are numbers. */
static void list_numbers(const char *path, struct threads *numbers)
{
	static struct strings names;
	uint64_t number;

	names.count = numbers->count = 0;
	list_directory(path, &names);
	for_each (name, &names)
		if (parse_number(*name, &number))
			*vector_add(numbers) = (uint32_t)number;
}

bool add_threads_of(uint32_t process, struct threads *threads)
{
	list_numbers(format("/proc/%" PRIu32 "/task", process), threads);
	return threads->count ||
	       (proc_is_mounted() && fail("there is no process %" PRIu32, process));
}

/* Gives the name of a descriptor's file, and whether it is open for reading. */
static bool describe_descriptor(uint32_t process, uint32_t descriptor, char target[TARGET_SIZE])
{
	static struct text path;
	struct stat link;

	path.count = 0;
	text_add(&path, "/proc/%" PRIu32 "/fd/%" PRIu32, process, descriptor);
	ssize_t length = readlink(path.items, target, TARGET_SIZE - 1);

	target[length < 0 ? 0 : length] = '\0';
	return lstat(path.items, &link) == 0 && link.st_mode & S_IRUSR;
}

/* Whether a process holds the far end of a pipe or a pseudo-terminal. */
static bool reads_from(uint32_t process, const char *output, const char *terminal_index)
{
	static struct threads descriptors;
	char target[TARGET_SIZE];

	list_numbers(format("/proc/%" PRIu32 "/fd", process), &descriptors);
	for_each (descriptor, &descriptors) {
		if (!describe_descriptor(process, *descriptor, target) ||
		    !(terminal_index ? has_suffix(target, "/ptmx") : same(target, output)))
			continue;
		const char *facts =
		        read_kernel_file("/proc/%" PRIu32 "/fdinfo/%" PRIu32, process, *descriptor);

		if (!terminal_index ||
		    (facts && strstr(facts, format("tty-index:\t%s\n", terminal_index))))
			return true;
	}
	return false;
}

void add_output_carriers(struct threads *carriers)
{
	static struct threads processes;
	char output[TARGET_SIZE];

	for (size_t i = 0; i < carriers->count && i < MAX_CARRIERS; i++) {
		describe_descriptor(carriers->items[i], STDOUT_FILENO, output);
		const char *terminal_index = after_prefix(output, "/dev/pts/");

		if (!terminal_index && !after_prefix(output, "pipe:"))
			continue;
		list_numbers("/proc", &processes);
		for_each (process, &processes) {
			if (threads_have(carriers, *process) ||
			    !reads_from(*process, output, terminal_index))
				continue;
			*vector_add(carriers) = *process;
			note("leaving out %s-%" PRIu32 ", which carries this output",
			     thread_name(*process), *process);
		}
	}
}
