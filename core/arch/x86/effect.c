/* The effects of x86-64 instructions. */
#include "core/arch/effect.h"
#include "core/arch/x86/split.h"

/* DWARF's numbers. */
enum {
	AX,
	DX,
	CX,
	BX,
	SI,
	DI,
	BP,
	SP,
};

/* What an opcode does with the operands that its ModRM byte names. */
enum use {
	READS = 1,  /* the register or memory operand */
	WRITES = 2, /* the same */
	UPDATES = READS | WRITES,
	SETS = 4,    /* the other register */
	COPIES = 8,  /* what is written is what was read */
	VECTOR = 16, /* a register for the first operand is not a general one */

	/* The size of the first operand, where it is not the one that the prefixes give. */
	SIZED = 1 << 5, /* a byte, if the opcode is even */
	BYTE = 2 << 5,
	WORD = 3 << 5,
	DOUBLEWORD = 4 << 5,
	QUADWORD = 5 << 5,
	PACKED = 6 << 5, /* a whole vector, or one float or double, by the prefix */
	OPAQUE = 7 << 5,
	SIZE_MASK = 7 << 5,
};

/* A run of opcodes, which starts after the one before it. */
struct opcodes {
	uint8_t last;
	uint8_t use;
	uint8_t clobbers; /* of the first eight registers */
};

enum {
	A = 1 << AX,
	D = 1 << DX,
	C = 1 << CX,
	ANY = 0xff & ~(1 << SP),
};

/* From 0x40 on; special() takes the ones that need more than this. */
static const struct opcodes plain_opcodes[] = {
        {0x62, 0, 0},
        {0x63, READS | SETS | COPIES | DOUBLEWORD, 0},
        {0x6b, READS | SETS, 0},
        {0x6f, OPAQUE, ANY},
        {0x7f, 0, 0},
        {0x83, UPDATES | SIZED, 0},
        {0x85, READS | SIZED, 0},
        {0x87, UPDATES | SETS | SIZED, 0},
        {0x89, WRITES | COPIES | SIZED, 0},
        {0x8b, READS | SETS | COPIES | SIZED, 0},
        {0x8c, WRITES | WORD, 0},
        {0x8d, SETS, 0},
        {0x8e, READS | WORD, 0},
        {0x8f, WRITES | OPAQUE, 1 << SP},
        {0x98, 0, A},
        {0x99, 0, D},
        {0xa3, 0, A},
        {0xa7, OPAQUE, C | 1 << SI | 1 << DI},
        {0xab, 0, 0},
        {0xaf, OPAQUE, A | C | 1 << SI | 1 << DI},
        {0xc1, UPDATES | SIZED, 0},
        {0xc5, 0, 0},
        {0xc7, WRITES | SIZED, 0},
        {0xc9, 0, 1 << SP | 1 << BP},
        {0xcc, 0, 0},
        {0xcf, 0, A},
        {0xd3, UPDATES | SIZED, 0},
        {0xdf, READS | VECTOR | OPAQUE, A},
        {0xe7, 0, A | C},
        {0xeb, 0, 0},
        {0xed, 0, A},
        {0xf5, 0, 0},
        {0xff, UPDATES | SIZED, 0},
};

