/* The ftrace transport: a tracing instance, read page by page from each CPU's trace_pipe_raw. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/events/catalog.h"
#include "core/events/reader.h"
#include "core/events/stack_record.h"
#include "core/kernel/tracefs.h"

static bool set(const struct reader *reader, const char *name, const char *value)
{
	return tracefs_write(format("%s/%s", reader->buffer, name), value);
}

static bool open_pipes(struct reader *reader)
{
	for (uint32_t cpu = 0; cpu < possible_cpus(); cpu++) {
		reader_make_room(reader);
		int descriptor =
		        tracefs_open(format("%s/per_cpu/cpu%u/trace_pipe_raw", reader->buffer, cpu),
		                     O_RDONLY | O_NONBLOCK);

		if (descriptor < 0 && errno == ENODEV)
			continue;
		if (descriptor < 0)
			return false;
		*vector_add(&reader->descriptors) = descriptor;
		reader_add_stream(reader, cpu, descriptor)->page.bytes =
		        allocate(kernel_layout.page_size);
	}
	return true;
}

static bool subscribe(const struct reader *reader, const struct subscription *subscription)
{
	const struct event_format *event = subscription->event;
	const char *folder = format("events/%s/%s", event->group, event->name);

	/* The filter only spares work: whoever reads the records applies it again. */
	if (subscription->filter && !set(reader, format("%s/filter", folder), subscription->filter))
		detail("%s", failure());
	return set(reader, format("%s/enable", folder), "1") ||
	       fail("the kernel will not enable %s: %s; dmesg may say why", event->name,
	            strerror(errno));
}

static bool ftrace_open(struct reader *reader)
{
	const char *with_stacks = CONFIG_VALUES && reader->wants_stacks ? "1" : "0";

	if (!set(reader, "tracing_on", "0") || !set(reader, "trace_clock", "mono"))
		return false;
	if (!set(reader, "buffer_size_kb", format("%zu", reader->buffer_size >> 10)))
		return fail("%s; try a smaller --buffer-size", failure());
	/*
	 * An instance starts with the top level's options, and kernels lack some of these. Only a
	 * buffer that overwrites marks the place of a loss.
	 */
	set(reader, "options/overwrite", "1");
	set(reader, "options/stacktrace", with_stacks);
	set(reader, "options/userstacktrace", with_stacks);
	set(reader, "buffer_percent", "10");
	if (reader->threads.count && !set(reader, "options/event-fork", "1"))
		return false;
	for_each (thread, &reader->threads)
		if (!set(reader, "set_event_pid", format("%u\n", *thread)))
			return false;
	for_each (subscription, &reader->subscriptions)
		if (!subscribe(reader, subscription))
			return false;
	return open_pipes(reader) && set(reader, "tracing_on", "1");
}

static bool ftrace_advance(struct reader *reader, struct stream *stream)
{
	(void)reader;
	while (!page_next(&stream->page, &stream->record)) {
		if (CONFIG_FTRACE_RECORDS && stream->is_ending)
			return false;
		ssize_t size =
		        read(stream->descriptor, stream->page.bytes, kernel_layout.page_size);

		if (size <= 0)
			return false;
		page_open(&stream->page, (size_t)size);
		stream->record.ends_gap |= stream->page.follows_loss;
	}
	return true;
}

/* Each stack is a record of its own, right after the hit. */
static void ftrace_take_stacks(struct reader *reader, struct stream *stream)
{
	struct record *hit = &reader->current, *next = &stream->record;

	stream->copy.count = 0;
	text_add_bytes(&stream->copy, hit->payload.start, hit->payload.size);
	hit->payload.start = (const uint8_t *)stream->copy.items;
	for (enum space space = KERNEL_SPACE; space < SPACES; space++) {
		if (reader_peek(reader, stream) &&
		    record_event_id(next) == stack_format(space)->id &&
		    next->thread == hit->thread && !next->ends_gap) {
			stack_decode(next, space, &reader->stacks[space]);
			stream->has_record = false;
		}
	}
}

static void ftrace_stop(struct reader *reader)
{
	set(reader, "tracing_on", "0");
}

static const char *statistics(const struct reader *reader, const struct stream *stream)
{
	const char *text =
	        read_kernel_file("%s/per_cpu/cpu%u/stats", reader->buffer, stream->record.cpu);

	return text ? text : "";
}

static uint64_t ftrace_count_lost(struct reader *reader)
{
	uint64_t total = 0;

	for (const struct stream *stream = reader->streams; stream; stream = stream->next) {
		const char *text = statistics(reader, stream);

		total += number_after(text, "\noverrun:") + number_after(text, "commit overrun:") +
		         number_after(text, "dropped events:");
	}
	return total;
}

const struct transport ftrace_transport = {
        .open = ftrace_open,
        .advance = ftrace_advance,
        .take_stacks = CONFIG_VALUES ? ftrace_take_stacks : NULL,
        .stop = ftrace_stop,
        .count_lost = ftrace_count_lost,
};

/* "now ts: SECONDS.MICROSECONDS", or a plain number from a clock that is a counter. */
static uint64_t existing_now(struct reader *reader)
{
	const char *line = strstr(statistics(reader, reader->streams), "now ts:");
	uint64_t whole = line ? number_after(line, ":") : UINT64_MAX;

	reader->counts_ticks = !line || !strchr(line, '.');
	return reader->counts_ticks ? whole : whole * NANOSECONDS + number_after(line, ".") * 1000;
}

const struct transport existing_transport = {
        .open = open_pipes,
        .advance = ftrace_advance,
        .count_lost = ftrace_count_lost,
        .now = existing_now,
};
