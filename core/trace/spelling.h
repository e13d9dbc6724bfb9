/* Spelling numbers and texts. Every hit comes through here, so the common ones avoid printf. */
#ifndef CORE_TRACE_SPELLING_H
#define CORE_TRACE_SPELLING_H

#include "core/base/base.h"

/* After `before`, and with zeros in front up to `width`, which is 1 to 20. */
void spell_decimal(struct text *text, const char *before, uint64_t number, unsigned width);
/* After "0x". */
void spell_hex(struct text *text, uint64_t number);
/* With C's escapes for all that is not printable. `quote` goes around it, unless it is 0. */
void spell_escaped(struct text *text, const void *bytes, size_t size, char quote);
/* `before` as it is, and then the name with those escapes. */
void spell_name(struct text *text, const char *before, const char *name);
/* A float of 32 or 64 bits, with no more digits than it takes to read it back. */
void spell_float(struct text *text, uint64_t bits, unsigned width);
/* Nanoseconds, cut to three digits, with a unit: "1.25 ms". It lasts until the next call. */
const char *duration_text(uint64_t nanoseconds);

#endif
