/* Location expressions: known ones by their spelling, and random ones against a plain evaluator. */
#include <elf.h>

#include "core/dwarf/dwarf.h"
#include "tests/lib/check.h"
#include "tests/lib/dwarf_bytes.h"
#include "tests/lib/expr_text.h"

#define BREG(number) (DW_OP_breg0 + (number))
#define REG(number) (DW_OP_reg0 + (number))
#define LIT(number) (DW_OP_lit0 + (number))

/* The unit's base types, by their offsets. */
enum {
	U8 = 12,
	S8 = 15,
	U32 = 18,
	S32 = 21,
	U64 = 24,
	S64 = 27,
	FLOAT = 30,
};

static struct image image;
static struct dwarf dwarf = {.source.image = &image};
static struct function function = {.source = &dwarf.source, .image = &image};
static uint8_t word_size = 4;
static bool is_big_endian;

static struct location reduce(const uint8_t *code, size_t size)
{
	struct viewpoint viewpoint = {&function, .address = 0x1000};

	bytes_start(is_big_endian);
	ADD_BYTES(DW_ABBREV, 1, DW_TAG_compile_unit, 1, 0, 0, 2, DW_TAG_base_type, 0,
	          DW_AT_encoding, DW_FORM_data1, DW_AT_byte_size, DW_FORM_data1, 0, 0, 0);
	bytes_begin_unit(word_size);
	ADD_BYTES(DW_INFO, 1, 2, DW_ATE_unsigned, 1, 2, DW_ATE_signed, 1, 2, DW_ATE_unsigned, 4, 2,
	          DW_ATE_signed, 4, 2, DW_ATE_unsigned, 8, 2, DW_ATE_signed, 8, 2, DW_ATE_float, 4,
	          0);
	bytes_end_unit();
	bytes_add(DW_LOC, code, size);
	function.arch = image.arch = arch_find(word_size == 4 ? EM_ARM : EM_AARCH64, word_size);
	arena_release(&function.arena);
	return dwarf_reduce(&viewpoint, dw_unit_at(bytes_section(DW_INFO), 0),
	                    dw_cursor(bytes_section(DW_LOC), 0));
}

static const char *spell(const uint8_t *code, size_t size)
{
	struct text text = {0};

	spell_location(&text, reduce(code, size));
	return text_finish(&text);
}

#define SPELT(...) spell(BYTES(__VA_ARGS__))
#define LOST(...) reduce(BYTES(__VA_ARGS__)).items->loss

static void sums_and_loads_have_no_casts(void)
{
	CHECK_STR(SPELT(REG(3)), "r3");
	CHECK_STR(SPELT(BREG(0), 16), "[r0 + 16]");
	CHECK_STR(SPELT(BREG(0), 16, DW_OP_stack_value), "r0 + 16");
	CHECK_STR(SPELT(BREG(0), 0, DW_OP_const4u, 0xf0, 0xff, 0xff, 0xff, DW_OP_plus),
	          "[r0 - 16]");
	CHECK_STR(SPELT(BREG(13), 8, DW_OP_deref, DW_OP_plus_uconst, 4), "[load4(r13 + 8) + 4]");
	CHECK_STR(SPELT(BREG(1), 0, LIT(2), DW_OP_shr, DW_OP_stack_value), "r1 >> 2");
	CHECK_STR(SPELT(BREG(1), 0, LIT(2), DW_OP_shra, DW_OP_stack_value), "(s32)r1 >> 2");
}

static void pieces_keep_their_order_and_their_gaps(void)
{
	CHECK_STR(SPELT(REG(2), DW_OP_piece, 4, REG(3), DW_OP_piece, 4), "32:r2 32:r3");
	CHECK_STR(SPELT(DW_OP_piece, 4, BREG(13), 0, DW_OP_piece, 2),
	          "32:<is optimised out> 16:[r13]");
	CHECK_STR(SPELT(REG(2), DW_OP_bit_piece, 5, 3), "5:r2 >> 3");
	CHECK_EQ(reduce(BYTES(DW_OP_GNU_parameter_ref, 0, 0, 0, 0, DW_OP_stack_value, DW_OP_piece,
	                      4, REG(1), DW_OP_piece, 4))
	                 .items[1]
	                 .loss,
	         LOSS_NONE);
}

