/*
 * A CPU whose buffer is empty may be in the middle of writing a record older than those of the
 * others. So records are read in rounds, each of which takes only those that have had time to
 * settle.
 */
#include "core/events/reader.h"

#include <poll.h>
#include <time.h>

#include "core/events/catalog.h"

enum {
	SETTLING_NS = 20 * 1000 * 1000,
	BUSY_WAIT_MS = 10,
	IDLE_WAIT_MS = 100,
};

uint64_t monotonic_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec;
}

static uint64_t buffer_time(struct reader *reader)
{
	return CONFIG_VALUES && reader->transport->now ? reader->transport->now(reader)
	                                               : monotonic_time();
}

uint32_t possible_cpus(void)
{
	static struct strings cpus;

	if (!cpus.count)
		catalog_list("per_cpu", "cpu*", &cpus);
	return cpus.count ? (uint32_t)cpus.count : 1;
}

bool reader_open(struct reader *reader)
{
	return reader->transport->open(reader) &&
	       (reader->streams.count || fail("no CPU's buffer can be read"));
}

struct stream *reader_add_stream(struct reader *reader, uint32_t cpu, int descriptor)
{
	struct stream *stream = vector_add(&reader->streams);

	stream->descriptor = descriptor;
	stream->record.cpu = cpu;
	return stream;
}

void reader_note_loss(struct reader *reader, uint64_t until)
{
	if (until > reader->loss_time)
		reader->loss_time = until;
}

bool reader_peek(struct reader *reader, struct stream *stream)
{
	if (!stream->has_record) {
		stream->record.ends_gap = false;
		stream->has_record = reader->transport->advance(reader, stream);
		if (stream->record.ends_gap) {
			reader->saw_loss = true;
			reader_note_loss(reader, stream->has_record ? stream->record.time
			                                            : monotonic_time());
		}
	}
	return stream->has_record;
}

bool reader_wait(struct reader *reader, int output)
{
	size_t count = reader->streams.count;
	struct pollfd *waits = resize(NULL, count + 1, sizeof(*waits)), *wait = waits;
	bool is_busy = false;

	*wait++ = (struct pollfd){.fd = output};
	for_each (stream, &reader->streams) {
		is_busy |= stream->has_record;
		*wait++ = (struct pollfd){.fd = stream->has_hung_up ? -1 : stream->descriptor,
		                          .events = POLLIN};
	}
	/* A buffer that holds unsettled records may be ready at once: do not spin on it. */
	poll(waits, is_busy ? 1 : count + 1, is_busy ? BUSY_WAIT_MS : IDLE_WAIT_MS);
	wait = waits + 1;
	for_each (stream, &reader->streams) {
		stream->has_hung_up |= (wait++->revents & ~POLLIN) != 0;
		stream->is_dry = false;
	}
	bool has_reader = !waits->revents;

	free(waits);
	reader->horizon = buffer_time(reader);
	if (!reader->counts_ticks)
		reader->horizon -= SETTLING_NS;
	return has_reader;
}

void reader_stop(struct reader *reader)
{
	if (reader->transport->stop)
		reader->transport->stop(reader);
	reader->is_stopped = true;
	reader->horizon = reader->transport->stop ? UINT64_MAX : buffer_time(reader);
	for_each (stream, &reader->streams)
		stream->is_dry = false;
}

const struct record *reader_next(struct reader *reader)
{
	struct stream *oldest = NULL;

	for_each (stream, &reader->streams) {
		if (!stream->is_dry)
			stream->is_dry = !reader_peek(reader, stream);
		if (stream->has_record && (!oldest || stream->record.time < oldest->record.time))
			oldest = stream;
	}
	if (!oldest)
		return NULL;
	if (oldest->record.time > reader->horizon) {
		if (!reader->is_stopped)
			return NULL;
		/* The buffer goes on recording. Finish only what was already taken from it. */
		oldest->is_ending = true;
	}
	oldest->has_record = false;
	oldest->record.is_in_gap = oldest->record.time <= reader->loss_time;
	if (!CONFIG_VALUES || !reader->wants_stacks || oldest->record.kind != RECORD_EVENT)
		return &oldest->record;
	reader->current = oldest->record;
	reader->current.stacks = reader->stacks;
	reader->stacks[KERNEL_SPACE].count = reader->stacks[USER_SPACE].count = 0;
	reader->transport->take_stacks(reader, oldest);
	return &reader->current;
}
