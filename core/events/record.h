/* One entry of a kernel buffer, whichever transport carried it. */
#ifndef CORE_EVENTS_RECORD_H
#define CORE_EVENTS_RECORD_H

#include "core/base/base.h"

/* How the kernel that made the records lays them out. */
struct layout {
	uint32_t word_size;
	uint32_t page_size; /* of the ring buffer */
	bool big_endian;
};

struct bytes {
	const uint8_t *start;
	size_t size;
};

enum record_kind {
	RECORD_EVENT,   /* the payload is as the event's format says */
	RECORD_MAPPING, /* `process` made `mapping` */
	RECORD_FORK,    /* `process` is a copy of `parent` */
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

/* Code from a file, in a process. */
struct mapping {
	struct range addresses;
	uint64_t file_offset, inode;
	const char *path;
};

struct record {
	enum record_kind kind;
	uint32_t cpu;
	uint64_t time; /* in nanoseconds, unless the buffer's clock is a counter */
	struct bytes payload;
	uint16_t id;    /* the event's */
	bool ends_gap;  /* this CPU lost records just before it */
	bool is_in_gap; /* some CPU lost records of about this time */
	uint32_t thread;
	uint32_t process; /* the thread again, where the transport does not tell */

	uint32_t parent;
	struct mapping mapping;

	const struct stack *stacks; /* one for each space, or NULL */
};

/* load_integer(), but quick for the commonest case. */
static inline uint32_t load_32(const uint8_t *bytes, bool big_endian)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return big_endian == HOST_IS_BIG_ENDIAN ? word
	                                        : (uint32_t)load_integer(bytes, 4, big_endian);
}

/* Every payload starts with the event's id, two bytes of flags and the thread. */
enum {
	PAYLOAD_THREAD = 4,
	PAYLOAD_HEADER_SIZE = 8,
};

#endif
