/* Searching a section for bytes, about as fast as it can be read. musl's memmem() is not. */
#include "minidwarf/internal.h"

/* Where `first` and `second` hold the pair's bytes, the result's byte has its top bit set. */
#if defined(__SSE2__) || defined(__ARM_NEON)
typedef uint8_t chunk __attribute__((vector_size(16)));

HOT chunk match(chunk first, chunk second, const uint8_t *pair)
{
	return (chunk)((first == pair[0]) & (second == pair[1]));
}
#else
typedef size_t chunk;

HOT chunk match(chunk first, chunk second, const uint8_t *pair)
{
	const chunk ones = SIZE_MAX / 0xff;
	chunk differences = (first ^ ones * pair[0]) | (second ^ ones * pair[1]);

	return (differences - ones) & ~differences;
}
#endif

enum {
	BLOCK = 8 * sizeof(chunk)
};

/* Reads one byte past the block. */
HOT bool block_has_pair(const uint8_t *block, const uint8_t *pair)
{
	size_t words[sizeof(chunk) / sizeof(size_t)], any = 0;
	chunk found = {0}, first, second;

#if defined(__SSE2__) || defined(__aarch64__)
#pragma GCC unroll 8
#endif
	for (size_t i = 0; i < BLOCK; i += sizeof(chunk)) {
		memcpy(&first, block + i, sizeof(first));
		memcpy(&second, block + i + 1, sizeof(second));
		found |= match(first, second, pair);
	}
	memcpy(words, &found, sizeof(words));
	for (size_t i = 0; i < sizeof(words) / sizeof(words[0]); i++)
		any |= words[i];
	return any & SIZE_MAX / 0xff << 7;
}

/* Where the pair starts, or could start in the last byte; else `size`. */
static size_t find_pair(const uint8_t *bytes, size_t size, const uint8_t *wanted)
{
	const uint8_t pair[] = {wanted[0], wanted[1]};
	size_t at = 0;

	while (size - at > BLOCK && !block_has_pair(bytes + at, pair))
		at += BLOCK;
	while (at < size && (bytes[at] != pair[0] || (at + 1 < size && bytes[at + 1] != pair[1])))
		at++;
	return at;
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
