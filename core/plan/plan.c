#include "core/plan/plan.h"

#include "core/definition/cache.h"
#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"
#include "core/plan/anchor.h"
#include "core/plan/planner.h"
#include "core/value/global.h"

#define ENTRY_SUFFIX "__entry"

static const char *default_group(const struct image *image, const struct site *site)
{
	if (site->marker)
		return format("sdt_%s", site->marker->provider);
	if (image->kind != IMAGE_PROGRAM)
		return "probe";
	const char *file = base_name(image->name);

	return format("probe_%.*s", (int)strcspn(file, "."), file);
}

static const char *default_name(const struct planner *planner, const struct site *site)
{
	const struct point *point = &planner->spec->point;
	bool is_one_event = !point->function || !is_glob(point->function);
	const char *name = is_one_event && planner->first_name ? planner->first_name
	                   : site->name                        ? site->name
	                                                       : "unnamed";

	if (point->kind == POINT_ADDRESS)
		return format("abs_%" PRIx64, point->offset);
	if (point->kind == POINT_RETURN)
		return format("%s__return", name);
	if (point->kind == POINT_LINES && point->function && !point->pattern && point->first_line)
		return format("%s_L%" PRIu32, name, point->first_line);
	return name;
}

static const char *entry_name(const char *return_name)
{
	return legal_name(format("%s" ENTRY_SUFFIX, return_name), MAX_EVENT_NAME);
}

struct table *planned_table(const struct planner *planner, const char *group, const char *name)
{
	for_each (table, &planner->tables)
		if (same(table->event.group, group) && same(table->event.name, name))
			return table;
	return NULL;
}

static struct table *table_for(struct planner *planner, const struct site *site)
{
	const struct spec *spec = planner->spec;
	const struct image *image = planner->source->image;
	const char *module = site_symbol(site).module; /* kallsyms has the modules' functions too */
	struct event event = {
	        .group = legal_name(spec->group ? spec->group : default_group(image, site),
	                            MAX_EVENT_NAME),
	        .name = legal_name(spec->event ? spec->event : default_name(planner, site),
	                           MAX_EVENT_NAME),
	        .identity = module ? running_identity(module) : image->identity,
	        .spec = planner->text,
	};

	if (site->kind == SITE_PAIRED_ENTRY)
		event.name = entry_name(event.name);
	else if (planner->site_options.pairs_entries)
		event.entry = entry_name(event.name);
	struct table *table = planned_table(planner, event.group, event.name);

	if (!table) {
		table = vector_add(&planner->tables);
		*table =
		        (struct table){.event = event, .is_entry = site->kind == SITE_PAIRED_ENTRY};
	}
	return table;
}

static void enter_frame(struct planner *planner, struct table *table, const struct site *site)
{
	const struct arch *arch = planner->source->image->arch;
	struct arena *arena = &site->function->arena;
	uint8_t bits = (uint8_t)(arch->word_size * 8);
	struct scalar frame = {
	        FRAME_VALUE,
	        FRAME_VALUE,
	        format("x%u", bits),
	        .letter = 'x',
	        .bits = bits,
	        .used_bits = bits,
	        .expr = expr_offset(arena, expr_leaf(arena, EXPR_REGISTER, arch->stack_pointer),
	                            site->frame_offset)};

	table_enter(table, &planner->fetcher, site, NULL, &frame);
}

static bool enter_site(struct planner *planner, const struct site *site)
{
	size_t limit =
	        planner->options->max_sites ? planner->options->max_sites : DEFAULT_MAX_SITES;
	struct table *table = table_for(planner, site);
	struct scalars scalars = {0};
	bool succeeded = anchor_site(site, vector_add(&table->event.definitions));

	if (site->kind != SITE_PAIRED_ENTRY && ++planner->site_count > limit)
		return fail("%s has more than %zu sites; narrow it with @FILE or --no-inlines, or "
		            "raise --max-probes",
		            planner->spec->point.text, limit);
	strings_add(&table->labels, site_label(site));
	remember_site(planner, site);
	for_each (argument, &planner->spec->arguments) {
		scalars.count = 0;
		succeeded = succeeded && (argument_scalars(site, argument, &scalars) ||
		                          fail("%s: %s", argument->text, failure()));
		for_each (scalar, &scalars)
			table_enter(table, &planner->fetcher, site, argument, scalar);
	}
	if (CONFIG_VALUES && planner->site_options.pairs_entries)
		enter_frame(planner, table, site);
	vector_free(&scalars);
	return succeeded;
}

