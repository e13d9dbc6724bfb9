#include "core/expr/expr.h"

static const struct operand missing = {.is_missing = true};

static struct operand truth(bool value)
{
	return (struct operand){.bits = value};
}

static struct operand unary(const struct expr *expr, struct operand operand)
{
	if (operand.is_missing || operand.text)
		return missing;
	switch (expr->op) {
	case EXPR_CAST:
		operand.bits = expr->value < 0
		                       ? (uint64_t)sign_extend(operand.bits, (unsigned)-expr->value)
		                       : zero_extend(operand.bits, (unsigned)expr->value);
		operand.is_unsigned = expr->value == 64;
		return operand;
	case EXPR_NEGATE:
		operand.bits = -operand.bits;
		return operand;
	case EXPR_COMPLEMENT:
		operand.bits = ~operand.bits;
		return operand;
	case EXPR_NOT:
		return truth(!operand.bits);
	default:
		return missing;
	}
}

static struct operand compare_texts(enum expr_op op, const char *left, const char *right)
{
	if (!left || !right)
		return missing;
	if (op == EXPR_MATCHES)
		return truth(glob_matches(right, left));
	if (op == EXPR_EQUAL || op == EXPR_NOT_EQUAL)
		return truth(same(left, right) == (op == EXPR_EQUAL));
	return missing;
}

static bool is_negative(struct operand operand)
{
	return !operand.is_unsigned && (int64_t)operand.bits < 0;
}

/* Works on magnitudes, so that no quotient overflows. */
static uint64_t divide(enum expr_op op, struct operand left, struct operand right)
{
	uint64_t dividend = is_negative(left) ? -left.bits : left.bits;
	uint64_t divisor = is_negative(right) ? -right.bits : right.bits;

	if (op == EXPR_MODULO)
		return is_negative(left) ? -(dividend % divisor) : dividend % divisor;
	return is_negative(left) != is_negative(right) ? -(dividend / divisor) : dividend / divisor;
}

static struct operand shift(enum expr_op op, struct operand operand, uint64_t count)
{
	uint64_t fill = op == EXPR_SHIFT_RIGHT && is_negative(operand) ? UINT64_MAX : 0;

	if (count >= 64)
		operand.bits = fill;
	else if (op == EXPR_SHIFT_LEFT)
		operand.bits <<= count;
	else
		operand.bits = (operand.bits ^ fill) >> count ^ fill;
	return operand;
}

static struct operand binary(enum expr_op op, struct operand left, struct operand right)
{
	if (left.is_missing || right.is_missing)
		return missing;
	if (left.text || right.text)
		return compare_texts(op, left.text, right.text);
	if (op == EXPR_SHIFT_LEFT || op == EXPR_SHIFT_RIGHT)
		return shift(op, left, right.bits);

	left.is_unsigned = right.is_unsigned = left.is_unsigned || right.is_unsigned;
	bool is_equal = left.bits == right.bits;
	bool is_less = left.is_unsigned ? left.bits < right.bits
	                                : (int64_t)left.bits < (int64_t)right.bits;

	switch (op) {
	case EXPR_MULTIPLY:
		left.bits *= right.bits;
		return left;
	case EXPR_DIVIDE:
	case EXPR_MODULO:
		if (!right.bits)
			return missing;
		left.bits = divide(op, left, right);
		return left;
	case EXPR_ADD:
		left.bits += right.bits;
		return left;
	case EXPR_SUBTRACT:
		left.bits -= right.bits;
		return left;
	case EXPR_AND:
		left.bits &= right.bits;
		return left;
	case EXPR_XOR:
		left.bits ^= right.bits;
		return left;
	case EXPR_OR:
		left.bits |= right.bits;
		return left;
	case EXPR_LESS:
		return truth(is_less);
	case EXPR_LESS_EQUAL:
		return truth(is_less || is_equal);
	case EXPR_GREATER:
		return truth(!is_less && !is_equal);
	case EXPR_GREATER_EQUAL:
		return truth(!is_less);
	case EXPR_EQUAL:
		return truth(is_equal);
	case EXPR_NOT_EQUAL:
		return truth(!is_equal);
	default:
		return missing;
	}
}

/* One side that settles the answer does so even when the other is missing. */
static struct operand logical(bool settling, struct operand left, struct operand right)
{
	if ((!left.is_missing && !!left.bits == settling) ||
	    (!right.is_missing && !!right.bits == settling))
		return truth(settling);
	return left.is_missing || right.is_missing ? missing : truth(!settling);
}

struct operand expr_evaluate(const struct expr *expr, const struct operand *operands)
{
	if (expr->op == EXPR_CONSTANT)
		return (struct operand){.bits = (uint64_t)expr->value};
	if (expr->op == EXPR_STRING)
		return (struct operand){.text = expr->name};
	if (expr->op == EXPR_FIELD && operands)
		return operands[expr->value];
	if (expr->op < EXPR_FIRST_UNARY)
		return missing;

	struct operand left = expr_evaluate(expr->left, operands);

	if (expr->op < EXPR_FIRST_BINARY)
		return unary(expr, left);
	if (expr->op == EXPR_CHOICE)
		return left.is_missing
		               ? missing
		               : expr_evaluate(left.bits ? expr->right->left : expr->right->right,
		                               operands);

	struct operand right = expr_evaluate(expr->right, operands);

	if (expr->op == EXPR_BOTH || expr->op == EXPR_EITHER)
		return logical(expr->op == EXPR_EITHER, left, right);
	return binary(expr->op, left, right);
}
