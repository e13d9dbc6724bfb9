/*
 * /proc/kallsyms takes seconds to read on a board, and cannot seek. So it is read once, and only
 * the functions are kept: under 40 bytes each. The rare question about data reads it again.
 */
#include <elf.h>

#include "core/base/lines.h"
#include "core/image/running.h"

/* Made-up addresses lie where no real one can. */
#define MADE_UP_BASE ((uint64_t)1 << 62)

enum {
	MAX_NAMES_SIZE = 1 << 24,
	MAX_ENTRIES = (1 << 21) - 1,
	CHAINS = 1 << 12,
	DATA_BITS = 1 << 20,
	MADE_UP_SIZE = 1 << 12,
	MAX_FUNCTION_SIZE = 1 << 18 /* a longer gap lies between two modules */
};

struct row {
	uint64_t address;
	char type;
	const char *name, *module;
};

struct entry {
	uint64_t address;
	uint64_t size : 19;
	uint64_t name : 24; /* in `names`, after its type; 0 if it only ends a module's function */
	uint64_t next : 21; /* in its chain, counting from 1 */
};

struct module_run {
	uint32_t first_name;
	const char *module;
};

static struct {
	struct {
		VECTOR_OF(struct entry);
	} entries; /* by address */
	struct text names;
	struct {
		VECTOR_OF(struct module_run);
	} modules;
	uint32_t chains[CHAINS];           /* by the hash of a name up to its first dot */
	uint8_t data_names[DATA_BITS / 8]; /* a Bloom filter, which spares most second readings */
	uint64_t made_up_count;
	bool is_loaded, is_swept, is_arm, is_thumb;
} table;

static bool is_code(char type)
{
	return (type | 0x20) == 't' || (type | 0x20) == 'w';
}

static bool is_section_bound(const char *name)
{
	return *name == '_' && (after_prefix(name, "__start_") || after_prefix(name, "__stop_") ||
	                        (name[1] != '_' && has_suffix(name, "text")));
}

static bool is_padding(const char *name)
{
	return *name == '_' && (after_prefix(name, "__pfx_") || after_prefix(name, "__cfi_"));
}

static bool next_row(struct lines *lines, struct row *row)
{
	for (char *line; (line = lines_next(lines));) {
		char *rest = (char *)scan_number(line, 16, &row->address);

		if (!rest || rest[0] != ' ' || !rest[1] || rest[2] != ' ')
			continue;
		char *module = strchr(rest, '\t');

		row->type = rest[1];
		row->name = rest + 3;
		row->module = NULL;
		if (module && module[1] == '[') {
			*module = *strchrnul(module, ']') = '\0';
			row->module = module + 2;
		}
		/* Assemblers' labels and mapping symbols. */
		if (*row->name != '$' && *row->name != '.' && !after_prefix(row->name, "L0\001"))
			return true;
	}
	return false;
}

/* Gives the entries before `end` that have no size yet the one that reaches `address`. */
static void close_entries(size_t end, uint64_t address)
{
	while (end-- > 0 && !table.entries.items[end].size) {
		struct entry *entry = &table.entries.items[end];
		uint64_t gap = address > entry->address ? address - entry->address : 0;

		entry->size = gap < MAX_FUNCTION_SIZE ? gap % MAX_FUNCTION_SIZE : MAX_FUNCTION_SIZE;
	}
}

static uint32_t hash_stem(const char *name)
{
	return hash_bytes(name, strcspn(name, "."));
}

static uint32_t *chain_of(const char *name)
{
	return &table.chains[hash_stem(name) % CHAINS];
}

/* Says whether the name may be that of data; with `is_data`, it is from now on. */
static bool may_be_data(const char *name, bool is_data)
{
	uint32_t hash = hash_stem(name);
	bool may_be = true;

	for (unsigned shift = 0; shift <= 12; shift += 6) {
		uint32_t bit = (hash >> shift) % DATA_BITS;

		table.data_names[bit / 8] |= (uint8_t)(is_data << bit % 8);
		may_be = may_be && table.data_names[bit / 8] >> bit % 8 & 1;
	}
	return may_be;
}

