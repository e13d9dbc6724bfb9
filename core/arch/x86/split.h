/* An x86 instruction taken apart, with no meaning given to its opcode. */
#ifndef CORE_ARCH_X86_SPLIT_H
#define CORE_ARCH_X86_SPLIT_H

#include "core/arch/decode.h"

enum x86_map {
	X86_MAP_PLAIN,
	X86_MAP_0F,
	X86_MAP_0F38,
	X86_MAP_0F3A, /* VEX, EVEX and XOP name further ones */
};

enum {
	X86_NO_REGISTER = 0xff,
	X86_RIP = 0xfe, /* as a base: the end of the instruction */
};

/* Registers have the CPU's numbers (ax cx dx bx sp bp si di r8...), with REX's bits added. */
struct x86_parts {
	uint8_t length;
	uint8_t segment; /* the prefix byte, or 0 */
	uint8_t repeat;  /* 0xf2, 0xf3 or 0; also as VEX implies it */
	uint8_t rex;     /* the prefix byte, or 0; also as VEX implies it */
	bool has_lock, has_operand_prefix, has_address_prefix;
	uint8_t operand_size; /* 2, 4 or 8, by the prefixes alone */
	uint8_t vector_size;  /* 16, 32 or 64 with VEX, EVEX or XOP; else 0 */
	bool is_evex;         /* a one-byte displacement is then in units of the operand */
	uint8_t map;          /* enum x86_map */
	uint8_t opcode;

	bool has_modrm;
	bool has_memory; /* ModRM names base + index * scale + displacement, and not `rm` */
	uint8_t reg, rm;
	uint8_t base, index, scale; /* 16-bit addressing gives neither register */
	int64_t displacement;
	int64_t immediate; /* sign-extended; also a branch's offset, or mov's absolute address */
};

/* Reads up to DECODE_WINDOW bytes. False if they are no instruction. */
bool x86_split(const uint8_t *bytes, bool is_64_bit, struct x86_parts *parts);

#endif
