/* --count-by: how often each line of text came, in bounded memory. */
#ifndef CORE_TRACE_COUNT_TABLE_H
#define CORE_TRACE_COUNT_TABLE_H

#include "core/base/base.h"

enum {
	COUNT_SLOTS = 1 << 15
};

struct counted {
	uint64_t count; /* first, to sort by */
	char *key;
};

/* Start with zeros. */
struct counts {
	struct {
		VECTOR_OF(struct counted);
	} keys;
	size_t key_bytes;
	uint64_t others;             /* those that came after the table was full */
	uint16_t slots[COUNT_SLOTS]; /* a hash table of positions in `keys`, from 1 */
};

void counts_add(struct counts *counts, const struct text *key);
/* Puts the most frequent first. Nothing can be added afterwards. */
void counts_sort(struct counts *counts);

#endif
