/* Integers as targets store them, whatever the host's alignment and byte order. */
#ifndef CORE_BASE_BYTES_H
#define CORE_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* `size` is 0 to 8. */
uint64_t load_integer(const void *bytes, size_t size, bool big_endian);
void store_integer(void *bytes, size_t size, bool big_endian, uint64_t value);

/* `bits` is 1 to 64. */
int64_t sign_extend(uint64_t value, unsigned bits);
uint64_t zero_extend(uint64_t value, unsigned bits);

/* FNV-1a. */
uint32_t hash_bytes(const void *bytes, size_t size);

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
	return (value + alignment - 1) & ~(alignment - 1);
}

struct range {
	uint64_t start, end; /* the end is excluded */
};

static inline bool range_holds(struct range range, uint64_t address)
{
	return range.start <= address && address < range.end;
}

#endif
