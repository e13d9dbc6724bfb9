/* The ARM instruction set, and what each kind of instruction means in it and in Thumb. */
#include "core/arch/arm/arm.h"

enum {
	MOV_LR_PC = 0x01a0e00f,
	KPROBE_STACK_ROOM = 64,
};

static const struct pattern patterns[] = {
        {0xfc300000, 0xf4100000, ROLE_NONE}, /* pld, pli */
        {0xfe000000, 0xfa000000, ARM_CALL_OTHER_SET},
        {0xffffff80, 0xf57ff000, ARM_REFUSED_INERT}, /* barriers */
        {0xfff30020, 0xf1000000, ARM_REFUSED_INERT}, /* cps, in the same mode */
        {0xf0000000, 0xf0000000, ARM_REFUSED},       /* NEON */
        {0x0f000000, 0x0a000000, ARM_BRANCH},
        {0x0f000000, 0x0b000000, ARM_CALL},
        {0x0f3f0e00, 0x0d1f0a00, ARM_FLOAT_LITERAL},
        {0x0f100010, 0x0e000010, ARM_REFUSED_INERT}, /* mcr */
        {0x0c000000, 0x0c000000, ARM_REFUSED},       /* coprocessors, VFP, svc */

        {0x0e408000, 0x08400000, ARM_REFUSED}, /* ldm and stm of user registers */
        {0x0e508000, 0x08508000, ARM_EXCEPTION_RETURN},
        {0x0e108000, 0x08108000, ARM_POP_LIST},
        {0x0e00c000, 0x0800c000, ARM_REFUSED}, /* stm of both lr and pc */
        {0x0fff0000, 0x08bd0000, ROLE_FREE_STACK},
        {0x0e000000, 0x08000000, ROLE_NONE},

        {0x0ff000f0, 0x07f000f0, ROLE_TRAP},   /* udf */
        {0x0fd000f0, 0x07100010, ARM_REFUSED}, /* sdiv, udiv */
        {0x0e000010, 0x06000010, ROLE_NONE},   /* media */
        {0xffffffff, 0xe52de004, ROLE_SAVE_LINK},
        {0x0ffff000, 0x049df000, ARM_POP_PC},
        {0x0fff0000, 0x049d0000, ROLE_FREE_STACK},
        {0x0ff0fff0, 0x0790f100, ARM_LOAD_CASE},     /* ldr pc, [rN, rM, lsl #2] */
        {0x0c50f000, 0x0410f000, ARM_JUMP_REGISTER}, /* ldr pc */
        {0x0f3f0000, 0x051f0000, ARM_LITERAL},
        {0x0d200000, 0x04200000, ARM_REFUSED},     /* ldrt, strt */
        {0x0e1f0000, 0x060d0000, ARM_STACK_STORE}, /* str to [sp, rM] */
        {0x0e10000f, 0x0600000d, ARM_STACK_STORE}, /* str to [rN, sp] */
        {0x0c000000, 0x04000000, ROLE_NONE},

        {0x0f0000f0, 0x00000090, ROLE_NONE}, /* multiplies */
        {0x0f9002f0, 0x01900290, ROLE_LOAD_EXCLUSIVE},
        {0x0f9002f0, 0x01800290, ROLE_STORE_EXCLUSIVE},
        {0x0f0000f0, 0x01000090, ARM_REFUSED}, /* swp, lda, stl */
        {0x0f200090, 0x00200090, ARM_REFUSED}, /* ldrht, strht */
        {0x0f7f00f0, 0x014f00d0, ARM_LITERAL_PAIR},
        {0x0e5f00b0, 0x000d00b0, ARM_STACK_STORE}, /* strh and strd to [sp, rM] */
        {0x0e000090, 0x00000090, ROLE_NONE},

        {0x0fffffff, 0x012fff1e, ARM_RETURN},
        {0x0ffffff0, 0x012fff10, ARM_JUMP_REGISTER},
        {0x0ffffff0, 0x012fff30, ARM_CALL_REGISTER},
        {0x0ff000f0, 0x01000000, ROLE_NONE},         /* mrs */
        {0x0ff000f0, 0x01600010, ROLE_NONE},         /* clz */
        {0x0f9000f0, 0x01000050, ROLE_NONE},         /* qadd */
        {0x0fb002f0, 0x01200000, ARM_REFUSED_INERT}, /* msr */
        {0x0f900080, 0x01000000, ARM_REFUSED},       /* bkpt, smc */
        {0x0f900080, 0x01000080, ROLE_NONE},         /* halfword multiplies */
        {0x0fffffff, 0x0320f000, ROLE_NOP},
        {0x0fffffff, 0x01a00000, ROLE_NOP},
        {0x0fb00000, 0x03200000, ARM_REFUSED_INERT}, /* msr, hints */
        {0x0fb00000, 0x03000000, ROLE_NONE},         /* movw, movt */
        {0x0ff00000, 0x03500000, ARM_COMPARE_CONSTANT},
        {0x0d900000, 0x01100000, ROLE_COMPARE},
        {0x0c10f000, 0x0010f000, ARM_EXCEPTION_RETURN},
        {0x0fffffff, 0x01a0f00e, ARM_RETURN},        /* mov pc, lr */
        {0x0fffffff, 0x028ef000, ARM_RETURN},        /* add pc, lr, #0 */
        {0x0ffffff0, 0x008ff100, ARM_ADD_CASE},      /* add pc, pc, rM, lsl #2 */
        {0x0ff0fff0, 0x0080f000, ARM_ADD_TO_TABLE},  /* add pc, rN, rM */
        {0x0c00f000, 0x0000f000, ARM_JUMP_REGISTER}, /* anything else into pc */
        {0x0fff0000, 0x028f0000, ARM_ADDRESS},
        {0x0ffff000, 0x028dd000, ROLE_FREE_STACK},
        {0, 0, ROLE_NONE},
};

