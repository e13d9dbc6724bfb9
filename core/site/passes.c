#include "core/site/passes.h"

enum {
	VISITED = 1,
	KEPT = 2
};

struct flood {
	const struct outline *outline;
	const struct sites *sites;
	uint8_t *steps, *verdicts; /* one for each step, and one for each site */
	/* Spreads from a kept site to those that repeat it, rather than to the sites to keep. */
	bool is_trailing;
	struct {
		VECTOR_OF(const struct step *);
	} pending;
};

static void reach(struct flood *flood, const struct step *step)
{
	if (step && !flood->steps[step - flood->outline->items]) {
		flood->steps[step - flood->outline->items] = VISITED;
		*vector_add(&flood->pending) = step;
	}
}

/* Runs a step from one of its views on. */
static void pass_through(struct flood *flood, const struct step *step, uint32_t view)
{
	for_each (site, flood->sites) {
		if (site->at.address != step->address || site->at.view < view)
			continue;
		flood->verdicts[site - flood->sites->items] |= flood->is_trailing ? VISITED : KEPT;
		if (!flood->is_trailing)
			return;
	}
	if (step->flow == FLOW_JUMP && (!flood->is_trailing || step->target > step->address))
		reach(flood, outline_step(flood->outline, step->target));
	if ((step->flow < FLOW_JUMP || step->falls_through) && step < vector_last(flood->outline) &&
	    step[1].address == step->address + step->length)
		reach(flood, step + 1);
}

static void spread_from(struct flood *flood, struct moment start)
{
	const struct step *step = outline_step(flood->outline, start.address);

	if (step)
		pass_through(flood, step, start.view);
	while (flood->pending.count)
		pass_through(flood, flood->pending.items[--flood->pending.count], 0);
}

/* Lines of functions that the line calls do not end the pass; its own other lines and callers' do.
 */
static bool ends_pass(const struct function *function, const struct row *row,
                      const struct site *site)
{
	bool is_certain;
	const struct scope *owner =
	        row->is_statement ? row_owner(function, row, &is_certain) : NULL;

	return owner && is_certain && scope_is_within(function, site->owner, owner) &&
	       (owner != site->owner || row->source.line != site->line.line);
}

void keep_first_of_each_pass(struct function *function, struct sites *sites)
{
	const struct outline *outline = sites->count > 1 ? function_outline(function) : NULL;
	size_t kept = 0;

	if (!outline) {
		sites->count = sites->count > 0;
		return;
	}
	struct flood flood = {outline, sites,
	                      .steps = resize(NULL, 1, outline->count + sites->count)};

	flood.verdicts = flood.steps + outline->count;
	memset(flood.steps, 0, outline->count + sites->count);
	spread_from(&flood, (struct moment){function->scopes.items->entry.address, 0});
	/* Other compilers mark a line again wherever scheduling has interrupted it. */
	if (function->marks_statements)
		for_each (row, &function->rows)
			if (ends_pass(function, row, sites->items))
				spread_from(&flood,
				            (struct moment){row->at.address, row->at.view + 1});

	/* A site that only a jump table leads to is kept, unless it trails another. */
	flood.is_trailing = true;
	memset(flood.steps, 0, outline->count);
	for (size_t i = 0; i < sites->count; i++)
		if (flood.verdicts[i] & KEPT)
			spread_from(&flood, sites->items[i].at);
	for (size_t i = 0; i < sites->count; i++) {
		if (!flood.verdicts[i]) {
			flood.verdicts[i] = KEPT;
			spread_from(&flood, sites->items[i].at);
		}
	}
	for (size_t i = 0; i < sites->count; i++)
		if (flood.verdicts[i] & KEPT)
			sites->items[kept++] = sites->items[i];
	sites->count = kept;
	free(flood.steps);
	vector_free(&flood.pending);
}
