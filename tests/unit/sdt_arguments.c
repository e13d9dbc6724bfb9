/* Markers' operands, judged by the value or address that they give on a made-up machine. */
#include <elf.h>

#include "core/sdt/sdt.h"
#include "tests/lib/check.h"

#define REGISTER(number) (0x1111111180008100 + 0x101 * (uint64_t)(number))
#define TABLE 0x5000

static struct arena arena;

static bool find(struct image *image, const char *pattern, bool with_data, struct symbols *found)
{
	static const struct symbol symbols[] = {{.name = "table", .address = TABLE},
	                                        {.name = "table.1", .address = 0x6000},
	                                        {.name = "twice", .address = 0x7000},
	                                        {.name = "twice", .address = 0x8000}};

	(void)image;
	for (size_t i = 0; with_data && i < COUNT_OF(symbols); i++)
		if (after_prefix(symbols[i].name, pattern))
			*vector_add(found) = symbols[i];
	return true;
}

static struct marker_arguments parse(uint16_t machine, unsigned word_size, const char *text)
{
	static const struct image_ops operations = {.find = find};
	struct image image = {.ops = &operations, .arch = arch_find(machine, word_size)};
	struct marker marker = {.provider = "demo", .name = "tick", .arguments = text};
	struct marker_arguments arguments = {0};

	CHECK(marker_arguments(&image, &marker, &arena, &arguments));
	return arguments;
}

static uint64_t evaluate(const struct expr *expr)
{
	if (!expr->left)
		return expr->op == EXPR_REGISTER ? REGISTER(expr->value) : (uint64_t)expr->value;

	struct expr left = {.value = (int64_t)evaluate(expr->left)};
	struct expr right = {.value = expr->right ? (int64_t)evaluate(expr->right) : 0};
	struct expr whole = {expr->op, expr->value, NULL, &left, expr->right ? &right : NULL};

	return expr_evaluate(&whole, NULL).bits;
}

enum place {
	VALUE,
	MEMORY,
	LOST,
};

static const struct {
	uint16_t machine;
	uint8_t word_size;
	const char *text;
	enum place place;
	uint64_t expected;
} cases[] = {
        {EM_X86_64, 8, "8@%rdi", VALUE, REGISTER(5)},
        {EM_X86_64, 8, "-4@%r12d", VALUE, REGISTER(12)},
        {EM_X86_64, 8, "2@%dx", VALUE, REGISTER(1)},
        {EM_X86_64, 8, "1@%sil", VALUE, REGISTER(4)},
        {EM_X86_64, 8, "1@%bl", VALUE, REGISTER(3)},
        {EM_X86_64, 8, "1@%r8b", VALUE, REGISTER(8)},
        {EM_X86_64, 8, "1@%ch", VALUE, REGISTER(2) >> 8},
        {EM_X86_64, 8, "8@%eax", VALUE, (uint32_t)REGISTER(0)},
        {EM_X86_64, 8, "-4@$-7", VALUE, (uint64_t)-7},
        {EM_X86_64, 8, "8@$table+8", VALUE, TABLE + 8},
        {EM_X86_64, 8, "-4@-20(%rbp)", MEMORY, REGISTER(6) - 20},
        {EM_X86_64, 8, "8@(%rsp)", MEMORY, REGISTER(7)},
        {EM_X86_64, 8, "4@16(%rbx,%rax,4)", MEMORY, REGISTER(3) + REGISTER(0) * 4 + 16},
        {EM_X86_64, 8, "1@(%rdi,%rsi)", MEMORY, REGISTER(5) + REGISTER(4)},
        {EM_X86_64, 8, "8@table(,%rcx,8)", MEMORY, TABLE + REGISTER(2) * 8},
        {EM_X86_64, 8, "4@12+table(%rip)", MEMORY, TABLE + 12},
        {EM_X86_64, 8, "4@table.1-4(%rip)", MEMORY, 0x6000 - 4},
        {EM_X86_64, 8, "4@twice(%rip)", LOST, LOSS_UNSUPPORTED},
        {EM_X86_64, 8, "8f@.LC0(%rip)", LOST, LOSS_UNSUPPORTED},
        {EM_X86_64, 8, "4@16(%rip)", LOST, LOSS_UNSUPPORTED},
        {EM_X86_64, 8, "8@table@GOTPCREL(%rip)", LOST, LOSS_UNSUPPORTED},
        {EM_X86_64, 8, "4@%fs:table@tpoff", LOST, LOSS_THREAD_LOCAL},
        {EM_X86_64, 8, "8f@%xmm0", LOST, LOSS_FLOAT},
        {EM_X86_64, 8, "16@%rax", LOST, LOSS_UNSUPPORTED},
        {EM_386, 4, "4@%ecx", VALUE, REGISTER(1)},
        {EM_386, 4, "4@8(%esp)", MEMORY, REGISTER(4) + 8},
        {EM_386, 4, "table", MEMORY, TABLE},
        {EM_386, 4, "8@%eax", LOST, LOSS_UNSUPPORTED},
        {EM_ARM, 4, "-4@r3", VALUE, REGISTER(3)},
        {EM_ARM, 4, "4@ip", VALUE, REGISTER(12)},
        {EM_ARM, 4, "4@r11", VALUE, REGISTER(11)},
        {EM_ARM, 4, "4@sl", VALUE, REGISTER(10)},
        {EM_ARM, 4, "-8@#-5000000000", VALUE, (uint64_t)-5000000000},
        {EM_ARM, 4, "4@[r0]", MEMORY, REGISTER(0)},
        {EM_ARM, 4, "-4@[fp, #-8]", MEMORY, REGISTER(11) - 8},
        {EM_ARM, 4, "4@[r1, r2, lsl #2]", MEMORY, REGISTER(1) + REGISTER(2) * 4},
        {EM_ARM, 4, "4@[r1, -r2]", MEMORY, REGISTER(1) - REGISTER(2)},
        {EM_ARM, 4, "4@[r1, #4]!", LOST, LOSS_UNSUPPORTED},
        {EM_ARM, 4, "4@[pc, #4]", LOST, LOSS_UNSUPPORTED},
        {EM_ARM, 4, "4@.L5+4", LOST, LOSS_UNSUPPORTED},
        {EM_ARM, 4, "4f@s15", LOST, LOSS_FLOAT},
        {EM_AARCH64, 8, "8@x30", VALUE, REGISTER(30)},
        {EM_AARCH64, 8, "-4@w2", VALUE, REGISTER(2)},
        {EM_AARCH64, 8, "4@xzr", VALUE, 0},
        {EM_AARCH64, 8, "-4@22", VALUE, 22},
        {EM_AARCH64, 8, "-4@[sp, 12]", MEMORY, REGISTER(31) + 12},
        {EM_AARCH64, 8, "4@[x0, x1, lsl 2]", MEMORY, REGISTER(0) + REGISTER(1) * 4},
        {EM_AARCH64, 8, "8@[x0, w1, sxtw 3]", MEMORY,
         REGISTER(0) + (uint64_t)(int32_t)REGISTER(1) * 8},
        {EM_AARCH64, 8, "1@[x0, w1, uxtw]", MEMORY, REGISTER(0) + (uint32_t)REGISTER(1)},
        {EM_AARCH64, 8, "4@[x1, #:lo12:table+4]", MEMORY, TABLE + 4},
        {EM_AARCH64, 8, "8f@v0", LOST, LOSS_FLOAT},
        {EM_RISCV, 8, "8@a0", VALUE, REGISTER(10)},
        {EM_RISCV, 8, "8@s11", VALUE, REGISTER(27)},
        {EM_RISCV, 8, "-4@zero", VALUE, 0},
        {EM_RISCV, 8, "-4@-3", VALUE, (uint64_t)-3},
        {EM_RISCV, 8, "-4@-20(s0)", MEMORY, REGISTER(8) - 20},
        {EM_RISCV, 8, "4@%lo(table+8)(a5)", MEMORY, TABLE + 8},
        {EM_RISCV, 8, "8f@fa0", LOST, LOSS_FLOAT},
};

