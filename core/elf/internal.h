/* What the files of core/elf share. */
#ifndef CORE_ELF_INTERNAL_H
#define CORE_ELF_INTERNAL_H

#include <libelf.h>

#include "core/elf/elf.h"

/* Values of a section's `compression`. */
enum {
	COMPRESSION_NONE,
	COMPRESSION_ZLIB,
	COMPRESSION_ZSTD,
};

/* A build for arm alone needs no code for 64-bit files. */
static inline bool is_wide(const struct elf *elf)
{
	return (CONFIG_ARCH_ARM64 || CONFIG_ARCH_RISCV || CONFIG_ARCH_X86) && elf->is_wide;
}

/* A member of a union of the `narrow` (32-bit) and `wide` forms of a record. */
#define RECORD_FIELD(elf, record, member) \
	(is_wide(elf) ? (record)->wide.member : (record)->narrow.member)

/* Turns whole records to the host's byte order, in place. */
void elf_convert(const struct elf *elf, Elf_Type type, void *records, size_t size);
bool elf_read_headers(struct elf *elf);

/* Inflated, but not relocated. */
bool section_read_stored(struct section *section, uint64_t offset, void *buffer, size_t size);

bool inflater_read(struct section *section, uint64_t offset, void *buffer, size_t size);
void inflater_release(struct inflater *inflater);

/* The system's program for the format that `start`, of at least four bytes, begins; or NULL. */
const char *decompressor_for(const void *start);
/* Runs it on a part of a file. The result is in memory, and has the same path. */
bool decompress(const char *program, const struct file *file, uint64_t offset, uint64_t size,
                struct file *result);

/* Finds which section's relocations apply to which. */
void relocations_attach(struct elf *elf);
bool relocations_read(struct section *section, uint64_t offset, void *buffer, size_t size);
void relocations_release(struct relocations *relocations);

#endif
