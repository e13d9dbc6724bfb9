/* Which registers keep a value from the entry, in short runs of code whose answers are known. */
#include "core/source/graph.h"
#include "tests/lib/check.h"
#include "tests/lib/raw_code.h"

enum {
	A0 = 10,
	S0 = 8,
	S1 = 9,
};

/* Before the last of the instructions. */
static uint32_t holders(const struct arch *arch, const uint32_t *words, size_t size,
                        unsigned number, bool is_narrow)
{
	uint8_t bytes[64];
	struct raw_code *raw = raw_code_open(arch, IMAGE_PROGRAM, bytes, size);
	struct source source = {.image = &raw->image};
	struct function function = {&source, source.image, source.image->arch,
	                            .symbol.address = RAW_START};
	struct range whole = {RAW_START, RAW_START + size};
	uint64_t until;

	for (size_t i = 0; i < size / 4; i++)
		store_integer(bytes + 4 * i, 4, false, words[i]);
	CHECK(code_outline(&raw->code, &(struct ranges){&whole, .count = 1}, &function.outline));
	uint32_t found = entry_value_holders(&function, number, is_narrow, whole.end - 4, &until);

	CHECK_EQ(until, whole.end);
	function_release(&function);
	return found;
}

#define HOLDERS(arch, number, is_narrow, ...)                                                  \
	holders(&(arch), (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}), number, \
	        is_narrow)

enum riscv {
	MV_S0_A0 = 0x00050413,
	SEXT_S1_A0 = 0x0005049b,
	ADDI_S0_1 = 0x00140413,
	CALL_A5 = 0x000780e7,
	BEQZ_A1_SKIP = 0x00058463,
	JR_A5 = 0x00078067,
	RET = 0x00008067,
};

static void a_copy_outlives_a_call(void)
{
	CHECK_EQ(HOLDERS(arch_riscv64, A0, false, MV_S0_A0, RET), 1 << A0 | 1 << S0);
	CHECK_EQ(HOLDERS(arch_riscv64, A0, false, MV_S0_A0, CALL_A5, RET), 1 << S0);
	CHECK_EQ(HOLDERS(arch_riscv64, A0, false, MV_S0_A0, CALL_A5, ADDI_S0_1, RET), 0);
}

static void half_a_copy_serves_only_a_narrow_value(void)
{
	CHECK_EQ(HOLDERS(arch_riscv64, A0, true, SEXT_S1_A0, CALL_A5, RET), 1 << S1);
	CHECK_EQ(HOLDERS(arch_riscv64, A0, false, SEXT_S1_A0, CALL_A5, RET), 0);
}

static void every_path_must_keep_it(void)
{
	const uint32_t bnez_a1_back = 0xfe059ee3;

	CHECK_EQ(HOLDERS(arch_riscv64, A0, false, BEQZ_A1_SKIP, MV_S0_A0, RET), 1 << A0);
	CHECK_EQ(HOLDERS(arch_riscv64, A0, false, MV_S0_A0, ADDI_S0_1, bnez_a1_back, RET), 1 << A0);
	/* moveq r4, r0; bx lr */
	CHECK_EQ(HOLDERS(arch_arm, 0, false, 0x01a04000, 0xe12fff1e), 1 << 0);
	CHECK_EQ(HOLDERS(arch_arm, 0, false, 0xe1a04000, 0xe12fff1e), 1 << 0 | 1 << 4);
}

static void code_that_is_reached_unseen_holds_nothing(void)
{
	CHECK_EQ(HOLDERS(arch_riscv64, A0, false, MV_S0_A0, RET, RET), 0);
	CHECK_EQ(HOLDERS(arch_riscv64, A0, false, MV_S0_A0, JR_A5, RET), 0);
}

int main(void)
{
	RUN(a_copy_outlives_a_call);
	RUN(half_a_copy_serves_only_a_narrow_value);
	RUN(every_path_must_keep_it);
	RUN(code_that_is_reached_unseen_holds_nothing);
	return check_status();
}
