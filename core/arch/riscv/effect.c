/* The effects of RISC-V instructions, compressed ones included. */
#include "core/arch/effect.h"
#include "core/arch/riscv/fields.h"

enum {
	SP = 2,
	GP = 3,
	TP = 4,
	A0 = 10,
	ECALL = 0x73,
};

/* Bits 6 to 2: the two below are set in all but compressed instructions. */
enum opcode {
	LOAD = 0x00,
	LOAD_FLOAT = 0x01,
	FENCE = 0x03,
	IMMEDIATE = 0x04,
	AUIPC = 0x05,
	IMMEDIATE_32 = 0x06,
	STORE = 0x08,
	STORE_FLOAT = 0x09,
	ATOMIC = 0x0b,
	REGISTERS = 0x0c,
	LUI = 0x0d,
	REGISTERS_32 = 0x0e,
	BRANCH = 0x18,
};

/* The register whose number starts at bit `low`, as a source. */
static unsigned source(uint32_t word, unsigned low)
{
	static const uint8_t special[] = {REGISTER_NONE, 1, SP, REGISTER_GLOBAL, REGISTER_THREAD};
	unsigned number = bits(word, low + 4, low);

	return number <= TP ? special[number] : number;
}

/* Zero-extending an index takes a shift left by 32 and one back right, so both are followed. */
static void shift(struct effect *effect, unsigned target, unsigned from, bool is_right,
                  unsigned amount)
{
	effect_shift(effect, target, from, is_right ? 0 : amount);
	effect->shift = is_right ? (uint8_t)amount : 0;
}

struct operands {
	unsigned target, first, second;
};

static void with_immediate(struct effect *effect, uint32_t word, const struct operands *in)
{
	unsigned operation = bits(word, 14, 12), variant = bits(word, 31, 26);

	if (!operation)
		effect_sum(effect, in->target, in->first, signed_bits(word, 31, 20));
	else if ((operation == 1 && (!variant || variant == 2)) || (operation == 5 && !variant))
		shift(effect, in->target, in->first, operation == 5, bits(word, 25, 20));
	else
		effect_clobber(effect, in->target);
}

static void with_registers(struct effect *effect, uint32_t word, const struct operands *in)
{
	enum {
		ADD,
		MULTIPLY,
		ADD_UNSIGNED_WORD = 4,
		SHIFT_AND_ADD = 16,
		SUBTRACT = 32,
	};
	unsigned operation = bits(word, 14, 12), variant = bits(word, 31, 25);

	if (!operation && (variant == ADD || variant == SUBTRACT)) {
		effect_sum(effect, in->target, in->first, 0);
		effect_index(effect, in->second, variant == ADD ? 1 : -1);
	} else if (!operation && variant == MULTIPLY) {
		effect_product(effect, in->target, REGISTER_NONE, in->first, in->second);
	} else if (variant == SHIFT_AND_ADD || (!operation && variant == ADD_UNSIGNED_WORD)) {
		effect_sum(effect, in->target, in->second, 0);
		effect_index(effect, in->first, 1 << (operation >> 1));
		effect->is_narrow = in->second == REGISTER_NONE;
	} else {
		effect_clobber(effect, in->target);
	}
}

static void transfer(struct effect *effect, uint32_t word, const struct operands *in)
{
	unsigned opcode = bits(word, 6, 2), width = bits(word, 14, 12);
	bool is_load = opcode < STORE, is_float = opcode == LOAD_FLOAT || opcode == STORE_FLOAT;

	effect_access(effect, is_load, 1U << (width & 3), in->first,
	              is_load ? signed_bits(word, 31, 20) : (int32_t)field_get(&riscv_store, word));
	if (opcode == ATOMIC) {
		unsigned operation = bits(word, 31, 27); /* 2 is lr, and 3 is sc */

		effect->kind = operation == 2 ? EFFECT_LOAD : EFFECT_UPDATE;
		effect->offset = 0;
		effect_move(effect, in->target);
	} else if (!is_float) {
		effect_move(effect, is_load ? in->target : in->second);
	} else if (!width || width > 3) {
		effect->kind = EFFECT_OPAQUE; /* vectors */
	}
}

static void full_effect(struct effect *effect, uint32_t word, uint64_t address)
{
	unsigned opcode = bits(word, 6, 2);
	struct operands in = {bits(word, 11, 7), source(word, 15), source(word, 20)};
	int32_t upper = (int32_t)(word & 0xfffff000);

	effect->is_narrow = opcode == IMMEDIATE_32 || opcode == REGISTERS_32;
	switch (opcode) {
	case LOAD:
	case LOAD_FLOAT:
	case STORE:
	case STORE_FLOAT:
	case ATOMIC:
		transfer(effect, word, &in);
		break;
	case IMMEDIATE:
	case IMMEDIATE_32:
		with_immediate(effect, word, &in);
		break;
	case REGISTERS:
	case REGISTERS_32:
		with_registers(effect, word, &in);
		break;
	case AUIPC:
		effect_constant(effect, in.target, REGISTER_IMAGE, address + (uint64_t)upper);
		break;
	case LUI:
		effect_sum(effect, in.target, REGISTER_NONE, upper);
		break;
	case BRANCH:
	case FENCE:
		break;
	default:
		effect_clobber(effect, in.target);
		if (word == ECALL)
			effect->clobbers = 3 << A0;
	}
}