uint32_t arm_constant(uint32_t word)
{
	uint32_t byte = bits(word, 7, 0), rotation = bits(word, 11, 8) * 2;

	return byte >> rotation | byte << (-rotation & 31);
}

static bool stores_far_below_sp(uint32_t word)
{
	return (word & 0x0f9f0000) == 0x050d0000 && bits(word, 11, 0) > KPROBE_STACK_ROOM;
}

static unsigned classify(struct decoder *decoder, const uint8_t *bytes, uint32_t *word)
{
	*word = (uint32_t)load_integer(bytes, 4, decoder->big_endian);
	decoder->condition = (uint8_t)bits(*word, 31, 28);
	return stores_far_below_sp(*word) ? ARM_STACK_STORE : pattern_find(patterns, *word);
}

static void decode_branch(const struct decoder *decoder, unsigned kind, uint32_t word, uint32_t pc,
                          struct step *step)
{
	const struct field *offset = decoder->is_thumb ? thumb_offset_field(kind) : &arm_branch;
	uint32_t target = pc + (uint32_t)field_get(offset, word);

	if (kind == ARM_CALL_OTHER_SET)
		target = decoder->is_thumb ? target & ~3U : target + bits(word, 24, 24) * 2;
	step->target = target;
	step->flow = kind < ARM_CALL ? FLOW_JUMP : FLOW_CALL;
	/* The kernel simulates cbz whole, so it has no condition: a probe on it always fires. */
	step->falls_through = kind == ARM_BRANCH_ON_ZERO;
}

static void decode_literal(struct decoder *decoder, unsigned kind, uint32_t word, uint32_t pc,
                           struct step *step)
{
	unsigned destination = ARM_PC, size = 8;
	uint32_t offset = bits(word, 7, 0) * 4;

	if (kind == ARM_ADDRESS) {
		destination = decoder->is_thumb ? bits(word, 11, 8) : bits(word, 15, 12);
		offset = decoder->is_thumb ? thumb_constant(word) : arm_constant(word);
	} else if (kind == ARM_SHORT_ADDRESS || kind == ARM_SHORT_LITERAL) {
		destination = bits(word, 10, 8);
		size = kind == ARM_SHORT_LITERAL ? 4 : 8;
	} else if (kind == ARM_LITERAL) {
		destination = bits(word, 15, 12);
		offset = bits(word, 11, 0);
		size = 4;
	} else if (kind == ARM_FLOAT_LITERAL) {
		step->obstacle = OBSTACLE_REFUSED;
		size = 4U << bits(word, 8, 8);
	} else if (!decoder->is_thumb) {
		offset = bits(word, 11, 8) << 4 | bits(word, 3, 0);
	}
	uint32_t address =
	        (pc & ~3U) + (kind >= ARM_LITERAL && !bits(word, 23, 23) ? -offset : offset);

	decoder->role = ROLE_LITERAL;
	decoder->literal = (struct range){address, (uint64_t)address + size};
	decoder->literals[destination] = address;
}

/* ldrb, ldrh, ldrsb or ldrsh, with an index. */
static bool loads_distance(uint32_t word)
{
	return (word & 0x0ff00ff0) == 0x07d00000 || (word & 0x0ff00f90) == 0x01900090;
}

static void decode_switch(struct decoder *decoder, unsigned kind, uint32_t word, uint32_t pc,
                          struct step *step)
{
	struct jump_table *table = &decoder->table;
	uint32_t load = decoder->previous, address = pc, base = pc;

