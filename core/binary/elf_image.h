/* The image of an ELF file. */
#ifndef CORE_BINARY_ELF_IMAGE_H
#define CORE_BINARY_ELF_IMAGE_H

#include "core/binary/elf_table.h"
#include "core/code/code.h"
#include "core/code/thumb_fault.h"

/* Otherwise a vmlinux has nothing to add to /proc/kallsyms. */
#define READS_KERNEL_FILES (CONFIG_DWARF || CONFIG_BTF || CONFIG_PACK || CONFIG_DECODE)

struct elf_image {
	struct image image;
	struct elf *elf; /* the file that runs: the code, the markers and the file offsets */
	struct elf *symbol_file; /* that, or its debug file */
	/* A program's .dynsym comes first, since it alone knows every version. */
	struct symbol_table tables[2];
	size_t table_count;
	struct code code;
	bool knows_thumb_fault;
	enum thumb_fault thumb_fault;
};

/*
 * `debug_file` may be NULL; it must be of the same build. The image's name is left for the caller,
 * unless the file is a module that knows its own. NULL on failure.
 */
struct image *elf_image_open(struct elf *elf, struct elf *debug_file, enum image_kind kind);
/* Optional. The files stay open. */
void elf_image_close(struct image *image);
/* The value of a key, such as "name=", in a module's .modinfo; or NULL. Records no failure. */
const char *module_information(struct elf *module, const char *key);
/* A kernel's "Linux version ..." line, or NULL. */
const char *kernel_banner(struct image *kernel);

static inline struct elf_image *elf_image_of(struct image *image)
{
	return (struct elf_image *)image;
}

/* The operations on symbols. */
bool elf_find(struct image *image, const char *pattern, bool with_data, struct symbols *found);
bool elf_next_function(struct image *image, uint64_t *cursor, struct symbol *symbol);
bool elf_symbol_at(struct image *image, uint64_t address, struct symbol *symbol);

#endif
