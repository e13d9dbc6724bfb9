#include "core/base/near.h"
#include "core/expr/operators.h"

struct parser {
	struct arena *arena;
	const char *rest;
	const struct strings *names;
	unsigned operands;
};

static const struct expr *parse_from(struct parser *parser, unsigned precedence);

static bool take(struct parser *parser, const char *token)
{
	return take_token(&parser->rest, token);
}

static const struct expr *expected(const struct parser *parser, const char *what)
{
	record_failure("expected %s at %s", what, *parser->rest ? parser->rest : "the end");
	return NULL;
}

static const struct expr *parse_string(struct parser *parser)
{
	const char *start = parser->rest + 1, *end = strchr(start, *parser->rest);

	if (!end)
		return expected(parser, "a closed quotation");
	struct expr *string = arena_allocate(parser->arena, sizeof(*string));
	size_t length = (size_t)(end - start);

	string->op = EXPR_STRING;
	string->name = arena_string(parser->arena, start, length);
	parser->rest = end + 1;
	return string;
}

static const struct expr *parse_name(struct parser *parser)
{
	size_t length = *parser->rest == '$';

	length += name_length(parser->rest + length);
	if (!length)
		return expected(parser, "a name or a number");
	char *name = arena_string(parser->arena, parser->rest, length);
	struct near near = {.wanted = name};

	parser->rest += length;
	for_each (known, parser->names) {
		if (same(*known, name)) {
			struct expr field = {EXPR_FIELD, known - parser->names->items,
			                     .name = name};

			return arena_copy(parser->arena, &field, sizeof(field));
		}
	}
	if (same(name, MISSING_WORD))
		return expr_leaf(parser->arena, EXPR_MISSING, 0);
	for_each (known, parser->names)
		near_offer(&near, *known);
	record_failure("no value is named %s%s", name, near_advice(&near));
	return NULL;
}

/* After "(": the width of a cast, negative if it is signed, or 0 if this is no cast. */
static int64_t take_cast(struct parser *parser)
{
	char letter = *parser->rest;
	uint64_t bits;
	const char *end =
	        letter == 's' || letter == 'u' ? scan_number(parser->rest + 1, 10, &bits) : NULL;

	if (!end || *end != ')' || bits < 1 || bits > 64)
		return 0;
	parser->rest = end + 1;
	return letter == 's' ? -(int64_t)bits : (int64_t)bits;
}

static const struct expr *parse_operand(struct parser *parser)
{
	enum expr_op op = EXPR_NEGATE;
	int64_t width = 0;
	uint64_t number;

	if (++parser->operands > EXPR_MAX_NODES) {
		record_failure("the expression has more than %d parts", EXPR_MAX_NODES);
		return NULL;
	}
	parser->rest += strspn(parser->rest, BLANKS);
	if (*parser->rest == '"' || *parser->rest == '\'')
		return parse_string(parser);
	if (is_digit(*parser->rest)) {
		const char *end = scan_number(parser->rest, 0, &number);

		if (!end || is_name_character(*end))
			return expected(parser, "a number of at most 64 bits");
		parser->rest = end;
		return expr_leaf(parser->arena, EXPR_CONSTANT, (int64_t)number);
	}
	if (take(parser, "(")) {
		op = EXPR_CAST;
		width = take_cast(parser);
		if (!width) {
			const struct expr *inner = parse_from(parser, PRECEDENCE_CHOICE);

			return !inner || take(parser, ")") ? inner : expected(parser, ")");
		}
	} else {
		while (!take(parser, operator_syntax[op].spelling))
			if (++op == EXPR_FIRST_BINARY)
				return parse_name(parser);
	}
	const struct expr *operand = parse_operand(parser);

	return operand ? expr_unary(parser->arena, op, width, operand) : NULL;
}

/* The longest binary operator that comes next; EXPR_ALTERNATIVES if none does. */
static enum expr_op peek_operator(struct parser *parser)
{
	enum expr_op found = EXPR_ALTERNATIVES;

	parser->rest += strspn(parser->rest, BLANKS);
	for (enum expr_op op = EXPR_FIRST_BINARY; op < EXPR_ALTERNATIVES; op++)
		if (after_prefix(parser->rest, operator_syntax[op].spelling) &&
		    !operator_syntax[found].spelling[1])
			found = op;
	return found;
}

static const struct expr *parse_alternatives(struct parser *parser)
{
	const struct expr *first = parse_from(parser, PRECEDENCE_CHOICE);

	if (first && !take(parser, ":"))
		return expected(parser, ":");
	const struct expr *second = first ? parse_from(parser, PRECEDENCE_CHOICE) : NULL;

	return second ? expr_binary(parser->arena, EXPR_ALTERNATIVES, first, second) : NULL;
}

/* An expression whose operators bind at least as tightly as `precedence`. */
static const struct expr *parse_from(struct parser *parser, unsigned precedence)
{
	const struct expr *left = parse_operand(parser);

	while (left) {
		enum expr_op op = peek_operator(parser);

		if (op == EXPR_ALTERNATIVES || operator_syntax[op].precedence < precedence)
			break;
		take(parser, operator_syntax[op].spelling);
		const struct expr *right =
		        op == EXPR_CHOICE ? parse_alternatives(parser)
		                          : parse_from(parser, operator_syntax[op].precedence + 1U);

		left = right ? expr_binary(parser->arena, op, left, right) : NULL;
	}
	return left;
}

const struct expr *expr_parse(struct arena *arena, const char *text, const struct strings *names)
{
	struct parser parser = {.arena = arena, .rest = text, .names = names};
	const struct expr *expr = parse_from(&parser, PRECEDENCE_CHOICE);

	return !expr || !*parser.rest ? expr : expected(&parser, "an operator");
}
