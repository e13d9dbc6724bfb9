/*
 * A CPU whose buffer is empty may be in the middle of writing a record older than those of the
 * others. So records are read in rounds, each of which takes only those that have had time to
 * settle.
 */
#include "core/events/reader.h"

#include <poll.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "core/kernel/tracefs.h"

enum {
	SETTLING_NS = 20 * 1000 * 1000,
	BUSY_WAIT_MS = 10,
	IDLE_WAIT_MS = 100,
};

uint64_t monotonic_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)(uint32_t)now.tv_sec * NANOSECONDS + (uint32_t)now.tv_nsec;
}

static bool has_own_clock(const struct reader *reader)
{
	return CONFIG_FTRACE_RECORDS && reader->transport->now;
}

uint32_t possible_cpus(void)
{
	static struct strings cpus;

	if (!cpus.count)
		tracefs_list("per_cpu", &cpus);
	return cpus.count ? (uint32_t)cpus.count : 1;
}

bool reader_open(struct reader *reader)
{
	return reader->transport->open(reader) &&
	       (reader->streams || fail("no CPU's buffer can be read"));
}

/* A mapping keeps its event, and so the probe, in use. */
void reader_close(struct reader *reader)
{
	for (; reader->streams; reader->streams = reader->streams->next)
		if (reader->streams->ring)
			munmap(reader->streams->ring, (size_t)getpagesize() + reader->buffer_size);
	while (reader->descriptors.count)
		close(reader->descriptors.items[--reader->descriptors.count]);
}

void reader_make_room(struct reader *reader)
{
	vector_add(&reader->descriptors);
	reader->descriptors.count--;
}

struct stream *reader_add_stream(struct reader *reader, uint32_t cpu, int descriptor)
{
	struct stream *stream = allocate(sizeof(*stream));

	stream->descriptor = descriptor;
	stream->record.cpu = cpu;
	stream->next = reader->streams;
	return reader->streams = stream;
}

bool reader_peek(struct reader *reader, struct stream *stream)
{
	if (stream->has_record)
		return true;
	stream->record.ends_gap = false;
	stream->has_record = reader->transport->advance(reader, stream);
	if (stream->record.ends_gap) {
		uint64_t gap_end = stream->has_record ? stream->record.time : monotonic_time();

		reader->saw_loss = true;
		if (CONFIG_VALUES && gap_end > reader->loss_time)
			reader->loss_time = gap_end;
	}
	return stream->has_record;
}

bool reader_wait(struct reader *reader, int output)
{
	struct pollfd waits[possible_cpus() + 1], *wait = waits;
	bool is_busy = false;

	*wait++ = (struct pollfd){.fd = output};
	for (struct stream *stream = reader->streams; stream; stream = stream->next) {
		is_busy |= stream->has_record;
		stream->is_dry = false;
		*wait++ = (struct pollfd){stream->has_hung_up ? -1 : stream->descriptor, POLLIN, 0};
	}
	/* A buffer that holds unsettled records may be ready at once: do not spin on it. */
	poll(waits, is_busy ? 1 : (nfds_t)(wait - waits), is_busy ? BUSY_WAIT_MS : IDLE_WAIT_MS);
	wait = waits;
	for (struct stream *stream = reader->streams; stream; stream = stream->next)
		stream->has_hung_up |= ((++wait)->revents & ~POLLIN) != 0;
	reader->horizon = has_own_clock(reader) ? reader->transport->now(reader) : monotonic_time();
	if (!(CONFIG_FTRACE_RECORDS && reader->counts_ticks))
		reader->horizon -= SETTLING_NS;
	return !waits->revents;
}

void reader_stop(struct reader *reader)
{
	reader->is_stopped = true;
	reader->horizon = UINT64_MAX;
	if (has_own_clock(reader))
		reader->horizon = reader->transport->now(reader);
	else
		reader->transport->stop(reader);
	for (struct stream *stream = reader->streams; stream; stream = stream->next)
		stream->is_dry = false;
}

/* A stream that has run dry is not asked again in this round. */
static struct stream *oldest_stream(struct reader *reader)
{
	struct stream *oldest = NULL;

	for (struct stream *stream = reader->streams; stream; stream = stream->next) {
		if (!stream->is_dry)
			stream->is_dry = !reader_peek(reader, stream);
		if (stream->has_record && (!oldest || stream->record.time < oldest->record.time))
			oldest = stream;
	}
	return oldest;
}

const struct record *reader_next(struct reader *reader)
{
	struct stream *oldest = oldest_stream(reader);

	if (!oldest)
		return NULL;
	if (oldest->record.time > reader->horizon) {
		if (!CONFIG_FTRACE_RECORDS || !reader->is_stopped)
			return NULL;
		/* The buffer goes on recording. Finish only what was already taken from it. */
		oldest->is_ending = true;
	}
	oldest->has_record = false;
	oldest->record.is_in_gap = CONFIG_VALUES && oldest->record.time <= reader->loss_time;
	if (!CONFIG_VALUES || !reader->wants_stacks || oldest->record.kind != RECORD_EVENT)
		return &oldest->record;
	reader->current = oldest->record;
	reader->current.stacks = reader->stacks;
	reader->stacks[KERNEL_SPACE].count = reader->stacks[USER_SPACE].count = 0;
	reader->transport->take_stacks(reader, oldest);
	return &reader->current;
}
