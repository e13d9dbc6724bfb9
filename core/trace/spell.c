#include "core/trace/spell.h"

#include <stdio.h>

enum {
	MAX_DIGITS = 20
};

static const char hex_digits[] = "0123456789abcdef";

/* The test is here, so that the usual case makes no call. */
#define ROOM_FOR(text, size)                                                       \
	((size) < (text)->capacity - (text)->count ? (text)->items + (text)->count \
	                                           : text_reserve(text, size))

#define END_AT(text, end) (*(end) = '\0', (text)->count = (size_t)((end) - (text)->items))

void spell(struct text *text, const char *string)
{
	for (; *string; string++) {
		char *end = ROOM_FOR(text, 1);

		*end++ = *string;
		END_AT(text, end);
	}
}

void spell_piece(struct text *text, const struct text *piece)
{
	const char *from = piece->items;
	char *to = ROOM_FOR(text, piece->count + PIECE_PADDING), *end = to + piece->count;

	for (; to < end; to += sizeof(size_t), from += sizeof(size_t))
		memcpy(to, from, sizeof(size_t));
	END_AT(text, end);
}

void spell_decimal(struct text *text, uint64_t number, unsigned digits)
{
	char *start = ROOM_FOR(text, MAX_DIGITS), *end = start + 1;

	for (uint64_t power = 10; number >= power && end < start + MAX_DIGITS; power *= 10)
		end++;
	if (end < start + digits)
		end = start + digits;
	END_AT(text, end);
	for (; number > UINT32_MAX; number /= 10)
		*--end = (char)('0' + number % 10);
	/* Many boards cannot divide, and compilers do not multiply instead when they save space. */
	for (uint32_t rest = (uint32_t)number, tenth; end > start; rest = tenth) {
		tenth = (uint32_t)(rest * UINT64_C(0xcccccccd) >> 35);
		*--end = (char)('0' + rest - tenth * 10);
	}
}

void spell_signed(struct text *text, uint64_t number)
{
	if ((int64_t)number < 0) {
		spell(text, "-");
		number = -number;
	}
	spell_decimal(text, number, 1);
}

void spell_hex(struct text *text, uint64_t number)
{
	char *start = ROOM_FOR(text, MAX_DIGITS);
	char *end = start + strlen("0x") + 16 - __builtin_clzll(number | 1) / 4;

	END_AT(text, end);
	start[0] = '0';
	start[1] = 'x';
	for (; end > start + 2; number >>= 4)
		*--end = hex_digits[number & 15];
}

void spell_escaped(struct text *text, struct bytes bytes, char quote)
{
	char *end = ROOM_FOR(text, bytes.size * 4 + 2);

	if (quote)
		*end++ = quote;
	for (size_t i = 0; i < bytes.size; i++) {
		const char *next = (const char *)bytes.start + i;
		uint8_t byte = bytes.start[i];
		size_t length = byte < 0x80 ? 0 : printable_length(next, bytes.size - i);

		if (length) {
			end = mempcpy(end, next, length);
			i += length - 1;
		} else if (byte >= ' ' && byte <= '~') {
			if (*next == '\\' || *next == quote)
				*end++ = '\\';
			*end++ = *next;
		} else if (byte == '\n' || byte == '\t') {
			*end++ = '\\';
			*end++ = byte == '\n' ? 'n' : 't';
		} else {
			*end++ = '\\';
			*end++ = 'x';
			*end++ = hex_digits[byte >> 4];
			*end++ = hex_digits[byte & 15];
		}
	}
	if (quote)
		*end++ = quote;
	END_AT(text, end);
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