	step->flow = FLOW_JUMP_INDIRECT;
	step->reach = REACH_INSIDE;
	*table = (struct jump_table){.count = decoder->bound, .entry_size = 4};
	if (kind == ARM_LOAD_CASE) {
		if (bits(word, 19, 16) != ARM_PC)
			address = decoder->literals[bits(word, 19, 16)];
		base = 0;
	} else if (kind == ARM_ADD_TO_TABLE) {
		/* clang's, in position-independent code; the table comes next. */
		address = base = pc - 4;
	} else if (kind == ARM_TABLE_BRANCH) {
		table->entry_size = bits(word, 4, 4) ? 2 : 1;
		table->shift = 1;
	} else if (loads_distance(load)) {
		/* GCC 14 adds an entry of a table in .rodata to the pc. */
		address = decoder->literals[bits(load, 19, 16)];
		table->entry_size = bits(load, 5, 5) ? 2 : 1;
		table->shift = 2;
		table->is_signed = bits(load, 6, 6);
		table->is_elsewhere = true;
	} else {
		/* Older GCC follows `addls pc` with branches, and has no table. */
		if (decoder->condition != CONDITION_ALWAYS)
			step->reach = REACH_JOINS;
		return;
	}
	table->address = address;
	table->base = base;
	decoder->role = ROLE_TABLE;
}

/* One more than the constant, or 0 for the ones that Thumb expands. */
static uint32_t compared_with(const struct decoder *decoder, uint32_t word, const struct step *step)
{
	if (!decoder->is_thumb)
		return arm_constant(word) + 1;
	return step->length == 2 || thumb_constant(word) < 256 ? bits(word, 7, 0) + 1 : 0;
}

static void decode_other(struct decoder *decoder, unsigned kind, uint32_t word, struct step *step)
{
	switch (kind) {
	case ARM_STACK_STORE:
		step->obstacle = decoder->is_kernel ? OBSTACLE_REFUSED : OBSTACLE_NONE;
		break;
	case ARM_REFUSED_INERT:
		decoder->role = ROLE_COMPARE;
		/* fall through */
	case ARM_REFUSED:
		step->obstacle = OBSTACLE_REFUSED;
		break;
	case ARM_CALL_REGISTER:
		step->flow = FLOW_CALL;
		break;
	case ARM_JUMP_REGISTER:
		step->flow = FLOW_JUMP_INDIRECT;
		break;
	case ARM_RETURN:
		step->flow = FLOW_RETURN;
		break;
	case ARM_POP_PC:
		step->flow = FLOW_RETURN;
		step->pops = (uint8_t)word;
		break;
	case ARM_POP_LIST:
		step->flow = FLOW_RETURN;
		for (uint32_t list = step->length == 2 ? bits(word, 8, 0) : bits(word, 15, 0); list;
		     list &= list - 1)
			step->pops += 4;
		break;
	case ARM_COMPARE_CONSTANT:
		decoder->role = ROLE_COMPARE;
		decoder->compared = compared_with(decoder, word, step);
		break;
	case ARM_IF_THEN:
		decoder->role = ROLE_COMPARE;
		decoder->if_then_state = (uint8_t)word;
		break;
	default:
		decoder->role = (enum role)kind;
	}
}

static void apply_condition(struct decoder *decoder, struct step *step)
{
	/* A switch checks its index with `cmp`, and a `bhi` to the default case. */
	if (step->flow != FLOW_NEXT)
		decoder->bound = decoder->condition == CONDITION_HIGHER ? decoder->compared : 0;
	if (decoder->condition >= CONDITION_ALWAYS)
		return;
	step->falls_through = step->flow != FLOW_NEXT && step->flow != FLOW_CALL;
	if (step->obstacle == OBSTACLE_NONE)
		step->obstacle = OBSTACLE_CONDITIONAL;
}

void arm_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step)
{
	uint32_t word, pc = arm_pc(decoder, step);
	unsigned kind = decoder->is_thumb ? thumb_classify(decoder, bytes, step, &word)
	                                  : classify(decoder, bytes, &word);

	if (kind >= ARM_FIRST_SWITCH)
		decode_switch(decoder, kind, word, pc, step);
	else if (kind >= ARM_FIRST_LITERAL)
		decode_literal(decoder, kind, word, pc, step);
	else if (kind >= ARM_FIRST_BRANCH)
		decode_branch(decoder, kind, word, pc, step);
	else
		decode_other(decoder, kind, word, step);
	if (step->flow == FLOW_JUMP_INDIRECT && !decoder->is_thumb &&
	    bits(decoder->previous, 27, 0) == MOV_LR_PC)
		step->flow = FLOW_CALL;
	apply_condition(decoder, step);
	decoder->previous = word;
}
