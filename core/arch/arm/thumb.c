/* Thumb and Thumb-2. A word holds the first halfword on top. */
#include "core/arch/arm/arm.h"

enum {
	FIRST_WIDE_HALFWORD = 0xe800,
};

static const struct short_pattern narrow_patterns[] = {
        {0xf800, 0x2800, ARM_COMPARE_CONSTANT},
        {0xffc0, 0x4240, ROLE_NONE}, /* neg */
        {0xff00, 0x4200, ROLE_COMPARE},
        {0xff00, 0x4500, ROLE_COMPARE},
        {0xffff, 0x4770, ARM_RETURN},
        {0xffff, 0x46f7, ARM_RETURN},
        {0xff80, 0x4700, ARM_JUMP_REGISTER},
        {0xff80, 0x4780, ARM_CALL_REGISTER},
        {0xfd87, 0x4487, ARM_JUMP_REGISTER}, /* add or mov into pc */
        {0xf800, 0x4800, ARM_SHORT_LITERAL},
        {0xf800, 0xa000, ARM_SHORT_ADDRESS},
        {0xf500, 0xb100, ARM_BRANCH_ON_ZERO},
        {0xffff, 0xb500, ROLE_SAVE_LINK},
        {0xff00, 0xbd00, ARM_POP_LIST},
        {0xff00, 0xbc00, ROLE_FREE_STACK},
        {0xff80, 0xb000, ROLE_FREE_STACK},
        {0xff00, 0xb600, ARM_REFUSED_INERT}, /* cps, setend */
        {0xff00, 0xbe00, ARM_REFUSED},       /* bkpt */
        {0xffff, 0xbf00, ROLE_NOP},
        {0xffff, 0x46c0, ROLE_NOP},
        {0xffff, 0x0000, ROLE_NOP},    /* as assemblers pad data */
        {0xff0f, 0xbf00, ARM_REFUSED}, /* hints */
        {0xff00, 0xbf00, ARM_IF_THEN},
        {0xff00, 0xde00, ROLE_TRAP},
        {0xff00, 0xdf00, ARM_REFUSED}, /* svc */
        {0xf000, 0xd000, ARM_SHORT_CONDITIONAL_BRANCH},
        {0xf800, 0xe000, ARM_SHORT_BRANCH},
        {0, 0, ROLE_NONE},
};

