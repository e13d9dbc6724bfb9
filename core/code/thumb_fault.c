#include "core/code/thumb_fault.h"

enum {
	LOAD_R0_TO_R7_FROM_R7 = 0xcfff,
	CALL_R7 = 0x47b8,
	PUSH_OR_POP_MASK = 0xf600,
	PUSH_OR_POP = 0xb400,
	LONGEST_ROUTINE = 1024,
};

enum thumb_fault thumb_fault_of_release(const char *release)
{
	uint64_t major, minor;
	const char *dot = release ? scan_number(release, 10, &major) : NULL;
	bool is_old = dot && *dot && scan_number(dot + 1, 10, &minor) &&
	              (major < 5 || (major == 5 && minor <= 15));

	return is_old ? THUMB_FAULT_NONE : THUMB_FAULT_PUSH_AND_POP;
}

/* -1 on failure. Thumb-2 instructions are little-endian in every kernel that runs. */
static int halfword_at(struct image *image, uint64_t address)
{
	uint8_t bytes[2];

	return image->ops->read(image, address, bytes, sizeof(bytes)) ? bytes[0] | bytes[1] << 8
	                                                              : -1;
}

static bool may_lose_r7(struct image *kernel, const char *name)
{
	struct symbols routines = {0};
	bool may_lose =
	        !kernel->ops->find(kernel, format("t16_emulate_%s", name), false, &routines);

	for_each (routine, &routines) {
		for (unsigned at = 0; at < routine->size && at < LONGEST_ROUTINE; at += 2) {
			int halfword = halfword_at(kernel, routine->address + at);

			may_lose |= halfword < 0 || halfword == LOAD_R0_TO_R7_FROM_R7 ||
			            halfword == CALL_R7;
		}
	}
	vector_free(&routines);
	return may_lose;
}

enum thumb_fault thumb_fault_of_kernel(struct image *kernel)
{
	if (may_lose_r7(kernel, "loregs") || may_lose_r7(kernel, "loregs_rwflags") ||
	    may_lose_r7(kernel, "loregs_noitrwflags"))
		return THUMB_FAULT_ANY;
	if (may_lose_r7(kernel, "push") || may_lose_r7(kernel, "pop_nopc") ||
	    may_lose_r7(kernel, "pop_pc"))
		return THUMB_FAULT_PUSH_AND_POP;
	return THUMB_FAULT_NONE;
}

bool thumb_fault_mark(enum thumb_fault fault, struct image *image, struct outline *outline)
{
	for_each (step, outline) {
		if (!fault || step->length != 2 || step->obstacle > OBSTACLE_CONDITIONAL)
			continue;
		int halfword = halfword_at(image, step->address);

		if (halfword < 0)
			return false;
		if (fault == THUMB_FAULT_ANY || (halfword & PUSH_OR_POP_MASK) == PUSH_OR_POP)
			step->obstacle = OBSTACLE_REFUSED;
	}
	return true;
}
