/* Where the ABI puts arguments and results: what is known with no location information. */
#ifndef CORE_SOURCE_CONVENTION_H
#define CORE_SOURCE_CONVENTION_H

#include "core/source/function.h"

/*
 * Where parameter `index` of the function's own scope is at its first instruction. What the
 * convention cannot vouch for, such as anything in a function that is not conventional, is lost.
 */
bool convention_parameter(struct function *function, size_t index, struct location *location);
/* Where its result is, at its return instruction and just after it. */
bool convention_result(struct function *function, struct location *location);
/* The register that a word-sized result comes back in. */
unsigned convention_result_register(const struct arch *arch);

#endif