static bool fill_tables(struct planner *planner)
{
	struct site_search search = {planner->source, planner->fetcher.target,
	                             &planner->spec->point, .options = planner->site_options};
	bool succeeded = true;

	planner->tables.count = planner->site_count = 0;
	for (const struct site *site; succeeded && (site = sites_next(&search));)
		succeeded = enter_site(planner, site);
	return sites_end(&search) && succeeded &&
	       (!search.ifunc || check_ifunc(planner, search.ifunc));
}

/* A probe at a module's symbol returns when the module is reloaded; one at an address does not. */
static bool tie_to_this_load(struct image *module, struct event *event)
{
	for_each (definition, &event->definitions) {
		uint64_t address = 0;

		anchored_address(module, definition, &address);
		if (!module_load_address(module, address, &definition->offset))
			return false;
		definition->symbol = NULL;
	}
	return true;
}

/* A return that needs nothing from its entry does without one. */
static struct table *entry_table(const struct planner *planner, struct table *table)
{
	struct table *entry =
	        table->event.entry ? planned_table(planner, table->event.group, table->event.entry)
	                           : NULL;
	bool is_needed = planner->options->is_timed;

	if (!entry)
		return NULL;
	for_each (column, &entry->columns)
		is_needed |= column->argument && !column_is_empty(column);
	if (is_needed)
		return entry;
	table->event.entry = NULL;
	table->columns.count--;
	return NULL;
}

static bool finish_table(struct planner *planner, struct table *table, const struct strings *taken,
                         struct events *events)
{
	const struct plan_options *options = planner->options;
	struct layout_options layout = {!options->is_finished, !options->is_finished,
	                                !options->as_perf, taken};

	if (!table_lay_out(table, &layout) ||
	    (CONFIG_MODULES && planner->fetcher.uses_load_addresses &&
	     !tie_to_this_load(planner->source->image, &table->event)))
		return false;
	*vector_add(events) = table->event;
	return true;
}

static bool finish_event(struct planner *planner, struct table *table, struct events *events)
{
	struct table *entry = CONFIG_VALUES ? entry_table(planner, table) : NULL;
	const char *name = table->event.name;
	struct strings taken = {0};

	for (unsigned number = 1; events_find(events, table->event.group, table->event.name);
	     number++) {
		if (planner->spec->event)
			return fail("the event name %s is given twice", name);
		table->event.name = numbered_name(name, number);
	}
	if (entry) {
		if (planner->source->image->is_go)
			return fail("a Go function can return on another thread, so its entry "
			            "cannot be paired with its return");
		table->event.entry = entry->event.name = entry_name(table->event.name);
		if (!finish_table(planner, entry, NULL, events))
			return false;
		for_each (value, &entry->event.values)
			if (!same(value->name, FRAME_VALUE))
				strings_add(&taken, value->name);
		if (!planner->options->is_finished)
			note("%s records the arguments at entry; trace, given this SPEC, shows "
			     "them with %s",
			     entry->event.name, table->event.name);
	}
	bool succeeded = finish_table(planner, table, &taken, events);

	vector_free(&taken);
	return succeeded;
}

static bool plan_cached(const struct planner *planner, struct events *events)
{
	const struct image *image = planner->source->image;
	const char *pattern = planner->spec->point.function;
	struct events cached = {0};
	size_t before = events->count;

	if (!CONFIG_CACHE)
		return fail("%%%s is no SDT marker, and this build has no cache", pattern);
	if (image->identity && !cache_load(image->identity, &cached))
		return false;
	for_each (event, &cached) {
		/* The same build may have been cached from another path. */
		for_each (definition, &event->definitions)
			definition->path = definition->path ? image->name : NULL;
	}
	for_each (event, &cached) {
		const struct event *entry =
		        event->entry ? events_find(&cached, event->group, event->entry) : NULL;

		if (!glob_matches(pattern,
		                  strchr(pattern, ':') ? event_label(event) : event->name) ||
		    events_find(events, event->group, event->name))
			continue;
		if (entry && !events_find(events, entry->group, entry->name))
			*vector_add(events) = *entry;
		*vector_add(events) = *event;
	}
	vector_free(&cached);
	if (events->count > before && planner->spec->event)
		vector_last(events)->name = planner->spec->event;
	for (size_t i = before; i < events->count && planner->spec->group; i++)
		events->items[i].group = planner->spec->group;
	return events->count > before ||
	       fail("the cache has no event %s for %s; add it with --cache first", pattern,
	            image->path);
}

