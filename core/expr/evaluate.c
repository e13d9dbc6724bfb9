#include "core/expr/expr.h"

/* Each of these leaves its result in `value`, and is false if there is none. */

static bool set_truth(struct operand *value, bool truth)
{
	*value = (struct operand){.bits = truth};
	return true;
}

static bool unary(const struct expr *expr, struct operand *value)
{
	switch (expr->op) {
	case EXPR_CAST:
		value->bits = expr->value < 0
		                      ? (uint64_t)sign_extend(value->bits, (unsigned)-expr->value)
		                      : zero_extend(value->bits, (unsigned)expr->value);
		value->is_unsigned = expr->value == 64;
		return true;
	case EXPR_NEGATE:
		value->bits = -value->bits;
		return true;
	case EXPR_COMPLEMENT:
		value->bits = ~value->bits;
		return true;
	default:
		return expr->op == EXPR_NOT && set_truth(value, !value->bits);
	}
}

static bool compare_texts(enum expr_op op, struct operand *value, const char *right)
{
	const char *left = value->text;

	if (!left || !right)
		return false;
	if (op == EXPR_MATCHES)
		return set_truth(value, glob_matches(right, left));
	return (op == EXPR_EQUAL || op == EXPR_NOT_EQUAL) &&
	       set_truth(value, same(left, right) == (op == EXPR_EQUAL));
}

static bool compare(enum expr_op op, struct operand *value, uint64_t right)
{
	enum {
		BELOW = 1,
		SAME = 2,
		ABOVE = 4
	};
	/* From EXPR_LESS on, the orders in which each holds. */
	static const uint8_t orders[] = {BELOW,        BELOW | SAME, ABOVE,
	                                 ABOVE | SAME, SAME,         BELOW | ABOVE};
	bool is_less =
	        value->is_unsigned ? value->bits < right : (int64_t)value->bits < (int64_t)right;

	return op >= EXPR_LESS && op <= EXPR_NOT_EQUAL &&
	       set_truth(value, orders[op - EXPR_LESS] & (is_less                ? BELOW
	                                                  : value->bits == right ? SAME
	                                                                         : ABOVE));
}

static bool is_negative(const struct operand *type, uint64_t bits)
{
	return !type->is_unsigned && (int64_t)bits < 0;
}

/* Works on magnitudes, so that no quotient overflows. */
static bool divide(enum expr_op op, struct operand *value, uint64_t right)
{
	bool left_is_negative = is_negative(value, value->bits),
	     right_is_negative = is_negative(value, right);
	uint64_t dividend = left_is_negative ? -value->bits : value->bits;
	uint64_t divisor = right_is_negative ? -right : right;

	if (!divisor)
		return false;
	value->bits = op == EXPR_MODULO ? dividend % divisor : dividend / divisor;
	if (left_is_negative != (op == EXPR_DIVIDE && right_is_negative))
		value->bits = -value->bits;
	return true;
}

static bool shift(enum expr_op op, struct operand *value, uint64_t count)
{
	uint64_t fill = op == EXPR_SHIFT_RIGHT && is_negative(value, value->bits) ? UINT64_MAX : 0;

	if (count >= 64)
		value->bits = fill;
	else if (op == EXPR_SHIFT_LEFT)
		value->bits <<= count;
	else
		value->bits = (value->bits ^ fill) >> count ^ fill;
	return true;
}

static bool binary(enum expr_op op, struct operand *value, const struct operand *right)
{
	if (value->text || right->text)
		return compare_texts(op, value, right->text);
	if (op == EXPR_SHIFT_LEFT || op == EXPR_SHIFT_RIGHT)
		return shift(op, value, right->bits);
	value->is_unsigned |= right->is_unsigned;
	switch (op) {
	case EXPR_MULTIPLY:
		value->bits *= right->bits;
		return true;
	case EXPR_DIVIDE:
	case EXPR_MODULO:
		return divide(op, value, right->bits);
	case EXPR_ADD:
		value->bits += right->bits;
		return true;
	case EXPR_SUBTRACT:
		value->bits -= right->bits;
		return true;
	case EXPR_AND:
		value->bits &= right->bits;
		return true;
	case EXPR_XOR:
		value->bits ^= right->bits;
		return true;
	case EXPR_OR:
		value->bits |= right->bits;
		return true;
	default:
		return compare(op, value, right->bits);
	}
}

static bool evaluate(const struct expr *expr, const struct operand *operands, struct operand *value)
{
	struct operand right;

	if (expr->op == EXPR_FIELD && operands) {
		*value = operands[expr->value];
		return !value->is_missing;
	}
	*value = (struct operand){(uint64_t)expr->value, .text = expr->name};
	if (expr->op < EXPR_FIRST_UNARY)
		return expr->op == EXPR_CONSTANT || expr->op == EXPR_STRING;

	bool has_left = evaluate(expr->left, operands, value);

	if (expr->op < EXPR_FIRST_BINARY)
		return has_left && !value->text && unary(expr, value);
	if (expr->op == EXPR_CHOICE)
		return has_left && evaluate(value->bits ? expr->right->left : expr->right->right,
		                            operands, value);

	bool has_right = evaluate(expr->right, operands, &right);

	if (expr->op != EXPR_BOTH && expr->op != EXPR_EITHER)
		return has_left && has_right && binary(expr->op, value, &right);

	/* One side that settles the answer does so even when the other is missing. */
	bool settling = expr->op == EXPR_EITHER;

	if ((has_left && !!value->bits == settling) || (has_right && !!right.bits == settling))
		return set_truth(value, settling);
	return has_left && has_right && set_truth(value, !settling);
}

struct operand expr_evaluate(const struct expr *expr, const struct operand *operands)
{
	struct operand value;

	return evaluate(expr, operands, &value) ? value : (struct operand){.is_missing = true};
}
