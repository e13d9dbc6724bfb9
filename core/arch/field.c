#include "core/arch/field.h"

const struct field data_8 = {1, FIELD_IN_DATA, {{0, 8, 0}, {0}}};
const struct field data_16 = {2, FIELD_IN_DATA, {{0, 16, 0}, {0}}};
const struct field data_32 = {4, FIELD_IN_DATA, {{0, 32, 0}, {0}}};
const struct field data_64 = {8, FIELD_IN_DATA, {{0, 64, 0}, {0}}};

static uint64_t flip(const struct field *field, uint64_t value)
{
	return CONFIG_ARCH_ARM && field->traits & FIELD_FLIPS && !(value & 1 << 24)
	               ? value ^ 3 << 22
	               : value;
}

int64_t field_get(const struct field *field, uint64_t word)
{
	const struct bit_run *run = field->runs;
	uint64_t value = 0;

	for (; run->width; run++)
		value |= zero_extend(word >> run->to, run->width) << run->from;
	return sign_extend(flip(field, value), (unsigned)run[-1].from + run[-1].width);
}

uint64_t field_put(const struct field *field, uint64_t word, uint64_t value)
{
	if (CONFIG_ARCH_RISCV && field->traits & FIELD_ROUNDS)
		value += (value & 0x800) << 1;
	value = flip(field, value);
	for (const struct bit_run *run = field->runs; run->width; run++)
		word ^= zero_extend(word >> run->to ^ value >> run->from, run->width) << run->to;
	return word;
}
