/* The sites of source lines and of inlined entries, within one function. */
#include "core/site/passes.h"
#include "core/site/place.h"

/* The innermost of a function's own blocks around an address. */
static const struct scope *block_at(const struct function *function, const struct scope *owner,
                                    uint64_t address)
{
	const struct scope *block = owner;

	for (const struct scope *scope = owner + 1; scope <= vector_last(&function->scopes);
	     scope++)
		if (scope->kind == SCOPE_BLOCK && scope_holds(scope, address) &&
		    scope_owner(function, scope) == owner &&
		    scope_is_within(function, scope, block))
			block = scope;
	return block;
}

static struct site *add_site(const struct site_search *search, const struct scope *owner,
                             struct source_line line, struct moment at, struct sites *sites)
{
	struct site *site = vector_add(sites);

	site->owner = owner;
	site->scope = block_at(&search->function, owner, at.address);
	site->name = search->found_as ? search->found_as : owner->name;
	site->line = line;
	site->at = at;
	return site;
}

static void add_statement(const struct site_search *search, const struct row *row,
                          const struct scope *owner, bool is_certain, struct sites *sites)
{
	struct site *site = add_site(search, owner, row->source, row->at, sites);

	if (!is_certain)
		site->scope = NULL;
}

static int compare_sites(const void *left, const void *right)
{
	const struct site *first = left, *second = right;

	if (first->owner != second->owner)
		return first->owner < second->owner ? -1 : 1;
	if (first->line.line != second->line.line)
		return first->line.line < second->line.line ? -1 : 1;
	return moment_compare(first->at, second->at);
}

static bool is_of_line(const struct site *site, const struct scope *owner, uint32_t line)
{
	return site->owner == owner && site->line.line == line;
}

static void place_each_pass(struct site_search *search, struct sites *sites)
{
	vector_sort(sites, compare_sites);
	for (size_t first = 0, end; first < sites->count; first = end) {
		struct site *leader = &sites->items[first];

		for (end = first; end < sites->count &&
		                  is_of_line(&sites->items[end], leader->owner, leader->line.line);)
			end++;

		struct sites line = {.items = leader, .count = end - first};

		keep_first_of_each_pass(&search->function, &line);
		for_each (site, &line)
			place_inside(search, site);
	}
	vector_free(sites);
}

void place_inlined_entry(struct site_search *search, const struct scope *scope)
{
	const struct function *function = &search->function;
	struct sites sites = {0};
	bool is_certain;

	add_site(search, scope, scope->declared, scope->entry, &sites);
	/* Code that was duplicated after inlining has one entry in DWARF, and a row for each copy.
	 */
	for_each (row, &function->rows)
		if (function->has_views && row->is_statement &&
		    row->source.line == scope->declared.line &&
		    row->at.address != scope->entry.address &&
		    same(row->source.file, scope->declared.file) &&
		    row_owner(function, row, &is_certain) == scope)
			add_statement(search, row, scope, is_certain, &sites);
	place_each_pass(search, &sites);
}

/* A lazy pattern ignores white space on both sides. */
static bool matches_lazily(const char *pattern, const char *line)
{
	struct text squeezed[2] = {0};

	for (int i = 0; i < 2; i++)
		for (const char *rest = i ? line : pattern; *rest; rest++)
			if (!strchr(BLANKS, *rest) && !after_prefix(rest, i ? "\n" : "\\ "))
				text_add_bytes(&squeezed[i], rest, 1);
	bool matches = glob_matches(text_string(&squeezed[0]), text_string(&squeezed[1]));

	vector_free(&squeezed[0]);
	vector_free(&squeezed[1]);
	return matches;
}

static bool is_wanted_line(const struct site_search *search, const struct scope *owner,
                           struct source_line line)
{
	const struct point *point = search->point;
	uint32_t base = point->function ? owner->declared.line : 0;

	return line.line >= base && line.line - base >= point->first_line &&
	       line.line - base <= point->last_line && same(line.file, owner->declared.file) &&
	       (owner->kind == SCOPE_FUNCTION || !search->options.no_inlines);
}

struct owners {
	VECTOR_OF(const struct scope *);
};

static void add_statements(struct site_search *search, const struct owners *owners,
                           struct sites *sites)
{
	const struct function *function = &search->function;

	for_each (row, &function->rows) {
		const struct scope *owner = NULL;
		bool is_certain = false;

		for_each (candidate, owners) {
			if (!row->is_statement || !is_wanted_line(search, *candidate, row->source))
				continue;
			if (!owner && !(owner = row_owner(function, row, &is_certain)))
				break;
			if (owner == *candidate)
				add_statement(search, row, owner, is_certain, sites);
		}
	}
}

/* A function's heading, and a line that only calls an inlined function, may have no row. */
static void add_rowless_line(struct site_search *search, const struct scope *owner,
                             struct source_line line, struct moment at, struct sites *sites)
{
	if (!is_wanted_line(search, owner, line))
		return;
	for_each (known, sites)
		if (search->function.marks_statements && is_of_line(known, owner, line.line))
			return;
	add_site(search, owner, line, at, sites);
}

static bool keep_matching_lines(struct site_search *search, struct sites *sites)
{
	size_t kept = 0;

	for_each (site, sites) {
		if (!listing_load(&search->listing, search->source, search->target,
		                  site->line.file))
			return false;
		const char *text = listing_line(&search->listing, site->line.line);

		if (text && matches_lazily(search->point->pattern, text))
			sites->items[kept++] = *site;
	}
	sites->count = kept;
	return true;
}

static void note_shared_entry(struct site_search *search)
{
	const struct point *point = search->point;
	const struct scope *own = search->function.scopes.items;

	for_each (site, &search->sites)
		if (point->first_line == point->last_line && !search->options.is_quiet &&
		    site->owner == own && site->line.line != own->declared.line &&
		    site->address == own->entry.address)
			note("%s shares its address with the entry of %s", point->text, own->name);
}

bool place_lines(struct site_search *search)
{
	const struct function *function = &search->function;
	struct owners owners = {0};
	struct sites sites = {0};

	for_each (scope, &function->scopes)
		if (is_wanted_scope(search, scope) && scope->declared.file)
			*vector_add(&owners) = scope;
	add_statements(search, &owners, &sites);
	for_each (owner, &owners) {
		add_rowless_line(search, *owner, (*owner)->declared, (*owner)->entry, &sites);
		for (const struct scope *callee = *owner + 1;
		     callee <= vector_last(&function->scopes) &&
		     callee->parent >= (size_t)(*owner - function->scopes.items);
		     callee++)
			if (callee->kind == SCOPE_INLINED &&
			    scope_owner(function, scope_parent(function, callee)) == *owner)
				add_rowless_line(search, *owner, callee->called, callee->entry,
				                 &sites);
	}
	bool succeeded = !search->point->pattern || keep_matching_lines(search, &sites);

	if (succeeded)
		place_each_pass(search, &sites);
	note_shared_entry(search);
	vector_free(&sites);
	vector_free(&owners);
	return succeeded;
}
