/* One entry of a kernel buffer, whichever transport carried it. */
#ifndef CORE_EVENTS_RECORD_H
#define CORE_EVENTS_RECORD_H

#include "core/base/base.h"

/* How the kernel lays records out. Its word may be wider than this program's. */
extern struct layout {
	uint32_t word_size;
	uint32_t page_size; /* of the ring buffer */
} kernel_layout;
/* The kernel's byte order is this program's. Tests try the other. */
extern bool records_are_big_endian;

uint32_t load_32(const uint8_t *bytes);
/* `size` is 0 to 8. */
uint64_t load_number(const uint8_t *bytes, size_t size);

struct bytes {
	const uint8_t *start;
	size_t size;
};

enum record_kind {
	RECORD_EVENT,   /* the payload is as the event's format says */
	RECORD_MAPPING, /* it is a struct mapping, and then the file's path */
	RECORD_FORK,    /* it is a struct fork */
};

/* Code from a file, in a process. These two are laid out as perf has them. */
struct mapping {
	uint32_t process, thread;
	uint64_t start, size, file_offset;
	uint64_t device, inode, generation, permissions;
};

struct fork {
	uint32_t process, parent;
};

/* Code addresses, innermost first. */
struct stack {
	VECTOR_OF(uint64_t);
};

enum space {
	KERNEL_SPACE,
	USER_SPACE,
	SPACES,
};

struct record {
	uint8_t kind;   /* enum record_kind */
	bool ends_gap;  /* this CPU lost records just before it */
	bool is_in_gap; /* some CPU lost records of about this time */
	uint32_t cpu;
	uint64_t time; /* in nanoseconds, unless the buffer's clock is a counter */
	struct bytes payload;
	uint32_t thread;
	uint32_t process;           /* the thread again, where the transport does not tell */
	const struct stack *stacks; /* one for each space, or NULL */
};

/* Every event's payload starts with its id, two bytes of flags and the thread. */
enum {
	PAYLOAD_THREAD = 4,
	PAYLOAD_HEADER_SIZE = 8,
};

uint16_t record_event_id(const struct record *record);

#endif