static void constants_follow_the_byte_order(void)
{
	CHECK_STR(SPELT(DW_OP_const1u, 228, DW_OP_stack_value), "228");
	CHECK_STR(SPELT(DW_OP_const1s, 228, DW_OP_stack_value), "-28");
	CHECK_STR(SPELT(DW_OP_implicit_value, 2, 1, 2), "513");
	CHECK_STR(SPELT(DW_OP_implicit_value, 9, 1, 0, 0, 0, 0, 0, 0, 0, 2), "64:1 8:2");
	is_big_endian = true;
	CHECK_STR(SPELT(DW_OP_implicit_value, 2, 1, 2), "258");
	CHECK_STR(SPELT(DW_OP_const2u, 1, 2, DW_OP_stack_value), "258");
	is_big_endian = false;
}

static void the_whole_expression_decides_a_loss(void)
{
	CHECK_EQ(LOST(BREG(0), 0, DW_OP_entry_value, 1, REG(1), DW_OP_plus), LOSS_ENTRY_VALUE);
	CHECK_EQ(LOST(DW_OP_const4u, 8, 0, 0, 0, DW_OP_GNU_push_tls_address), LOSS_THREAD_LOCAL);
	CHECK_EQ(LOST(DW_OP_implicit_pointer, 0, 0, 0, 0, 0), LOSS_IMPLICIT_POINTER);
	CHECK_EQ(LOST(DW_OP_GNU_parameter_ref, 0, 0, 0, 0), LOSS_NOT_PASSED);
	CHECK_EQ(LOST(DW_OP_regx, 64), LOSS_FLOAT);
	CHECK_EQ(LOST(BREG(0), 0, DW_OP_convert, FLOAT, DW_OP_stack_value), LOSS_FLOAT);
	CHECK_EQ(LOST(DW_OP_regval_type, 0, U64, DW_OP_stack_value), LOSS_UNSUPPORTED);
	CHECK_EQ(LOST(DW_OP_fbreg, 0), LOSS_NO_FRAME);
	CHECK_EQ(LOST(REG(0), DW_OP_deref), LOSS_UNSUPPORTED);
	CHECK_EQ(LOST(REG(0), DW_OP_piece, 4, 0xee), LOSS_UNSUPPORTED);
	CHECK_EQ(LOST(DW_OP_plus), LOSS_UNSUPPORTED);
}

static void loops_and_huge_trees_are_refused(void)
{
	uint8_t doubling[100] = {BREG(0), 0};

	CHECK_EQ(LOST(DW_OP_skip, 0xfd, 0xff), LOSS_UNSUPPORTED);
	CHECK_EQ(LOST(BREG(0), 0, DW_OP_dup, DW_OP_bra, 0xfc, 0xff), LOSS_UNSUPPORTED);
	for (size_t i = 2; i < sizeof(doubling); i++)
		doubling[i] = i % 2 ? DW_OP_mul : DW_OP_dup;
	CHECK_EQ(reduce(doubling, sizeof(doubling)).items->loss, LOSS_UNSUPPORTED);
}

/* The random expressions are written and worked out side by side, in numbers. */
struct number {
	uint64_t value; /* zero-extended */
	unsigned bits;
	uint8_t type; /* 0 is the generic one */
};

static struct text program;
static uint64_t registers[4];
static bool is_undefined;

static void emit(unsigned byte)
{
	text_add_bytes(&program, &(uint8_t){(uint8_t)byte}, 1);
}

static bool has_sign(struct number number, bool if_generic)
{
	return number.type ? number.type == S8 || number.type == S32 || number.type == S64
	                   : if_generic;
}

static struct number converted(struct number number, uint8_t type)
{
	unsigned bits = !type ? 8U * word_size : type <= S8 ? 8 : type <= S32 ? 32 : 64;

	emit(DW_OP_convert);
	emit(type);
	if (has_sign(number, false))
		number.value = (uint64_t)sign_extend(number.value, number.bits);
	return (struct number){zero_extend(number.value, bits), bits, type};
}

static uint64_t work_out(unsigned code, struct number left, struct number right)
{
	uint64_t a = left.value, b = right.value;
	int64_t signed_a = sign_extend(a, left.bits), signed_b = sign_extend(b, left.bits);
	bool is_signed = has_sign(left, code != DW_OP_mod);
	int order = is_signed ? (signed_a > signed_b) - (signed_a < signed_b) : (a > b) - (a < b);

	if ((code == DW_OP_div || code == DW_OP_mod) && (!b || signed_b == -1)) {
		is_undefined = true;
		return 0;
	}
	switch (code) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		return is_signed ? (uint64_t)(signed_a / signed_b) : a / b;
	case DW_OP_mod:
		return is_signed ? (uint64_t)(signed_a % signed_b) : a % b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return (uint64_t)(signed_a >> (b < 64 ? b : 63));
	default:
		return code == DW_OP_eq   ? order == 0
		       : code == DW_OP_ne ? order != 0
		       : code == DW_OP_lt ? order < 0
		       : code == DW_OP_le ? order <= 0
		       : code == DW_OP_gt ? order > 0
		                          : order >= 0;
	}
}