static const struct opcodes escaped_opcodes[] = {
        {0x03, UPDATES | SETS | OPAQUE, A | C | D},
        {0x0a, 0, ANY},
        {0x0f, 0, 0},
        {0x10, READS | VECTOR | PACKED, 0},
        {0x11, WRITES | VECTOR | PACKED, 0},
        {0x15, READS | VECTOR | OPAQUE, 0},
        {0x16, READS | VECTOR | QUADWORD, 0},
        {0x17, WRITES | VECTOR | QUADWORD, 0},
        {0x1f, 0, 0},
        {0x27, WRITES | OPAQUE, 0},
        {0x28, READS | VECTOR | PACKED, 0},
        {0x29, WRITES | VECTOR | PACKED, 0},
        {0x2a, READS, 0},
        {0x2d, READS | SETS | VECTOR | OPAQUE, 0},
        {0x2f, READS | VECTOR | OPAQUE, 0},
        {0x3f, 0, A | D},
        {0x4f, READS | SETS | COPIES, 0},
        {0x50, SETS, 0},
        {0x59, READS | VECTOR | PACKED, 0},
        {0x5b, READS | VECTOR | OPAQUE, 0},
        {0x5f, READS | VECTOR | PACKED, 0},
        {0x6d, READS | VECTOR | OPAQUE, 0},
        {0x6e, READS, 0},
        {0x6f, READS | VECTOR | PACKED, 0},
        {0x77, READS | VECTOR | OPAQUE, 0},
        {0x7d, WRITES | SETS | OPAQUE, 0},
        {0x7e, WRITES, 0},
        {0x7f, WRITES | VECTOR | PACKED, 0},
        {0x8f, 0, 0},
        {0x9f, WRITES | BYTE, 0},
        {0xa1, 0, 1 << SP},
        {0xa2, 0, A | C | D | 1 << BX},
        {0xa3, READS, 0},
        {0xa7, UPDATES, 0},
        {0xaa, 0, 1 << SP},
        {0xad, UPDATES, 0},
        {0xae, UPDATES | OPAQUE, 0},
        {0xaf, READS | SETS, 0},
        {0xb1, UPDATES | SIZED, A},
        {0xb5, UPDATES | SETS, 0},
        {0xb6, READS | SETS | BYTE, 0},
        {0xb7, READS | SETS | WORD, 0},
        {0xb9, READS | SETS, 0},
        {0xbb, UPDATES, 0},
        {0xbd, READS | SETS, 0},
        {0xbe, READS | SETS | BYTE, 0},
        {0xbf, READS | SETS | WORD, 0},
        {0xc1, UPDATES | SETS | SIZED, 0},
        {0xc6, READS | SETS | VECTOR | OPAQUE, 0},
        {0xcf, UPDATES | OPAQUE, A | D},
        {0xd5, READS | VECTOR | OPAQUE, 0},
        {0xd6, WRITES | VECTOR | QUADWORD, 0},
        {0xd7, SETS, 0},
        {0xff, READS | VECTOR | OPAQUE, 0},
};

static unsigned dwarf_number(unsigned number)
{
	static const uint8_t first_eight[] = {AX, CX, DX, BX, SP, BP, SI, DI};

	if (number >= X86_RIP)
		return number == X86_RIP ? REGISTER_IMAGE : REGISTER_NONE;
	return number < 8 ? first_eight[number] : number & 15;
}

/* With no REX prefix, byte registers 4 to 7 are the high halves of the first four. */
static unsigned operand(const struct x86_parts *parts, unsigned number, unsigned size)
{
	return dwarf_number(size == 1 && !parts->rex ? number & 3 : number);
}

static unsigned opcode_register(const struct x86_parts *parts)
{
	return (parts->opcode & 7U) | (parts->rex & 1U) << 3;
}

static void address(struct effect *effect, const struct x86_parts *parts)
{
	enum {
		FS = 0x64,
		GS = 0x65,
	};

	effect->base = (uint8_t)dwarf_number(parts->base);
	effect_index(effect, dwarf_number(parts->index), parts->scale);
	effect->offset = parts->displacement;
	if (parts->segment == FS || parts->segment == GS)
		effect->segment = parts->segment == FS ? REGISTER_THREAD : REGISTER_PER_CPU;
	if (parts->has_address_prefix)
		effect->segment = REGISTER_UNKNOWN;
}

/* 0 if it is not known. */
static unsigned operand_size(const struct x86_parts *parts, unsigned use)
{
	unsigned size = use & SIZE_MASK;

	if (size == OPAQUE || parts->is_evex)
		return 0;
	if (size == PACKED) {
		if (parts->repeat && parts->opcode < 0x60)
			return parts->repeat == 0xf3 ? 4 : 8;
		return parts->vector_size ? parts->vector_size : 16;
	}
	if (size >= BYTE)
		return 1U << ((size - BYTE) >> 5);
	if (size == SIZED && !(parts->opcode & 1))
		return 1;
	/* To vector instructions, the prefix for 16 bits is part of the opcode. */
	if (parts->map && parts->operand_size == 2 && (parts->opcode | 0x10) == 0x7e)
		return 4;
	return parts->operand_size;
}

