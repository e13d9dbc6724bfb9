/* Spelling numbers and texts. Every hit comes through here, so the common ones avoid printf. */
#ifndef CORE_TRACE_SPELL_H
#define CORE_TRACE_SPELL_H

#include "core/events/record.h"

void spell(struct text *text, const char *string);
/* A piece is a text that is spelt again and again. It has room after it, to be copied by words. */
#define PIECE_PADDING sizeof(size_t)
void spell_piece(struct text *text, const struct text *piece);
/* With zeros in front, up to `digits`, which is at most 20. */
void spell_decimal(struct text *text, uint64_t number, unsigned digits);
void spell_signed(struct text *text, uint64_t number);
/* After "0x". */
void spell_hex(struct text *text, uint64_t number);
/* With C's escapes for all that is not printable. `quote` goes around it, unless it is 0. */
void spell_escaped(struct text *text, struct bytes bytes, char quote);
/* A float of 32 or 64 bits, with no more digits than it takes to read it back. */
void spell_float(struct text *text, uint64_t bits, unsigned width);
/* Nanoseconds, cut to three digits, with a unit: "1.25 ms". It lasts until the next call. */
const char *duration_text(uint64_t nanoseconds);

static inline struct bytes bytes_of(const char *string)
{
	return (struct bytes){(const uint8_t *)string, strlen(string)};
}

#endif
