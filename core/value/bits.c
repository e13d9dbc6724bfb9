#include "core/value/bits.h"

#include "core/source/source.h"

static const struct expr *constant(struct function *function, int64_t value)
{
	return expr_leaf(&function->arena, EXPR_CONSTANT, value);
}

static const struct expr *shifted(struct function *function, enum expr_op op,
                                  const struct expr *expr, uint64_t count)
{
	return expr_binary(&function->arena, op, expr, constant(function, (int64_t)count));
}

static bool is_zero(const struct expr *expr)
{
	return expr->op == EXPR_CONSTANT && expr->value == 0;
}

/* How many low bits of the expression can be other than zero. */
static unsigned used_bits(const struct function *function, const struct expr *expr)
{
	if (expr->op == EXPR_REGISTER)
		return function->arch->word_size * 8U;
	if (expr->op == EXPR_LOAD)
		return (unsigned)expr->value * 8;
	return expr->op == EXPR_CAST && expr->value > 0 ? (unsigned)expr->value : 64;
}

static const struct expr *narrower_load(struct function *function, const struct expr *load,
                                        unsigned shift, unsigned bits)
{
	int64_t skipped =
	        function->image->big_endian ? load->value - (shift + bits) / 8 : shift / 8;

	return expr_unary(&function->arena, EXPR_LOAD, bits / 8,
	                  expr_offset(&function->arena, load->left, skipped));
}

const struct expr *slice_bits(struct function *function, const struct expr *expr, unsigned shift,
                              unsigned bits)
{
	unsigned end = shift + bits;
	bool is_counted = expr->op >= EXPR_FIRST_BINARY && expr->right->op == EXPR_CONSTANT &&
	                  (uint64_t)expr->right->value < 64;
	unsigned count = is_counted ? (unsigned)expr->right->value : 0;

	if (shift >= used_bits(function, expr))
		return constant(function, 0);
	if (expr->op == EXPR_CAST &&
	    (end <= llabs(expr->value) || expr->value >= used_bits(function, expr->left)))
		return slice_bits(function, expr->left, shift, bits);
	if (expr->op == EXPR_LOAD && shift % 8 == 0 && is_whole_size(bits) &&
	    end <= expr->value * 8)
		return narrower_load(function, expr, shift, bits);
	if (expr->op == EXPR_SHIFT_RIGHT && is_counted && end + count <= 64)
		return slice_bits(function, expr->left, shift + count, bits);
	if (expr->op == EXPR_SHIFT_LEFT && is_counted && shift >= count)
		return slice_bits(function, expr->left, shift - count, bits);
	if (expr->op == EXPR_SHIFT_LEFT && is_counted && end <= count)
		return constant(function, 0);
	if (expr->op == EXPR_AND && expr->right->op == EXPR_CONSTANT &&
	    !zero_extend(~(uint64_t)expr->right->value >> shift, bits))
		return slice_bits(function, expr->left, shift, bits);
	if (expr->op == EXPR_OR) {
		const struct expr *left = slice_bits(function, expr->left, shift, bits);
		const struct expr *right = slice_bits(function, expr->right, shift, bits);

		if (is_zero(left) || is_zero(right))
			return is_zero(left) ? right : left;
	}
	return shifted(function, EXPR_SHIFT_RIGHT, expr, shift);
}

/* Bits [offset, offset + bits), counted in memory order, of a value that is `size` bits wide. */
static const struct expr *bits_of(struct function *function, const struct expr *value,
                                  uint64_t size, uint64_t offset, unsigned bits)
{
	uint64_t shift = function->image->big_endian ? size - offset - bits : offset;

	/* A location that names one register for more than it holds has left the rest out. */
	if (shift + bits > (value->op == EXPR_REGISTER ? used_bits(function, value) : 64))
		return NULL;
	return slice_bits(function, value, (unsigned)shift, bits);
}

/*
 * Loads the unit of the declared type that holds the bits, or else the smallest one that does.
 * `bits` is cut to what one load can reach.
 */
static const struct expr *load_bits(struct function *function, const struct expr *address,
                                    uint64_t offset, unsigned *bits, uint64_t unit)
{
	uint64_t start = is_whole_size((unsigned)unit) ? offset - offset % unit : 0;

	if (!is_whole_size((unsigned)unit) || offset + *bits > start + unit) {
		start = offset - offset % 8;
		for (unit = 8; unit < 64 && offset + *bits > start + unit;)
			unit *= 2;
		if (offset + *bits > start + unit)
			*bits = (unsigned)(start + unit - offset);
	}
	address = expr_offset(&function->arena, address, (int64_t)(start / 8));
	return bits_of(function,
	               expr_unary(&function->arena, EXPR_LOAD, (int64_t)(unit / 8), address), unit,
	               offset - start, *bits);
}

/* The piece that holds bit `*offset`, which becomes an offset into it; `size` is its width. */
static const struct piece *piece_at(const struct object *object, uint64_t *offset, uint64_t *size)
{
	static const struct piece beyond = {.loss = LOSS_OPTIMIZED_OUT};

	for_each (piece, &object->location) {
		*size = piece->bits        ? piece->bits
		        : piece->in_memory ? UINT64_MAX
		                           : object->whole_bits;
		if (*offset < *size || (piece->loss && !piece->bits))
			return piece;
		*offset -= *size;
	}
	return &beyond;
}

struct piece object_value(struct function *function, const struct object *object, unsigned bits)
{
	struct arena *arena = &function->arena;
	const struct expr *value = NULL;

	for (unsigned done = 0, taken; done < bits; done += taken) {
		uint64_t offset = object->bit_offset + done, size;
		const struct piece *piece = piece_at(object, &offset, &size);

		if (piece->loss)
			return *piece;
		taken = size - offset < bits - done ? (unsigned)(size - offset) : bits - done;
		const struct expr *part =
		        piece->in_memory ? load_bits(function, piece->expr, offset, &taken,
		                                     object->type.size * 8)
		                         : bits_of(function, piece->expr, size, offset, taken);

		if (!part)
			return (struct piece){.loss = LOSS_UNSUPPORTED};
		if (taken < bits)
			part = shifted(function, EXPR_SHIFT_LEFT,
			               expr_unary(arena, EXPR_CAST, taken, part),
			               function->image->big_endian ? bits - done - taken : done);
		value = value ? expr_binary(arena, EXPR_OR, value, part) : part;
	}
	return (struct piece){.expr = value, .loss = value ? LOSS_NONE : LOSS_UNSUPPORTED};
}

struct piece object_address(struct function *function, const struct object *object)
{
	uint64_t offset = object->bit_offset, size;
	const struct piece *piece = piece_at(object, &offset, &size);

	if (piece->loss)
		return *piece;
	if (!piece->in_memory || size - offset < object->type.size * 8)
		return (struct piece){.loss = LOSS_NOT_IN_MEMORY};
	return (struct piece){
	        .expr = expr_offset(&function->arena, piece->expr, (int64_t)(offset / 8))};
}
