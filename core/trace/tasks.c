#include "core/trace/tasks.h"

#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/kernel/tracefs.h"

#define FIRST_PID_NAMESPACE 0xeffffffcU /* its inode number, fixed by the kernel */

enum {
	NAME_SLOTS = 4096,
	NAME_SIZE = 16,
	DOUBT_INTERVAL_NS =
	        100 * 1000 * 1000, /* so that a reader that lags is not slowed further */
	MAX_CARRIERS = 16,
	PTY_MASTER_MAJOR = 5,
	PTY_MASTER_MINOR = 2,
	PTY_MAJOR = 136,
};

/* A thread whose slot has been taken is looked up again. */
static struct task {
	uint32_t thread;
	bool is_doubtful;
	char name[NAME_SIZE];
} tasks[NAME_SLOTS];

static void set_name(uint32_t thread, const void *name, size_t length)
{
	struct task *task = &tasks[thread % NAME_SLOTS];

	*task = (struct task){.thread = thread};
	memcpy(task->name, name, length < NAME_SIZE ? length : NAME_SIZE - 1);
}

void tasks_follow(const struct event_format *event, const struct record *record)
{
	bool is_new = same(event->name, TASK_CREATED);
	struct bytes name = payload_bytes(event, is_new ? "comm" : "newcomm", record->payload);
	uint32_t subject = (uint32_t)payload_number(event, "pid", record->payload);
	uint32_t actor = load_32(record->payload.start + PAYLOAD_THREAD, event->layout.big_endian);

	/* The payload's numbers are the first namespace's; some kernels leave the subject out. */
	if (!subject || subject == actor)
		set_name(record->thread, name.start, name.size);
	else if (actor == record->thread)
		set_name(subject, name.start, name.size);
}

void tasks_doubt_names(uint64_t time)
{
	static uint64_t latest;

	if (time - latest < DOUBT_INTERVAL_NS)
		return;
	latest = time;
	for (struct task *task = tasks; task < tasks + NAME_SLOTS; task++)
		task->is_doubtful = true;
}

/* The path lasts until the next call. */
static const char *proc_path(uint32_t thread, const char *file, const char *name)
{
	static struct text path;

	text_cut(&path, 0);
	text_add(&path, "/proc/%" PRIu32 "/%s%s", thread, file, name);
	return path.items;
}

/* ftrace remembers the names of some threads that have ended. */
static const char *find_name(uint32_t thread, struct text *text)
{
	uint64_t number;

	if (read_text(proc_path(thread, "comm", ""), text) && text->count) {
		text_cut(text, text->count - 1);
		return text->items;
	}
	if (tracefs_read("saved_cmdlines", text)) {
		for (char *rest = text->items, *line; (line = next_line(&rest));) {
			const char *end = scan_number(line, 10, &number);

			if (end && *end && number == thread)
				return end + 1;
		}
	}
	return NULL;
}

const char *task_name(uint32_t thread)
{
	struct task *task = &tasks[thread % NAME_SLOTS];

	if (!thread)
		return "<idle>";
	if (task->thread != thread || (CONFIG_VALUES && task->is_doubtful)) {
		struct text text = {0};
		const char *name = find_name(thread, &text);

		if (!name && task->thread != thread)
			name = "<...>";
		if (name)
			set_name(thread, name, strlen(name));
		task->is_doubtful = false;
		vector_free(&text);
	}
	return task->name;
}

void tasks_print(struct text *text)
{
	for (const struct task *task = tasks; task < tasks + NAME_SLOTS; task++)
		if (task->thread && task->name[0] && task->name[0] != '\n')
			text_add(text, "%" PRIu32 " %.*s\n", task->thread,
			         (int)strcspn(task->name, "\n"), task->name);
}

bool is_in_pid_namespace(void)
{
	struct stat status;

	return stat("/proc/self/ns/pid", &status) == 0 && status.st_ino != FIRST_PID_NAMESPACE;
}

/* Appends the entries of a folder that are numbers. */
static void list_numbers(const char *path, struct threads *numbers)
{
	struct strings names = {0};
	uint64_t number;

	list_directory(path, &names);
	for_each (name, &names)
		if (parse_number(*name, &number))
			*vector_add(numbers) = (uint32_t)number;
	vector_free(&names);
}

bool add_threads_of(uint32_t process, struct threads *threads)
{
	list_numbers(proc_path(process, "task", ""), threads);
	return threads->count ||
	       (proc_is_mounted() && fail("there is no process %" PRIu32, process));
}

/* Whether a process's descriptor is the far end of `output`. */
static bool reads_from(uint32_t process, const char *descriptor, const struct stat *output)
{
	const char *path = proc_path(process, "fd/", descriptor);
	char target[32] = "";
	struct stat status;
	struct text facts = {0};

	/* Asking about other files could wait on a server. */
	if (readlink(path, target, sizeof(target) - 1) < 0 ||
	    !(after_prefix(target, "pipe:") || has_suffix(target, "/ptmx")) ||
	    stat(path, &status) != 0)
		return false;
	if (S_ISFIFO(output->st_mode))
		return status.st_ino == output->st_ino && status.st_dev == output->st_dev &&
		       lstat(path, &status) == 0 && status.st_mode & S_IRUSR;
	bool is_master = status.st_rdev == makedev(PTY_MASTER_MAJOR, PTY_MASTER_MINOR) &&
	                 read_text(proc_path(process, "fdinfo/", descriptor), &facts) &&
	                 strstr(facts.items, format("tty-index:\t%u\n", minor(output->st_rdev)));

	vector_free(&facts);
	return is_master;
}

static void add_readers(const struct stat *output, struct threads *carriers)
{
	struct threads processes = {0};
	struct strings descriptors = {0};

	list_numbers("/proc", &processes);
	for_each (process, &processes) {
		bool is_reader = false;

		descriptors.count = 0;
		list_directory(proc_path(*process, "fd", ""), &descriptors);
		for_each (descriptor, &descriptors)
			is_reader = is_reader || reads_from(*process, *descriptor, output);
		for_each (known, carriers)
			is_reader &= *known != *process;
		if (is_reader && carriers->count < MAX_CARRIERS)
			*vector_add(carriers) = *process;
	}
	vector_free(&processes);
	vector_free(&descriptors);
}

void add_output_carriers(struct threads *threads)
{
	for (size_t i = 0; i < threads->count; i++) {
		struct stat output;

		if (stat(proc_path(threads->items[i], "fd/1", ""), &output) == 0 &&
		    (S_ISFIFO(output.st_mode) ||
		     (S_ISCHR(output.st_mode) && major(output.st_rdev) == PTY_MAJOR)))
			add_readers(&output, threads);
	}
}