static struct number random_leaf(void)
{
	unsigned index = random_below(COUNT_OF(registers)), small = random_below(64);
	uint64_t value = small;

	if (random_below(3)) {
		emit(BREG(index));
		value += registers[index];
	} else {
		emit(DW_OP_const1s);
		small = random_below(2) ? small : 256 - small - 1;
		value = (uint64_t)sign_extend(small, 8);
	}
	emit(small);
	return (struct number){zero_extend(value, 8U * word_size), 8U * word_size, 0};
}

static struct number random_number(unsigned depth)
{
	static const uint8_t types[] = {0, U8, S8, U32, S32, U64, S64};
	static const uint8_t codes[] = {DW_OP_and,  DW_OP_or,  DW_OP_xor, DW_OP_plus, DW_OP_minus,
	                                DW_OP_mul,  DW_OP_div, DW_OP_mod, DW_OP_shl,  DW_OP_shr,
	                                DW_OP_shra, DW_OP_eq,  DW_OP_ne,  DW_OP_lt,   DW_OP_le,
	                                DW_OP_gt,   DW_OP_ge,  DW_OP_neg, DW_OP_not,  DW_OP_abs};

	if (!depth)
		return random_leaf();

	struct number left = random_number(random_below(depth));
	unsigned code = codes[random_below(COUNT_OF(codes))];

	if (!random_below(4))
		return converted(left, types[random_below(COUNT_OF(types))]);
	if (code == DW_OP_neg || code == DW_OP_not || code == DW_OP_abs) {
		bool is_negative = has_sign(left, true) && sign_extend(left.value, left.bits) < 0;

		if (code != DW_OP_abs || is_negative)
			left.value = code == DW_OP_not ? ~left.value : -left.value;
	} else {
		struct number right = random_number(depth - 1);

		left.value = work_out(
		        code, left, right.type == left.type ? right : converted(right, left.type));
	}
	emit(code);
	if (code >= DW_OP_eq)
		return (struct number){left.value, 8U * word_size, 0};
	left.value = zero_extend(left.value, left.bits);
	return left;
}

/* As GCC writes a minimum or a maximum: one of the two is dropped, by a branch. */
static struct number random_choice(void)
{
	struct number first = converted(random_number(2), 0),
	              second = converted(random_number(2), 0);
	struct number condition = random_number(2);

	text_add_bytes(&program, BYTES(DW_OP_bra, 1, 0, DW_OP_swap, DW_OP_drop));
	return condition.value ? first : second;
}

static const struct expr *with_fields(const struct expr *expr)
{
	if (!expr)
		return NULL;

	struct expr *copy = arena_copy(&function.arena, expr, sizeof(*expr));

	copy->op = expr->op == EXPR_REGISTER ? EXPR_FIELD : expr->op;
	copy->left = with_fields(expr->left);
	copy->right = with_fields(expr->right);
	return copy;
}

static void random_expressions_keep_their_value(void)
{
	for (int i = 0; i < 20000; i++) {
		struct operand operands[COUNT_OF(registers)] = {0};

		word_size = i % 2 ? 4 : 8;
		for (size_t j = 0; j < COUNT_OF(registers); j++) {
			registers[j] = random_u64() >> (random_below(2) ? 0 : random_below(64));
			operands[j].bits = registers[j] = zero_extend(registers[j], 8U * word_size);
			operands[j].is_unsigned = word_size == 8 && random_below(2);
		}
		text_cut(&program, 0);
		is_undefined = false;

		struct number expected = i % 10 < 2 ? random_choice() : random_number(4);

		emit(DW_OP_stack_value);

		const uint8_t *code = (const uint8_t *)program.items;
		const struct piece *piece = reduce(code, program.count).items;

		if (is_undefined || !CHECK_EQ(piece->loss, LOSS_NONE))
			continue;

		struct operand actual = expr_evaluate(with_fields(piece->expr), operands);

		if (!CHECK_EQ(zero_extend(actual.bits, expected.bits), expected.value))
			printf("# %s\n", spell(code, program.count));
	}
}

int main(void)
{
	RUN(sums_and_loads_have_no_casts);
	RUN(pieces_keep_their_order_and_their_gaps);
	RUN(constants_follow_the_byte_order);
	RUN(the_whole_expression_decides_a_loss);
	RUN(loops_and_huge_trees_are_refused);
	RUN(random_expressions_keep_their_value);
	return check_status();
}