static const struct pattern wide_patterns[] = {
        {0xf800d000, 0xf000d000, ARM_CALL},
        {0xf800d000, 0xf000c000, ARM_CALL_OTHER_SET},
        {0xf800d000, 0xf0009000, ARM_BRANCH},
        {0xffffffff, 0xf3af8000, ROLE_NOP},
        {0xfff0d000, 0xf3e08000, ROLE_NONE}, /* mrs */
        {0xfff0f000, 0xf7f0a000, ROLE_TRAP},
        {0xffffff00, 0xf3de8f00, ARM_EXCEPTION_RETURN},
        {0xffc0d000, 0xf3808000, ARM_REFUSED_INERT}, /* msr, cps, barriers, hints */
        {0xfb80d000, 0xf3808000, ARM_REFUSED},       /* smc, hvc */
        {0xf800d000, 0xf0008000, ARM_CONDITIONAL_BRANCH},
        {0xfbff8000, 0xf20f0000, ARM_ADDRESS},
        {0xfbf08f00, 0xf1b00f00, ARM_COMPARE_CONSTANT},
        {0xfa108f00, 0xf0100f00, ROLE_COMPARE},
        {0xf9ff8f00, 0xf10d0d00, ROLE_FREE_STACK},
        {0xfe108f00, 0xea100f00, ROLE_COMPARE},
        {0xfe00000f, 0xea00000d, ARM_REFUSED}, /* sp as the second operand */

        {0xff3f0e00, 0xed1f0a00, ARM_FLOAT_LITERAL},
        {0xff100010, 0xee000010, ARM_REFUSED_INERT}, /* mcr */
        {0xec000000, 0xec000000, ARM_REFUSED},       /* coprocessors, VFP, NEON */
        {0xffffffe0, 0xe8dff000, ARM_TABLE_BRANCH},
        {0xfff0ffe0, 0xe8d0f000, ARM_JUMP_REGISTER},
        {0xfff000c0, 0xe8d00080, ARM_REFUSED}, /* lda */
        {0xfff000c0, 0xe8c00080, ARM_REFUSED}, /* stl */
        {0xff700000, 0xe8500000, ROLE_LOAD_EXCLUSIVE},
        {0xff700000, 0xe8400000, ROLE_STORE_EXCLUSIVE},
        {0xff7f0000, 0xe95f0000, ARM_LITERAL_PAIR},
        {0xffc00000, 0xe8000000, ARM_REFUSED}, /* srs, rfe */
        {0xffc00000, 0xe9800000, ARM_REFUSED},
        {0xfe508000, 0xe8108000, ARM_POP_LIST},
        {0xffff0000, 0xe8bd0000, ROLE_FREE_STACK},

        {0xff100000, 0xf9000000, ARM_REFUSED}, /* NEON loads and stores */
        {0xffffffff, 0xf84ded04, ROLE_SAVE_LINK},
        {0xffffff00, 0xf85dfb00, ARM_POP_PC},
        {0xffff0f00, 0xf85d0b00, ROLE_FREE_STACK},
        {0xfff0fff0, 0xf850f020, ARM_LOAD_CASE},
        {0xff70f000, 0xf850f000, ARM_JUMP_REGISTER},
        {0xfe1f0000, 0xf81f0000, ARM_LITERAL},
        {0xfe800f00, 0xf8000e00, ARM_REFUSED},     /* ldrt, strt */
        {0xff9f0fc0, 0xf80d0000, ARM_STACK_STORE}, /* to [sp, rM] */
        {0xffd000f0, 0xfb9000f0, ARM_REFUSED},     /* sdiv, udiv */
        {0, 0, ROLE_NONE},
};

uint32_t thumb_constant(uint32_t word)
{
	return bits(word, 26, 26) << 11 | bits(word, 14, 12) << 8 | bits(word, 7, 0);
}

const struct field *thumb_offset_field(unsigned kind)
{
	/* Bit 16, which no halfword has, keeps it positive. */
	static const struct field on_zero = {2, 0, {{1, 5, 3}, {6, 1, 9}, {7, 1, 16}, {0}}};
	static const struct field short_conditional = {2, 0, {{1, 8, 0}, {0}}};
	static const struct field short_branch = {2, 0, {{1, 11, 0}, {0}}};

	switch (kind) {
	case ARM_SHORT_BRANCH:
		return &short_branch;
	case ARM_SHORT_CONDITIONAL_BRANCH:
		return &short_conditional;
	case ARM_CONDITIONAL_BRANCH:
		return &thumb_conditional;
	case ARM_BRANCH_ON_ZERO:
		return &on_zero;
	default:
		return &thumb_branch;
	}
}

unsigned thumb_classify(struct decoder *decoder, const uint8_t *bytes, struct step *step,
                        uint32_t *word)
{
	unsigned state = decoder->if_then_state, kind;

	*word = (uint32_t)load_integer(bytes, 2, decoder->big_endian);
	if (*word < FIRST_WIDE_HALFWORD) {
		step->length = 2;
		kind = short_pattern_find(narrow_patterns, *word);
	} else {
		*word = *word << 16 | (uint32_t)load_integer(bytes + 2, 2, decoder->big_endian);
		kind = pattern_find(wide_patterns, *word);
	}
	decoder->condition = (uint8_t)(state                                  ? state >> 4
	                               : kind == ARM_SHORT_CONDITIONAL_BRANCH ? bits(*word, 11, 8)
	                               : kind == ARM_CONDITIONAL_BRANCH       ? bits(*word, 25, 22)
	                                                                      : CONDITION_ALWAYS);
	decoder->if_then_state = (uint8_t)(state & 7 ? (state & 0xe0) | (state << 1 & 0x1f) : 0);
	return kind;
}