static void finds_each_kind_of_operand(void)
{
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct marker_arguments got =
		        parse(cases[i].machine, cases[i].word_size, cases[i].text);

		if (!CHECK_EQ(got.count, 1))
			continue;

		const struct piece *piece = got.items->location.items;
		enum place place = piece->loss ? LOST : piece->in_memory ? MEMORY : VALUE;

		if (!CHECK_EQ(place, cases[i].place) ||
		    !CHECK_EQ(piece->loss ? piece->loss : evaluate(piece->expr), cases[i].expected))
			printf("# in %s\n", cases[i].text);
		vector_free(&got);
	}
}

static void splits_a_list_and_reads_the_types(void)
{
	struct marker_arguments got = parse(EM_ARM, 4, "-2@[fp, #-8] 8f@[r0, r1]  nonsense -8@r2");

	if (!CHECK_EQ(got.count, 4))
		return;
	CHECK(got.items[0].size == 2 && got.items[0].is_signed && !got.items[0].is_float);
	CHECK(got.items[1].size == 8 && !got.items[1].is_signed && got.items[1].is_float);
	CHECK_EQ(got.items[2].location.items->loss, LOSS_UNSUPPORTED);
	if (CHECK_EQ(got.items[3].location.count, 2))
		CHECK_EQ(evaluate(got.items[3].location.items[1].expr), REGISTER(3));
	vector_free(&got);
}

/* A cut operand must never pass for a whole one in memory. */
static void loses_what_is_cut_short(void)
{
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *text = cases[i].text, *open = strpbrk(text, "[(");

		if (!open)
			continue;

		size_t kept = (size_t)(open - text) + 1 + random_below(strlen(open) - 2);
		struct marker_arguments got =
		        parse(cases[i].machine, cases[i].word_size, copy_string(text, kept));

		if (CHECK_EQ(got.count, 1) && !CHECK(got.items->location.items->loss))
			printf("# in %.*s\n", (int)kept, text);
		vector_free(&got);
	}
}

int main(void)
{
	RUN(finds_each_kind_of_operand);
	RUN(splits_a_list_and_reads_the_types);
	RUN(loses_what_is_cut_short);
	return check_status();
}
