/* Distinct byte strings, numbered from 1 in the order that they came. */
#ifndef CORE_PACK_SET_H
#define CORE_PACK_SET_H

#include "core/base/base.h"

/* An empty set is all zeros. */
struct set {
	VECTOR_OF(uint32_t); /* where each ends in `bytes` */
	struct text bytes;
	uint32_t *slots;
	size_t slot_count;
};

uint32_t set_add(struct set *set, const void *bytes, size_t size);
/* 0 if it is not there. */
uint32_t set_find(const struct set *set, const void *bytes, size_t size);
/* Valid until the next addition. */
const char *set_member(const struct set *set, uint32_t number);
/* Leaves the set empty and usable. */
void set_free(struct set *set);

#endif
