/* One spec on its way to events. */
#ifndef CORE_PLAN_PLANNER_H
#define CORE_PLAN_PLANNER_H

#include "core/plan/plan.h"
#include "core/plan/table.h"

struct planner {
	struct source *source;
	const struct plan_options *options;
	const char *text;
	struct spec *spec;
	struct fetcher fetcher;
	struct site_options site_options;
	struct {
		VECTOR_OF(struct table);
	} tables;
	size_t site_count;

	/* What remember_site() keeps, since a site's function is gone when a refusal is worded. */
	const char *first_name, *first_owner;
	const char *lacks_variables; /* NULL once any site has variables */
	struct strings visible_names;
};

struct table *planned_table(const struct planner *planner, const char *group, const char *name);

void remember_site(struct planner *planner, const struct site *site);
/* Fails unless each argument has a value at some site. `with_advice` allows a second search. */
bool check_arguments(const struct planner *planner, const struct table *table, bool with_advice);
/* Says that the probe is on a resolver; fails if it was meant to see the function's values. */
bool check_ifunc(const struct planner *planner, const char *name);

#endif
