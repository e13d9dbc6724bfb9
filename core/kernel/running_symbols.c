/*
 * /proc/kallsyms takes seconds to read on a board, and cannot seek. So it is read once, and only
 * the functions are kept: about 40 bytes each. The rare question about data reads it again.
 */
#include "core/base/lines.h"
#include "core/image/lookup.h"
#include "core/kernel/running.h"

/* Made-up addresses lie where no real one can. */
#define MADE_UP_BASE ((uint64_t)1 << 62)

enum {
	CHAINS = 1 << 12,
	DATA_BITS = 1 << 20,
	MADE_UP_SIZE = 1 << 12,
	MAX_FUNCTION_SIZE = 1 << 18 /* a longer gap lies between two modules */
};

struct entry {
	uint64_t address; /* first, to sort by */
	uint32_t size;
	uint32_t name; /* in `names`, after its type; 0 if it only ends a module's function */
};

struct module_run {
	size_t first_name;
	const char *module;
};

struct entries {
	VECTOR_OF(struct entry);
};

static struct {
	bool is_loaded, is_swept, is_thumb;
	struct entries entries; /* the kernel's own by address, then the modules' by address */
	size_t own_count, made_up_count;
	struct text names;
	struct {
		VECTOR_OF(struct module_run);
	} modules;
	uint32_t *links; /* for each entry, the next in its chain; links count from 1 */
} table;

/* Both go by the hash of a name up to its first dot. */
static uint32_t chains[CHAINS];
static uint8_t data_names[DATA_BITS / 8]; /* a Bloom filter, which spares most second readings */

static bool is_code(char type)
{
	return (type | 0x20) == 't' || (type | 0x20) == 'w';
}

static bool is_section_bound(const char *name)
{
	return *name == '_' && (after_prefix(name, "__start_") || after_prefix(name, "__stop_") ||
	                        (name[1] != '_' && has_suffix(name, "text")));
}

static void take_type(struct symbol *symbol, char type)
{
	symbol->is_function = is_code(type);
	symbol->is_global = type < 'a';
	symbol->is_thumb = CONFIG_ARCH_ARM && table.is_thumb && symbol->is_function;
}

/* Gives the row's type, or 0 at the end. The names last until the next call. */
static char next_row(struct lines *lines, struct symbol *row)
{
	for (char *line; (line = lines_next(lines));) {
		*row = (struct symbol){0};
		char *rest = (char *)scan_number(line, 16, &row->address);

		if (!rest || rest[0] != ' ' || !rest[1] || rest[2] != ' ')
			continue;
		char *module = strchr(rest, '\t');

		take_type(row, rest[1]);
		row->name = rest + 3;
		if (module && module[1] == '[') {
			*module = *strchrnul(module, ']') = '\0';
			row->module = module + 2;
		}
		/* Assemblers' labels and mapping symbols. */
		if (*row->name != '$' && *row->name != '.' && !after_prefix(row->name, "L0\001"))
			return rest[1];
	}
	return 0;
}

/* Gives the entries before `end` that have no size yet the one that reaches `address`. */
static void close_entries(size_t end, uint64_t address)
{
	while (end-- > 0 && !table.entries.items[end].size) {
		struct entry *entry = &table.entries.items[end];
		uint64_t gap = address - entry->address;

		entry->size = gap < MAX_FUNCTION_SIZE ? (uint32_t)gap : MAX_FUNCTION_SIZE;
	}
}

static uint32_t hash_stem(const char *name)
{
	return hash_bytes(name, strcspn(name, "."));
}

/* Says whether the name may be that of data; with `is_data`, it is from now on. */
static bool may_be_data(const char *name, bool is_data)
{
	uint32_t hash = hash_stem(name);
	bool may_be = true;

	for (unsigned shift = 0; shift <= 12; shift += 6) {
		uint32_t bit = (hash >> shift) % DATA_BITS;

		data_names[bit / 8] |= (uint8_t)(is_data << bit % 8);
		may_be = may_be && data_names[bit / 8] >> bit % 8 & 1;
	}
	return may_be;
}

static void add_row(const struct symbol *row, char type)
{
	bool is_kept =
	        row->is_function ? !symbol_is_padding(row->name) : is_section_bound(row->name);

	if (!is_kept && !row->is_function)
		may_be_data(row->name, true);
	/* The kernel's own come in order, so the others need not be kept to end a function. */
	if (!row->module)
		close_entries(table.own_count, row->address);
	if (!is_kept && !(row->module && row->address))
		return;
	if (!row->module)
		table.own_count++;
	else if (!table.modules.count || !same(vector_last(&table.modules)->module, row->module))
		*vector_add(&table.modules) =
		        (struct module_run){table.names.count, duplicate(row->module)};
	struct entry *entry = vector_add(&table.entries);

	entry->address = row->address;
	if (!row->address) {
		entry->address = MADE_UP_BASE + (uint64_t)table.made_up_count++ * MADE_UP_SIZE;
		entry->size = MADE_UP_SIZE;
	}
	if (is_kept) {
		text_add_bytes(&table.names, &type, 1);
		entry->name = (uint32_t)table.names.count;
		text_add_bytes(&table.names, row->name, strlen(row->name) + 1);
	}
	/* Only a Thumb-2 kernel has this decoder. */
	if (CONFIG_ARCH_ARM && same(row->name, "thumb32_probes_decode_insn"))
		table.is_thumb = true;
}

