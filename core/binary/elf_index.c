/*
 * Finds symbols by name and by address. A kernel's table and names take 9 MB; one pass over each
 * leaves twelve bytes for each symbol, enough to pick the few records that are worth reading again.
 * A table much larger than that is passed over again for each of the first few questions.
 */
#include <endian.h>

#include "core/binary/elf_table.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

enum {
	FIRST_RECORD = 1,
	LINK_MASK = (1 << 23) - 1,
	KEY_BITS = 17,
	KEY_MASK = (1 << KEY_BITS) - 1,
	/* Names are hashed one stretch of the string table at a time. */
	STRETCH_SIZE = 32 << 10,
	MAX_HASHED = 256,
	MAX_CHAINS = 32 << 10,
	BATCH_SIZE = 320 << 10, /* entries */
	LOOKUPS_IN_BATCHES = 12,
	/* By then, sorting would have been as cheap. */
	LOOKUPS_BEFORE_SORTING = 128,
};

struct __attribute__((packed, aligned(4))) table_entry {
	uint32_t start; /* first, to sort by */
	uint32_t number : 23;
	uint32_t has_extent : 1;
	uint32_t key : 17;  /* the name's hash; before that, its offset in its stretch */
	uint32_t next : 23; /* in its chain; before that, its stretch */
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

/* Fills the entries from record `*next` on, and moves that past the last one taken. */
static bool collect(struct symbol_table *table, uint32_t *next)
{
	uint32_t limit = table->lookups < LOOKUPS_IN_BATCHES ? BATCH_SIZE : table->count;

	/* Room for every record costs nothing until it is written. */
	if (!table->entries.items)
		table->entries.items = resize(NULL, table->count, sizeof(struct table_entry));
	table->entries.count = 0;
	while (*next < table->count && table->entries.count < limit) {
		uint32_t number = (*next)++;
		Elf64_Sym record;
		struct symbol symbol;

		if (!window_symbol(&table->records, number, &record))
			return false;
		if (!table_describe(table, &record, &symbol) ||
		    record.st_name >= table->names.section->size)
			continue;

		table->entries.items[table->entries.count++] =
		        (struct table_entry){.start = (uint32_t)symbol.address,
		                             .number = number & LINK_MASK,
		                             .has_extent = symbol.size || symbol.is_function,
		                             .key = record.st_name % STRETCH_SIZE,
		                             .next = record.st_name / STRETCH_SIZE & LINK_MASK};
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
	struct arena arena = {0};
	uint32_t *stretches = arena_allocate(&arena, stretch_count * sizeof(*stretches));
	bool succeeded = true;

	for_each (entry, &table->entries)
		push(table, &stretches[entry->next], entry);
	for (uint32_t stretch = 0; succeeded && stretch < stretch_count; stretch++)
		succeeded = !stretches[stretch] || hash_stretch(table, stretch, stretches[stretch]);
	arena_release(&arena);
	table->chain_mask = table->entries.count > MAX_CHAINS / 4 ? MAX_CHAINS - 1 : 1023;
	table->chains = resize(table->chains, table->chain_mask + 1, sizeof(*table->chains));
	chain_by_name(table);
	return succeeded;
}

/* Indexes the batch that starts at record `*next`. One that holds the whole table is kept. */
static bool index_batch(struct symbol_table *table, uint32_t *next, bool needs_names)
{
	bool is_first = *next == FIRST_RECORD;

	table->lookups += is_first;
	if (table->is_whole) {
		*next = table->count;
		return true;
	}
	if (!collect(table, next))
		return false;

	bool is_whole = is_first && *next == table->count;

	if (HASHES_NAMES && (is_whole || needs_names) && !hash_names(table))
		return false;
	table->is_whole = is_whole;
	return true;
}

bool table_find_named(struct symbol_table *table, const char *name, struct candidates *found)
{
	char padded[MAX_HASHED] = {0};

	memcpy(padded, name, strnlen(name, sizeof(padded)));

	uint32_t key = hash_stem(padded);

	for (uint32_t next = FIRST_RECORD; next < table->count;) {
		if (!index_batch(table, &next, true))
			return false;
		for (uint32_t link = table->chains[key & table->chain_mask]; link;) {
			const struct table_entry *entry = &table->entries.items[link - 1];

			if (entry->key == key)
				*vector_add(found) = entry->number;
			link = entry->next;
		}
	}
	return true;
}

/* `found` has the entries that start `*nearest` before the limit. Nearer ones replace them. */
static void keep_nearest(const struct symbol_table *table, uint32_t limit, uint32_t *nearest,
                         struct candidates *found)
{
	size_t count = table->is_sorted ? vector_count_up_to(&table->entries, &limit, by_leading_32)
	                                : table->entries.count;

	for (size_t i = count; i--;) {
		const struct table_entry *entry = &table->entries.items[i];
		uint32_t distance = limit - entry->start;

		if (distance > *nearest && table->is_sorted)
			break;
		if (distance > *nearest || !entry->has_extent)
			continue;
		if (distance < *nearest)
			found->count = 0;
		*nearest = distance;
		*vector_add(found) = entry->number;
	}
}

bool table_find_before(struct symbol_table *table, uint32_t *address, struct candidates *found)
{
	uint32_t nearest = UINT32_MAX;

	if (table->is_whole && !table->is_sorted && table->lookups > LOOKUPS_BEFORE_SORTING) {
		table->is_sorted = true;
		vector_sort(&table->entries, by_leading_32);
		if (HASHES_NAMES)
			chain_by_name(table);
	}
	found->count = 0;
	for (uint32_t next = FIRST_RECORD; next < table->count;) {
		if (!index_batch(table, &next, false))
			return false;
		keep_nearest(table, *address, &nearest, found);
	}
	*address -= nearest + 1;
	return true;
}
