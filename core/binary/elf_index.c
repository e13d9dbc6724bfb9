/*
 * Finds symbols by name and by address. A kernel's table and names take 9 MB; one pass over each
 * leaves twelve bytes for each symbol, enough to pick the few records that are worth reading again.
 */
#include <endian.h>

#include "core/binary/elf_table.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

enum {
	LINK_MASK = (1 << 23) - 1,
	KEY_BITS = 17,
	KEY_MASK = (1 << KEY_BITS) - 1,
	/* Names are hashed one stretch of the string table at a time. */
	STRETCH_SIZE = 32 << 10,
	MAX_HASHED = 256,
	MAX_CHAINS = 32 << 10,
	/* By then, sorting would have been as cheap. */
	SCANS_BEFORE_SORTING = 64,
};

struct __attribute__((packed, aligned(4))) table_entry {
	uint32_t start;
	uint32_t number : 23;
	uint32_t has_extent : 1;
	uint32_t key : 17; /* the name's hash; before that, its offset in its stretch */
	uint32_t next : 23;
};

/* The top bit of each byte that equals `byte`; exact up to the lowest such. */
static size_t bytes_equal(size_t word, unsigned char byte)
{
	const size_t ones = SIZE_MAX / 0xff;

	word ^= ones * byte;
	return (word - ones) & ~word & ones << 7;
}

/* Hashes up to the first '.', '@' or NUL, a word at a time, and so reads up to seven bytes more. */
static uint32_t hash_stem(const char *name)
{
	const unsigned bits = 8 * sizeof(size_t);
	size_t hash = 0, ends = 0;

	for (size_t at = 0; !ends && at < MAX_HASHED; at += sizeof(size_t)) {
		size_t word;

		memcpy(&word, name + at, sizeof(word));
		word = bits == 64 ? (size_t)le64toh(word) : le32toh((uint32_t)word);
		ends = bytes_equal(word, '\0') | bytes_equal(word, '.') | bytes_equal(word, '@');
		if (ends)
			word &= ((ends & -ends) >> 7) - 1;
		hash = (hash + (hash >> bits / 2) + word) * (size_t)(GOLDEN_RATIO >> (64 - bits));
	}
	return (uint32_t)(hash >> (bits - KEY_BITS));
}

static void push(struct symbol_table *table, uint32_t *chain, struct table_entry *entry)
{
	entry->next = *chain & LINK_MASK;
	*chain = (uint32_t)(entry - table->entries.items) + 1;
}

static bool collect(struct symbol_table *table, uint32_t *stretches)
{
	for (uint32_t number = 1; number < table->count; number++) {
		Elf64_Sym record;
		struct symbol symbol;

		if (!window_symbol(&table->records, number, &record))
			return false;
		if (!table_describe(table, &record, &symbol) ||
		    record.st_name >= table->names.section->size)
			continue;

		struct table_entry *entry = &table->entries.items[table->entries.count++];

		*entry = (struct table_entry){.start = (uint32_t)symbol.address,
		                              .number = number & LINK_MASK,
		                              .key = record.st_name % STRETCH_SIZE,
		                              .has_extent = symbol.size || symbol.is_function};
		if (stretches)
			push(table, &stretches[record.st_name / STRETCH_SIZE], entry);
	}
	return true;
}

static bool hash_stretch(struct symbol_table *table, uint32_t stretch, uint32_t link)
{
	const char *names = window_bytes(&table->names, (size_t)stretch * STRETCH_SIZE,
	                                 STRETCH_SIZE + MAX_HASHED);

	while (names && link) {
		struct table_entry *entry = &table->entries.items[link - 1];

		entry->key = hash_stem(names + entry->key) & KEY_MASK;
		link = entry->next;
	}
	return names;
}

static void chain_by_name(struct symbol_table *table)
{
	memset(table->chains, 0, (table->chain_mask + 1) * sizeof(*table->chains));
	for_each (entry, &table->entries)
		push(table, &table->chains[entry->key & table->chain_mask], entry);
}

static bool hash_names(struct symbol_table *table)
{
	uint32_t stretch_count = (uint32_t)(table->names.section->size / STRETCH_SIZE) + 1;
	uint32_t *stretches = allocate(stretch_count * sizeof(*stretches));

	if (!collect(table, stretches))
		return false;
	for (uint32_t stretch = 0; stretch < stretch_count; stretch++)
		if (stretches[stretch] && !hash_stretch(table, stretch, stretches[stretch]))
			return false;
	table->chain_mask = table->entries.count > MAX_CHAINS / 4 ? MAX_CHAINS - 1 : 1023;
	table->chains = resize(NULL, table->chain_mask + 1, sizeof(*table->chains));
	chain_by_name(table);
	return true;
}

static bool make_index(struct symbol_table *table)
{
	if (table->entries.items)
		return true;
	/* Room for every record costs nothing until it is written. */
	table->entries.items = resize(NULL, table->count, sizeof(struct table_entry));
	if (HASHES_NAMES ? hash_names(table) : collect(table, NULL))
		return true;
	vector_free(&table->entries);
	return false;
}

bool table_find_named(struct symbol_table *table, const char *name, struct candidates *found)
{
	char padded[MAX_HASHED] = {0};

	if (!make_index(table))
		return false;
	memcpy(padded, name, strnlen(name, sizeof(padded)));

	uint32_t key = hash_stem(padded);

	for (uint32_t link = table->chains[key & table->chain_mask]; link;) {
		const struct table_entry *entry = &table->entries.items[link - 1];

		if (entry->key == key)
			*vector_add(found) = entry->number;
		link = entry->next;
	}
	return true;
}

static int compare_starts(const void *left, const void *right)
{
	const struct table_entry *first = left, *second = right;

	return (first->start > second->start) - (first->start < second->start);
}

/* In sorted entries, how many start at or before the address. */
static size_t count_up_to(const struct symbol_table *table, uint32_t address)
{
	size_t low = 0, high = table->entries.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->entries.items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool table_find_before(struct symbol_table *table, uint32_t *address, struct candidates *found)
{
	if (!make_index(table))
		return false;
	if (table->address_lookups <= SCANS_BEFORE_SORTING &&
	    table->address_lookups++ == SCANS_BEFORE_SORTING) {
		vector_sort(&table->entries, compare_starts);
		if (HASHES_NAMES)
			chain_by_name(table);
	}

	bool is_sorted = table->address_lookups > SCANS_BEFORE_SORTING;
	uint32_t limit = *address, nearest = UINT32_MAX;
	size_t first_found = found->count;

	for (size_t i = is_sorted ? count_up_to(table, limit) : table->entries.count; i--;) {
		const struct table_entry *entry = &table->entries.items[i];
		uint32_t distance = limit - entry->start;

		if (distance > nearest && is_sorted)
			break;
		if (distance > nearest || !entry->has_extent)
			continue;
		if (distance < nearest)
			found->count = first_found;
		nearest = distance;
		*vector_add(found) = entry->number;
	}
	*address = limit - nearest - 1;
	return true;
}