static void add_row(const struct row *row)
{
	bool is_kept =
	        (is_code(row->type) && !is_padding(row->name)) || is_section_bound(row->name);
	struct entry entry = {.address = row->address};

	/* Bit 0 marks a Thumb function. */
	if (table.is_arm && is_code(row->type))
		entry.address &= ~(uint64_t)1;

	/* The kernel's own come in order, so the others need not be kept to end a function. */
	if (!row->module)
		close_entries(table.entries.count, entry.address);
	if (!is_kept && !is_code(row->type))
		may_be_data(row->name, true);
	if (!is_kept && !(row->module && row->address))
		return;
	if (row->module &&
	    !(table.modules.count && same(vector_last(&table.modules)->module, row->module)))
		*vector_add(&table.modules) =
		        (struct module_run){(uint32_t)table.names.count, format("%s", row->module)};
	if (is_kept) {
		text_add_bytes(&table.names, &row->type, 1);
		entry.name = table.names.count % MAX_NAMES_SIZE;
		text_add_bytes(&table.names, row->name, strlen(row->name) + 1);
	}
	if (!row->address && is_code(row->type)) {
		entry.address = MADE_UP_BASE + table.made_up_count++ * MADE_UP_SIZE;
		entry.size = MADE_UP_SIZE;
	}
	*vector_add(&table.entries) = entry;
	/* Only a Thumb-2 kernel has this decoder. */
	if (table.is_arm && !table.is_thumb)
		table.is_thumb = same(row->name, "thumb32_probes_decode_insn");
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *first = left, *second = right;

	return (first->address > second->address) - (first->address < second->address);
}

static void index_entries(void)
{
	struct entry *entries = table.entries.items;

	/* Too large for the copy that a stable sort would make. */
	if (entries)
		qsort(entries, table.entries.count, sizeof(*entries), compare_entries);
	for (size_t i = 0; i < table.entries.count; i++) {
		close_entries(i, entries[i].address);
		if (entries[i].name) {
			uint32_t *chain = chain_of(table.names.items + entries[i].name);

			entries[i].next = *chain & MAX_ENTRIES;
			*chain = (uint32_t)i + 1;
		}
	}
}

static bool load(void)
{
	struct lines lines;
	struct row row;

	if (table.is_loaded)
		return true;
	if (!lines_open(&lines, KALLSYMS))
		return false;
	const struct arch *arch = arch_of_running_kernel();

	table.is_arm = CONFIG_ARCH_ARM && arch && arch->machine == EM_ARM;
	table.entries.count = table.modules.count = 0;
	while (next_row(&lines, &row))
		add_row(&row);
	if (!lines_close(&lines))
		return false;
	if (table.names.count >= MAX_NAMES_SIZE || table.entries.count > MAX_ENTRIES)
		return fail(KALLSYMS " is past the limit of %d MiB of names", MAX_NAMES_SIZE >> 20);
	index_entries();
	table.is_loaded = true;
	return true;
}

static struct row row_of(const struct entry *entry)
{
	struct row row = {entry->address, table.names.items[entry->name - 1],
	                  table.names.items + entry->name, NULL};

	for_each (run, &table.modules) {
		if (run->first_name >= entry->name)
			break;
		row.module = run->module;
	}
	return row;
}

/* False if the row is not this image's. */
static bool describe(const struct image *image, const struct row *row, uint64_t size,
                     struct symbol *symbol)
{
	*symbol = (struct symbol){.name = row->name,
	                          .module = row->module,
	                          .address = row->address,
	                          .size = size,
	                          .is_function = is_code(row->type),
	                          .is_global = row->type < 'a',
	                          .is_thumb = table.is_thumb && is_code(row->type)};
	return image->kind == IMAGE_KERNEL || same(row->module, image->name);
}

static bool describe_entry(const struct image *image, const struct entry *entry,
                           struct symbol *symbol)
{
	if (!entry->name)
		return false;
	struct row row = row_of(entry);

