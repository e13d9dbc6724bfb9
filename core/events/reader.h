/* Recording events on every CPU, and reading them back as one sequence in time order. */
#ifndef CORE_EVENTS_READER_H
#define CORE_EVENTS_READER_H

#include "core/events/format.h"
#include "core/events/page.h"

#define NANOSECONDS UINT64_C(1000000000) /* in a second */

struct threads {
	VECTOR_OF(uint32_t);
};

struct subscription {
	const struct event_format *event;
	const char *filter; /* in the kernel's language, or NULL */
};

/* One CPU's buffer. */
struct stream {
	int descriptor;
	struct record record; /* the oldest that is unread */
	bool has_record, is_dry;
	bool is_ending; /* take no more from the kernel */
	bool has_hung_up;
	struct page page;                   /* ftrace's */
	struct perf_event_mmap_page *ring;  /* perf's */
	uint64_t next_tail, tail_when_full; /* in that ring */
	const uint64_t *call_chain;
	struct text copy; /* of a record that cannot stay where it is */
};

struct reader {
	/* The caller fills these, and zeroes the rest. */
	const struct transport *transport;
	const char *buffer; /* ftrace's folder: "instances/NAME", or "." */
	struct layout layout;
	size_t buffer_size; /* for each CPU */
	struct {
		VECTOR_OF(struct subscription);
	} subscriptions;
	/* Only these threads, and those that they start. With none, all. */
	struct threads threads;
	bool starts_on_exec;
	bool wants_stacks, wants_mappings;

	struct {
		VECTOR_OF(struct stream);
	} streams;
	bool counts_ticks; /* times are not in nanoseconds */
	bool saw_loss;
	bool is_stopped;
	uint64_t horizon;   /* later records wait for the next round */
	uint64_t loss_time; /* when the latest gap ended */
	struct record current;
	struct stack stacks[SPACES];
	struct event_format stack_formats[SPACES];
	struct {
		VECTOR_OF(int);
	} perf_events;
	uint64_t perf_received;
};

/* Operations that may be NULL say so. */
struct transport {
	/* Adds the streams, and starts recording. */
	bool (*open)(struct reader *reader);
	void (*close)(struct reader *reader);
	/* Fills the stream's record, if there is one, and sets its `ends_gap` after a loss. */
	bool (*advance)(struct reader *reader, struct stream *stream);
	/* Optional: fills the stacks of the current record, which came from this stream. */
	void (*take_stacks)(struct reader *reader, struct stream *stream);
	/* Optional: the time, where records are not stamped with CLOCK_MONOTONIC. */
	uint64_t (*now)(struct reader *reader);
	/* Optional: stops recording. */
	void (*stop)(struct reader *reader);
	/* How many records were lost, once all the others have been read. */
	uint64_t (*count_lost)(struct reader *reader);
};

extern const struct transport ftrace_transport, perf_transport;
/* A buffer that somebody else set up. It is read as it is, and takes no subscriptions. */
extern const struct transport existing_transport;

uint64_t monotonic_time(void);

/* How many CPUs the kernel may bring online. */
uint32_t possible_cpus(void);

/* Close the transport afterwards, also after a failure. */
bool reader_open(struct reader *reader);
/*
 * Waits, briefly, and starts a round. False if `output`, a descriptor or -1, has lost its reader.
 */
bool reader_wait(struct reader *reader, int output);
/* Stops recording, and starts the last round. */
void reader_stop(struct reader *reader);
/* The round's next record, valid until the next call. NULL when the round is over. */
const struct record *reader_next(struct reader *reader);

/* For transports. */
struct stream *reader_add_stream(struct reader *reader, uint32_t cpu, int descriptor);
/* Whether the stream has a record. */
bool reader_peek(struct reader *reader, struct stream *stream);
void reader_note_loss(struct reader *reader, uint64_t until);

#endif
