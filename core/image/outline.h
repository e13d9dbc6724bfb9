/*
 * A function's instructions, reduced to what placing probes needs: where each starts, where control
 * goes next, and whether a probe on it fires on every pass. Packs store this in place of the code.
 */
#ifndef CORE_IMAGE_OUTLINE_H
#define CORE_IMAGE_OUTLINE_H

#include "core/arch/step.h"

/* In address order; a function in several ranges has gaps. */
struct outline {
	VECTOR_OF(struct step);
	bool is_thumb, big_endian; /* how to read the instructions; packs keep neither */
};

/* The step that starts at `address`, or NULL. */
const struct step *outline_step(const struct outline *outline, uint64_t address);
/* Whether it has a switch whose cases are not known, and which so may land anywhere. */
bool outline_hides_cases(const struct outline *outline);

/* Completes "the instruction there ...", with a cure where there is one. */
const char *obstacle_text(enum obstacle obstacle);

/*
 * The nearest step where a probe fires exactly once each time that control passes `address`. One
 * that lies before `address` sees the same registers and memory. NULL, with a failure, if `address`
 * is inside an instruction or its straight-line run has no such step.
 */
const struct step *outline_place(const struct outline *outline, uint64_t address);

/*
 * For a branch that outline_place() refuses: a step for each way on, where probes together fire
 * once for each pass, and see the same registers and memory. Records no failure.
 */
bool outline_place_both_ways(const struct outline *outline, uint64_t address,
                             const struct step *ways[2]);

struct function_exit {
	const struct step *step; /* where to put the probe */
	bool is_tail_call;       /* the result is not known here */
};

struct function_exits {
	VECTOR_OF(struct function_exit);
};

/* Every way out, each firing exactly when the function is left by it; else a failure. */
bool outline_exits(const struct outline *outline, struct function_exits *exits);

#endif
