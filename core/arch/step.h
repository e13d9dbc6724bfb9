/* One instruction, reduced to what placing a probe needs. */
#ifndef CORE_ARCH_STEP_H
#define CORE_ARCH_STEP_H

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
	uint64_t address; /* first, to search by */
	uint64_t target;  /* of FLOW_JUMP and of a direct FLOW_CALL; 0 in another module */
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

#endif
