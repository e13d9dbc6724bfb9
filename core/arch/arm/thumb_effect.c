/* The effects of Thumb and Thumb-2 instructions. */
#include "core/arch/arm/effect.h"

static void transfer(struct effect *effect, bool is_load, unsigned size, unsigned target,
                     unsigned base, uint32_t offset)
{
	effect_access(effect, is_load, size, base, (int32_t)offset);
	effect_move(effect, target);
}

/* Opcodes 0x4000 to 0x47ff. */
static void two_registers(struct effect *effect, uint32_t half)
{
	enum {
		TST = 8,
		CMP = 10,
		CMN = 11,
		MUL = 13,
	};
	unsigned target = bits(half, 2, 0), operation = bits(half, 9, 6);

	if (bits(half, 10, 10)) {
		if (bits(half, 8, 8)) /* cmp, bx */
			return;
		target |= bits(half, 7, 7) << 3;
		effect_index(effect, bits(half, 6, 3), 1);
		arm_operate(effect, bits(half, 9, 9) ? ARM_MOVE : ARM_ADD, target, target);
	} else if (operation == MUL) {
		effect_product(effect, target, REGISTER_NONE, target, bits(half, 5, 3));
	} else if (operation != TST && operation != CMP && operation != CMN) {
		effect_clobber(effect, target);
	}
}

/* Opcodes 0xb000 to 0xbfff. Pushes and pops are spelt as the 32-bit ones. */
static void miscellaneous(struct effect *effect, uint32_t half)
{
	unsigned operation = bits(half, 11, 8), list = bits(half, 7, 0);

	if (!operation) {
		effect_sum(effect, ARM_SP, ARM_SP,
		           (int32_t)bits(half, 6, 0) * (bits(half, 7, 7) ? -4 : 4));
	} else if (operation == 2 || operation == 10) { /* extensions, reversals */
		effect_clobber(effect, bits(half, 2, 0));
	} else if (bits(half, 10, 9) == 2) {
		bool is_pop = bits(half, 11, 11);

		list |= bits(half, 8, 8) << (is_pop ? ARM_PC : ARM_LR);
		arm_multiple(effect, (is_pop ? 0xe8bd0000 : 0xe92d0000) | list);
	}
}

/* Opcodes 0x4800 to 0x9fff. */
static void narrow_transfer(struct effect *effect, uint32_t half)
{
	static const uint8_t indexed_sizes[] = {4, 2, 1, 1, 4, 2, 1, 2};
	unsigned group = bits(half, 15, 12), target = bits(half, 2, 0), base = bits(half, 5, 3);
	unsigned size = 4, count = bits(half, 10, 6);
	bool is_load = bits(half, 11, 11);

	if (group == 4 || group == 9) {
		target = bits(half, 10, 8);
		base = group == 4 ? ARM_PC : ARM_SP;
		count = bits(half, 7, 0);
	} else if (group == 5) {
		is_load = bits(half, 11, 9) >= 3;
		size = indexed_sizes[bits(half, 11, 9)];
		count = 0;
		effect_index(effect, bits(half, 8, 6), 1);
	} else if (group != 6) {
		size = group == 7 ? 1 : 2;
	}
	transfer(effect, is_load, size, target, base, count * size);
}

void thumb_narrow_effect(struct effect *effect, uint32_t half)
{
	unsigned low = bits(half, 2, 0), high = bits(half, 10, 8), byte = bits(half, 7, 0);
	bool bit_11 = bits(half, 11, 11);

	switch (bits(half, 15, 12)) {
	case 0: /* lsl, lsr */
		effect_index(effect, bits(half, 5, 3), (int32_t)(1U << bits(half, 10, 6)));
		arm_operate(effect, bit_11 ? ARM_OTHER : ARM_MOVE, low, 0);
		break;
	case 1: /* asr; add and sub of three operands */
		if (bits(half, 10, 10))
			effect->offset = bits(half, 8, 6);
		else
			effect_index(effect, bits(half, 8, 6), 1);
		arm_operate(effect, bit_11 ? ARM_ADD + bits(half, 9, 9) : ARM_OTHER, low,
		            bits(half, 5, 3));
		break;
	case 2: /* mov, cmp */
		if (!bit_11)
			effect_sum(effect, high, REGISTER_NONE, (int32_t)byte);
		break;
	case 3:
		effect_sum(effect, high, high, (int32_t)(bit_11 ? -byte : byte));
		break;
	case 4:
		if (bit_11)
			narrow_transfer(effect, half);
		else
			two_registers(effect, half);
		break;
	case 10:
		effect_sum(effect, high, bit_11 ? ARM_SP : ARM_PC, (int32_t)byte * 4);
		break;
	case 11:
		miscellaneous(effect, half);
		break;
	case 12: /* ldm and stm; a base that is loaded is not advanced */
		arm_multiple(effect, 0xe8a00000 | (uint32_t)bit_11 << 20 | high << 16 | byte);
		if (bit_11 && byte >> high & 1)
			effect->advance = 0;
		break;
	case 13:
		if (bits(half, 11, 8) == 15) /* svc */
			effect_clobber(effect, 0);
		break;
	case 14:
		break;
	default:
		narrow_transfer(effect, half);
	}
}

static uint32_t expand_constant(uint32_t packed)
{
	static const uint32_t spreads[] = {1, 0x00010001, 0x01000100, 0x01010101};

	if (packed < 0x400)
		return (packed & 0xff) * spreads[packed >> 8];
	return (0x80 | (packed & 0x7f)) << (32 - (packed >> 7));
}

