/* ELF files, read in windows. The only module that calls libelf or inflates a section. */
#ifndef CORE_ELF_ELF_H
#define CORE_ELF_ELF_H

#include "core/arch/arch.h"
#include "core/base/file.h"

struct section {
	struct elf *elf;
	const char *name; /* .zdebug_info is called .debug_info */
	uint64_t address;
	uint64_t size; /* once inflated */
	bool is_allocated, is_code;
	bool has_contents;
	uint32_t type, link, info; /* as in its header */

	/* The rest is this module's own. */
	uint64_t offset, stored_size;
	uint32_t compression;
	struct inflater *inflater;
	struct file *unpacked;
	struct relocations *relocations;
};

/* The part of a loadable segment that the file holds. */
struct segment {
	uint64_t address, offset, size;
};

/*
 * A relocatable file's allocated sections are given distinct, non-zero addresses, in file order;
 * symbols, relocated contents and everything above this module use those.
 */
struct elf {
	const char *path;
	const struct arch *arch;
	bool big_endian;
	bool has_big_endian_code; /* only arm's old BE32 */
	bool is_relocatable;
	bool is_position_independent;
	uint32_t flags;       /* e_flags */
	const char *build_id; /* in hex, or NULL */
	/* By number. In a file with no section headers, the segments stand in for them. */
	struct {
		struct section *items;
		size_t count;
	} sections;
	struct {
		struct segment *items;
		size_t count;
	} segments;

	/* The rest is this module's own. */
	struct file file;
	struct arena arena;
	bool is_wide;
	uint32_t imports_start;
	struct {
		uint32_t *items;
		size_t count;
	} symbol_values;
};

/* NULL on failure. Takes .xz, .gz and .zst files too. */
struct elf *elf_open(const char *path);
/* Optional: a file that is left open lives until exit. Its build-id always does. */
void elf_close(struct elf *elf);
/* Records that `what` is damaged. Like fail(), it is false. */
#define elf_damaged(elf, what) (record_elf_damage(elf, what), failed())
void record_elf_damage(const struct elf *elf, const char *what);

/* The first section of that name that has contents, or NULL. Records no failure. */
struct section *elf_section(struct elf *elf, const char *name);
/* The next of the same name, as .dwo and object files have them, or NULL. */
struct section *section_next_namesake(struct section *section);
/* The first section of a type, such as SHT_SYMTAB, or NULL. */
struct section *elf_section_of_type(struct elf *elf, uint32_t type);
/* The section that a header's link names, or NULL with a failure. */
struct section *section_linked(struct section *section);
/* The allocated section that holds the address, or NULL. Records no failure. */
struct section *elf_section_at(struct elf *elf, uint64_t address);
/* Whether the address lies in executable code. Discarded functions' addresses do not. */
bool elf_is_code(struct elf *elf, uint64_t address);
/* Between addresses and offsets in a linked file. A debug file's offsets mean nothing. */
bool elf_file_offset(const struct elf *elf, uint64_t address, uint64_t *offset);
bool elf_address_of(const struct elf *elf, uint64_t offset, uint64_t *address);

/*
 * Bytes as the program sees them: inflated and relocated. Memory stays bounded; reading a
 * compressed section forwards is cheap, and going back resumes from a restart point.
 *
 * In a relocatable file, tables, branches, calls and the instructions that build addresses are all
 * relocated. In a linked one, so are the pointers in data that only the loader would fill.
 */
bool section_read(struct section *section, uint64_t offset, void *buffer, size_t size);
/* The same by address, within one section. */
bool elf_read(struct elf *elf, uint64_t address, void *buffer, size_t size);
/* Appends the whole of a small section: at most 16 MiB. */
bool section_load(struct section *section, struct text *bytes);

/*
 * Each symbol that a relocatable file uses and does not define has an address of its own, past
 * the last section. This gives the name at such an address, or NULL. Records no failure.
 */
const char *elf_import_name(struct elf *elf, uint64_t address);

/* The supplementary file that .gnu_debugaltlink or .debug_sup names; *found is NULL if none is. */
bool elf_open_supplement(struct elf *elf, const char *symfs, struct elf **found);
/* The small file of symbols in .gnu_debugdata (MiniDebugInfo). NULL on failure. */
struct elf *elf_open_embedded(struct section *section);
/* ROOT/usr/lib/debug/.build-id/ab/cdef..., and then the suffix. */
const char *build_id_path(const char *root, const char *build_id, const char *suffix);
/* Whether the whole file has the checksum that a .gnu_debuglink gives. */
bool elf_has_checksum(struct elf *elf, uint32_t checksum);

#endif
