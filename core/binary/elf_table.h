/* One symbol table of an ELF file, seen as an image's symbols. */
#ifndef CORE_BINARY_ELF_TABLE_H
#define CORE_BINARY_ELF_TABLE_H

#include "core/elf/window.h"
#include "core/image/image.h"

/* Without debug information, a command asks for so few names that reading them all will do. */
#define HASHES_NAMES (CONFIG_DWARF || CONFIG_BTF || CONFIG_DECODE)

struct symbol_table {
	struct elf *elf;
	uint32_t count;
	struct window records, names;
	struct window version_numbers; /* these two only for .dynsym */
	struct text version_definitions;
	struct text name; /* of the symbol that was read last */

	/* The index, made on first use. A very large table has it for a batch at a time. */
	struct {
		VECTOR_OF(struct table_entry);
	} entries;
	uint32_t *chains; /* the first link of each; links count entries from 1 */
	uint32_t chain_mask;
	uint32_t lookups;
	bool is_whole, is_sorted;
};

bool table_open(struct symbol_table *table, struct section *section);
void table_close(struct symbol_table *table);
/* Fills all but the name and the version. False for what is not a symbol, whatever its name. */
bool table_describe(const struct symbol_table *table, const Elf64_Sym *record,
                    struct symbol *symbol);
/* The names last until the next call. The name is NULL if the record is not a wanted symbol. */
bool table_read(struct symbol_table *table, uint32_t number, bool with_data, struct symbol *symbol);

/* Symbols' numbers, in no order. Callers read them to see which are the ones they want. */
struct candidates {
	VECTOR_OF(uint32_t);
};

/* Appends at least those whose name is the same up to the first '.' or '@'. Needs HASHES_NAMES. */
bool table_find_named(struct symbol_table *table, const char *name, struct candidates *found);
/*
 * Gives those that start last at or before the address, and lowers the address to below them.
 * Only the low 32 bits of addresses are compared.
 */
bool table_find_before(struct symbol_table *table, uint32_t *address, struct candidates *found);

#endif
