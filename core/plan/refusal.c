/* Refusing a value that no site has, with the cause and where to get it instead. */
#include "core/plan/planner.h"

enum {
	RUNS_SHOWN = 8
};

void remember_site(struct planner *planner, const struct site *site)
{
	struct visible visible = {0};

	if (!planner->first_name) {
		planner->first_name = site->name;
		planner->first_owner = site->owner->name;
		planner->lacks_variables = site->function->lacks_variables;
	}
	if (!site->function->lacks_variables || site->marker)
		planner->lacks_variables = NULL;
	if (HAS_DEBUG_SOURCE)
		site_variables(site, &visible);
	for_each (variable, &visible)
		strings_add_new(&planner->visible_names, (*variable)->name);
	vector_free(&visible);
}

static bool is_readable_at(const struct planner *planner, const struct site *site,
                           const struct argument *argument)
{
	struct scalars scalars = {0};
	/* A global is no easier to read elsewhere, and looking for it again at each line is slow.
	 */
	bool is_readable = site_variable(site, argument->base) &&
	                   argument_scalars(site, argument, &scalars) &&
	                   any_is_readable(planner->fetcher.target, site, &scalars);

	vector_free(&scalars);
	return is_readable;
}

/* "; it can be read at f:0-3, 7", or "". A run leaves out only lines that cannot be probed. */
static const char *readable_lines(const struct planner *planner, const struct argument *argument)
{
	struct point point = {POINT_LINES, planner->first_owner, planner->first_owner,
	                      .last_line = LAST_LINE};
	struct site_search search = {planner->source, planner->fetcher.target, &point,
	                             .options = planner->site_options};
	struct lines all = {0}, readable = {0};
	struct text text = {0};
	unsigned runs = 0;

	search.options.is_quiet = true;
	for (const struct site *site; point.function && (site = sites_next(&search));) {
		lines_add(&all, site_line(site, &point));
		if (is_readable_at(planner, site, argument))
			lines_add(&readable, site_line(site, &point));
	}
	sites_end(&search);
	for (size_t first = 0, last, place = 0; first < readable.count && runs++ < RUNS_SHOWN;
	     first = last + 1) {
		while (all.items[place] != readable.items[first])
			place++;
		for (last = first;
		     last + 1 < readable.count && all.items[place + 1] == readable.items[last + 1];
		     last++)
			place++;
		text_add(&text, "%s%s:%" PRIu32, first ? ", " : "; it can be read at ",
		         first ? "" : point.function, readable.items[first]);
		if (last > first)
			text_add(&text, " to :%" PRIu32, readable.items[last]);
	}
	vector_free(&all);
	vector_free(&readable);
	return text_finish(&text);
}

static bool refuse_argument(const struct planner *planner, const struct argument *argument,
                            const struct column *column, enum loss loss, bool with_advice)
{
	const char *point = planner->spec->point.text;
	bool can_search =
	        with_advice && argument->kind == ARGUMENT_VARIABLE && !planner->source->lacks_lines;
	const char *advice = can_search ? readable_lines(planner, argument) : "";
	struct near near = {.wanted = argument->base};

	if (loss == LOSS_UNVOUCHED && argument->kind == ARGUMENT_RESULT)
		advice = "; an optimised clone may drop its result, so probe the caller";
	else if (loss == LOSS_UNVOUCHED && planner->source->lacks_lines)
		advice = format("; %s", planner->source->lacks_lines);
	else if (loss == LOSS_TAIL_CALL)
		advice = "; probe the return of the function that it jumps to";
	if (loss != LOSS_NOT_IN_SCOPE)
		return fail("at %s, %s %s%s", point, column->scalar.label, loss_text(loss), advice);
	if (*advice)
		return fail("%s is not in scope at %s%s", argument->base, point, advice);
	for_each (name, &planner->visible_names)
		near_offer(&near, *name);
	if (planner->spec->point.kind == POINT_RETURN)
		near_offer(&near, "$retval");
	advice = near_advice(&near);
	if (CONFIG_CXX && !*advice && strings_have(&planner->visible_names, "this"))
		advice = format("; for a member, write this->%s", argument->base);
	if (!*advice)
		advice = planner->source->lacks_lines
		                 ? format("; only parameters are known: %s",
		                          planner->source->lacks_lines)
		                 : "; 'probebox vars' lists them, and -a adds another point";
	return fail("%s has no variable %s%s", point, argument->base, advice);
}

