/* perf's filters: globs joined by `!`, `&`, `|` and parentheses. */
#ifndef CORE_SPEC_FILTER_H
#define CORE_SPEC_FILTER_H

#include "core/base/base.h"

struct filter;

/* NULL on failure. It lives until exit. */
const struct filter *filter_parse(const char *text);
bool filter_matches(const struct filter *filter, const char *name);

/*
 * For events. A glob with a colon is GROUP:EVENT; one without is EVENT, in any group. With
 * `own_groups_only`, an event outside probe, probe_* and sdt_* matches only if a glob selects it
 * that gives a group, or that is its exact name.
 */
bool filter_matches_event(const struct filter *filter, const char *group, const char *name,
                          bool own_groups_only);

#endif