static void data_processing(struct effect *effect, uint32_t word, uint32_t constant)
{
	static const uint8_t operations[16] = {
	        [2] = ARM_MOVE,      [3] = ARM_MOVE_NOT,          [8] = ARM_ADD,
	        [13] = ARM_SUBTRACT, [14] = ARM_REVERSE_SUBTRACT,
	};
	enum arm_operation operation = operations[bits(word, 24, 21)];
	unsigned first = bits(word, 19, 16);

	if (bits(word, 11, 8) == ARM_PC) /* a comparison */
		return;
	if (operation >= ARM_MOVE && first != ARM_PC) /* orr, orn */
		operation = ARM_OTHER;
	if (bits(word, 28, 28))
		effect->offset = expand_constant(constant);
	else if (bits(word, 5, 4))
		operation = ARM_OTHER;
	else
		effect_index(effect, bits(word, 3, 0),
		             (int32_t)(1U << (bits(word, 14, 12) << 2 | bits(word, 7, 6))));
	arm_operate(effect, operation, bits(word, 11, 8), first);
}

static void wide_transfer(struct effect *effect, uint32_t word)
{
	unsigned base = bits(word, 19, 16), target = bits(word, 15, 12);
	unsigned size = 1U << bits(word, 22, 21);

	if (target == ARM_PC && size < 4) /* pld */
		return;
	transfer(effect, bits(word, 20, 20), size, target, base, 0);
	if (base == ARM_PC || bits(word, 23, 23)) {
		effect->offset = bits(word, 11, 0);
		arm_addressing(effect, ARM_BEFORE | bits(word, 23, 23) << 1);
	} else if (bits(word, 11, 11)) {
		effect->offset = bits(word, 7, 0);
		arm_addressing(effect, bits(word, 10, 8));
	} else {
		effect_index(effect, bits(word, 3, 0), 1 << bits(word, 5, 4));
	}
}

static void exclusive(struct effect *effect, uint32_t word)
{
	bool is_load = bits(word, 20, 20), is_word = !bits(word, 23, 23);
	unsigned size = is_word ? 4 : 1U << bits(word, 5, 4);

	effect_access(effect, is_load, size, bits(word, 19, 16),
	              is_word ? (int32_t)bits(word, 7, 0) * 4 : 0);
	if (is_load)
		effect_move(effect, bits(word, 15, 12));
	else
		effect_clobber(effect, is_word ? bits(word, 11, 8) : bits(word, 3, 0));
	if (is_load && size == 8)
		effect_move(effect, bits(word, 11, 8));
}

enum form {
	NOTHING,
	MULTIPLE,
	EXCLUSIVE,
	DUAL,
	DATA,
	ADD_WIDE,
	MOVE_HALF,
	COPROCESSOR,
	VECTOR_TRANSFER,
	TRANSFER,
	MULTIPLY,
	SETS_ONE, /* the register in bits 11 to 8 */
	SETS_TWO, /* that, and the one in bits 15 to 12 */
};

static const struct pattern forms[] = {
        {0xfe400000, 0xe8000000, MULTIPLE},  {0xfff000e0, 0xe8d00000, NOTHING}, /* tbb, tbh */
        {0xff600000, 0xe8400000, EXCLUSIVE}, {0xfe400000, 0xe8400000, DUAL},
        {0xfe000000, 0xea000000, DATA},      {0xec000000, 0xec000000, COPROCESSOR},
        {0xffe0d000, 0xf3e08000, SETS_ONE}, /* mrs */
        {0xf8008000, 0xf0008000, NOTHING},  /* branches, hints */
        {0xfa000000, 0xf0000000, DATA},      {0xfb500000, 0xf2000000, ADD_WIDE},
        {0xfb700000, 0xf2400000, MOVE_HALF}, {0xff100000, 0xf9000000, VECTOR_TRANSFER},
        {0xfe000000, 0xf8000000, TRANSFER},  {0xfff000f0, 0xfb000000, MULTIPLY},
        {0xff800000, 0xfb800000, SETS_TWO},  {0, 0, SETS_ONE},
};

void thumb_wide_effect(struct effect *effect, uint32_t word)
{
	unsigned first = bits(word, 19, 16), second = bits(word, 15, 12),
	         target = bits(word, 11, 8);
	uint32_t constant = thumb_constant(word);

	switch (pattern_find(forms, word)) {
	case MULTIPLE:
		arm_multiple(effect, word);
		break;
	case EXCLUSIVE:
		exclusive(effect, word);
		break;
	case DUAL:
		transfer(effect, bits(word, 20, 20), 8, second, first, bits(word, 7, 0) << 2);
		effect_move(effect, target);
		arm_addressing(effect, arm_mode(word));
		break;
	case DATA:
		data_processing(effect, word, constant);
		break;
	case ADD_WIDE:
		effect_sum(effect, target, first,
		           (int32_t)(bits(word, 23, 23) ? -constant : constant));
		break;
	case MOVE_HALF:
		arm_move_half(effect, bits(word, 23, 23), target, first << 12 | constant);
		break;
	case COPROCESSOR:
		arm_coprocessor(effect, word);
		break;
	case VECTOR_TRANSFER:
		effect->kind = EFFECT_OPAQUE;
		effect_clobber(effect, first);
		break;
	case TRANSFER:
		wide_transfer(effect, word);
		break;
	case MULTIPLY:
		effect_product(effect, target, second == ARM_PC ? REGISTER_NONE : second, first,
		               bits(word, 3, 0));
		break;
	case SETS_TWO:
		effect_clobber(effect, second);
		/* fall through */
	case SETS_ONE:
		effect_clobber(effect, target);
		break;
	default:
		break;
	}
}