	return describe(image, &row, entry->size, symbol);
}

static bool name_fits(const char *pattern, bool has_glob, const char *name)
{
	if (has_glob)
		return glob_matches(pattern, name);
	const char *rest = after_prefix(name, pattern);

	return rest && (!*rest || *rest == '.');
}

static bool find_data(const struct image *image, const char *pattern, struct symbols *found)
{
	struct lines lines;
	struct row row;
	struct symbol symbol;
	bool has_glob = is_glob(pattern);

	if (!lines_open(&lines, KALLSYMS))
		return false;
	while (next_row(&lines, &row)) {
		if (is_code(row.type) || is_section_bound(row.name) ||
		    !name_fits(pattern, has_glob, row.name) || !describe(image, &row, 0, &symbol))
			continue;
		symbol.name = format("%s", row.name);
		symbol.module = row.module ? format("%s", row.module) : NULL;
		*vector_add(found) = symbol;
	}
	return lines_close(&lines);
}

/* Gives the number of the next entry after `number` that fits, counting from 1; 0 starts and ends.
 */
static size_t next_fitting(const char *pattern, bool has_glob, size_t number)
{
	for (;;) {
		if (has_glob)
			number = number < table.entries.count ? number + 1 : 0;
		else
			number = number ? table.entries.items[number - 1].next : *chain_of(pattern);
		if (!number)
			return 0;
		size_t name = table.entries.items[number - 1].name;

		if (name && name_fits(pattern, has_glob, table.names.items + name))
			return number;
	}
}

bool running_find(struct image *image, const char *pattern, bool with_data, struct symbols *found)
{
	bool has_glob = is_glob(pattern), is_bound = !has_glob && is_section_bound(pattern);
	struct symbol symbol;

	/* Nothing may be anchored on a made-up distance. */
	if (!load() || (is_bound && !running_addresses_are_real()))
		return false;
	table.is_swept |= has_glob;
	for (size_t number = 0; (number = next_fitting(pattern, has_glob, number));)
		if (describe_entry(image, &table.entries.items[number - 1], &symbol) &&
		    (symbol.is_function || with_data))
			*vector_add(found) = symbol;
	return !with_data || !(has_glob || may_be_data(pattern, false)) ||
	       find_data(image, pattern, found);
}

bool running_next_function(struct image *image, uint64_t *cursor, struct symbol *symbol)
{
	table.is_swept = true;
	while (load() && *cursor < table.entries.count)
		if (describe_entry(image, &table.entries.items[(*cursor)++], symbol) &&
		    symbol->is_function && !is_section_bound(symbol->name) &&
		    (image->kind == IMAGE_MODULE || !symbol->module))
			return true;
	return false;
}

/* Among aliases, a global function is best, and a section's bound is worst. */
static int rank(const struct symbol *symbol)
{
	if (is_section_bound(symbol->name) || has_suffix(symbol->name, "_text_start"))
		return 1;
	return symbol->is_global ? 3 : 2;
}

bool running_symbol_at(struct image *image, uint64_t address, struct symbol *symbol)
{
	size_t low = 0, high = load() ? table.entries.count : 0;
	int best = 0;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table.entries.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	while (low-- > 0) {
		const struct entry *entry = &table.entries.items[low];
		struct symbol alias;

		if (address - entry->address >= entry->size)
			break;
		if (describe_entry(image, entry, &alias) && alias.is_function &&
		    rank(&alias) >= best) {
			*symbol = alias;
			best = rank(&alias);
		}
	}
	return best > 0;
}

uint64_t running_address(const char *name)
{
	size_t number = load() ? next_fitting(name, false, 0) : 0;

	return number ? table.entries.items[number - 1].address : 0;
}

bool running_addresses_are_real(void)
{
	return load() &&
	       (!table.made_up_count || fail("the kernel hides its addresses; as root, run: sysctl "
	                                     "kernel.kptr_restrict=1"));
}

bool running_was_swept(void)
{
	return table.is_swept;
}
