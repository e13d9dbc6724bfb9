/*
 * The perf transport: one perf event for each subscription, thread and CPU. Those of one CPU share
 * a ring. It works where the ftrace buffer drops kprobe hits, and knows what programs map.
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/events/reader.h"

/* With sample_id_all, the other kinds of record end with the same. */
struct sample_id {
	uint32_t process, thread;
	uint64_t time;
};

/* A call chain may follow; then come the payload's size and the payload. */
struct sample {
	struct perf_event_header header;
	struct sample_id id;
	uint64_t period; /* without it, the kernel repeats the samples of events that count time */
};

/* Through syscall(), since C libraries disagree on the type of a request. */
static bool control(int descriptor, unsigned long request, uintptr_t argument)
{
	return syscall(SYS_ioctl, descriptor, request, argument) == 0;
}

static int open_event(const struct reader *reader, const struct subscription *subscription,
                      int thread, uint32_t cpu)
{
	bool maps = CONFIG_VALUES && reader->wants_mappings &&
	            subscription == reader->subscriptions.items;
	bool has_chain = CONFIG_VALUES && reader->wants_stacks;
	struct perf_event_attr attributes = {
	        .type = PERF_TYPE_TRACEPOINT,
	        .size = PERF_ATTR_SIZE_VER4,
	        .config = subscription->event->id,
	        .sample_period = 1,
	        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD |
	                       PERF_SAMPLE_RAW | (has_chain ? PERF_SAMPLE_CALLCHAIN : 0),
	        .disabled = 1,
	        .inherit = thread >= 0,
	        .mmap = maps,
	        .mmap2 = maps,
	        .enable_on_exec = reader->starts_on_exec,
	        .watermark = 1,
	        .sample_id_all = 1,
	        .use_clockid = 1,
	        .wakeup_watermark = (uint32_t)(reader->buffer_size / 8),
	        .clockid = CLOCK_MONOTONIC,
	};

	return (int)syscall(SYS_perf_event_open, &attributes, thread, cpu, -1,
	                    PERF_FLAG_FD_CLOEXEC);
}

/* The first event of a CPU brings the ring, and the others write to it. */
static bool join_ring(struct reader *reader, uint32_t cpu, int descriptor)
{
	if (reader->streams && reader->streams->record.cpu == cpu)
		return control(descriptor, PERF_EVENT_IOC_SET_OUTPUT,
		               (uintptr_t)reader->streams->descriptor) ||
		       fail_errno("cannot share a perf buffer");
	struct stream *added = reader_add_stream(reader, cpu, descriptor);
	void *ring = mmap(NULL, (size_t)getpagesize() + reader->buffer_size, PROT_READ | PROT_WRITE,
	                  MAP_SHARED, descriptor, 0);

	if (ring == MAP_FAILED)
		return fail("cannot make a perf buffer: %s; try a smaller --buffer-size",
		            strerror(errno));
	added->ring = ring;
	return true;
}

static bool subscribe(struct reader *reader, int thread, uint32_t cpu)
{
	for_each (subscription, &reader->subscriptions) {
		reader_make_room(reader);
		int descriptor = open_event(reader, subscription, thread, cpu);

		/* The CPU is offline, or the thread has just ended. */
		if (descriptor < 0 && (errno == ENODEV || errno == ESRCH))
			break;
		if (descriptor < 0 && errno == ENOSYS)
			return fail(
			        "this kernel has no perf events; build it with CONFIG_PERF_EVENTS");
		if (descriptor < 0)
			return fail("the kernel will not enable %s for perf: %s; dmesg may say why",
			            subscription->event->name, strerror(errno));
		*vector_add(&reader->descriptors) = descriptor;
		if (!join_ring(reader, cpu, descriptor))
			return false;
		if (subscription->filter && !control(descriptor, PERF_EVENT_IOC_SET_FILTER,
		                                     (uintptr_t)subscription->filter))
			detail("the kernel refuses the filter %s", subscription->filter);
	}
	return true;
}

static void control_all(const struct reader *reader, unsigned long request)
{
	for_each (descriptor, &reader->descriptors)
		control(*descriptor, request, 0);
}

static bool perf_open(struct reader *reader)
{
	size_t size = (size_t)getpagesize();
	struct rlimit files;

	while (size * 2 <= reader->buffer_size)
		size *= 2;
	reader->buffer_size = size;
	prlimit(0, RLIMIT_NOFILE, NULL, &files);
	files.rlim_cur = files.rlim_max;
	prlimit(0, RLIMIT_NOFILE, &files, NULL);
	for (uint32_t cpu = 0; cpu < possible_cpus(); cpu++) {
		if (!reader->threads.count && !subscribe(reader, -1, cpu))
			return false;
		for_each (thread, &reader->threads)
			if (!subscribe(reader, (int)*thread, cpu))
				return false;
	}
	if (!reader->starts_on_exec)
		control_all(reader, PERF_EVENT_IOC_ENABLE);
	return true;
}

