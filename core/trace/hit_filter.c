#include "core/trace/hit_filter.h"

#include "core/trace/errno_names.h"

enum {
	MAX_KERNEL_TEXT = 2048,
	MAX_KERNEL_STRING = 127,
};

/* The words that values are shown as: enumerators, errno's names, true and false. */
static const char *constant_named(const struct channel *channel, const char *name)
{
	const struct column *column;

	for (size_t i = 0; (column = channel_column(channel, i)); i++)
		for_each (enumerator, &column->enumerators)
			if (same(enumerator->name, name))
				return format("0x%" PRIx64, enumerator->value);
	for (unsigned error = 1; name[0] == 'E' && error <= MAX_ERROR_NUMBER; error++)
		if (same(error_name(error), name + 1))
			return format("%u", error);
	return same(name, "true") ? "1" : same(name, "false") ? "0" : name;
}

/* Rewrites those words as numbers, and $retval and $comm as the names of their values. */
static const char *expand(const char *text, const struct channel *channel)
{
	static struct text expanded, word;
	const struct strings *names = channel_names(channel);

	text_cut(&expanded, 0);
	for (; *text; text += word.count) {
		const char *close = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;

		text += *text == '$' && is_name_character(text[1]);
		size_t length = close ? (size_t)(close - text) + 1 : name_length(text);

		word.count = 0;
		text_add_bytes(&word, text, length ? length : 1);
		text_append(&expanded, strings_have(names, word.items)
		                               ? word.items
		                               : constant_named(channel, word.items));
	}
	return text_string(&expanded);
}

static const struct column *column_in(const struct channel *channel, const struct expr *expr)
{
	return expr->op == EXPR_FIELD ? channel_column(channel, (size_t)expr->value) : NULL;
}

static bool is_text(const struct channel *channel, const struct expr *expr)
{
	const struct column *column = column_in(channel, expr);

	return column ? column->style == STYLE_TEXT : expr->op == EXPR_STRING;
}

static bool is_comparison(const struct expr *expr)
{
	return expr->op >= EXPR_LESS && expr->op <= EXPR_MATCHES;
}

/* Refuses what would parse, and then silently pass nothing. */
static bool check(const struct channel *channel, const struct expr *expr, bool must_be_text)
{
	const struct column *column = column_in(channel, expr);

	if (column && (column->style == STYLE_FLOAT || column->field.is_array))
		return fail("%s is not an integer or a text, so it cannot be tested", column->name);
	if (is_text(channel, expr) != must_be_text)
		return fail("a text can only be compared with a text, by ==, != or ~");
	if (expr->op < EXPR_FIRST_UNARY)
		return true;
	const struct expr *right = expr->right;
	bool compares_texts = expr->op == EXPR_MATCHES ||
	                      ((expr->op == EXPR_EQUAL || expr->op == EXPR_NOT_EQUAL) &&
	                       is_text(channel, expr->left));

	if (!check(channel, expr->left, compares_texts) ||
	    (right && !check(channel, right, compares_texts)))
		return false;
	column = column_in(channel, expr->left);
	if (column && right && is_comparison(expr) && right->op == EXPR_CONSTANT &&
	    !column->is_signed && column->style != STYLE_ERROR_POINTER &&
	    (right->value < 0 ? column->bits < 64 : !right->value && expr->op == EXPR_LESS))
		return fail("%s is unsigned, so it is never negative; write (s%u)%s", column->name,
		            column->bits, column->name);
	return true;
}

const struct expr *hit_filter_parse(const char *text, const struct channel *channel)
{
	const struct expr *test = channel_expression(channel, expand(text, channel));

	return test && check(channel, test, false) ? test : NULL;
}

/* Kernels agree only on plain texts, and on stars at the ends of a glob. */
static bool kernel_takes_text(enum expr_op op, const char *text)
{
	const char *middle = text + (*text == '*');
	size_t length = strcspn(middle, "*?[\\\"");

	return length && strlen(text) <= MAX_KERNEL_STRING &&
	       (!middle[length] || same(middle + length, "*")) &&
	       (op != EXPR_MATCHES || (*text != '!' && !is_digit(*text)));
}

/* The kernel compares in the field's own type, so the constant must fit that. */
static bool kernel_takes_number(const struct column *column, uint64_t number)
{
	return column->style != STYLE_ERROR_POINTER && column->bits == column->field.size * 8 &&
	       column->is_signed == column->field.is_signed &&
	       number == column_extend(column, number);
}

static const char *translate_test(const struct expr *test, const struct channel *channel)
{
	static const char operators[][3] = {"<", "<=", ">", ">=", "==", "!=", "~", "&"};

	if (test->op < EXPR_LESS || test->op > EXPR_AND)
		return NULL;
	const struct column *column = column_in(channel, test->left);
	const struct expr *operand = test->right;
	const char *sign = operators[test->op - EXPR_LESS];

	for_each (own, &channel->columns) {
		if (own != column || own->recipe)
			continue;
		if (operand->op == EXPR_STRING && kernel_takes_text(test->op, operand->name))
			return format("%s%s\"%s\"", own->field.name, sign, operand->name);
		if (operand->op == EXPR_CONSTANT &&
		    kernel_takes_number(own, (uint64_t)operand->value))
			return format(own->is_signed ? "%s%s%" PRId64 : "%s%s%" PRIu64,
			              own->field.name, sign, operand->value);
	}
	return NULL;
}

const char *hit_filter_for_kernel(const struct expr *test, const struct channel *channel)
{
	if (test->op != EXPR_BOTH && test->op != EXPR_EITHER)
		return translate_test(test, channel);
	const char *left = hit_filter_for_kernel(test->left, channel);
	const char *right = hit_filter_for_kernel(test->right, channel);

	if (left && right && strlen(left) + strlen(right) < MAX_KERNEL_TEXT)
		return format("(%s %s %s)", left, test->op == EXPR_BOTH ? "&&" : "||", right);
	return test->op == EXPR_EITHER ? NULL : left ? left : right;
}

bool hit_filter_passes(const struct expr *test, const struct hit *hit)
{
	static struct {
		VECTOR_OF(struct operand);
	} operands;
	static struct text texts;
	size_t size = 0;

	/* Room comes first, since operands point into it. */
	for_each (datum, &hit->data)
		size += datum->contents.bytes.size + 1;
	texts.count = operands.count = 0;
	text_reserve(&texts, size);
	for_each (datum, &hit->data) {
		const struct column *column = datum->column;
		struct operand *operand = vector_add(&operands);
		unsigned error = datum_error(datum);

		operand->is_missing = datum->presence != PRESENT;
		operand->bits = error ? -(uint64_t)error : datum->contents.bits;
		operand->is_unsigned = !error && column->bits == 64 && !column->is_signed;
		if (column->style == STYLE_TEXT && !operand->is_missing) {
			operand->text = texts.items + texts.count;
			text_add_bytes(&texts, datum->contents.bytes.start,
			               datum->contents.bytes.size);
			texts.count++;
		}
	}
	struct operand result = expr_evaluate(test, operands.items);

	return !result.is_missing && result.bits;
}
