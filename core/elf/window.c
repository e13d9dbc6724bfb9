#include "core/elf/window.h"
#include "core/elf/internal.h"

enum {
	SMALLEST_READ = 384,
	SMALL_TABLE = 1 << 20,
	FILLS_BEFORE_WHOLE = 256,
	PADDING = 8,
};

static size_t record_size(const struct section *table)
{
	size_t word = is_wide(table->elf) ? 8 : 4;

	switch (table->type) {
	case SHT_SYMTAB:
	case SHT_DYNSYM:
		return 8 + 2 * word;
	case SHT_REL:
		return 2 * word;
	case SHT_RELA:
		return 3 * word;
	default:
		return 1;
	}
}

static size_t table_size(const struct section *table)
{
	return table->size < MAX_TABLE_SIZE ? (size_t)table->size : MAX_TABLE_SIZE;
}

static bool fill(struct window *window, size_t offset, size_t size)
{
	struct section *table = window->section;
	size_t unit = record_size(table), end = table_size(table), before = window->bytes.count;
	bool runs_forwards = offset - window->start < 2 * before;
	size_t ahead = runs_forwards ? 2 * before : SMALLEST_READ;

	if (size < ahead)
		size = ahead < WINDOW_SIZE ? ahead : WINDOW_SIZE;
	if (offset >= end || end == MAX_TABLE_SIZE)
		return elf_damaged(table->elf, table->name);
	if (++window->fills > FILLS_BEFORE_WHOLE && end <= SMALL_TABLE) {
		offset = 0;
		size = end;
	}
	if (size > end - offset)
		size = end - offset;
	size -= size % unit;

	window->start = offset;
	window->record_size = unit;
	window->bytes.count = 0;

	char *bytes = text_reserve(&window->bytes, size + PADDING);

	if (!section_read_stored(table, offset, bytes, size))
		return false;
	memset(bytes + size, 0, PADDING);
	window->bytes.count = size;
	if (unit > 1)
		elf_convert(table->elf,
		            table->type == SHT_REL    ? ELF_T_REL
		            : table->type == SHT_RELA ? ELF_T_RELA
		                                      : ELF_T_SYM,
		            bytes, size);
	return true;
}

const char *window_bytes(struct window *window, size_t offset, size_t size)
{
	size_t end = window->start + window->bytes.count;
	bool is_held = window->start <= offset && offset < end &&
	               (size <= end - offset || end == window->section->size);

	if (!is_held && !fill(window, offset, size))
		return NULL;
	return window->bytes.items + (offset - window->start);
}

const char *window_string(struct window *window, size_t offset)
{
	for (size_t size = 1; size <= WINDOW_SIZE; size *= 4) {
		const char *string = window_bytes(window, offset, size);

		if (!string || string + strlen(string) < window->bytes.items + window->bytes.count)
			return string;
	}
	elf_damaged(window->section->elf, "a name has no end within 64 KiB");
	return NULL;
}

size_t window_count(const struct window *window)
{
	return table_size(window->section) / record_size(window->section);
}

static const void *window_record(struct window *window, size_t number)
{
	size_t size = record_size(window->section);

	if (size > 1 && number < MAX_TABLE_SIZE / sizeof(Elf64_Sym) &&
	    (number + 1) * size <= window->section->size)
		return window_bytes(window, number * size, size);
	elf_damaged(window->section->elf, window->section->name);
	return NULL;
}

bool window_symbol(struct window *window, size_t number, Elf64_Sym *symbol)
{
	const struct elf *elf = window->section->elf;
	/* Indexing a kernel comes here for each of its symbols, and mostly finds it at hand. */
	uint64_t at = (uint64_t)number * window->record_size - window->start;
	const void *record =
	        at < window->bytes.count ? window->bytes.items + at : window_record(window, number);
	const Elf32_Sym *narrow = record;

	if (!record)
		return false;
	if (is_wide(elf))
		*symbol = *(const Elf64_Sym *)record;
	else
		*symbol = (Elf64_Sym){narrow->st_name,  narrow->st_info,  narrow->st_other,
		                      narrow->st_shndx, narrow->st_value, narrow->st_size};
	if (CONFIG_MODULES && elf->is_relocatable && symbol->st_shndx < elf->sections.count)
		symbol->st_value += elf->sections.items[symbol->st_shndx].address;
	return true;
}

bool window_relocation(struct window *window, size_t number, Elf64_Rela *relocation)
{
	const struct elf *elf = window->section->elf;
	const void *record = window_record(window, number);
	const Elf32_Rela *narrow = record;
	const Elf64_Rela *wide = record;

	if (!record)
		return false;
	if (is_wide(elf))
		*relocation = (Elf64_Rela){.r_offset = wide->r_offset, .r_info = wide->r_info};
	else
		*relocation = (Elf64_Rela){.r_offset = narrow->r_offset,
		                           .r_info = ELF64_R_INFO(ELF32_R_SYM(narrow->r_info),
		                                                  ELF32_R_TYPE(narrow->r_info))};
	if (window->section->type == SHT_RELA)
		relocation->r_addend = is_wide(elf) ? wide->r_addend : narrow->r_addend;
	return true;
}

void window_release(struct window *window)
{
	vector_free(&window->bytes);
}
