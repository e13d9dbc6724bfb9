#include "core/base/bytes.h"

uint64_t load_integer(const void *bytes, size_t size, bool big_endian)
{
	const uint8_t *byte = bytes;
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value = value << 8 | byte[big_endian ? i : size - 1 - i];
	return value;
}

void store_integer(void *bytes, size_t size, bool big_endian, uint64_t value)
{
	uint8_t *byte = bytes;

	for (size_t i = 0; i < size; i++, value >>= 8)
		byte[big_endian ? size - 1 - i : i] = (uint8_t)value;
}

/* GCC takes a 64-bit shift for one instruction, and would copy it into every caller. */
__attribute__((noinline)) uint64_t zero_extend(uint64_t value, unsigned bits)
{
	return bits < 64 ? value & ((UINT64_C(1) << bits) - 1) : value;
}

int64_t sign_extend(uint64_t value, unsigned bits)
{
	uint64_t sign = UINT64_C(1) << ((bits - 1) & 63);

	return (int64_t)((zero_extend(value, bits) ^ sign) - sign);
}

uint32_t hash_bytes(const void *bytes, size_t size)
{
	uint32_t hash = 0x811c9dc5;

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x01000193;
	return hash;
}