/* Compressed loads and stores: quadrant 0 has a base register, and quadrant 2 uses sp. */
static void compressed_transfer(struct effect *effect, uint32_t half, bool is_64_bit)
{
	unsigned width = bits(half, 14, 13), base = SP, data, offset;
	bool is_load = !bits(half, 15, 15), is_float = width == 1 || (width == 3 && !is_64_bit);
	unsigned size = width == 1 || (width == 3 && is_64_bit) ? 8 : 4;

	if (!bits(half, 1, 1)) {
		base = 8 + bits(half, 9, 7);
		data = 8 + bits(half, 4, 2);
		offset = bits(half, 12, 10) << 3 | bits(half, 5, 5) << 6 |
		         bits(half, 6, 6) << (size == 8 ? 7 : 2);
	} else {
		data = is_load ? bits(half, 11, 7) : source(half, 2);
		offset = is_load ? bits(half, 12, 12) << 5 | bits(half, 6, 2) : bits(half, 12, 7);
		/* The bits that alignment would make zero carry the high ones. */
		offset = (offset & -size) | (offset & (size - 1)) << 6;
	}
	effect_access(effect, is_load, size, base, (int32_t)offset);
	if (!is_float)
		effect_move(effect, data);
}

static void compressed_arithmetic(struct effect *effect, uint32_t half, unsigned amount)
{
	unsigned target = 8 + bits(half, 9, 7), operation = bits(half, 6, 5);

	if (!bits(half, 11, 10)) {
		shift(effect, target, target, true, amount);
	} else if (bits(half, 11, 10) == 3 &&
	           operation <= bits(half, 12, 12)) { /* sub, subw, addw */
		effect_sum(effect, target, target, 0);
		effect_index(effect, 8 + bits(half, 4, 2), operation ? 1 : -1);
		effect->is_narrow = bits(half, 12, 12);
	} else {
		effect_clobber(effect, target);
	}
}

/* Bit 16, which no halfword has, keeps the first positive. */
static const struct field stack_offset = {
        2, 0, {{2, 1, 6}, {3, 1, 5}, {4, 2, 11}, {6, 4, 7}, {10, 1, 16}, {0}}};
static const struct field stack_change = {
        2, 0, {{4, 1, 6}, {5, 1, 2}, {6, 1, 5}, {7, 2, 3}, {9, 1, 12}, {0}}};

static void compressed_effect(struct effect *effect, uint32_t half, bool is_64_bit)
{
	unsigned target = bits(half, 11, 7), amount = bits(half, 12, 12) << 5 | bits(half, 6, 2);
	int32_t constant = signed_bits(amount, 5, 0);

	/* In octal: the quadrant, then the function. */
	switch (bits(half, 1, 0) << 3 | bits(half, 15, 13)) {
	case 000:
		effect_sum(effect, 8 + bits(half, 4, 2), SP,
		           (int32_t)field_get(&stack_offset, half));
		break;
	case 004: /* Zcb's loads and stores of bytes and halfwords */
		effect->kind = EFFECT_OPAQUE;
		effect_clobber(effect, 8 + bits(half, 4, 2));
		break;
	case 011: /* addiw, or with 32 bits a call */
		effect->is_narrow = true;
		/* fall through */
	case 010:
		if (target && (is_64_bit || !effect->is_narrow))
			effect_sum(effect, target, target, constant);
		break;
	case 012:
		effect_sum(effect, target, REGISTER_NONE, constant);
		break;
	case 013:
		if (target == SP)
			effect_sum(effect, SP, SP, (int32_t)field_get(&stack_change, half));
		else
			effect_sum(effect, target, REGISTER_NONE, constant * 4096);
		break;
	case 014:
		compressed_arithmetic(effect, half, amount);
		break;
	case 015: /* jumps */
	case 016:
	case 017:
		break;
	case 020:
		shift(effect, target, target, false, amount);
		break;
	case 024: /* mv and add; with no source, jumps */
		if (bits(half, 6, 2)) {
			effect_sum(effect, target, bits(half, 12, 12) ? target : REGISTER_NONE, 0);
			effect_index(effect, source(half, 2), 1);
		}
		break;
	default:
		compressed_transfer(effect, half, is_64_bit);
	}
}

static void decode_effect(const struct decoder *decoder, const struct step *step,
                          const uint8_t *bytes, struct effect *effect)
{
	uint32_t word = decoder->previous;

	(void)bytes;
	if (step->length == 2)
		compressed_effect(effect, word, decoder->arch->word_size == 8);
	else
		full_effect(effect, word, step->address);
}

const struct effect_rules riscv_effects = {
        .decode = decode_effect,
        .preserved = 0x0ffc031c, /* sp, gp, tp, s0-s11 */
        .returned = 0xc22,       /* ra, t0, a0, a1 */
};
