/* What each architecture's relocations compute, and where they put it. */
#ifndef CORE_ELF_RELOCATION_KINDS_H
#define CORE_ELF_RELOCATION_KINDS_H

#include "core/elf/elf.h"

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

struct relocation_kind {
	uint16_t type;
	uint8_t formula; /* enum formula */
	uint8_t field;
};

/* No field is longer. */
enum {
	MAX_FIELD_SIZE = 10
};

/* NULL for a type that is not known. */
const struct relocation_kind *relocation_kind(const struct elf *elf, uint32_t type);
/* Both may touch MAX_FIELD_SIZE bytes. The value is sign-extended. */
uint64_t field_load(const struct elf *elf, const struct relocation_kind *kind,
                    const unsigned char *place);
void field_store(const struct elf *elf, const struct relocation_kind *kind, unsigned char *place,
                 uint64_t value);

#endif
