/* The ARM instruction set. */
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

void arm_use_literal(struct decoder *decoder, unsigned destination, uint32_t address, unsigned size)
{
	decoder->role = ROLE_LITERAL;
	decoder->literal = (struct range){address, (uint64_t)address + size};
	decoder->literals[destination] = address;
}

void arm_use_table(struct decoder *decoder, struct jump_table table, struct step *step)
{
	decoder->role = ROLE_TABLE;
	table.count = decoder->bound;
	decoder->table = table;
	step->flow = FLOW_JUMP_INDIRECT;
	step->reach = REACH_INSIDE;
}

static uint32_t offset_from(uint32_t pc, uint32_t word, uint32_t offset)
{
	return (pc & ~3U) + (bits(word, 23, 23) ? offset : -offset);
}

void arm_apply_kind(struct decoder *decoder, unsigned kind, uint32_t word, uint32_t pc,
                    struct step *step)
{
	unsigned base = bits(word, 19, 16);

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
	case ARM_EXCEPTION_RETURN:
		decoder->role = ROLE_TRAP;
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
		for (uint32_t list = bits(word, 15, 0); list; list &= list - 1)
			step->pops += 4;
		break;
	case ARM_LITERAL:
		arm_use_literal(decoder, bits(word, 15, 12),
		                offset_from(pc, word, bits(word, 11, 0)), 4);
		break;
	case ARM_FLOAT_LITERAL:
		step->obstacle = OBSTACLE_REFUSED;
		arm_use_literal(decoder, ARM_PC, offset_from(pc, word, bits(word, 7, 0) * 4),
		                4U << bits(word, 8, 8));
		break;
	case ARM_LITERAL_PAIR:
		arm_use_literal(decoder, ARM_PC,
		                offset_from(pc, word,
		                            decoder->is_thumb
		                                    ? bits(word, 7, 0) * 4
		                                    : bits(word, 11, 8) << 4 | bits(word, 3, 0)),
		                8);
		break;
	case ARM_LOAD_CASE:
		arm_use_table(decoder,
		              (struct jump_table){base == ARM_PC ? pc : decoder->literals[base],
		                                  .entry_size = 4},
		              step);
		break;
	default:
		decoder->role = (enum role)kind;
	}
}

void arm_apply_condition(struct decoder *decoder, unsigned condition, struct step *step)
{
	decoder->condition = (uint8_t)condition;
	/* A switch checks its index with `cmp`, and a `bhi` to the default case. */
	if (step->flow != FLOW_NEXT)
		decoder->bound = condition == CONDITION_HIGHER ? decoder->compared : 0;
	if (condition >= CONDITION_ALWAYS)
		return;
	step->falls_through = step->flow != FLOW_NEXT && step->flow != FLOW_CALL;
	if (step->obstacle == OBSTACLE_NONE)
		step->obstacle = OBSTACLE_CONDITIONAL;
}

uint32_t arm_constant(uint32_t word)
{
	uint32_t byte = bits(word, 7, 0), rotation = bits(word, 11, 8) * 2;

	return byte >> rotation | byte << (-rotation & 31);
}

/* Older GCC follows `addls pc` with branches. GCC 14 loads the distance from a table in .rodata. */
static void add_case(struct decoder *decoder, uint32_t word, uint32_t pc, struct step *step)
{
	uint32_t load = decoder->previous;
	bool is_plain_byte = (load & 0x0ff00ff0) == 0x07d00000;

	step->flow = FLOW_JUMP_INDIRECT;
	step->reach = bits(word, 31, 28) == CONDITION_ALWAYS ? REACH_INSIDE : REACH_JOINS;
	if (is_plain_byte || (load & 0x0ff00f90) == 0x01900090)
		arm_use_table(decoder,
		              (struct jump_table){decoder->literals[bits(load, 19, 16)], pc,
		                                  .entry_size = bits(load, 5, 5) ? 2 : 1,
		                                  .shift = 2, .is_signed = bits(load, 6, 6),
		                                  .is_elsewhere = true},
		              step);
}

static bool stores_far_below_sp(uint32_t word)
{
	return (word & 0x0f9f0000) == 0x050d0000 && bits(word, 11, 0) > KPROBE_STACK_ROOM;
}

void arm_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step)
{
	if (decoder->is_thumb) {
		thumb_decode(decoder, bytes, step);
		return;
	}

	uint32_t word = (uint32_t)load_integer(bytes, 4, decoder->big_endian);
	uint32_t pc = (uint32_t)step->address + 8;
	unsigned kind = stores_far_below_sp(word) ? ARM_STACK_STORE : pattern_find(patterns, word);

	switch (kind) {
	case ARM_BRANCH:
	case ARM_CALL:
	case ARM_CALL_OTHER_SET:
		step_branch(step, kind == ARM_BRANCH ? FLOW_JUMP : FLOW_CALL,
		            8 + (int32_t)field_get(&arm_branch, word) +
		                    (kind == ARM_CALL_OTHER_SET ? (int)bits(word, 24, 24) * 2 : 0));
		break;
	case ARM_COMPARE_CONSTANT:
		decoder->role = ROLE_COMPARE;
		decoder->compared = arm_constant(word) + 1;
		break;
	case ARM_ADDRESS:
		arm_use_literal(decoder, bits(word, 15, 12), pc + arm_constant(word), 8);
		break;
	case ARM_ADD_CASE:
		add_case(decoder, word, pc, step);
		break;
	case ARM_ADD_TO_TABLE: /* clang's, in position-independent code; the table comes next */
		arm_use_table(decoder, (struct jump_table){pc - 4, pc - 4, .entry_size = 4}, step);
		break;
	default:
		arm_apply_kind(decoder, kind, word, pc, step);
	}
	if (step->flow == FLOW_JUMP_INDIRECT && bits(decoder->previous, 27, 0) == MOV_LR_PC)
		step->flow = FLOW_CALL;
	arm_apply_condition(decoder, bits(word, 31, 28), step);
	decoder->previous = word;
}
