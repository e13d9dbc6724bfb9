/*
 * A function's instructions, reduced to what placing probes needs: where each starts, where control
 * goes next, and whether a probe on it fires on every pass. Packs store this in place of the code.
 */
#ifndef CORE_CODE_OUTLINE_H
#define CORE_CODE_OUTLINE_H

#include "core/base/base.h"

/* Packs store these numbers, and the obstacles': add new ones at the end. */
enum flow {
	FLOW_NEXT,
	FLOW_PAD,           /* landing pad or patch area: changes no argument register, nor sp */
	FLOW_CALL,          /* comes back to the next instruction */
	FLOW_JUMP,          /* to `target`; outside the outline, it is a tail call */
	FLOW_JUMP_INDIRECT, /* a switch or a tail call */
	FLOW_RETURN,
	FLOW_STOP, /* a trap that never resumes, or data */
};

enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_CONDITIONAL, /* a probe fires only when the condition holds */
	OBSTACLE_REFUSED,     /* the kernel cannot step it: the probe fails, or never fires */
	OBSTACLE_EXCLUSIVE,   /* inside a load-exclusive sequence */
	OBSTACLE_PATCHED,     /* ftrace site, jump label, static call, alternative, BUG, fix-up */
	OBSTACLE_THUMB,       /* Thumb code in a program */
	OBSTACLE_DATA,        /* a literal pool or table, or bytes that do not decode */
	OBSTACLE_PROBED,      /* the running kernel shows a breakpoint in its place */
};

/* Where a FLOW_JUMP_INDIRECT can go. */
enum reach {
	REACH_UNKNOWN,
	REACH_INSIDE,  /* a switch whose cases are not known */
	REACH_JOINS,   /* a switch whose cases are all marked as joined */
	REACH_OUTSIDE, /* a tail call */
};

struct step {
	uint64_t address;
	uint64_t target; /* of FLOW_JUMP and of a direct FLOW_CALL; 0 in another module */
	uint8_t length;
	uint8_t flow;       /* enum flow */
	uint8_t obstacle;   /* enum obstacle */
	uint8_t pops;       /* FLOW_RETURN: bytes that it adds to sp, the return address included */
	uint8_t reach;      /* enum reach */
	bool falls_through; /* a jump or return that is conditional */
	bool is_joined;     /* control can arrive from elsewhere than the instruction before */
	bool is_inert : 1;  /* at or just before an obstacle, and changes no variable */
	bool is_case : 1;   /* a switch's table or a fault's fix-up leads here; not in packs */
};

/* In address order; a function in several ranges has gaps. */
struct outline {
	VECTOR_OF(struct step);
	bool is_thumb, big_endian; /* how to read the instructions; packs keep neither */
};

/* The step that starts at `address`, or NULL. */
const struct step *outline_step(const struct outline *outline, uint64_t address);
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
