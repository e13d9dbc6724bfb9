/*
 * Integer expressions as trees. One form serves three jobs: where a variable is (over registers and
 * memory), the recipe that finishes a value (over an event's fields), and trace's filters.
 *
 * Arithmetic is C's on 64 bits: signed, unless an operand is unsigned, which only a cast to u64 or
 * a 64-bit unsigned field makes it. Narrower arithmetic is spelt with casts. A register holds
 * the target's word, zero-extended; sums that make an address wrap at that word.
 */
#ifndef CORE_EXPR_EXPR_H
#define CORE_EXPR_EXPR_H

#include "core/base/base.h"

/* Packs store these numbers: add new ones at the end. */
enum expr_op {
	EXPR_CONSTANT, /* `value` */
	EXPR_REGISTER, /* DWARF register number `value` */
	EXPR_ADDRESS,  /* link-time address `value`, which moves with the loaded image */
	EXPR_FIELD,    /* `name`, which is operand number `value` */
	EXPR_STRING,   /* `name`; only in comparisons */
	EXPR_MISSING,  /* no value; spelt "gone" */

	EXPR_LOAD, /* `value` bytes at address `left`, zero-extended */
	EXPR_CAST, /* `left` cut to `value` bits; sign-extended if `value` is negative */
	EXPR_NEGATE,
	EXPR_COMPLEMENT,
	EXPR_NOT,

	EXPR_MULTIPLY,
	EXPR_DIVIDE,
	EXPR_MODULO,
	EXPR_ADD,
	EXPR_SUBTRACT,
	EXPR_SHIFT_LEFT,
	EXPR_SHIFT_RIGHT,
	EXPR_LESS,
	EXPR_LESS_EQUAL,
	EXPR_GREATER,
	EXPR_GREATER_EQUAL,
	EXPR_EQUAL,
	EXPR_NOT_EQUAL,
	EXPR_MATCHES, /* text ~ glob */
	EXPR_AND,
	EXPR_XOR,
	EXPR_OR,
	EXPR_BOTH,
	EXPR_EITHER,
	EXPR_CHOICE, /* `left` ? `right->left` : `right->right` */
	EXPR_ALTERNATIVES,

	EXPR_FIRST_UNARY = EXPR_LOAD,
	EXPR_FIRST_BINARY = EXPR_MULTIPLY,
};

/* Builders of trees from files and text refuse ones with more nodes, counting shared ones again. */
enum {
	EXPR_MAX_NODES = 1024
};

struct expr {
	enum expr_op op;
	int64_t value;
	const char *name;
	const struct expr *left, *right;
};

/* The builders fold constants, and keep sums in the form `base + constant`. */
const struct expr *expr_leaf(struct arena *arena, enum expr_op op, int64_t value);
const struct expr *expr_field(struct arena *arena, const char *name);
const struct expr *expr_unary(struct arena *arena, enum expr_op op, int64_t value,
                              const struct expr *operand);
const struct expr *expr_binary(struct arena *arena, enum expr_op op, const struct expr *left,
                               const struct expr *right);
const struct expr *expr_offset(struct arena *arena, const struct expr *base, int64_t offset);
/* The reverse of expr_offset(): gives the base. */
const struct expr *expr_split(const struct expr *sum, int64_t *offset);
bool expr_equal(const struct expr *left, const struct expr *right);

/* C's notation, with casts such as (u32) and (s5). Only for what expr_parse() can read. */
void expr_print(struct text *text, const struct expr *expr);
/* `names` are the fields that the text may use; they may hold `$`. NULL on failure. */
const struct expr *expr_parse(struct arena *arena, const char *text, const struct strings *names);

struct operand {
	uint64_t bits;
	const char *text; /* for a string; else NULL */
	bool is_unsigned;
	bool is_missing; /* spreads to all that is computed from it, as does division by zero */
};

/* `operands` follow the order of expr_parse()'s names. */
struct operand expr_evaluate(const struct expr *expr, const struct operand *operands);

#endif
