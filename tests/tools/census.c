/*
 * How many variables have a value: census VMLINUX STRIDE. It asks probebox's own resolver about one
 * function in STRIDE, and prints a line for each kind of site: the percentage, the count, and the
 * commonest reasons for having none.
 */
#include <stdio.h>

#include "core/site/place.h"
#include "core/value/fetch.h"

enum {
	LOSSES = 32,
	SCALARS_TRIED = 16
};

struct tally {
	const char *name;
	uint64_t total, by_loss[LOSSES];
};

static void count_variable(struct tally *tally, const struct site_search *search,
                           const struct site *site, const struct variable *variable)
{
	struct fetcher fetcher = {.target = search->target};
	struct scalars scalars = {0};
	struct reading reading = {.loss = LOSS_UNSUPPORTED};

	/* An empty struct has nothing to show, and so is not counted. */
	if (variable_scalars(site, variable, SCALARS_TRIED, &scalars) && !scalars.count)
		return;
	for_each (scalar, &scalars)
		if (reading.loss)
			scalar_read(&fetcher, site, scalar, &reading);
	tally->total++;
	tally->by_loss[reading.loss]++;
	vector_free(&scalars);
	arena_release(&fetcher.arena);
}

/* Counts at the sites that were just placed. Macros' own variables start with an underscore. */
static void count_sites(struct tally *tally, struct site_search *search, bool only_parameters)
{
	for_each (site, &search->sites) {
		struct visible visible = {0};

		site_variables(site, &visible);
		for_each (variable, &visible)
			if (only_parameters ? (*variable)->is_parameter : *(*variable)->name != '_')
				count_variable(tally, search, site, *variable);
		vector_free(&visible);
	}
	search->sites.count = search->skipped.count = 0;
}

static void count_function(struct tally tallies[3], struct site_search *search)
{
	const struct scope *own = search->function.scopes.items;

	place_inside(search, &(struct site){.owner = own, .scope = own, .at = own->entry});
	count_sites(&tallies[0], search, true);
	for_each (scope, &search->function.scopes)
		if (scope->kind == SCOPE_INLINED)
			place_inlined_entry(search, scope);
	count_sites(&tallies[1], search, true);
	place_lines(search);
	count_sites(&tallies[2], search, false);
}

static void print_tally(const struct tally *tally)
{
	printf("%-16s %5.1f%% of %" PRIu64 "\n", tally->name,
	       100.0 * (double)tally->by_loss[LOSS_NONE] / (double)tally->total, tally->total);
	for (enum loss loss = LOSS_NONE + 1; (int)loss < LOSSES; loss++)
		if (tally->by_loss[loss] * 1000 >= tally->total)
			printf("  %20.1f%% %s\n",
			       100.0 * (double)tally->by_loss[loss] / (double)tally->total,
			       loss_text(loss));
}

int main(int count, char **arguments)
{
	struct tally tallies[] = {
	        {.name = "function entry"}, {.name = "inlined entry"}, {.name = "line"}};
	struct function_ids ids = {0};
	uint64_t stride;

	if (count != 3 || !parse_number(arguments[2], &stride) || !stride)
		return 2;
	struct target_request target = {.kernel = arguments[1]};
	struct point point = {POINT_LINES, "", .first_line = 1, .last_line = LAST_LINE};
	struct site_search search = {target_open(&target), &target, &point,
	                             .options = {.reads_variables = true, .is_quiet = true}};
	bool succeeded = search.source &&
	                 search.source->ops->search(search.source, &(struct query){0}, &ids);

	for (size_t i = 0; succeeded && i < ids.count; i += stride) {
		succeeded = function_load(search.source, ids.items[i], &search.function);
		if (succeeded)
			count_function(tallies, &search);
		function_release(&search.function);
	}
	if (!succeeded) {
		report_failure();
		return 1;
	}
	for (size_t i = 0; i < COUNT_OF(tallies); i++)
		print_tally(&tallies[i]);
	return 0;
}
