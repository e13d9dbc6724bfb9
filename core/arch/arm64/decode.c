#include "core/arch/decode.h"

/* Those up to ROLE_TABLE are values of enum role. */
enum kind {
	REFUSED = ROLE_TABLE + 1,
	JUMP,
	CALL,
	CONDITIONAL_JUMP,
	TEST_AND_JUMP,
	THROUGH_REGISTER,
	LITERAL,
	ADD_REGISTERS,
};

enum {
	KPROBE_EXCLUSIVE_SCAN = 32
};

static const struct pattern patterns[] = {
        {0xfc000000, 0x14000000, JUMP},
        {0xfc000000, 0x94000000, CALL},
        {0xff000000, 0x54000000, CONDITIONAL_JUMP},
        {0x7e000000, 0x34000000, CONDITIONAL_JUMP}, /* cbz */
        {0x7e000000, 0x36000000, TEST_AND_JUMP},
        {0xfe9f0000, 0xd61f0000, THROUGH_REGISTER},
        {0xfe000000, 0xd6000000, ROLE_TRAP}, /* eret */
        {0xffe00000, 0xd4200000, ROLE_TRAP}, /* brk */
        {0xffff0000, 0x00000000, ROLE_TRAP}, /* udf */
        {0xff000000, 0xd4000000, REFUSED},   /* svc, hvc, smc */
        {0xffffffff, 0xd503201f, ROLE_NOP},
        {0xffffff3f, 0xd503241f, ROLE_LANDING},
        {0xffffff9f, 0xd503231f, ROLE_NONE}, /* paciasp and its kin */
        {0xffffffff, 0xd50320ff, ROLE_NONE}, /* xpaclri */
        {0xfffff01f, 0xd503201f, REFUSED},   /* other hints */
        {0xfff8f01f, 0xd500401f, REFUSED},   /* msr */
        {0xfff00000, 0xd5100000, REFUSED},
        {0xffffffe0, 0xd53b4220, REFUSED}, /* mrs of DAIF */
        {0x3fc00000, 0x08400000, ROLE_LOAD_EXCLUSIVE},
        {0xbfa00000, 0x08200000, REFUSED}, /* casp */
        {0x3fc00000, 0x08000000, ROLE_STORE_EXCLUSIVE},
        {0x3b200c00, 0x19000400, REFUSED}, /* memory copy and set */
        {0x3b000000, 0x18000000, LITERAL},
        {0xffffffff, 0xaa1e03e9, ROLE_SAVE_LINK},  /* mov x9, lr */
        {0xff8003ff, 0x910003ff, ROLE_FREE_STACK}, /* add sp, sp, #N */
        {0xffc003e0, 0xa8c003e0, ROLE_FREE_STACK}, /* ldp from [sp], #N */
        {0xff000000, 0x8b000000, ADD_REGISTERS},
        {0, 0, ROLE_NONE},
};

static void through_register(const struct decoder *decoder, uint32_t word, struct step *step)
{
	static const uint8_t flows[] = {FLOW_JUMP_INDIRECT, FLOW_CALL, FLOW_RETURN, FLOW_STOP};

	step->flow = flows[bits(word, 22, 21)];
	if (step->flow == FLOW_JUMP_INDIRECT && decoder->sums >> bits(word, 9, 5) & 1)
		step->reach = REACH_INSIDE;
	if (bits(word, 11, 11)) /* authenticated */
		step->obstacle = OBSTACLE_REFUSED;
}

/*
 * The kernel refuses a kprobe that follows a load-exclusive with no store-exclusive between. It
 * ignores branches, and takes ldar, stlr and cas for exclusives too.
 */
static void follow_kernel_scan(struct decoder *decoder, uint32_t word, struct step *step)
{
	if (decoder->exclusive_left) {
		decoder->exclusive_left--;
		step->obstacle = OBSTACLE_EXCLUSIVE;
	}
	if (bits(word, 29, 24) == 0x08)
		decoder->exclusive_left = bits(word, 22, 22) ? KPROBE_EXCLUSIVE_SCAN : 0;
}

void arm64_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step)
{
	uint32_t word = (uint32_t)load_integer(bytes, 4, false);
	unsigned kind = pattern_find(patterns, word);
	uint32_t destination = 1U << bits(word, 4, 0);

	switch (kind) {
	case JUMP:
	case CALL:
		step_branch(step, kind == JUMP ? FLOW_JUMP : FLOW_CALL,
		            signed_bits(word, 25, 0) * 4);
		break;
	case CONDITIONAL_JUMP:
	case TEST_AND_JUMP:
		step_branch(step, FLOW_JUMP,
		            signed_bits(word, kind == TEST_AND_JUMP ? 18 : 23, 5) * 4);
		step->falls_through = true;
		break;
	case THROUGH_REGISTER:
		through_register(decoder, word, step);
		break;
	case LITERAL:
		/* Only kprobes simulate these, and only into general registers. */
		if (!decoder->is_kernel || bits(word, 26, 26) || bits(word, 31, 30) == 3)
			step->obstacle = OBSTACLE_REFUSED;
		decoder->role = ROLE_LITERAL;
		decoder->literal.start = step->address + (uint64_t)(signed_bits(word, 23, 5) * 4);
		decoder->literal.end = decoder->literal.start + (bits(word, 30, 30) ? 8 : 4);
		break;
	case REFUSED:
		step->obstacle = OBSTACLE_REFUSED;
		break;
	case ADD_REGISTERS:
		break;
	default:
		decoder->role = (enum role)kind;
	}
	decoder->sums =
	        kind == ADD_REGISTERS ? decoder->sums | destination : decoder->sums & ~destination;
	if (decoder->is_kernel)
		follow_kernel_scan(decoder, word, step);
}
