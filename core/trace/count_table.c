#include "core/trace/count_table.h"

enum {
	MAX_KEYS = 10000,
	MAX_KEY_BYTES = 1 << 20,
};

void counts_add(struct counts *counts, const struct text *key)
{
	uint32_t hash = hash_bytes(key->items, key->count);

	for (hash %= COUNT_SLOTS; counts->slots[hash]; hash = (hash + 1) % COUNT_SLOTS) {
		struct counted *known = &counts->keys.items[counts->slots[hash] - 1];

		if (same(known->key, key->items)) {
			known->count++;
			return;
		}
	}
	if (counts->keys.count == MAX_KEYS || counts->key_bytes > MAX_KEY_BYTES) {
		counts->others++;
		return;
	}
	*vector_add(&counts->keys) = (struct counted){1, copy_string(key->items, key->count)};
	counts->slots[hash] = (uint16_t)counts->keys.count;
	counts->key_bytes += key->count;
}

static int by_falling_count(const void *left, const void *right)
{
	return -by_leading_64(left, right);
}

void counts_sort(struct counts *counts)
{
	vector_sort(&counts->keys, by_falling_count);
}