static void ordinary(struct effect *effect, const struct x86_parts *parts, unsigned use)
{
	unsigned size = operand_size(parts, use);
	unsigned other = operand(parts, parts->reg, (use & SIZE_MASK) == SIZED ? size : 0);
	unsigned first = operand(parts, parts->rm, size);

	if (!parts->has_modrm) {
		if (use == OPAQUE)
			effect->kind = EFFECT_OPAQUE;
		return;
	}
	if (parts->has_memory && use & UPDATES) {
		address(effect, parts);
		effect->kind = size ? (uint8_t)(EFFECT_OPAQUE + (use & UPDATES)) : EFFECT_OPAQUE;
		effect->size = (uint16_t)size;
		if (use & COPIES) {
			effect_move(effect, other);
			return;
		}
	} else if (use & COPIES && size >= 4) {
		effect_sum(effect, use & SETS ? other : first, use & SETS ? first : other, 0);
		effect->is_narrow = size == 4;
		return;
	} else if (use & WRITES && !(use & VECTOR)) {
		effect_clobber(effect, first);
	}
	if (use & SETS)
		effect_clobber(effect, other);
}

static void stack(struct effect *effect, bool is_pop, unsigned number)
{
	effect_access(effect, is_pop, 8, SP, is_pop ? 0 : -8);
	effect->advance = is_pop ? 8 : -8;
	effect_move(effect, number);
}

enum operation {
	ADD = 0,
	SUBTRACT = 5,
	XOR = 6,
	COMPARE = 7,
};

/* Arithmetic on registers of 32 bits or more that is a sum. False for any other instruction. */
static bool linear(struct effect *effect, const struct x86_parts *parts)
{
	unsigned opcode = parts->opcode, first = dwarf_number(parts->rm);
	unsigned other = dwarf_number(parts->reg), operation = opcode >> 3;
	int32_t constant = (int32_t)parts->immediate;

	if (opcode == 0x81 || opcode == 0x83)
		operation = parts->reg & 7;
	else if (opcode < 0x40 && opcode & 4)
		first = AX;

	if ((operation == ADD || operation == SUBTRACT) && opcode & 1) {
		int32_t sign = operation == ADD ? 1 : -1;
		bool has_registers = opcode < 0x40 && parts->has_modrm;
		unsigned target = has_registers && opcode & 2 ? other : first;

		effect_sum(effect, target, target, constant);
		if (operation == SUBTRACT)
			effect->offset = -effect->offset;
		if (has_registers)
			effect_index(effect, opcode & 2 ? first : other, sign);
	} else if (opcode == 0xc7 || ((opcode | 2) == 0x33 && first == other)) { /* mov, xor */
		effect_sum(effect, first, REGISTER_NONE, constant);
	} else if (opcode == 0xc1 && (parts->reg & 7) == 4) { /* shl */
		effect_shift(effect, first, first, constant & 63);
	} else if ((opcode | 2) == 0x6b) { /* imul */
		effect_sum(effect, other, REGISTER_NONE, 0);
		effect_index(effect, first, constant);
	} else if (opcode == 0xff && (parts->reg & 7) < 2) { /* inc, dec */
		effect_sum(effect, first, first, parts->reg & 1 ? -1 : 1);
	} else if (opcode == 0x98 && parts->operand_size == 8) { /* cltq */
		effect_sum(effect, AX, AX, 0);
		effect->is_narrow = true;
	} else {
		return false;
	}
	effect->is_narrow |= parts->operand_size == 4;
	return true;
}

/* One-byte opcodes that the table cannot describe. False for the others. */
static bool special(struct effect *effect, const struct x86_parts *parts)
{
	unsigned opcode = parts->opcode, inside = opcode_register(parts);

	if (opcode >> 4 == 5) {
		stack(effect, opcode & 8, dwarf_number(inside));
	} else if ((opcode | 2) == 0x6a || (opcode | 1) == 0x9d) { /* a constant, or the flags */
		stack(effect, opcode == 0x9d, REGISTER_UNKNOWN);
	} else if (opcode == 0x8d && parts->operand_size > 2) { /* lea */
		effect_sum(effect, dwarf_number(parts->reg), REGISTER_NONE, 0);
		address(effect, parts);
		effect->is_narrow = parts->operand_size == 4;
	} else if ((opcode | 1) == 0xa5 || (opcode | 1) == 0xab) { /* movs, stos */
		effect_access(effect, false, opcode & 1 ? parts->operand_size : 1, DI, 0);
		effect->repeats = parts->repeat ? CX : REGISTER_NONE;
		effect->clobbers = C | 1 << DI | (opcode < 0xaa ? 1 << SI : 0);
	} else if (opcode >> 3 == 0x90 >> 3) { /* xchg with ax, which for ax is nop */
		effect->clobbers = inside ? A : 0;
		effect_clobber(effect, inside ? dwarf_number(inside) : REGISTER_NONE);
	} else if (opcode >> 4 == 0xb) { /* mov of a constant */
		effect_constant(effect, operand(parts, inside, opcode & 8 ? 0 : 1),
		                opcode & 8 && parts->operand_size > 2 ? REGISTER_NONE
		                                                      : REGISTER_UNKNOWN,
		                (uint64_t)parts->immediate);
	} else {
		return !parts->has_memory && parts->operand_size > 2 && linear(effect, parts);
	}
	return true;
}

