/* An ELF image's symbols: up to two tables, seen as one. */
#include "core/binary/elf_image.h"
#include "core/image/lookup.h"

enum {
	/* How many symbols may start inside the one that covers an address, before that address. */
	MAX_NESTED = 4,
	KEPT_NAMES = 512,
};

/* A copy that lives until exit. Asking for the same few again and again takes no more memory. */
static const char *keep_name(const char *name, uint64_t address)
{
	static const char *kept[KEPT_NAMES];
	const char **slot = &kept[address / 4 % KEPT_NAMES];

	if (!same(*slot, name))
		*slot = duplicate(name);
	return *slot;
}

static void keep_names(struct symbol *symbol)
{
	symbol->name = keep_name(symbol->name, symbol->address);
	if (symbol->version)
		symbol->version = keep_name(symbol->version, symbol->address + 4);
}

/* Whether .dynsym has a symbol of .symtab too. */
static bool is_repeat(struct elf_image *self, const struct symbol_table *table,
                      const struct symbol *symbol)
{
	struct candidates candidates = {0};
	struct symbol other;
	uint32_t address = (uint32_t)symbol->address;
	bool found = false;

	if (table != self->tables && table_find_before(self->tables, &address, &candidates))
		for_each (number, &candidates)
			found = found || (table_read(self->tables, *number, true, &other) &&
			                  other.address == symbol->address &&
			                  same(other.name, symbol->name));
	vector_free(&candidates);
	return found;
}

static bool find_in(struct elf_image *self, struct symbol_table *table, const char *pattern,
                    bool with_data, struct symbols *found)
{
	struct candidates candidates = {0};
	bool tries_all = !HASHES_NAMES || is_glob(pattern);
	bool done = tries_all || table_find_named(table, pattern, &candidates);
	size_t count = tries_all ? table->count : candidates.count;

	for (uint32_t i = 0; done && i < count; i++) {
		struct symbol symbol;

		done = table_read(table, tries_all ? i : candidates.items[count - 1 - i], with_data,
		                  &symbol);
		if (done && symbol.name && symbol_name_fits(pattern, symbol.name) &&
		    !is_repeat(self, table, &symbol)) {
			keep_names(&symbol);
			*vector_add(found) = symbol;
		}
	}
	vector_free(&candidates);
	return done;
}

bool elf_find(struct image *image, const char *pattern, bool with_data, struct symbols *found)
{
	struct elf_image *self = elf_image_of(image);

	for (size_t i = 0; i < self->table_count; i++)
		if (!find_in(self, &self->tables[i], pattern, with_data, found))
			return false;
	return true;
}

bool elf_next_function(struct image *image, uint64_t *cursor, struct symbol *symbol)
{
	struct elf_image *self = elf_image_of(image);

	/* A table has too few symbols to fill the cursor. */
	for (uint32_t number = (uint32_t)*cursor;; number++) {
		struct symbol_table *table = self->tables;
		uint32_t skipped = 0;

		if (number >= table->count)
			skipped = table++->count;
		if (number - skipped >= table->count ||
		    !table_read(table, number - skipped, false, symbol))
			return false;
		*cursor = number + 1;
		if (symbol->name && !is_repeat(self, table, symbol))
			return true;
	}
}

/* Among aliases, the name that a user would know: malloc rather than __libc_malloc. */
static bool is_preferred(const struct symbol *symbol, const struct symbol *other)
{
	if (!symbol->size != !other->size)
		return symbol->size;
	if (symbol->is_function != other->is_function)
		return symbol->is_function;
	if (symbol->is_global != other->is_global)
		return symbol->is_global;

	/* A version with one @ is only there for old programs. */
	bool is_old = symbol->version && symbol->version[1] != '@';

	if (is_old != (other->version && other->version[1] != '@'))
		return !is_old;
	return strspn(symbol->name, "_") < strspn(other->name, "_");
}

static bool covers(const struct symbol *symbol, uint64_t address)
{
	return symbol->address == address || address - symbol->address < symbol->size;
}

static bool symbol_at_in(struct symbol_table *table, uint64_t address, struct symbol *best)
{
	struct candidates candidates = {0};
	uint32_t limit = (uint32_t)address, best_number = 0;
	bool found = false;

	for (int depth = 0; depth <= MAX_NESTED && !found; depth++) {
		if (!table_find_before(table, &limit, &candidates))
			break;
		for_each (number, &candidates) {
			struct symbol symbol;

			if (!table_read(table, *number, true, &symbol) || !symbol.name ||
			    !covers(&symbol, address))
				continue;
			/* Of equals, the first in the table, in whatever order they come. */
			if (found && (*number < best_number ? is_preferred(best, &symbol)
			                                    : !is_preferred(&symbol, best)))
				continue;
			keep_names(&symbol);
			*best = symbol;
			best_number = *number;
			found = true;
		}
	}
	vector_free(&candidates);
	return found;
}

bool elf_symbol_at(struct image *image, uint64_t address, struct symbol *symbol)
{
	struct elf_image *self = elf_image_of(image);

	for (size_t i = 0; i < self->table_count; i++)
		if (symbol_at_in(&self->tables[i], address, symbol))
			return true;
	return false;
}
