#include "core/trace/filter.h"

#include "core/trace/errors.h"

enum {
	MAX_KERNEL_TEXT = 2048,
	MAX_KERNEL_STRING = 127,
};

static bool find_enumerator(const struct channel *channel, const char *name, uint64_t *value)
{
	const struct column *column;
	struct bytes known;

	for (size_t i = 0; (column = channel_column(channel, i)); i++)
		for (const char *cursor = column->style == STYLE_ENUM ? column->enumerators : "";
		     next_enumerator(&cursor, &known, value);)
			if (known.size == strlen(name) &&
			    memcmp(known.start, name, known.size) == 0)
				return true;
	return false;
}

/* The words that values are shown as: enumerators, errno's names, true and false. */
static bool find_constant(const struct channel *channel, const char *name, uint64_t *value)
{
	if (find_enumerator(channel, name, value))
		return true;
	for (*value = 1; name[0] == 'E' && *value <= MAX_ERROR_NUMBER; ++*value)
		if (same(error_name(*value), name + 1))
			return true;
	*value = same(name, "true");
	return *value || same(name, "false");
}

/* Rewrites those words as numbers, and $retval and $comm as the names of their values. */
static void expand(struct text *expanded, const char *text, const struct channel *channel,
                   const struct strings *names)
{
	struct text word = {0};

	while (*text) {
		const char *close = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
		uint64_t value;

		text += *text == '$' && is_name_character(text[1]);
		size_t length = close ? (size_t)(close - text) + 1 : name_length(text);

		text_cut(&word, 0);
		text_add_bytes(&word, text, length ? length : 1);
		text += word.count;
		if (!strings_have(names, word.items) && find_constant(channel, word.items, &value))
			text_add(expanded, "(0x%" PRIx64 ")", value);
		else
			text_add_bytes(expanded, word.items, word.count);
	}
	vector_free(&word);
}

static const struct column *column_in(const struct channel *channel, const struct expr *expr)
{
	return expr && expr->op == EXPR_FIELD ? channel_column(channel, (size_t)expr->value) : NULL;
}

static bool is_text(const struct channel *channel, const struct expr *expr)
{
	const struct column *column = column_in(channel, expr);

	return expr && (expr->op == EXPR_STRING || (column && column->style == STYLE_TEXT));
}

static bool is_comparison(const struct expr *expr)
{
	return expr->op >= EXPR_LESS && expr->op <= EXPR_MATCHES;
}

/* Refuses what would parse, and then silently pass nothing. */
static bool check(const struct channel *channel, const struct expr *expr)
{
	const struct column *column = column_in(channel, expr);

	if (column && (column->style == STYLE_FLOAT || column_is_array(column)))
		return fail("%s is not an integer or a text, so it cannot be tested", column->name);
	if (expr->op < EXPR_FIRST_UNARY)
		return true;
	bool has_text = is_text(channel, expr->left) || is_text(channel, expr->right);

	if ((has_text || expr->op == EXPR_MATCHES) &&
	    !(is_text(channel, expr->left) && is_text(channel, expr->right) &&
	      expr->op >= EXPR_EQUAL && expr->op <= EXPR_MATCHES))
		return fail("a text can only be compared with a text, by ==, != or ~");
	column = column_in(channel, expr->left);
	if (column && is_comparison(expr) && expr->right->op == EXPR_CONSTANT &&
	    !column_is_signed(column) && column->style != STYLE_ERROR_POINTER &&
	    (expr->right->value < 0 ? column->bits < 64
	                            : !expr->right->value && expr->op == EXPR_LESS))
		return fail("%s is unsigned, so it is never negative; write (s%u)%s", column->name,
		            column->bits, column->name);
	return check(channel, expr->left) && (!expr->right || check(channel, expr->right));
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
	const struct event_field *field = column->field;

	return column->style != STYLE_ERROR_POINTER && column->bits == field->size * 8 &&
	       column_is_signed(column) == field->is_signed &&
	       number == (field->is_signed ? (uint64_t)sign_extend(number, column->bits)
	                                   : zero_extend(number, column->bits));
}