/* Corrects the table's answer for opcodes whose operation is elsewhere in the instruction. */
static unsigned plain_use(struct effect *effect, const struct x86_parts *parts, unsigned use)
{
	unsigned opcode = parts->opcode, operation = parts->reg & 7;

	if (opcode == 0x03 && parts->operand_size == 8) /* add */
		effect->accumulator = (uint8_t)dwarf_number(parts->reg);
	if (opcode < 0x40) {
		if (opcode >> 3 == COMPARE)
			return READS | SIZED;
		if (opcode & 4)
			effect->clobbers = A;
		return opcode & 2 ? READS | SETS | SIZED : UPDATES | SIZED;
	}
	if (opcode >> 2 == 0x80 >> 2 && operation == COMPARE)
		return READS | SIZED;
	if ((opcode | 1) == 0xf7 && operation >> 1 != 1) { /* test, multiplications, divisions */
		effect->clobbers = operation > 3 ? A | D : 0;
		return READS | SIZED;
	}
	if (opcode == 0xff && operation > 1) /* call, jmp, push */
		return READS | QUADWORD;
	return use;
}

static unsigned escaped_use(struct effect *effect, const struct x86_parts *parts, unsigned use)
{
	unsigned opcode = parts->opcode;

	if (parts->vector_size && (opcode >> 4 == 4 || opcode >> 4 == 9)) /* mask registers */
		return UPDATES | SETS | OPAQUE;
	if (opcode >> 4 == 4)
		effect->condition = CONDITION_UNKNOWN; /* cmov */
	if (opcode == 0x05)
		effect_clobber(effect, 11); /* syscall */
	if (opcode >> 3 == 0xc8 >> 3)
		effect_clobber(effect, dwarf_number(opcode_register(parts))); /* bswap */
	if (opcode == 0x7e && parts->repeat)
		return READS | VECTOR | QUADWORD;
	if (opcode == 0xba && (parts->reg & 7) == 4) /* bt */
		return READS;
	return use;
}

static void by_table(struct effect *effect, const struct x86_parts *parts)
{
	const struct opcodes *run = parts->map ? escaped_opcodes : plain_opcodes;

	while (run->last < parts->opcode)
		run++;
	effect->clobbers = run->clobbers;
	ordinary(effect, parts,
	         parts->map ? escaped_use(effect, parts, run->use)
	                    : plain_use(effect, parts, run->use));
	if (!parts->map && parts->opcode == 0xff && (parts->reg & 7) == 6)
		effect->pushed = 8;
}

static void decode_effect(const struct decoder *decoder, const struct step *step,
                          const uint8_t *bytes, struct effect *effect)
{
	struct x86_parts parts;

	(void)decoder;
	if (!x86_split(bytes, true, &parts) || parts.map > X86_MAP_0F) {
		effect->clobbers = 0xffff & ~(1U << SP);
		effect->kind = parts.has_memory ? EFFECT_OPAQUE : EFFECT_NONE;
	} else if (parts.map || !special(effect, &parts)) {
		by_table(effect, &parts);
	}
	if (effect->base == REGISTER_IMAGE)
		effect->offset = (int64_t)((uint64_t)effect->offset + step->address + step->length);
}

const struct effect_rules x86_64_effects = {
        .decode = decode_effect,
        .preserved = 0xf0c8, /* bx, bp, sp, r12-r15 */
        .returned = A | D | C,
        .canary = 40,
};