static void index_entries(void)
{
	struct entry *entries = table.entries.items;
	struct entries of_modules = {entries + table.own_count,
	                             .count = table.entries.count - table.own_count};

	vector_sort(&of_modules, by_leading_64);
	table.links = resize(NULL, table.entries.count, sizeof(*table.links));
	for (size_t i = 0; i < table.entries.count; i++) {
		close_entries(i, entries[i].address);
		if (entries[i].name) {
			uint32_t *chain =
			        &chains[hash_stem(table.names.items + entries[i].name) % CHAINS];

			table.links[i] = *chain;
			*chain = (uint32_t)i + 1;
		}
	}
	close_entries(table.entries.count, UINT64_MAX);
}

static bool load(void)
{
	struct lines lines;
	struct symbol row;

	if (table.is_loaded || !lines_open(&lines, KALLSYMS))
		return table.is_loaded;
	const struct arch *arch = arch_of_running_kernel();
	bool has_thumb = arch && arch_has_thumb(arch);

	table.entries.count = table.own_count = table.modules.count = 0;
	for (char type; (type = next_row(&lines, &row));) {
		/* Bit 0 marks a Thumb function. */
		if (has_thumb && row.is_function)
			row.address &= ~(uint64_t)1;
		add_row(&row, type);
	}
	table.is_loaded =
	        lines_close(&lines) && (table.entries.count || fail(KALLSYMS " is empty"));
	if (table.is_loaded)
		index_entries();
	return table.is_loaded;
}

static bool belongs_to(const struct image *image, const struct symbol *symbol)
{
	return image->kind == IMAGE_KERNEL || same(symbol->module, image->name);
}

/* False if the entry is no symbol of this image. */
static bool describe(const struct image *image, size_t index, struct symbol *symbol)
{
	const struct entry *entry = &table.entries.items[index];

	if (!entry->name)
		return false;
	*symbol = (struct symbol){.name = table.names.items + entry->name,
	                          .address = entry->address,
	                          .size = entry->size};
	take_type(symbol, symbol->name[-1]);
	for_each (run, &table.modules) {
		if (run->first_name >= entry->name)
			break;
		symbol->module = run->module;
	}
	return belongs_to(image, symbol);
}

static bool find_data(const struct image *image, const char *pattern, struct symbols *found)
{
	struct lines lines;
	struct symbol row;

	if (!lines_open(&lines, KALLSYMS))
		return false;
	while (next_row(&lines, &row)) {
		if (row.is_function || !symbol_name_fits(pattern, row.name) ||
		    is_section_bound(row.name) || !belongs_to(image, &row))
			continue;
		row.name = duplicate(row.name);
		row.module = duplicate(row.module);
		*vector_add(found) = row;
	}
	return lines_close(&lines);
}

bool running_find(struct image *image, const char *pattern, bool with_data, struct symbols *found)
{
	bool has_glob = is_glob(pattern);
	struct symbol symbol;

	/* Nothing may be anchored on a made-up distance. */
	if (!load() || (!has_glob && is_section_bound(pattern) && !running_addresses_are_real()))
		return false;
	table.is_swept |= has_glob;
	for (size_t link = has_glob ? table.entries.count : chains[hash_stem(pattern) % CHAINS];
	     link; link = has_glob ? link - 1 : table.links[link - 1])
		if (describe(image, link - 1, &symbol) && (symbol.is_function || with_data) &&
		    symbol_name_fits(pattern, symbol.name))
			*vector_add(found) = symbol;
	return !with_data || !(has_glob || may_be_data(pattern, false)) ||
	       find_data(image, pattern, found);
}

bool running_next_function(struct image *image, uint64_t *cursor, struct symbol *symbol)
{
	table.is_swept = true;
	while (load() && *cursor < table.entries.count)
		if (describe(image, (size_t)(*cursor)++, symbol) && symbol->is_function &&
		    !is_section_bound(symbol->name) && same(symbol->module, image->name))
			return true;
	return false;
}

/* Among aliases, a global function is best. The end of a section names nothing, and gets 0. */
static int rank(const struct symbol *symbol)
{
	if (has_suffix(symbol->name, "_text_end"))
		return 0;
	if (is_section_bound(symbol->name) || has_suffix(symbol->name, "_text_start"))
		return 1;
	return symbol->is_global ? 3 : 2;
}

/* The entries from `first` to before `end` are in order. */
static bool symbol_among(const struct image *image, size_t first, size_t end, uint64_t address,
                         struct symbol *symbol)
{
	const struct entry *entries = table.entries.items;
	size_t index = first + count_up_to(entries + first, end - first, sizeof(*entries), &address,
	                                   by_leading_64);
	struct symbol alias;
	int best = 0;

	while (index-- > 0 && address - entries[index].address < entries[index].size) {
		if (describe(image, index, &alias) && alias.is_function && rank(&alias) >= best) {
			*symbol = alias;
			best = rank(&alias);
		}
	}
	return best > 0;
}

bool running_symbol_at(struct image *image, uint64_t address, struct symbol *symbol)
{
	return load() &&
	       (symbol_among(image, table.own_count, table.entries.count, address, symbol) ||
	        symbol_among(image, 0, table.own_count, address, symbol));
}

uint64_t running_address(const char *name)
{
	uint64_t address = 0;

	for (size_t link = load() ? chains[hash_stem(name) % CHAINS] : 0; link;
	     link = table.links[link - 1]) {
		const struct entry *entry = &table.entries.items[link - 1];
		const char *other = table.names.items + entry->name;

		if (address ? same(name, other) : symbol_name_fits(name, other))
			address = entry->address;
	}
	return address;
}

bool running_addresses_are_real(void)
{
	return load() && (!table.made_up_count || fail("the kernel hides its addresses; it takes "
	                                               "root, and: sysctl kernel.kptr_restrict=1"));
}

bool running_was_swept(void)
{
	return table.is_swept;
}

bool running_is_thumb(void)
{
	return load() && table.is_thumb;
}
