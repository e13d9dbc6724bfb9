/* The steps of a site search, within the function that it holds. */
#ifndef CORE_SITE_PLACE_H
#define CORE_SITE_PLACE_H

#include "core/site/site.h"

/*
 * Each adds the sites that the kernel can take to the search, and records why it skips any other.
 * `site` has its name, owner, scope and moment, and may be changed.
 */
void place_inside(struct site_search *search, struct site *site);
void place_offset(struct site_search *search, struct site *site, uint64_t address);
void place_returns(struct site_search *search, struct site *site);

/* Whether the scope is a function, or an inlined copy, that the point names. */
bool is_wanted_scope(const struct site_search *search, const struct scope *scope);
void place_inlined_entry(struct site_search *search, const struct scope *scope);
bool place_lines(struct site_search *search);

/* Records the failure of a search that found no site, with the nearest names or lines. */
void explain_no_sites(struct site_search *search);
void note_skipped_sites(const struct site_search *search);

#endif
