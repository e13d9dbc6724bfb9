/* Recording events on every CPU, and reading them back as one sequence in time order. */
#ifndef CORE_EVENTS_READER_H
#define CORE_EVENTS_READER_H

#include "core/events/format.h"
#include "core/events/ring_page.h"

#define NANOSECONDS 1000000000U /* in a second */

struct threads {
	VECTOR_OF(uint32_t);
};

struct subscription {
	const struct event_format *event;
	const char *filter; /* in the kernel's language, or NULL */
};

/* One CPU's buffer. */
struct stream {
	bool has_record, is_dry;
	bool is_ending; /* take no more from the kernel */
	bool has_hung_up;
	int descriptor;
	struct record record; /* the oldest that is unread */
	struct page page;     /* ftrace's */

	struct perf_event_mmap_page *ring;
	size_t next_tail, tail_when_full; /* in that ring */
	const uint64_t *call_chain;

	struct text copy; /* of a record that cannot stay where it is */
	struct stream *next;
};

struct reader {
	bool counts_ticks; /* times are not in nanoseconds */
	bool saw_loss, is_stopped;

	/* The caller fills this part, and zeroes the rest. */
	bool starts_on_exec;
	bool wants_stacks, wants_mappings;
	const struct transport *transport;
	const char *buffer; /* ftrace's folder: "instances/NAME", or "." */
	size_t buffer_size; /* for each CPU */
	/* Only these threads, and those that they start. With none, all. */
	struct threads threads;
	struct {
		VECTOR_OF(struct subscription);
	} subscriptions;

	struct stream *streams; /* the latest first */
	struct {
		VECTOR_OF(int);
	} descriptors;
	uint64_t horizon;   /* later records wait for the next round */
	uint64_t loss_time; /* when the latest gap ended */
	uint64_t perf_received;
	struct stack stacks[SPACES];
	struct record current;
};

/* Operations that may be NULL say so. */
struct transport {
	/* Adds the streams, and starts recording. */
	bool (*open)(struct reader *reader);
	/* Fills the stream's record, if there is one, and sets its `ends_gap` after a loss. */
	bool (*advance)(struct reader *reader, struct stream *stream);
	/* Optional: fills the stacks of the current record, which came from this stream. */
	void (*take_stacks)(struct reader *reader, struct stream *stream);
	/* Stops recording. NULL if there is `now`. */
	void (*stop)(struct reader *reader);
	/* How many records were lost. It may pass over those that are unread. */
	uint64_t (*count_lost)(struct reader *reader);
	/* Optional: the time of a buffer that goes on recording, by its own clock. */
	uint64_t (*now)(struct reader *reader);
};

extern const struct transport ftrace_transport, perf_transport;
/* A buffer that somebody else set up. It is read as it is, and takes no subscriptions. */
extern const struct transport existing_transport;

uint64_t monotonic_time(void);

/* How many CPUs the kernel may bring online. */
uint32_t possible_cpus(void);

bool reader_open(struct reader *reader);
/* Also after a failure, and again. It allocates nothing, so it suits atexit(). */
void reader_close(struct reader *reader);
/* Waits, briefly, and starts a round. False if `output`, a descriptor or -1, has lost its reader.
 */
bool reader_wait(struct reader *reader, int output);
/* Stops recording, and starts the last round. */
void reader_stop(struct reader *reader);
/* The round's next record, valid until the next call. NULL when the round is over. */
const struct record *reader_next(struct reader *reader);

/* For transports. */

/* Lets one more descriptor be listed with no allocation, whose failure would leave it open. */
void reader_make_room(struct reader *reader);
struct stream *reader_add_stream(struct reader *reader, uint32_t cpu, int descriptor);
/* Whether the stream has a record. */
bool reader_peek(struct reader *reader, struct stream *stream);

#endif
