/* The data that one instruction reads or writes. */
#ifndef CORE_WHERE_ACCESS_H
#define CORE_WHERE_ACCESS_H

#include "core/where/object.h"

struct access {
	const struct effect *effect; /* NULL unless it is a load, a store or an update */
	unsigned size;
	struct value address;
	struct object object;
};

/* Fills a zeroed access. With REASON_NO_CODE, failure() has the cause. */
void access_at(struct routine *routine, uint64_t address, struct access *access);

#endif
