#include <stdio.h>

#include "core/base/base.h"

enum {
	ARENA_BLOCK_SIZE = 16 * 1024 - 64
};

struct arena_block {
	struct arena_block *older;
	uint64_t bytes[];
};

/* Every vector has this shape. It is copied in and out, since the item types differ. */
struct any_vector {
	VECTOR_OF(char);
};

static _Noreturn void out_of_memory(void)
{
	fputs("probebox: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

void *resize(void *items, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total))
		out_of_memory();
	items = realloc(items, total ? total : 1);
	if (!items)
		out_of_memory();
	return items;
}

void *arena_allocate(struct arena *arena, size_t size)
{
	if (size > SIZE_MAX / 2)
		out_of_memory();
	size = (size_t)align_up(size, sizeof(uint64_t));
	if (!arena->newest || size > arena->size - arena->used) {
		size_t room = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
		struct arena_block *block = resize(NULL, 1, sizeof(*block) + room);

		block->older = arena->newest;
		*arena = (struct arena){.newest = block, .size = room};
	}
	arena->used += size;
	return memset((char *)arena->newest->bytes + arena->used - size, 0, size);
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	void *copy = arena_allocate(arena, size);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(struct arena *arena, const char *start, size_t length)
{
	return memcpy(arena_allocate(arena, length + 1), start, length);
}

void arena_release(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *block = arena->newest;

		arena->newest = block->older;
		free(block);
	}
}

void *allocate(size_t size)
{
	static struct arena until_exit;

	return arena_allocate(&until_exit, size);
}

void *vector_append(void *vector, size_t item_size)
{
	struct any_vector any;

	memcpy(&any, vector, sizeof(any));
	if (any.count == any.capacity) {
		any.capacity += any.capacity / 2 + 4;
		any.items = resize(any.items, any.capacity, item_size);
	}
	void *item = memset(any.items + any.count++ * item_size, 0, item_size);

	memcpy(vector, &any, sizeof(any));
	return item;
}

/*
 * A merge sort, because callers rely on equal items keeping their order, which qsort() does not
 * promise. It is also several times faster than musl's.
 */
void vector_order(void *vector, size_t item_size, comparison *compare)
{
	struct any_vector any;

	memcpy(&any, vector, sizeof(any));
	size_t total = any.count * item_size;
	char *spare = resize(NULL, any.count, item_size);

	for (size_t run = item_size; run < total; run *= 2) {
		for (size_t start = 0; start + run < total; start += 2 * run) {
			char *to = any.items + start;
			const char *right = to + run;
			const char *end = total - start < 2 * run ? any.items + total : right + run;

			if (compare(right - item_size, right) <= 0)
				continue;
			for (const char *left = memcpy(spare, to, run); to < right;
			     to += item_size) {
				const char **from =
				        right < end && compare(right, left) < 0 ? &right : &left;

				memcpy(to, *from, item_size);
				*from += item_size;
			}
		}
	}
	free(spare);
}

int by_leading_64(const void *left, const void *right)
{
	const uint64_t *first = left, *second = right;

	return *first < *second ? -1 : *first > *second;
}

int by_leading_32(const void *left, const void *right)
{
	const uint32_t *first = left, *second = right;

	return *first < *second ? -1 : *first > *second;
}

size_t count_up_to(const void *items, size_t count, size_t item_size, const void *key,
                   comparison *compare)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (compare((const char *)items + middle * item_size, key) <= 0)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

void vector_free(void *vector)
{
	struct any_vector any;

	memcpy(&any, vector, sizeof(any));
	free(any.items);
	memset(vector, 0, sizeof(any));
}
