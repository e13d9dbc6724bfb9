#include "core/expr/expr.h"

#include "core/source/source.h"
#include "core/value/bits.h"
#include "tests/lib/check.h"

static const char *field_names[] = {"a", "b", "$retval", "name", "lost"};
static const struct strings names = {field_names, COUNT_OF(field_names), 0};
static struct operand operands[] = {{.bits = 10},
                                    {.bits = UINT64_MAX, .is_unsigned = true},
                                    {.bits = (uint64_t)-2},
                                    {.text = "/etc/passwd"},
                                    {.is_missing = true}};
static struct arena arena;

static struct operand value_of(const char *text)
{
	const struct expr *expr = expr_parse(&arena, text, &names);

	return CHECK(expr) ? expr_evaluate(expr, operands) : (struct operand){0};
}

/* The C compiler is the oracle. */
#define CHECK_AS_C(expression) CHECK_EQ(value_of(#expression).bits, (int64_t)(expression))

static void arithmetic_is_that_of_c(void)
{
	const int64_t a = 10;
	const uint64_t b = UINT64_MAX;

	CHECK_AS_C(1 + a * 3 - 4 / 2);
	CHECK_AS_C(-a / 3);
	CHECK_AS_C(-a % 3);
	CHECK_AS_C(-a >> 1);
	CHECK_AS_C(b >> 60);
	CHECK_AS_C(b / 2 > 1);
	CHECK_AS_C((a & 6) | (a ^ 1) << 2);
	CHECK_AS_C(a >= 10 && (a != 10 || !(a <= 9)));
	CHECK_AS_C(a == 1 ? 2 : a == 10 ? ~a : 4);
	CHECK_EQ(value_of("(s4)a").bits, -6);
	CHECK_EQ(value_of("(u8)$retval").bits, 254);
	CHECK_EQ(value_of("$retval < 0").bits, 1);
}

static void strings_compare_and_match(void)
{
	CHECK_EQ(value_of("name == \"/etc/passwd\"").bits, 1);
	CHECK_EQ(value_of("name ~ '/etc/*' && name != 'x'").bits, 1);
	CHECK_EQ(value_of("name ~ \"*.conf\"").bits, 0);
}

static void what_is_missing_stays_missing(void)
{
	CHECK(value_of("lost + 1").is_missing);
	CHECK(value_of("a / 0").is_missing);
	CHECK(value_of("a == 10 ? gone : 1").is_missing);
	CHECK(!value_of("lost || a").is_missing);
}

static void faults_are_named(void)
{
	static const char *const cases[][2] = {
	        {"nme == 1", "did you mean name?"}, {"a +", "at the end"},   {"(a", "expected )"},
	        {"a = 1", "expected an operator"},  {"a ? 1", "expected :"}, {"'x", "quotation"},
	        {"99999999999999999999", "64 bits"}};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		CHECK(!expr_parse(&arena, cases[i][0], &names));
		CHECK_HAS(failure(), cases[i][1]);
	}
	CHECK(!expr_parse(&arena, memset(allocate(100001), '(', 100000), &names));
	CHECK_HAS(failure(), "more than");
}

static const struct expr *random_expr(unsigned depth)
{
	static const enum expr_op binary[] = {EXPR_MULTIPLY, EXPR_DIVIDE, EXPR_MODULO, EXPR_ADD,
	                                      EXPR_SUBTRACT, EXPR_LESS,   EXPR_EQUAL,  EXPR_AND,
	                                      EXPR_XOR,      EXPR_OR,     EXPR_OR,     EXPR_BOTH};
	int64_t width = 1 + random_below(64);

	switch (depth ? random_below(7) : random_below(2)) {
	case 0:
		return expr_leaf(&arena, EXPR_CONSTANT, (int64_t)random_u64() >> random_below(64));
	case 1:
		return expr_parse(&arena, field_names[random_below(3)], &names);
	case 2:
		return expr_unary(&arena, EXPR_CAST, random_below(2) ? width : -width,
		                  random_expr(depth - 1));
	case 3:
		return expr_unary(&arena, EXPR_NEGATE + random_below(3), 0, random_expr(depth - 1));
	case 4:
		return expr_binary(&arena, EXPR_SHIFT_LEFT + random_below(2),
		                   random_expr(depth - 1),
		                   expr_leaf(&arena, EXPR_CONSTANT, width - 1));
	default:
		return expr_binary(&arena, binary[random_below(COUNT_OF(binary))],
		                   random_expr(depth - 1), random_expr(depth - 1));
	}
}

static void printed_expressions_read_back_the_same(void)
{
	for (int round = 0; round < 20000; round++) {
		const struct expr *expr = random_expr(4);
		struct text text = {0};

		operands[0].bits = random_u64();
		expr_print(&text, expr);
		struct operand before = expr_evaluate(expr, operands), after = value_of(text.items);

		if (!CHECK_EQ(after.is_missing, before.is_missing) ||
		    !CHECK_EQ(after.bits, before.bits))
			printf("# %s\n", text.items);
		vector_free(&text);
		arena_release(&arena);
	}
}

static void slices_keep_their_bits(void)
{
	struct image image = {.arch = &(struct arch){.word_size = 8}};
	struct function function = {.image = &image, .arch = image.arch};

	for (int round = 0; round < 50000; round++) {
		const struct expr *expr = random_expr(4);
		unsigned shift = random_below(64), bits = 1 + random_below(64 - shift);

		operands[0].bits = random_u64();
		struct operand whole = expr_evaluate(expr, operands);
		struct operand part =
		        expr_evaluate(slice_bits(&function, expr, shift, bits), operands);

		if (!whole.is_missing)
			CHECK_EQ(zero_extend(part.bits, bits),
			         zero_extend(whole.bits >> shift, bits));
		arena_release(&function.arena);
		arena_release(&arena);
	}
}

int main(void)
{
	RUN(arithmetic_is_that_of_c);
	RUN(strings_compare_and_match);
	RUN(what_is_missing_stays_missing);
	RUN(faults_are_named);
	RUN(printed_expressions_read_back_the_same);
	RUN(slices_keep_their_bits);
	return check_status();
}
