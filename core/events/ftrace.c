/* The ftrace transport: a tracing instance, read page by page from each CPU's trace_pipe_raw. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/events/reader.h"
#include "core/events/stack.h"
#include "core/kernel/tracefs.h"

static bool set(const struct reader *reader, const char *name, const char *value)
{
	return tracefs_write(format("%s/%s", reader->buffer, name), value);
}

static bool open_pipes(struct reader *reader)
{
	for (uint32_t cpu = 0; cpu < possible_cpus(); cpu++) {
		int descriptor =
		        tracefs_open(format("%s/per_cpu/cpu%u/trace_pipe_raw", reader->buffer, cpu),
		                     O_RDONLY | O_NONBLOCK);

		if (descriptor >= 0)
			reader_add_stream(reader, cpu, descriptor)->page.bytes =
			        allocate(reader->layout.page_size);
		else if (errno != ENODEV)
			return false;
	}
	return true;
}

static void close_pipes(struct reader *reader)
{
	for_each (stream, &reader->streams)
		close(stream->descriptor);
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
	if (CONFIG_VALUES && reader->wants_stacks)
		stack_formats_load(&reader->layout, reader->stack_formats);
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
	while (!page_next(&stream->page, &reader->layout, &stream->record)) {
		ssize_t size = stream->is_ending ? 0
		                                 : read(stream->descriptor, stream->page.bytes,
		                                        reader->layout.page_size);

		if (size <= 0)
			return false;
		page_open(&stream->page, &reader->layout, (size_t)size);
		stream->record.ends_gap |= stream->page.follows_loss;
	}
	return true;
}

/* Each stack is a record of its own, right after the hit. */
static void ftrace_take_stacks(struct reader *reader, struct stream *stream)
{
	struct record *hit = &reader->current, *next = &stream->record;

	text_cut(&stream->copy, 0);
	text_add_bytes(&stream->copy, hit->payload.start, hit->payload.size);
	hit->payload.start = (const uint8_t *)stream->copy.items;
	for (enum space space = KERNEL_SPACE; space < SPACES; space++) {
		if (reader_peek(reader, stream) && next->id == reader->stack_formats[space].id &&
		    next->thread == hit->thread && !next->ends_gap) {
			stack_decode(&reader->stack_formats[space], next->payload,
			             &reader->stacks[space]);
			stream->has_record = false;
		}
	}
}

static void ftrace_stop(struct reader *reader)
{
	set(reader, "tracing_on", "0");
}

/* What follows a label in a CPU's statistics, valid until the next call. */
static const char *statistic(const struct reader *reader, const struct stream *stream,
                             const char *label)
{
	static struct text path, text;

	text_cut(&path, 0);
	text_cut(&text, 0);
	text_add(&path, "%s/per_cpu/cpu%u/stats", reader->buffer, stream->record.cpu);
	tracefs_read(path.items, &text);
	const char *found = strstr(text_string(&text), label);

	if (!found)
		return "0";
	found += strlen(label);
	return found + strspn(found, " ");
}

static uint64_t ftrace_count_lost(struct reader *reader)
{
	static const char *const labels[] = {"\noverrun:", "commit overrun:", "dropped events:"};
	uint64_t total = 0, count;

	for_each (stream, &reader->streams)
		for (size_t i = 0; i < COUNT_OF(labels); i++)
			if (scan_number(statistic(reader, stream, labels[i]), 10, &count))
				total += count;
	return total;
}

const struct transport ftrace_transport = {
        .open = ftrace_open,
        .close = close_pipes,
        .advance = ftrace_advance,
        .take_stacks = CONFIG_VALUES ? ftrace_take_stacks : NULL,
        .stop = ftrace_stop,
        .count_lost = ftrace_count_lost,
};

/* "SECONDS.MICROSECONDS", or a plain number from a clock that is a counter. */
static uint64_t existing_now(struct reader *reader)
{
	uint64_t whole = 0, microseconds = 0;
	const char *rest =
	        scan_number(statistic(reader, reader->streams.items, "now ts:"), 10, &whole);

	reader->counts_ticks = !rest || *rest != '.' || !scan_number(rest + 1, 10, &microseconds);
	return reader->counts_ticks ? whole : whole * NANOSECONDS + microseconds * 1000;
}

const struct transport existing_transport = {
        .open = open_pipes,
        .close = close_pipes,
        .advance = ftrace_advance,
        .now = existing_now,
        .count_lost = ftrace_count_lost,
};
