/*
 * A Thumb-2 kernel emulates a probed 16-bit instruction with inline assembly that loads r7. Kernels
 * after 5.15 do not tell the compiler so, and if it keeps an operand there, the first hit panics.
 * GCC does that to the routines for push and pop when it optimises for size.
 */
#ifndef CORE_CODE_THUMB_FAULT_H
#define CORE_CODE_THUMB_FAULT_H

#include "core/image/image.h"

/* The 16-bit instructions that must take no probe. */
enum thumb_fault {
	THUMB_FAULT_NONE,
	THUMB_FAULT_PUSH_AND_POP,
	THUMB_FAULT_ANY,
};

#define UNSEEN_PUSH                                                                            \
	"a probe on a push or pop can crash this Thumb-2 kernel, and its code cannot be read " \
	"here; use its vmlinux or a pack (-k), or 'add -D' on a host"

/* A vmlinux shows how the routines were compiled; a module only names its kernel's release. */
enum thumb_fault thumb_fault_of_kernel(struct image *kernel);
enum thumb_fault thumb_fault_of_release(const char *release);
/* Makes obstacles of those instructions. */
bool thumb_fault_mark(enum thumb_fault fault, struct image *image, struct outline *outline);

#endif
