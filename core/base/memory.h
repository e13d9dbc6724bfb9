/*
 * Arenas and vectors. Running out of memory is the one failure that exits, through exit(), so
 * that handlers given to atexit() can undo changes; nothing here returns NULL.
 */
#ifndef CORE_BASE_MEMORY_H
#define CORE_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* An empty arena is all zeros. */
struct arena {
	struct arena_block *newest;
	size_t used, size;
};

/* Zeroed, and aligned for 64-bit integers. */
void *arena_allocate(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
char *arena_string(struct arena *arena, const char *start, size_t length);
void arena_release(struct arena *arena);

/* Zeroed memory that lives until exit. */
void *allocate(size_t size);

/* realloc() of `count` items of `size` bytes; give the result to free(). */
void *resize(void *items, size_t count, size_t size);

/* An empty vector is all zeros. Declare one as `struct names { VECTOR_OF(const char *); }`. */
#define VECTOR_OF(type) \
	type *items;    \
	size_t count, capacity

/* Appends a zeroed item and gives its address. Earlier items may move. */
#define vector_add(vector) \
	((__typeof__((vector)->items))vector_append(vector, sizeof(*(vector)->items)))
#define vector_last(vector) (&(vector)->items[(vector)->count - 1])
/* Stable. */
#define vector_sort(vector, compare) vector_order(vector, sizeof(*(vector)->items), compare)

/* In sorted items, how many come no later than `key`, which `compare` gets as its second. */
#define vector_count_up_to(vector, key, compare) \
	count_up_to((vector)->items, (vector)->count, sizeof(*(vector)->items), key, compare)

/* Walks anything with `items` and `count`. The end is an integer, as `items` may be NULL. */
#define for_each(item, vector)                                                               \
	for (__typeof__(&*(vector)->items) item = (vector)->items;                           \
	     (uintptr_t)item < (uintptr_t)(vector)->items + (vector)->count * sizeof(*item); \
	     item++)

typedef int comparison(const void *left, const void *right);

/* For items that start with a uint64_t, and for those that start with a uint32_t. */
comparison by_leading_64, by_leading_32;

void *vector_append(void *vector, size_t item_size);
void vector_order(void *vector, size_t item_size, comparison *compare);
size_t count_up_to(const void *items, size_t count, size_t item_size, const void *key,
                   comparison *compare);
/* Leaves the vector empty and usable. */
void vector_free(void *vector);

#endif
