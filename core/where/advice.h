/* The probe to set next. */
#ifndef CORE_WHERE_ADVICE_H
#define CORE_WHERE_ADVICE_H

#include "core/where/address.h"

/*
 * Appends a SPEC that fires at the place, and shows `variable` if that can be read there. False if
 * no probe can go there.
 */
bool advise_probe(struct place *place, const struct variable *variable, struct text *spec);

#endif
