/* What a kernel's probe events can do, learnt from tracefs's README and never from a version. */
#ifndef CORE_IMAGE_ABILITIES_H
#define CORE_IMAGE_ABILITIES_H

#include "core/base/base.h"

/* Packs store these bits: add new ones at the end. */
enum ability {
	CAN_HEX_TYPES = 1 << 0,
	CAN_COMM = 1 << 1,
	CAN_RETURN_AT_OFFSET = 1 << 2, /* a kretprobe at SYM+OFF */
	CAN_SEMAPHORES = 1 << 3,
	CAN_ARRAYS = 1 << 4,
	CAN_USER_ACCESS = 1 << 5,
	CAN_MULTI_SITE = 1 << 6,
	CAN_CONSTANTS = 1 << 7,
	CAN_RETURN_SUFFIX = 1 << 8,
	/* The README is silent on these two: kernel_quirks() tells. */
	CAN_KRETPROBE = 1 << 9,       /* and a probe at a function's first byte */
	CAN_BUFFER_KPROBES = 1 << 10, /* kprobe hits reach the ftrace buffer */

	CAN_MAX_ACTIVE = 1 << 11,

	CAN_QUIRKS = CAN_KRETPROBE | CAN_BUFFER_KPROBES,
	CAN_ALL = (1 << 12) - 1,
};

struct abilities {
	uint32_t can; /* enum ability */
};

struct image;

uint32_t abilities_in_readme(const char *readme);
/* CAN_KRETPROBE and CAN_BUFFER_KPROBES, from a kernel's architecture and symbols. */
uint32_t kernel_quirks(struct image *kernel);

#endif
