#include "core/trace/spelling.h"

#include <stdio.h>

enum {
	MAX_DIGITS = 20
};

static const char hex_digits[] = "0123456789abcdef";

void spell_decimal(struct text *text, const char *before, uint64_t number, unsigned width)
{
	char digits[MAX_DIGITS + 1], *end = digits + MAX_DIGITS, *start = end;

	*end = '\0';
	for (; number > UINT32_MAX; number /= 10)
		*--start = (char)('0' + number % 10);
	/* Many boards cannot divide, and compilers do not multiply instead when they save space. */
	for (uint32_t rest = (uint32_t)number, tenth; rest || start > end - width; rest = tenth) {
		tenth = (uint32_t)(rest * UINT64_C(0xcccccccd) >> 35);
		*--start = (char)('0' + rest - tenth * 10);
	}
	text_append(text, before);
	text_append(text, start);
}

void spell_hex(struct text *text, uint64_t number)
{
	char digits[MAX_DIGITS + 1], *start = digits + MAX_DIGITS;

	*start = '\0';
	do
		*--start = hex_digits[number & 15];
	while (number >>= 4);
	*--start = 'x';
	*--start = '0';
	text_append(text, start);
}

void spell_escaped(struct text *text, const void *bytes, size_t size, char quote)
{
	char *end = text_reserve(text, size * 4 + 2);

	if (quote)
		*end++ = quote;
	for (const char *next = bytes, *limit = next + size; next < limit;) {
		uint8_t byte = (uint8_t)*next;
		size_t length = byte >= ' ' && byte <= '~'
		                        ? 1
		                        : printable_length(next, (size_t)(limit - next));

		if (!length || *next == '\\' || *next == quote)
			*end++ = '\\';
		if (length) {
			while (length--)
				*end++ = *next++;
			continue;
		}
		*end++ = byte == '\n' ? 'n' : byte == '\t' ? 't' : 'x';
		if (end[-1] == 'x') {
			*end++ = hex_digits[byte >> 4];
			*end++ = hex_digits[byte & 15];
		}
		next++;
	}
	if (quote)
		*end++ = quote;
	text_cut(text, (size_t)(end - text->items));
}

void spell_name(struct text *text, const char *before, const char *name)
{
	text_append(text, before);
	spell_escaped(text, name, strlen(name), 0);
}

/*
 * The fewest digits, from `fewest` to `most`, whose rounding stays nearer to the value than to its
 * neighbours. It works on 19 decimal digits, in which the neighbours are digits / mantissa away.
 */
static int digits_needed(double value, uint64_t mantissa, int fewest, int most)
{
	char text[32];
	uint64_t digits = 0, step = 1;

	snprintf(text, sizeof(text), "%.18e", value < 0 ? -value : value);
	text[1] = text[0];
	scan_number(text + 1, 10, &digits);
	/* Below a power of two the neighbour is twice as near. */
	uint64_t reach = digits / mantissa / (mantissa & (mantissa - 1) ? 2 : 4);

	for (int i = fewest; i < 19; i++)
		step *= 10;
	for (; fewest < most; fewest++, step /= 10)
		if (digits % step + 1 < reach || step - digits % step + 1 < reach)
			break;
	return fewest;
}

void spell_float(struct text *text, uint64_t bits, unsigned width)
{
	union {
		uint32_t bits;
		float value;
	} narrow = {(uint32_t)bits};
	union {
		uint64_t bits;
		double value;
	} wide = {bits};
	bool is_narrow = width == 32;
	unsigned fraction_bits = is_narrow ? 23 : 52;
	double value = is_narrow ? narrow.value : wide.value;
	uint64_t mantissa = zero_extend(bits, fraction_bits) | UINT64_C(1) << fraction_bits;

	text_add(text, "%.*g",
	         digits_needed(value, mantissa, is_narrow ? 6 : 15, is_narrow ? 9 : 17), value);
}

const char *duration_text(uint64_t nanoseconds)
{
	static const char units[][3] = {"ns", "us", "ms", "s"};
	static char text[32];
	size_t unit = 0;
	unsigned fraction = 0;

	for (; nanoseconds >= 1000 && unit + 1 < COUNT_OF(units); unit++) {
		fraction = (unsigned)(nanoseconds % 1000);
		nanoseconds /= 1000;
	}
	int decimals = nanoseconds >= 100 ? 0 : nanoseconds >= 10 ? 1 : 2;

	fraction /= decimals == 2 ? 10 : decimals == 1 ? 100 : 1000;
	snprintf(text, sizeof(text), "%" PRIu64 "%s%.*u %s", nanoseconds, fraction ? "." : "",
	         fraction ? decimals : 0, fraction, units[unit]);
	return text;
}
