/* Searching a section for bytes, about as fast as it can be read. musl's memmem() is not. */
#include <endian.h>

#include "minidwarf/internal.h"

enum {
	UNROLLED = 8
};

/* Whether a block may hold the second byte of the pair. It reads the byte before the block too. */
#if defined(__SSE2__) || defined(__ARM_NEON)
typedef uint8_t chunk __attribute__((vector_size(16)));

HOT bool block_ends_pair(const uint8_t *block, const uint8_t *pair)
{
	chunk found = {0}, firsts, seconds;
	uint64_t halves[2];

#pragma GCC unroll UNROLLED
	for (size_t i = 0; i < UNROLLED; i++, block += sizeof(chunk)) {
		memcpy(&firsts, block - 1, sizeof(chunk));
		memcpy(&seconds, block, sizeof(chunk));
		found |= (chunk)((firsts == pair[0]) & (seconds == pair[1]));
	}
	memcpy(halves, &found, sizeof(halves));
	return halves[0] | halves[1];
}
#else
typedef size_t __attribute__((may_alias)) chunk;

/* Each word is loaded once, and aligned: other loads are slow on these CPUs, or trap. */
HOT bool block_ends_pair(const uint8_t *block, const uint8_t *pair)
{
	const chunk ones = SIZE_MAX / 0xff, *words = (const chunk *)block;
	chunk found = 0, carried = block[-1];

#pragma GCC unroll UNROLLED
	for (size_t i = 0; i < UNROLLED; i++) {
		chunk seconds =
		        sizeof(chunk) == 8 ? (chunk)le64toh(words[i]) : le32toh((uint32_t)words[i]);
		chunk differences =
		        ((seconds << 8 | carried) ^ ones * pair[0]) | (seconds ^ ones * pair[1]);

		found |= (differences - ones) & ~differences;
		carried = seconds >> 8 * (sizeof(chunk) - 1);
	}
	return found & ones << 7;
}
#endif

/* Where the pair starts, or could start in the last byte; else `size`. */
static size_t find_pair(const uint8_t *bytes, size_t size, const uint8_t *wanted)
{
	const size_t block = UNROLLED * sizeof(chunk);
	const uint8_t pair[] = {wanted[0], wanted[1]};
	size_t at = 0;

	for (;; at++) {
		if ((uintptr_t)(bytes + at + 1) % block == 0)
			while (size - at > block && !block_ends_pair(bytes + at + 1, pair))
				at += block;
		if (at == size ||
		    (bytes[at] == pair[0] && (at + 1 == size || bytes[at + 1] == pair[1])))
			return at;
	}
}

static bool starts_with(struct dw_cursor cursor, const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (dw_byte(&cursor) != bytes[i])
			return false;
	return true;
}

bool dw_find(struct dw_cursor *cursor, const void *bytes, size_t size)
{
	const uint8_t *wanted = bytes;
	struct dw_cursor scan = *cursor;
	size_t key = 0;

	/* Small bytes are the common ones, so look for the pair with the largest. */
	for (size_t i = 1; i + 1 < size; i++)
		if (wanted[i] * wanted[i + 1] > wanted[key] * wanted[key + 1])
			key = i;
	if (scan.end - scan.at < size)
		return false;
	scan.at += key;
	scan.end -= size - key - 1;
	while (dw_more(&scan) && dw_turn_page(&scan)) {
		size_t left = scan.section->window_start + scan.section->window_size - scan.at;

		if (left > scan.end - scan.at)
			left = scan.end - scan.at;

		size_t passed = find_pair(window_bytes(&scan), left, wanted + key);

		scan.at += passed;
		if (passed == left)
			continue;
		cursor->at = scan.at++ - key;
		if (starts_with(*cursor, wanted, size))
			return true;
	}
	return false;
}
