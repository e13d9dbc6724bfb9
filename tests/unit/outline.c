/* Whatever the bytes, an outline covers them exactly, and places are where probes can be. */
#include "tests/lib/check.h"
#include "tests/lib/raw_code.h"

static void random_bytes_give_sound_outlines(void)
{
	uint8_t bytes[256];

	for (int round = 0; round < 6000; round++) {
		size_t size = 1 + random_below(sizeof(bytes));

		for (size_t i = 0; i < size; i++)
			bytes[i] = (uint8_t)random_u64();
		CHECK_STR(raw_code_flaw(random_below(256), bytes, size), NULL);
	}
}

static void ranges_are_one_function(void)
{
	/* jne cold; ret; a gap; cold: jmp back to the ret. */
	static const uint8_t bytes[] = {0x75, 0x03, 0xc3, 0xcc, 0xcc, 0xeb, 0xfb};
	struct range parts[] = {{RAW_START + 5, RAW_START + 7}, {RAW_START, RAW_START + 3}};
	struct raw_code *raw = raw_code_open(&arch_x86_64, IMAGE_PROGRAM, bytes, sizeof(bytes));
	struct outline outline = {0};
	struct function_exits exits = {0};

	if (!CHECK(code_outline(&raw->code, &(struct ranges){parts, .count = 2}, &outline)) ||
	    !CHECK(outline_exits(&outline, &exits)))
		return;
	CHECK_EQ(outline.count, 3);
	CHECK_EQ(exits.count, 1);
	CHECK_EQ(exits.items->step->address, RAW_START + 2);
	CHECK_EQ(exits.items->step->pops, 8);
	CHECK(exits.items->step->is_joined);
	CHECK(!outline_place(&outline, RAW_START + 1));
	CHECK_HAS(failure(), "no instruction starts there");
}

static void a_live_breakpoint_can_be_shared_but_may_hide_an_exit(void)
{
	/* c.ebreak; c.addi sp, 16; c.ebreak. */
	static const uint8_t bytes[] = {0x02, 0x90, 0x41, 0x01, 0x02, 0x90};
	struct range whole = {RAW_START, RAW_START + sizeof(bytes)};
	struct raw_code *raw = raw_code_open(&arch_riscv64, IMAGE_KERNEL, bytes, sizeof(bytes));
	struct outline outline = {0};
	struct function_exits exits = {0};

	CHECK(code_outline(&raw->code, &(struct ranges){&whole, .count = 1}, &outline));
	CHECK(outline_place(&outline, RAW_START) == outline.items);
	CHECK(!outline_exits(&outline, &exits));
	CHECK_HAS(failure(), "hidden by an enabled probe");
}

static void a_huge_function_is_refused(void)
{
	struct range huge = {RAW_START, UINT64_MAX};
	struct raw_code *raw = raw_code_open(&arch_arm64, IMAGE_PROGRAM, NULL, 0);

	CHECK(!code_outline(&raw->code, &(struct ranges){&huge, .count = 1}, &(struct outline){0}));
	CHECK_HAS(failure(), "limit");
}

static void registers_have_the_kernels_names(void)
{
	CHECK_STR(arch_register(&arch_arm, 11), "%fp");
	CHECK_STR(arch_register(&arch_arm, 64), NULL);
	CHECK_STR(arch_register(&arch_arm64, 31), "%sp");
	CHECK_STR(arch_register(&arch_riscv64, 0), NULL);
	CHECK_STR(arch_register(&arch_riscv64, 27), "%s11");
	CHECK_STR(arch_register(&arch_x86_64, 1), "%dx");
	CHECK_STR(arch_register(&arch_i386, 1), "%cx");
	CHECK(arch_is_float_register(&arch_x86_64, 17));
	CHECK(!arch_is_float_register(&arch_riscv64, 31));
	CHECK(!arch_find(20, 4));
	CHECK_HAS(failure(), "ELF machine 20");
}

int main(void)
{
	RUN(random_bytes_give_sound_outlines);
	RUN(ranges_are_one_function);
	RUN(a_live_breakpoint_can_be_shared_but_may_hide_an_exit);
	RUN(a_huge_function_is_refused);
	RUN(registers_have_the_kernels_names);
	return check_status();
}
