#include "core/expr/operators.h"

const struct operator_syntax operator_syntax[] = {
        [EXPR_CAST] = {"", PRECEDENCE_UNARY},
        [EXPR_NEGATE] = {"-", PRECEDENCE_UNARY},
        [EXPR_COMPLEMENT] = {"~", PRECEDENCE_UNARY},
        [EXPR_NOT] = {"!", PRECEDENCE_UNARY},
        [EXPR_MULTIPLY] = {"*", 11},
        [EXPR_DIVIDE] = {"/", 11},
        [EXPR_MODULO] = {"%", 11},
        [EXPR_ADD] = {"+", 10},
        [EXPR_SUBTRACT] = {"-", 10},
        [EXPR_SHIFT_LEFT] = {"<<", 9},
        [EXPR_SHIFT_RIGHT] = {">>", 9},
        [EXPR_LESS] = {"<", 8},
        [EXPR_LESS_EQUAL] = {"<=", 8},
        [EXPR_GREATER] = {">", 8},
        [EXPR_GREATER_EQUAL] = {">=", 8},
        [EXPR_EQUAL] = {"==", 7},
        [EXPR_NOT_EQUAL] = {"!=", 7},
        [EXPR_MATCHES] = {"~", 7},
        [EXPR_AND] = {"&", 6},
        [EXPR_XOR] = {"^", 5},
        [EXPR_OR] = {"|", 4},
        [EXPR_BOTH] = {"&&", 3},
        [EXPR_EITHER] = {"||", 2},
        [EXPR_CHOICE] = {"?", PRECEDENCE_CHOICE},
        [EXPR_ALTERNATIVES] = {":", PRECEDENCE_CHOICE},
};

static void print_magnitude(struct text *text, const char *sign, int64_t value)
{
	uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;

	text_add(text, magnitude < 4096 ? "%s%" PRIu64 : "%s%#" PRIx64, sign, magnitude);
}

/* Any operation inside another is bracketed: few readers know C's precedences by heart. */
static void print_operand(struct text *text, const struct expr *operand, bool is_bare)
{
	is_bare |= operand->op < EXPR_FIRST_BINARY;
	text_append(text, is_bare ? "" : "(");
	expr_print(text, operand);
	text_append(text, is_bare ? "" : ")");
}

void expr_print(struct text *text, const struct expr *expr)
{
	const char *spelling = operator_syntax[expr->op].spelling;

	if (expr->op == EXPR_CONSTANT) {
		print_magnitude(text, expr->value < 0 ? "-" : "", expr->value);
	} else if (expr->op == EXPR_FIELD) {
		text_append(text, expr->name);
	} else if (expr->op == EXPR_STRING) {
		text_add(text, strchr(expr->name, '"') ? "'%s'" : "\"%s\"", expr->name);
	} else if (expr->op < EXPR_FIRST_UNARY) {
		text_append(text, MISSING_WORD);
	} else if (expr->op < EXPR_FIRST_BINARY) {
		if (expr->op == EXPR_CAST)
			text_add(text, "(%c%d)", expr->value < 0 ? 's' : 'u',
			         abs((int)expr->value));
		text_append(text, spelling);
		print_operand(text, expr->left, false);
	} else {
		bool is_choice = expr->op >= EXPR_CHOICE;

		print_operand(text, expr->left, is_choice && expr->left->op != EXPR_CHOICE);
		if (expr->op == EXPR_ADD && expr->right->op == EXPR_CONSTANT &&
		    expr->right->value < 0) {
			print_magnitude(text, " - ", expr->right->value);
		} else {
			text_add(text, " %s ", spelling);
			print_operand(text, expr->right, is_choice);
		}
	}
}
