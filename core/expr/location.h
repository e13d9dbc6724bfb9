/* Where a variable is. A whole location expression reduces to this, or to a reason. */
#ifndef CORE_EXPR_LOCATION_H
#define CORE_EXPR_LOCATION_H

#include "core/expr/expr.h"

/*
 * Several statements can share an address, with no instruction between them. Views number them
 * from 0, so that a variable can have a different location at each.
 */
struct moment {
	uint64_t address;
	uint32_t view;
};

/* The moment at which the instruction itself runs. */
#define LAST_VIEW UINT32_MAX

/* Packs store these numbers: add new ones at the end. */
enum loss {
	LOSS_NONE,
	LOSS_OPTIMIZED_OUT,
	LOSS_ENTRY_VALUE,      /* known only in terms of a register at entry, since overwritten */
	LOSS_NOT_PASSED,       /* a clone no longer receives it */
	LOSS_IMPLICIT_POINTER, /* points at something that has no address */
	LOSS_FLOAT,            /* in, or computed by, the floating-point unit */
	LOSS_THREAD_LOCAL,
	LOSS_NO_FRAME,    /* on the stack, with no frame information for the address */
	LOSS_UNSUPPORTED, /* an operation that has no equivalent here */
	LOSS_NOT_STORED,  /* its stack slot is not written yet */
	LOSS_UNVOUCHED,   /* the calling convention cannot be relied on for it */
	LOSS_PER_CPU,
	LOSS_FREED,
	LOSS_NOT_IN_SCOPE,
	LOSS_NOT_IN_MEMORY,
	LOSS_TOO_WIDE,
	LOSS_TOO_MANY,
	LOSS_TAIL_CALL,
	LOSS_VOID,
	LOSS_NARROW_POINTER,
	LOSS_NO_SYMBOL,
	LOSS_MISDESCRIBED,
	LOSS_UNTRACKED,
};

/* Completes "NAME ...". */
const char *loss_text(enum loss loss);

/* A run of a variable's bits. Pieces follow each other in the order of its bytes in memory. */
struct piece {
	uint64_t bits; /* 0: the whole variable */
	enum loss loss;
	bool in_memory; /* `expr` is its address; else its value, in the low bits */
	/* The frame base and the CFA are spelt out as registers. NULL if lost. */
	const struct expr *expr;
};

struct location {
	const struct piece *items;
	size_t count; /* at least 1 */
};

/* A location that holds from `start` up to, not at, `end`. With no views, both views are 0. */
struct span {
	struct moment start, end;
	struct location location;
	/* It comes from one location for the whole scope, which holds only after the prologue. */
	bool is_blanket;
};

/* Where none holds, the variable is optimised out. A global's one span covers every address. */
struct spans {
	VECTOR_OF(struct span);
};

/* A location of one piece. */
struct location location_whole(struct arena *arena, bool in_memory, const struct expr *expr);
struct location location_lost(struct arena *arena, enum loss loss);
int moment_compare(struct moment left, struct moment right);
/* The span that holds at the moment, or NULL. */
const struct span *spans_at(const struct spans *spans, struct moment at);

#endif
