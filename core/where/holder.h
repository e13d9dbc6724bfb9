/* Which of the variables that share a register best explains a use of it. */
#ifndef CORE_WHERE_HOLDER_H
#define CORE_WHERE_HOLDER_H

#include "core/where/object.h"

/* How well a variable explains it, from worst to best. */
enum hold {
	HOLD_NONE,
	HOLD_OPAQUE,  /* an integer, a void pointer, or a pointer to something too small */
	HOLD_ARRAY,   /* a pointer to a scalar, which the use goes past */
	HOLD_FITTING, /* the use lies inside what it points to */
};

/*
 * What the debug information says a register holds before an instruction, for a use at offset
 * `wanted` by code of `scope`.
 */
enum hold holder_value(struct routine *routine, const struct instruction *at,
                       const struct scope *scope, unsigned number, int32_t wanted,
                       struct value *value);
/* Whether a value points to something that has a byte at offset `wanted`. */
bool value_fits(struct source *source, const struct value *value, int32_t wanted);

#endif