static bool plan_spec(struct planner *planner, struct events *events)
{
	struct spec *spec = planner->spec;
	struct site_options *options = &planner->site_options;
	size_t before = events->count;

	if (spec->point.kind == POINT_MARKER && !after_prefix(spec->point.function, "sdt_"))
		return plan_cached(planner, events);
	if (spec->point.kind == POINT_MARKER && !spec->arguments.count)
		*vector_add(&spec->arguments) =
		        (struct argument){ARGUMENT_PARAMETERS, .text = "$params"};
	for_each (argument, &spec->arguments)
		options->reads_variables |=
		        argument->kind != ARGUMENT_RAW && argument->kind != ARGUMENT_RESULT;
	options->pairs_entries = CONFIG_VALUES && spec->point.kind == POINT_RETURN &&
	                         (options->reads_variables || planner->options->is_timed);
	if (!fill_tables(planner))
		return false;
	if (HAS_DEBUG_SOURCE && planner->fetcher.needs_own_pc) {
		options->avoids_return_probes = true;
		if (!fill_tables(planner))
			return false;
	}
	size_t candidates = 0;

	for_each (table, &planner->tables)
		candidates += !table->is_entry;
	/* Of the functions that a glob finds, those that lack a variable are passed over. */
	for_each (table, &planner->tables) {
		if (table->is_entry)
			continue;
		if (!check_arguments(planner, table, candidates == 1)) {
			if (candidates > 1)
				note("skipped %s: %s", table->event.name, failure());
		} else if (!finish_event(planner, table, events)) {
			return false;
		}
	}
	return events->count > before;
}

static bool plan_in(const struct target_request *target, const char *text, struct spec *spec,
                    const struct plan_options *options, struct events *events)
{
	struct planner planner = {
	        target_open(target),
	        options,
	        text,
	        spec,
	        .fetcher = {.target = target, .at_boot = options->at_boot},
	        .site_options = {.no_inlines = options->no_inlines, .at_boot = options->at_boot}};
	bool succeeded = planner.source && plan_spec(&planner, events);

	arena_release(&planner.fetcher.arena);
	vector_free(&planner.tables);
	vector_free(&planner.visible_names);
	return succeeded;
}

/* The module to try again in, when only it has the function. The failure in hand is kept. */
static const char *loaded_module_of(const struct target_request *target, const char *function)
{
	const char *cause = duplicate(failure());
	struct symbol symbol;
	bool is_found = target->is_live && !target->module && !target->program && function &&
	                image_count_symbols(running_image_open(NULL), function, &symbol) == 1;

	record_failure("%s", cause);
	return is_found ? symbol.module : NULL;
}

bool plan_events(const struct target_request *target, const struct strings *specs,
                 const struct plan_options *options, struct events *events)
{
	struct spec *parsed = allocate(specs->count * sizeof(*parsed));
	struct query *queries = allocate(specs->count * sizeof(*queries));
	size_t query_count = 0;

	for (size_t i = 0; i < specs->count; i++) {
		struct point *point = &parsed[i].point;

		if (!spec_parse(specs->items[i], &parsed[i]))
			return false;
		if (CONFIG_VALUES && options->is_timed) {
			if (point->kind != POINT_ENTRY && point->kind != POINT_RETURN)
				return fail("only a whole function can be timed, not %s",
				            point->text);
			point->kind = POINT_RETURN;
		}
		query_count += point_query(point, &queries[query_count]);
	}
	struct source *source = target_open(target);
	bool succeeded = source && (!source->ops->expect ||
	                            source->ops->expect(source, queries, query_count));

	for (size_t i = 0; succeeded && i < specs->count; i++) {
		struct target_request module = *target;

		succeeded = plan_in(target, specs->items[i], &parsed[i], options, events) ||
		            (HAS_DEBUG_SOURCE &&
		             (module.module = loaded_module_of(target, parsed[i].point.function)) &&
		             plan_in(&module, specs->items[i], &parsed[i], options, events));
	}
	return succeeded;
}
