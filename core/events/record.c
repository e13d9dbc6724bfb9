#include "core/events/record.h"

struct layout kernel_layout;
bool records_are_big_endian = HOST_IS_BIG_ENDIAN;

uint32_t load_32(const uint8_t *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return records_are_big_endian == HOST_IS_BIG_ENDIAN ? word : __builtin_bswap32(word);
}

uint64_t load_number(const uint8_t *bytes, size_t size)
{
	return size == 4 ? load_32(bytes) : load_integer(bytes, size, records_are_big_endian);
}

uint16_t record_event_id(const struct record *record)
{
	return (uint16_t)(load_32(record->payload.start) >> (records_are_big_endian ? 16 : 0));
}
