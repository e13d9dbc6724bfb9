/* One assembler operand, as a compiler prints it. */
#ifndef CORE_SDT_OPERAND_H
#define CORE_SDT_OPERAND_H

#include "core/sdt/sdt.h"

/* A register by any of its assembler's names. */
struct named_register {
	int number; /* DWARF's, or one of those below */
	uint8_t bits, shift;
};

enum {
	REGISTER_UNKNOWN = -1,
	REGISTER_FLOAT = -2,
	REGISTER_ZERO = -3,
};

struct named_register register_named(const struct arch *arch, const char *name);
/* Where an operand of `size` bytes is. */
struct location operand_location(struct image *image, struct arena *arena, const char *text,
                                 unsigned size);

#endif
