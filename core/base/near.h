/* The names nearest to a misspelt one. */
#ifndef CORE_BASE_NEAR_H
#define CORE_BASE_NEAR_H

#include "core/base/base.h"

enum {
	NEAR_NAMES = 3
};

/* Start as `{.wanted = name}`. */
struct near {
	const char *wanted;
	struct {
		const char *name;
		unsigned distance;
	} best[NEAR_NAMES];
};

/* Copies the candidate if it is among the nearest so far. Cheap for one that is far. */
void near_offer(struct near *near, const char *candidate);
/* "; did you mean a, b or c?", or "" when nothing was near. */
const char *near_advice(const struct near *near);

#endif