static const char *translate_test(const struct channel *channel, const struct expr *expr)
{
	static const char operators[][3] = {"<", "<=", ">", ">=", "==", "!=", "~", "&"};
	const struct column *column = column_in(channel, expr->left);
	const struct expr *operand = expr->right;
	bool is_own = false;

	for_each (own, &channel->columns)
		is_own |= own == column;
	if (!is_own || !column->field || expr->op < EXPR_LESS || expr->op > EXPR_AND)
		return NULL;
	const char *start = format("%s%s", column->field->name, operators[expr->op - EXPR_LESS]);

	if (operand->op == EXPR_STRING && kernel_takes_text(expr->op, operand->name))
		return format("%s\"%s\"", start, operand->name);
	if (operand->op == EXPR_CONSTANT && kernel_takes_number(column, (uint64_t)operand->value))
		return column->field->is_signed
		               ? format("%s%" PRId64, start, operand->value)
		               : format("%s%" PRIu64, start, (uint64_t)operand->value);
	return NULL;
}

/* NULL stands for a test that passes everything. */
static const char *translate(const struct channel *channel, const struct expr *expr)
{
	if (expr->op != EXPR_BOTH && expr->op != EXPR_EITHER)
		return translate_test(channel, expr);
	const char *left = translate(channel, expr->left), *right = translate(channel, expr->right);

	if (left && right && strlen(left) + strlen(right) < MAX_KERNEL_TEXT)
		return format("(%s %s %s)", left, expr->op == EXPR_BOTH ? "&&" : "||", right);
	return expr->op == EXPR_EITHER ? NULL : left ? left : right;
}

struct hit_filter *hit_filter_parse(const char *text, const struct channel *channel)
{
	static struct arena arena;
	struct strings names = {0};
	struct text expanded = {0};

	channel_names(channel, &names);
	expand(&expanded, text, channel, &names);
	const struct expr *test = expr_parse(&arena, text_string(&expanded), &names);

	vector_free(&names);
	vector_free(&expanded);
	if (!test || !check(channel, &(struct expr){EXPR_NOT, .left = test}))
		return NULL;
	return arena_copy(&arena, &(struct hit_filter){test, translate(channel, test)},
	                  sizeof(struct hit_filter));
}

static struct operand operand_of(const struct datum *datum, struct text *texts)
{
	const struct column *column = datum->column;
	struct operand operand = {datum->bits, .is_missing = datum->presence != PRESENT};

	if (column->style == STYLE_TEXT && !operand.is_missing) {
		operand.text = texts->items + texts->count;
		text_add_bytes(texts, datum->bytes.start, datum->bytes.size);
		text_add_bytes(texts, "", 1);
	} else if (column->style == STYLE_ERROR_POINTER &&
	           -(uint64_t)sign_extend(datum->bits, column->bits) <= MAX_ERROR_NUMBER) {
		operand.bits = (uint64_t)sign_extend(datum->bits, column->bits);
	} else {
		operand.is_unsigned = column->bits == 64 && !column_is_signed(column);
	}
	return operand;
}

bool hit_filter_passes(const struct hit_filter *filter, const struct hit *hit)
{
	static struct {
		VECTOR_OF(struct operand);
	} operands;
	static struct text texts;
	size_t size = 0;

	/* Room comes first, since operands point into it. */
	for_each (datum, &hit->data)
		size += datum->bytes.size + 1;
	text_cut(&texts, 0);
	text_reserve(&texts, size);
	operands.count = 0;
	for_each (datum, &hit->data)
		*vector_add(&operands) = operand_of(datum, &texts);
	struct operand result = expr_evaluate(filter->test, operands.items);

	return !result.is_missing && result.bits;
}
