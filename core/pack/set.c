#include "core/pack/set.h"

const char *set_member(const struct set *set, uint32_t number)
{
	return set->bytes.items + (number > 1 ? set->items[number - 2] : 0);
}

static size_t member_size(const struct set *set, uint32_t number)
{
	return (size_t)(set_member(set, number + 1) - set_member(set, number));
}

/* Offsets that are looked up together get slots that lie together, which spares the CPU's cache. */
static size_t first_slot(const void *bytes, size_t size)
{
	uint64_t number;

	if (size != sizeof(number))
		return hash_bytes(bytes, size);
	memcpy(&number, bytes, size);
	return (size_t)(number + (number >> 32) * 0x9e3779b1);
}

static uint32_t *find_slot(const struct set *set, const void *bytes, size_t size)
{
	for (size_t index = first_slot(bytes, size), step = 1;; index += step++) {
		uint32_t *slot = &set->slots[index & (set->slot_count - 1)];

		if (!*slot || (member_size(set, *slot) == size &&
		               !memcmp(set_member(set, *slot), bytes, size)))
			return slot;
	}
}

uint32_t set_add(struct set *set, const void *bytes, size_t size)
{
	if (set->count >= set->slot_count / 2) {
		set->slot_count = set->slot_count ? 2 * set->slot_count : 64;
		set->slots = resize(set->slots, set->slot_count, sizeof(*set->slots));
		memset(set->slots, 0, set->slot_count * sizeof(*set->slots));
		for (uint32_t number = 1; number <= set->count; number++)
			*find_slot(set, set_member(set, number), member_size(set, number)) = number;
	}
	uint32_t *slot = find_slot(set, bytes, size);

	if (!*slot) {
		text_add_bytes(&set->bytes, bytes, size);
		*vector_add(set) = (uint32_t)set->bytes.count;
		*slot = (uint32_t)set->count;
	}
	return *slot;
}

uint32_t set_find(const struct set *set, const void *bytes, size_t size)
{
	return set->count ? *find_slot(set, bytes, size) : 0;
}

void set_free(struct set *set)
{
	vector_free(&set->bytes);
	vector_free(set);
	free(set->slots);
	*set = (struct set){0};
}
