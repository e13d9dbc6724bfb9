/* The probe to set next. */
#ifndef CORE_WHERE_ADVICE_H
#define CORE_WHERE_ADVICE_H

#include "core/where/access.h"

/*
 * Appends a SPEC that fires at the address or on the way there, and that shows the variable behind
 * the access if it can be read. False if no probe can go there.
 */
bool advise_probe(struct routine *routine, uint64_t address, const struct access *access,
                  struct text *spec);

#endif
