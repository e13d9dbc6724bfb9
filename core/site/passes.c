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

/* The line of the site's own function that an instruction is part of, through any inlined calls. */
static uint32_t line_of_step(const struct function *function, const struct scope *owner,
                             uint64_t address)
{
	const struct scope *scope = scope_owner(function, function_scope_at(function, address));
	const struct row *row = function_row_at(function, address);
	uint32_t line = row ? row->source.line : 0;

	for (; scope > owner; scope = scope_owner(function, scope_parent(function, scope)))
		line = scope->called.line;
	return scope == owner ? line : 0;
}

/*
 * Calls keep their order, so code that runs before an earlier line's call has been moved up. So has
 * code that an earlier line interrupts, if the line starts again afterwards.
 */
static bool is_hoisted(struct function *function, const struct site *site, const struct site *next)
{
	const struct outline *outline = function_outline(function);
	const struct step *step = outline ? outline_step(outline, site->at.address) : NULL;
	bool is_interrupted = false;

	for (; step && step <= vector_last(outline) && step->flow < FLOW_JUMP; step++) {
		uint32_t line = line_of_step(function, site->owner, step->address);

		if (is_interrupted && next && step->address == next->at.address)
			return true;
		if (line && step->flow == FLOW_CALL)
			return line < site->line.line;
		is_interrupted |= line && line < site->line.line;
	}
	return false;
}

static void drop_hoisted(struct function *function, struct sites *sites)
{
	size_t kept = 0;

	for_each (site, sites)
		if (!is_hoisted(function, site, site < vector_last(sites) ? site + 1 : NULL))
			sites->items[kept++] = *site;
	sites->count = kept;
}

/* GCC's link-time optimiser drops the marks, and then calls every change of line a statement. */
static bool has_statement_marks(const struct function *function)
{
	for_each (row, &function->rows)
		if (row > function->rows.items && !row->is_statement &&
		    row->source.line != row[-1].source.line)
			return function->marks_statements;
	return false;
}

void keep_first_of_each_pass(struct function *function, struct sites *sites)
{
	bool has_marks = has_statement_marks(function);

	if (function->is_optimized && !has_marks)
		drop_hoisted(function, sites);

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
	if (has_marks)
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
