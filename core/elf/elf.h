/* ELF files, read in windows. The only module that calls libelf. */
#ifndef CORE_ELF_ELF_H
#define CORE_ELF_ELF_H

#include "core/arch/arch.h"
#include "core/base/file.h"

/*
 * A relocatable file's allocated sections are given distinct, non-zero addresses, in file order;
 * symbols, relocated contents and everything above this module use those.
 */
struct elf {
	const char *path;
	const struct arch *arch;
	bool big_endian;
	bool is_relocatable;
	const char *build_id; /* in hex, or NULL */
};

struct section {
	struct elf *elf;
	const char *name;
	uint64_t address;
	uint64_t size; /* once inflated */
};

/* NULL on failure. Takes .xz, .gz and .zst files too. Open files live until exit. */
struct elf *elf_open(const char *path);
/* The first section of that name that has contents, or NULL. Records no failure. */
struct section *elf_section(struct elf *elf, const char *name);
/* The next of the same name, as .dwo and object files have them, or NULL. */
struct section *section_next_namesake(struct section *section);
/* Whether the address lies in executable code. Discarded functions' addresses do not. */
bool elf_is_code(struct elf *elf, uint64_t address);

/*
 * Bytes as the program sees them: inflated and relocated. Memory stays bounded; reading a
 * compressed section forwards is cheap, and going back resumes from a restart point.
 */
bool section_read(struct section *section, uint64_t offset, void *buffer, size_t size);

/* The supplementary file that .gnu_debugaltlink or .debug_sup names; *found is NULL if none is. */
bool elf_open_supplement(struct elf *elf, const char *symfs, struct elf **found);

#endif
