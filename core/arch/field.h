/* Numbers whose bits are scattered over an instruction, and the relocations that fill them in. */
#ifndef CORE_ARCH_FIELD_H
#define CORE_ARCH_FIELD_H

#include "core/base/base.h"

enum field_trait {
	FIELD_IN_DATA = 1,   /* in the byte order of data, which may not be that of code */
	FIELD_IN_HALVES = 2, /* the word is two halfwords, with the first on top */
	FIELD_FLIPS = 4,     /* bits 22 and 23 of a positive value are inverted */
	FIELD_ROUNDS =
	        8, /* the low 12 bits are added as a signed number; the rest make up for it */
};

struct field {
	uint8_t size; /* of the word, in bytes; 0 for a ULEB128 */
	uint8_t traits;
	/* `width` bits from bit `from` of the value lie at bit `to`. Low bits first; 0 ends them.
	 */
	struct bit_run {
		uint8_t from, width, to;
	} runs[];
};

extern const struct field data_8, data_16, data_32, data_64;

/* The value is sign-extended. */
int64_t field_get(const struct field *field, uint64_t word);
/* The word, with the value in it. */
uint64_t field_put(const struct field *field, uint64_t word, uint64_t value);

/* The target is the symbol plus the addend; the place is the field's address. */
enum formula {
	FORMULA_NONE,
	FORMULA_TARGET,
	FORMULA_LOADED,    /* the addend, in a linked file: its loader adds the base */
	FORMULA_DISTANCE,  /* from the place to the target */
	FORMULA_ADD,       /* the field plus the target */
	FORMULA_SUBTRACT,  /* the field less the target */
	FORMULA_HIGH_HALF, /* of the target */
	FORMULA_PAGES,     /* the distance between their 4 KiB pages */
	FORMULA_PAIRED,    /* the distance that the relocation at the target computes */
};

/* Type 0 means nothing on every architecture, and ends a table of these. */
struct relocation_kind {
	uint16_t type;
	uint8_t formula; /* enum formula */
	const struct field *field;
};

/* What reads a module, or a table of pointers in a program. */
#define HAS_RELOCATIONS (CONFIG_MODULES || CONFIG_DECODE)

extern const struct relocation_kind arm_relocations[], arm64_relocations[], riscv_relocations[],
        x86_64_relocations[], i386_relocations[];

#endif