struct verdict {
	const struct column *lost; /* the column that tells most about why there is no value */
	enum loss loss;
	bool has_value;
};

static void judge_columns(const struct table *table, const struct argument *argument,
                          struct verdict *verdict)
{
	for_each (column, &table->columns) {
		if (column->argument != argument)
			continue;
		verdict->has_value |= !column_is_empty(column);
		for (size_t row = 0; row < column->readings.count; row++) {
			if (!verdict->lost || verdict->loss == LOSS_NOT_IN_SCOPE) {
				verdict->lost = column;
				verdict->loss = column_loss(column, row);
			}
		}
	}
}

/* Members and wildcards that have no value anywhere get no field. */
static void note_left_out(const struct table *table)
{
	for_each (column, &table->columns)
		for (size_t row = 0; column_is_empty(column) && row < column->readings.count; row++)
			if (column_loss(column, row) != LOSS_NOT_IN_SCOPE) {
				note("left out: %s %s", column->scalar.label,
				     loss_text(column_loss(column, row)));
				break;
			}
}

bool check_arguments(const struct planner *planner, const struct table *table, bool with_advice)
{
	const struct table *entry =
	        table->event.entry ? planned_table(planner, table->event.group, table->event.entry)
	                           : NULL;

	for_each (argument, &planner->spec->arguments) {
		bool is_wildcard = argument->kind == ARGUMENT_PARAMETERS ||
		                   argument->kind == ARGUMENT_VARIABLES;
		struct verdict verdict = {0};

		if (planner->lacks_variables &&
		    (is_wildcard || argument->kind == ARGUMENT_VARIABLE))
			return fail("cannot read %s at %s: %s", argument->text,
			            planner->spec->point.text, planner->lacks_variables);
		if (!HAS_DEBUG_SOURCE)
			continue;
		judge_columns(table, argument, &verdict);
		if (entry)
			judge_columns(entry, argument, &verdict);
		if (verdict.has_value || is_wildcard)
			continue;
		if (!verdict.lost)
			return fail("this build cannot read %s at a return", argument->text);
		return refuse_argument(planner, argument, verdict.lost, verdict.loss, with_advice);
	}
	if (HAS_DEBUG_SOURCE && entry)
		note_left_out(entry);
	if (HAS_DEBUG_SOURCE)
		note_left_out(table);
	return true;
}

bool check_ifunc(const struct planner *planner, const char *name)
{
	const struct spec *spec = planner->spec;
	struct image *image = planner->source->image;
	struct symbols symbols = {0};
	struct strings names = {0};
	struct text text = {0};

	if (!image->ops->find(image, format("*%s_*", name), false, &symbols))
		return false;
	for_each (symbol, &symbols)
		if (after_prefix(symbol->name + strspn(symbol->name, "_"), name) &&
		    !symbol->is_ifunc && !strstr(symbol->name, "_chk"))
			strings_add_new(&names, symbol->name);
	strings_sort(&names);
	text_add(&text,
	         "%s is an IFUNC: its symbol is the resolver, which runs once, at start-up; %s",
	         name,
	         names.count ? "probe the implementations: "
	                     : "install the debug symbols to see its implementations");
	text_join(&text, &names, ", ");
	record_failure("%s", text_finish(&text));
	vector_free(&symbols);
	vector_free(&names);

	/* The resolver's registers would pass for the function's. FUNC+0 asks for the resolver
	 * itself. */
	if (!is_glob(spec->point.function) && spec->point.kind != POINT_OFFSET &&
	    (spec->arguments.count || spec->point.kind == POINT_RETURN))
		return false;
	note("%s", failure());
	return true;
}
