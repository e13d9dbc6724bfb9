/* Finds a relocation's kind, and reads and writes its field in a file's byte order. */
#ifndef CORE_ELF_RELOCATION_KINDS_H
#define CORE_ELF_RELOCATION_KINDS_H

#include "core/arch/field.h"
#include "core/elf/elf.h"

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