/*
 * Gives the previous record's room back, and takes the next. Positions are compared in this
 * program's words, which is all that it loads at once, and all that a 32-bit kernel keeps.
 */
static const struct perf_event_header *take_record(struct reader *reader, struct stream *stream)
{
	volatile struct perf_event_mmap_page *ring = stream->ring;
	const uint8_t *data = (const uint8_t *)stream->ring + ring->data_offset;
	size_t size = reader->buffer_size, tail = stream->next_tail, start = tail & (size - 1);
	size_t head = (size_t)ring->data_head, freed = tail - (size_t)ring->data_tail;

	if (CONFIG_VALUES && head - tail + freed > size - size / 8)
		stream->tail_when_full = head;
	atomic_thread_fence(memory_order_acq_rel);
	ring->data_tail += freed;
	if (head == tail) {
		/* The kernel tells of a loss only with the next record, which may never come. */
		if (CONFIG_VALUES && tail && stream->tail_when_full == tail)
			stream->record.ends_gap = true;
		stream->tail_when_full = 0;
		return NULL;
	}
	const struct perf_event_header *header = (const void *)(data + start);

	stream->next_tail += header->size;
	if (header->size <= size - start)
		return header;
	stream->copy.count = 0;
	text_add_bytes(&stream->copy, header, size - start);
	text_add_bytes(&stream->copy, data, header->size - (size - start));
	return (const void *)stream->copy.items;
}

static void decode_sample(struct reader *reader, const struct sample *sample, struct stream *stream)
{
	const uint64_t *chain = (const uint64_t *)(sample + 1);
	const uint32_t *size =
	        (const uint32_t *)(CONFIG_VALUES && reader->wants_stacks ? chain + 1 + *chain
	                                                                 : chain);
	struct record *record = &stream->record;

	reader->perf_received += sample->period;
	stream->call_chain = chain;
	record->kind = RECORD_EVENT;
	record->time = sample->id.time;
	record->process = sample->id.process;
	record->thread = sample->id.thread;
	record->payload = (struct bytes){(const uint8_t *)(size + 1), *size};
}

static void decode_change(const struct perf_event_header *header, struct record *record)
{
	const struct sample_id *end = (const void *)((const uint8_t *)header + header->size);

	record->kind = header->type == PERF_RECORD_FORK ? RECORD_FORK : RECORD_MAPPING;
	record->time = end[-1].time;
	record->payload.start = (const uint8_t *)(header + 1);
}

static bool perf_advance(struct reader *reader, struct stream *stream)
{
	for (const struct perf_event_header *header; (header = take_record(reader, stream));) {
		if (header->type == PERF_RECORD_SAMPLE) {
			decode_sample(reader, (const struct sample *)header, stream);
			return true;
		}
		if (CONFIG_VALUES &&
		    (header->type == PERF_RECORD_MMAP2 || header->type == PERF_RECORD_FORK)) {
			decode_change(header, &stream->record);
			return true;
		}
		stream->record.ends_gap |= header->type == PERF_RECORD_LOST;
	}
	return false;
}

static void perf_take_stacks(struct reader *reader, struct stream *stream)
{
	enum space space = KERNEL_SPACE;

	for (size_t i = 1; i <= (size_t)stream->call_chain[0]; i++) {
		uint64_t entry = stream->call_chain[i];

		if (entry >= (uint64_t)PERF_CONTEXT_MAX)
			space = entry == (uint64_t)PERF_CONTEXT_USER ? USER_SPACE : KERNEL_SPACE;
		else if (entry)
			*vector_add(&reader->stacks[space]) = entry;
	}
}

static void perf_stop(struct reader *reader)
{
	control_all(reader, PERF_EVENT_IOC_DISABLE);
}

/* An event counts its hits whether or not they fit in the ring. */
static uint64_t perf_count_lost(struct reader *reader)
{
	uint64_t total = 0, count;

	while (reader_next(reader))
		;
	for_each (descriptor, &reader->descriptors)
		if (read(*descriptor, &count, sizeof(count)) == sizeof(count))
			total += count;
	return total > reader->perf_received ? total - reader->perf_received : 0;
}

const struct transport perf_transport = {
        .open = perf_open,
        .advance = perf_advance,
        .take_stacks = CONFIG_VALUES ? perf_take_stacks : NULL,
        .stop = perf_stop,
        .count_lost = perf_count_lost,
};
