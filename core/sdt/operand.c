#include "core/sdt/operand.h"

#include <elf.h>

enum {
	MAX_TERMS = 4
};

/* After the first loss, the parser goes on with zeros, and the result is thrown away. */
struct parser {
	struct image *image;
	struct arena *arena;
	const char *at;
	enum loss loss;
};

static const struct expr *constant(struct parser *parser, int64_t value)
{
	return expr_leaf(parser->arena, EXPR_CONSTANT, value);
}

static const struct expr *lose(struct parser *parser, enum loss loss)
{
	if (!parser->loss)
		parser->loss = loss;
	return constant(parser, 0);
}

static bool accept(struct parser *parser, const char *token)
{
	return take_token(&parser->at, token);
}

static void expect(struct parser *parser, const char *token)
{
	if (!accept(parser, token))
		lose(parser, LOSS_UNSUPPORTED);
}

static char *take_name(struct parser *parser)
{
	const char *start = parser->at += strspn(parser->at, " ");

	while (is_name_character(*parser->at) || *parser->at == '.')
		parser->at++;

	size_t length = (size_t)(parser->at - start);

	return arena_string(parser->arena, start, length);
}

static int64_t take_number(struct parser *parser)
{
	uint64_t number = 0;

	if (!parse_number(take_name(parser), &number))
		lose(parser, LOSS_UNSUPPORTED);
	return (int64_t)number;
}

/* Several files may each have a static of one name, and the operand does not say which. */
static const struct expr *take_symbol(struct parser *parser)
{
	const char *name = take_name(parser);
	struct symbols candidates = {0};
	uint64_t address = 0;
	unsigned count = 0;

	if (parser->image->ops->find(parser->image, name, true, &candidates)) {
		for_each (symbol, &candidates) {
			if (same(symbol->name, name) &&
			    symbol->address + symbol->is_thumb != address) {
				address = symbol->address + symbol->is_thumb;
				count++;
			}
		}
	}
	vector_free(&candidates);
	if (accept(parser, "@tpoff") || accept(parser, "@ntpoff") || accept(parser, "@dtpoff"))
		return lose(parser, LOSS_THREAD_LOCAL);
	return count == 1 ? expr_leaf(parser->arena, EXPR_ADDRESS, (int64_t)address)
	                  : lose(parser, LOSS_UNSUPPORTED);
}

/* Numbers and at most one symbol, added up: -8, 4+table, table-4. */
static const struct expr *take_sum(struct parser *parser)
{
	const struct expr *symbol = NULL;
	uint64_t sum = 0;

	for (int terms = 0; terms < MAX_TERMS; terms++) {
		bool is_negative = accept(parser, "-");

		if (!is_negative && !accept(parser, "+") && terms)
			break;
		if (is_digit(*parser->at))
			sum += (uint64_t)take_number(parser) * (is_negative ? UINT64_MAX : 1);
		else
			symbol = symbol || is_negative ? lose(parser, LOSS_UNSUPPORTED)
			                               : take_symbol(parser);
	}
	return symbol ? expr_offset(parser->arena, symbol, (int64_t)sum)
	              : constant(parser, (int64_t)sum);
}

/* A register of which `bits` matter. */
static const struct expr *take_register(struct parser *parser, unsigned bits)
{
	struct named_register found = register_named(parser->image->arch, take_name(parser));

	if (found.number == NAMED_ZERO)
		return constant(parser, 0);
	if (found.number < 0)
		return lose(parser, found.number == NAMED_FLOAT ? LOSS_FLOAT : LOSS_UNSUPPORTED);

	const struct expr *value = expr_leaf(parser->arena, EXPR_REGISTER, found.number);

	if (found.shift)
		value = expr_binary(parser->arena, EXPR_SHIFT_RIGHT, value,
		                    constant(parser, found.shift));
	return found.bits < bits ? expr_unary(parser->arena, EXPR_CAST, found.bits, value) : value;
}

static const struct expr *take_address_register(struct parser *parser)
{
	return take_register(parser, 8U * parser->image->arch->word_size);
}

static const struct expr *add(struct parser *parser, const struct expr *left,
                              const struct expr *right)
{
	return expr_binary(parser->arena, EXPR_ADD, left, right);
}

static const struct expr *scale(struct parser *parser, const struct expr *index, int64_t factor)
{
	return factor == 1
	               ? index
	               : expr_binary(parser->arena, EXPR_MULTIPLY, index, constant(parser, factor));
}

/* DISPLACEMENT(BASE,INDEX,SCALE), where any part may be left out. */
static const struct expr *take_x86_address(struct parser *parser)
{
	const struct expr *address = *parser->at == '(' ? constant(parser, 0) : take_sum(parser);
	int64_t offset;

	if (!accept(parser, "("))
		return address;
	if (accept(parser, "%rip")) {
		if (expr_split(address, &offset)->op != EXPR_ADDRESS)
			lose(parser, LOSS_UNSUPPORTED);
	} else if (accept(parser, "%")) {
		address = add(parser, take_address_register(parser), address);
	}
	if (accept(parser, ",")) {
		expect(parser, "%");

		const struct expr *index = take_address_register(parser);

		address = add(parser,
		              scale(parser, index, accept(parser, ",") ? take_number(parser) : 1),
		              address);
	}
	expect(parser, ")");
	return address;
}

