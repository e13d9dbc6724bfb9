#include "core/elf/relocation_kinds.h"

const struct relocation_kind *relocation_kind(const struct elf *elf, uint32_t type)
{
	const struct relocation_kind *kind = elf->arch->relocations;

	while (kind->type && kind->type != type)
		kind++;
	return kind->type == type ? kind : NULL;
}

static bool is_big_endian(const struct elf *elf, const struct field *field)
{
	return field->traits & FIELD_IN_DATA ? elf->big_endian : elf->has_big_endian_code;
}

/* Between a word as loaded, and one with its first half on top. */
static uint64_t order_halves(const struct elf *elf, const struct field *field, uint64_t word)
{
	uint32_t low = (uint32_t)word;

	return field->traits & FIELD_IN_HALVES && !elf->has_big_endian_code ? low << 16 | low >> 16
	                                                                    : word;
}

static uint64_t load_word(const struct elf *elf, const struct field *field,
                          const unsigned char *place)
{
	return order_halves(elf, field,
	                    load_integer(place, field->size, is_big_endian(elf, field)));
}

/* The assembler chose the length, and it stays. */
static size_t uleb128_size(const unsigned char *place)
{
	size_t size = 1;

	while (size < MAX_FIELD_SIZE && place[size - 1] & 0x80)
		size++;
	return size;
}

uint64_t field_load(const struct elf *elf, const struct relocation_kind *kind,
                    const unsigned char *place)
{
	uint64_t value = 0;

	if (!kind->field)
		return 0;
	if (!CONFIG_ARCH_RISCV || kind->field->size)
		return (uint64_t)field_get(kind->field, load_word(elf, kind->field, place));
	for (size_t i = uleb128_size(place); i--;)
		value = value << 7 | (place[i] & 0x7f);
	return value;
}

void field_store(const struct elf *elf, const struct relocation_kind *kind, unsigned char *place,
                 uint64_t value)
{
	const struct field *field = kind->field;

	if (CONFIG_ARCH_RISCV && !field->size) {
		for (size_t i = 0, size = uleb128_size(place); i < size; i++, value >>= 7)
			place[i] = (unsigned char)((place[i] & 0x80U) | (value & 0x7f));
		return;
	}
	uint64_t word = field_put(field, load_word(elf, field, place), value);

	store_integer(place, field->size, is_big_endian(elf, field),
	              order_halves(elf, field, word));
}
