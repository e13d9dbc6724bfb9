#include "core/trace/thread_names.h"

#include "core/events/catalog.h"
#include "core/events/payload.h"

enum {
	SLOTS = 4096,
	NAME_SIZE = 16,
	/* Names are doubted once in 0.13 s at most, so that a reader that lags is not slowed
	 * further. */
	DOUBT_SHIFT = 27,
};

/* A thread whose slot has been taken is looked up again. */
static struct thread {
	char name[NAME_SIZE];
	uint32_t number;
	uint32_t era; /* when the name was last known to be right */
} threads[SLOTS];
static uint32_t era;

static void set_name(uint32_t number, const void *name, size_t length)
{
	struct thread *thread = &threads[number % SLOTS];

	*thread = (struct thread){.number = number, .era = era};
	memcpy(thread->name, name, length < NAME_SIZE ? length : NAME_SIZE - 1);
}

void thread_names_follow(const struct event_format *event, const struct record *record)
{
	const char *field = same(event->name, TASK_CREATED) ? "comm" : "newcomm";
	struct bytes name = payload_field(event, field, &record->payload).bytes;
	uint32_t subject = (uint32_t)payload_number(event, "pid", &record->payload);
	uint32_t actor = load_32(record->payload.start + PAYLOAD_THREAD);

	/* The payload's numbers are the first namespace's; some kernels leave the subject out. */
	if (!subject || subject == actor)
		subject = record->thread;
	else if (actor != record->thread)
		return;
	set_name(subject, name.start, name.size);
}

void thread_names_doubt(uint64_t time)
{
	era = (uint32_t)(time >> DOUBT_SHIFT);
}

/* ftrace remembers the names of some threads that have ended. */
static const char *find_name(uint32_t thread)
{
	char *text = read_kernel_file("/proc/%" PRIu32 "/comm", thread);
	uint64_t number;

	if (text && *text) {
		text[strlen(text) - 1] = '\0';
		return text;
	}
	text = read_kernel_file("saved_cmdlines");
	for (const char *line; (line = next_line(&text));)
		if ((line = scan_number(line, 10, &number)) && *line && (uint32_t)number == thread)
			return line + 1;
	return NULL;
}

const char *thread_name(uint32_t number)
{
	struct thread *thread = &threads[number % SLOTS];

	if (!number)
		return "<idle>";
	if (thread->number != number || thread->era != era) {
		const char *name = find_name(number);

		if (!name && thread->number != number)
			name = "<...>";
		if (name)
			set_name(number, name, strlen(name));
		thread->era = era;
	}
	return thread->name;
}

const char *thread_names_list(void)
{
	struct text text = {0};

	for (const struct thread *thread = threads; thread < threads + SLOTS; thread++) {
		int length = (int)strcspn(thread->name, "\n");

		if (length)
			text_add(&text, "%" PRIu32 " %.*s\n", thread->number, length, thread->name);
	}
	return text_finish(&text);
}