/* What follows the base and its comma, in [BASE, -INDEX, lsl #2] or [BASE, INDEX, sxtw 2]. */
static const struct expr *take_arm_index(struct parser *parser)
{
	bool is_negative = accept(parser, "-");
	const struct expr *index = take_address_register(parser);
	int64_t shift = 0;

	if (accept(parser, ",")) {
		if (accept(parser, "sxtw"))
			index = expr_unary(parser->arena, EXPR_CAST, -32, index);
		else if (!accept(parser, "uxtw") && !accept(parser, "asl"))
			expect(parser, "lsl");
		if (accept(parser, "#") || *parser->at != ']')
			shift = take_number(parser) & 31;
	}
	return scale(parser, index, (is_negative ? -1 : 1) * ((int64_t)1 << shift));
}

/* After the opening bracket, on arm and arm64. */
static const struct expr *take_arm_address(struct parser *parser)
{
	const struct expr *address = take_address_register(parser);

	if (accept(parser, ",")) {
		accept(parser, "#");
		parser->at += strspn(parser->at, " ");
		/* The base then holds the rest of the symbol's address. */
		if (accept(parser, ":lo12:"))
			address = take_sum(parser);
		else if (is_digit(parser->at[*parser->at == '-']))
			address = add(parser, address, take_sum(parser));
		else
			address = add(parser, address, take_arm_index(parser));
	}
	expect(parser, "]");
	return address;
}

/* OFFSET(BASE), or %lo(SYMBOL)(BASE) with the rest of the symbol's address in the base. */
static const struct expr *take_riscv_address(struct parser *parser)
{
	bool is_symbol = accept(parser, "%lo(");
	const struct expr *offset = *parser->at == '(' ? constant(parser, 0) : take_sum(parser);

	if (is_symbol)
		expect(parser, ")");
	expect(parser, "(");

	const struct expr *base = take_address_register(parser);

	expect(parser, ")");
	return is_symbol ? offset : add(parser, base, offset);
}

static const struct expr *take_operand(struct parser *parser, unsigned bits, bool *in_memory)
{
	uint16_t machine = parser->image->arch->machine;

	*in_memory = true;
	if (CONFIG_ARCH_X86 && (machine == EM_X86_64 || machine == EM_386)) {
		if (accept(parser, "%fs:") || accept(parser, "%gs:"))
			return lose(parser, LOSS_THREAD_LOCAL);
		if (!strchr("%$", *parser->at))
			return take_x86_address(parser);
		*in_memory = false;
		if (accept(parser, "$"))
			return take_sum(parser);
		expect(parser, "%");
		return take_register(parser, bits);
	}
	if ((CONFIG_ARCH_ARM || CONFIG_ARCH_ARM64) && accept(parser, "["))
		return take_arm_address(parser);
	if (CONFIG_ARCH_RISCV && strchr(parser->at, '('))
		return take_riscv_address(parser);
	*in_memory = false;
	if (accept(parser, "#") || is_digit(parser->at[*parser->at == '-']))
		return take_sum(parser);
	return take_register(parser, bits);
}

/* An operand names only the first register of a pair. On arm, the next one is always the other. */
static struct location register_pair(struct parser *parser, const struct expr *first)
{
	struct piece *pieces = arena_allocate(parser->arena, 2 * sizeof(*pieces));

	pieces[0] = (struct piece){.bits = 32, .expr = first};
	pieces[1] = (struct piece){
	        .bits = 32, .expr = expr_leaf(parser->arena, EXPR_REGISTER, first->value + 1)};
	return (struct location){pieces, 2};
}

struct location operand_location(struct image *image, struct arena *arena, const char *text,
                                 unsigned size)
{
	struct parser parser = {image, arena, text, LOSS_NONE};
	unsigned word = image->arch->word_size;
	bool in_memory;
	const struct expr *expr =
	        take_operand(&parser, 8 * (size < word ? size : word), &in_memory);
	bool fits = in_memory || size <= (expr->op == EXPR_CONSTANT ? sizeof(expr->value) : word);

	if (*parser.at)
		lose(&parser, LOSS_UNSUPPORTED);
	if (parser.loss)
		return location_lost(arena, parser.loss);
	if (fits)
		return location_whole(arena, in_memory, expr);
	if (CONFIG_ARCH_ARM && image->arch->machine == EM_ARM && size == 2 * word &&
	    expr->op == EXPR_REGISTER)
		return register_pair(&parser, expr);
	return location_lost(arena, LOSS_UNSUPPORTED);
}
