/*
 * A moving view of a table of symbols, relocations or strings, which may be megabytes long. It
 * reads little for scattered requests, and more and more while they run forwards. A small table
 * that is asked often is read whole.
 */
#ifndef CORE_ELF_WINDOW_H
#define CORE_ELF_WINDOW_H

#include <elf.h>

#include "core/elf/elf.h"

enum {
	WINDOW_SIZE = 64 << 10,
	MAX_TABLE_SIZE = INT32_MAX, /* a longer one cannot be read */
};

/* Start as `{.section = table}`. What a call gives lasts until the next. Failures are recorded. */
struct window {
	struct section *section;
	size_t start, record_size, fills;
	struct text bytes;
};

/* How many symbols or relocations the table holds. */
size_t window_count(const struct window *window);
/* In a relocatable file, st_value includes the address of the symbol's section. */
bool window_symbol(struct window *window, size_t number, Elf64_Sym *symbol);
/* r_info is in the 64-bit form. A table without addends gives 0 for them. */
bool window_relocation(struct window *window, size_t number, Elf64_Rela *relocation);
/* NULL on failure. */
const char *window_string(struct window *window, size_t offset);
/* Up to WINDOW_SIZE bytes, or as many as are left followed by eight zeros. NULL on failure. */
const char *window_bytes(struct window *window, size_t offset, size_t size);
void window_release(struct window *window);

#endif
