/* DWARF's stack machine, run on expression trees in place of numbers. */
#ifndef CORE_DWARF_MACHINE_H
#define CORE_DWARF_MACHINE_H

#include "core/dwarf/dwarf.h"

enum {
	MACHINE_DEPTH = 16
};

struct term_type {
	uint8_t bits;
	enum __attribute__((packed)) {
		TERM_GENERIC, /* as wide as an address; each operation implies a sign */
		TERM_UNSIGNED,
		TERM_SIGNED,
	} sign;
};

/*
 * The expression is right only in the type's low bits. That is all that sums, products and
 * bitwise operations need, so only the others add casts.
 */
struct term {
	const struct expr *expr;
	struct term_type type;
	unsigned weight; /* no fewer than the tree's nodes */
};

struct machine {
	struct viewpoint *viewpoint;
	struct arena *arena;
	struct dw_unit *unit;
	struct dw_cursor code;
	size_t code_start;
	enum loss loss;
	bool is_value; /* the result is the value itself, and not its address */
	size_t depth;
	struct term stack[MACHINE_DEPTH];
};

/* Only the first loss counts, and from then on nothing is computed. */
void machine_lose(struct machine *machine, enum loss loss);
struct term_type machine_generic_type(const struct machine *machine);
void machine_push(struct machine *machine, struct term term);
/* A zero, with a loss, if the stack is empty. */
struct term machine_pop(struct machine *machine);
struct term machine_leaf(struct machine *machine, enum expr_op op, uint64_t value);
/* The term's expression, made right in all 64 bits. */
const struct expr *machine_widen(struct machine *machine, struct term term, bool is_signed);
struct term machine_choose(struct machine *machine, struct term condition, struct term if_true,
                           struct term if_false);
/* Runs an operation that only rearranges or computes. False if it is another kind. */
bool machine_compute(struct machine *machine, const struct dw_operation *operation);

#endif
