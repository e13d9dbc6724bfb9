#include "core/source/names.h"

/* A hash table, at most half full. */
static struct {
	VECTOR_OF(const char *);
} kept;

static const char **find_slot(const char *string)
{
	for (uint32_t hash = hash_bytes(string, strlen(string));; hash++) {
		const char **slot = &kept.items[hash & (kept.capacity - 1)];

		if (!*slot || same(*slot, string))
			return slot;
	}
}

static void grow_table(void)
{
	const char **old = kept.items;
	size_t left = kept.capacity;

	kept.capacity = left ? 2 * left : 256;
	kept.items = resize(NULL, kept.capacity, sizeof(*old));
	memset((void *)kept.items, 0, kept.capacity * sizeof(*old));
	while (left--)
		if (old[left])
			*find_slot(old[left]) = old[left];
	free((void *)old);
}

const char *keep_string(const char *string)
{
	if (!string)
		return NULL;
	if (2 * kept.count >= kept.capacity)
		grow_table();

	const char **slot = find_slot(string);

	if (!*slot) {
		*slot = duplicate(string);
		kept.count++;
	}
	return *slot;
}

bool choose_global(struct variables *found, size_t first, const char *name)
{
	size_t count = first;

	if (found->count <= first + 1)
		return true;
	/* Of `level` and `board::level`, the first is meant. */
	for (size_t index = first; index < found->count; index++)
		if (same(found->items[index].name, name))
			found->items[count++] = found->items[index];
	found->count = count;
	return count == first + 1 ||
	       fail("more than one variable is called %s here; qualify it, or fetch by address",
	            name);
}
