#include "core/expr/expr.h"

static const struct expr *keep(struct arena *arena, const struct expr *node)
{
	return arena_copy(arena, node, sizeof(*node));
}

const struct expr *expr_leaf(struct arena *arena, enum expr_op op, int64_t value)
{
	return keep(arena, &(struct expr){.op = op, .value = value});
}

const struct expr *expr_field(struct arena *arena, const char *name)
{
	return keep(arena, &(struct expr){.op = EXPR_FIELD, .name = name});
}

/* An unsigned result stays an operation, since a constant cannot say that it is unsigned. */
static const struct expr *fold(struct arena *arena, const struct expr *node)
{
	bool is_constant = node->op != EXPR_LOAD && node->op < EXPR_CHOICE &&
	                   node->left->op == EXPR_CONSTANT &&
	                   (!node->right || node->right->op == EXPR_CONSTANT);

	if (is_constant) {
		struct operand result = expr_evaluate(node, NULL);

		if (!result.is_missing && !result.is_unsigned)
			return expr_leaf(arena, EXPR_CONSTANT, (int64_t)result.bits);
	}
	return keep(arena, node);
}

const struct expr *expr_unary(struct arena *arena, enum expr_op op, int64_t value,
                              const struct expr *operand)
{
	/* A cast hides any cast under it that keeps at least as many bits. */
	if (op == EXPR_CAST && operand->op == EXPR_CAST && llabs(operand->value) >= llabs(value))
		operand = operand->left;
	return fold(arena, &(struct expr){.op = op, .value = value, .left = operand});
}

const struct expr *expr_split(const struct expr *sum, int64_t *offset)
{
	bool has_offset = sum->op == EXPR_ADD && sum->right->op == EXPR_CONSTANT;

	*offset = has_offset ? sum->right->value : 0;
	return has_offset ? sum->left : sum;
}

const struct expr *expr_offset(struct arena *arena, const struct expr *base, int64_t offset)
{
	int64_t earlier;

	base = expr_split(base, &earlier);
	uint64_t total = (uint64_t)earlier + (uint64_t)offset;

	if (total == 0)
		return base;
	if (base->op == EXPR_CONSTANT || base->op == EXPR_ADDRESS)
		return expr_leaf(arena, base->op, (int64_t)((uint64_t)base->value + total));
	const struct expr *addend = expr_leaf(arena, EXPR_CONSTANT, (int64_t)total);

	return keep(arena, &(struct expr){.op = EXPR_ADD, .left = base, .right = addend});
}

const struct expr *expr_binary(struct arena *arena, enum expr_op op, const struct expr *left,
                               const struct expr *right)
{
	if (op == EXPR_ADD && left->op == EXPR_CONSTANT)
		return expr_offset(arena, right, left->value);
	if (op == EXPR_ADD && right->op == EXPR_CONSTANT)
		return expr_offset(arena, left, right->value);
	if (op == EXPR_SUBTRACT && right->op == EXPR_CONSTANT)
		return expr_offset(arena, left, (int64_t) - (uint64_t)right->value);
	if ((op == EXPR_SHIFT_LEFT || op == EXPR_SHIFT_RIGHT) && right->op == EXPR_CONSTANT &&
	    right->value == 0)
		return left;
	return fold(arena, &(struct expr){.op = op, .left = left, .right = right});
}

bool expr_equal(const struct expr *left, const struct expr *right)
{
	return left == right ||
	       (left && right && left->op == right->op && left->value == right->value &&
	        same(left->name, right->name) && expr_equal(left->left, right->left) &&
	        expr_equal(left->right, right->right));
}
