/* Between an image's addresses and the places that definitions name. */
#ifndef CORE_PLAN_ANCHOR_H
#define CORE_PLAN_ANCHOR_H

#include "core/definition/event.h"
#include "core/site/site.h"

/* Fills in a place for the site that holds under KASLR and among namesakes. */
bool anchor_site(const struct site *site, struct definition *definition);
/* The reverse. No failure is recorded. */
bool anchored_address(struct image *image, const struct definition *definition, uint64_t *address);

#endif
