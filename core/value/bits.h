/* Cutting bits out of locations and expressions. Results are right in their low bits only. */
#ifndef CORE_VALUE_BITS_H
#define CORE_VALUE_BITS_H

#include "core/source/function.h"

/* Something that the user can name: a variable, or a part of one. */
struct object {
	struct location location;
	uint64_t whole_bits; /* the size of all that the location holds */
	uint64_t bit_offset;
	uint32_t bit_size; /* 0 unless it is a bitfield */
	struct type type;  /* resolved */
};

/* Bits [shift, shift + bits) of an expression, with all that cannot affect them left out. */
const struct expr *slice_bits(struct function *function, const struct expr *expr, unsigned shift,
                              unsigned bits);

/* The object's first `bits` bits, at most 64, as a value. */
struct piece object_value(struct function *function, const struct object *object, unsigned bits);
/* The object's address, if it lies in memory in one piece. */
struct piece object_address(struct function *function, const struct object *object);

static inline bool is_whole_size(unsigned bits)
{
	return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

#endif
