/* vars: the variables that can be read at a point. */
#include "applets/applet.h"
#include "core/base/json.h"
#include "core/spec/filter.h"
#include "core/value/fetch.h"

/* What the kernel's build adds for each exported symbol. */
#define DEFAULT_FILTER "!__k???tab_* & !__crc_*"

struct entry {
	const char *type, *name;
	const char *ranges; /* with --range */
	bool is_readable, is_parameter;
};

struct entries {
	VECTOR_OF(struct entry);
};

struct survey {
	const struct call *call;
	const struct filter *filter;
	const struct site *site;
	struct entries entries;
};

/* As offsets from the function's symbol, within the scope that was asked about. */
static const char *ranges_of(const struct site *site, const struct variable *variable)
{
	struct function *function = site->function;
	uint64_t base = function->symbol.address;
	struct spans spans = {0};
	struct text text = {0};

	function->source->ops->locate(function->source, function, variable, &spans);
	for_each (span, &spans) {
		for_each (range, &site->owner->ranges) {
			uint64_t start = span->start.address > range->start ? span->start.address
			                                                    : range->start;
			uint64_t end =
			        span->end.address < range->end ? span->end.address : range->end;

			if (start < end && start >= base && !span->location.items->loss)
				text_add(&text, "%s%" PRIu64 "-%" PRIu64, text.count ? "," : "",
				         start - base, end - base);
		}
	}
	vector_free(&spans);
	return text_finish(&text);
}

static void consider(struct survey *survey, const struct variable *variable)
{
	const struct site *site = survey->site;
	struct text type = {0};

	if (!filter_matches(survey->filter, variable->name))
		return;
	struct entry entry = {.name = variable->name,
	                      .is_parameter = variable->is_parameter,
	                      .is_readable =
	                              variable_is_readable(&survey->call->target, site, variable)};

	if (call_has(survey->call, &range_flag))
		entry.ranges = ranges_of(site, variable);
	if ((entry.is_readable || (entry.ranges && *entry.ranges)) &&
	    type_spell(site->function->source, variable->type, &type)) {
		entry.type = text_finish(&type);
		*vector_add(&survey->entries) = entry;
	}
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *first = left, *second = right;
	int order = strcmp(first->type, second->type);

	return order ? order : strcmp(first->name, second->name);
}

static bool survey_site(struct survey *survey)
{
	const struct site *site = survey->site;
	struct visible visible = {0};
	struct variables globals = {0};

	survey->entries.count = 0;
	site_variables(site, &visible);
	for_each (variable, &visible)
		if ((*variable)->is_parameter || site->kind != SITE_PAIRED_ENTRY)
			consider(survey, *variable);
	bool succeeded =
	        !call_has(survey->call, &externs_flag) || site_globals(site, "*", &globals);

	for_each (global, &globals)
		if (!site_variable(site, global->name))
			consider(survey, global);
	vector_sort(&survey->entries, compare_entries);
	vector_free(&visible);
	vector_free(&globals);
	return succeeded;
}

static void print_block(const struct survey *survey)
{
	print("\t@<%s>\n", site_label(survey->site));
	for_each (entry, &survey->entries) {
		if (entry->ranges)
			print("\t\t[%s]\t%s\t%s\t@<%s+[%s]>\n", entry->is_readable ? "VAL" : "OPT",
			      entry->type, entry->name,
			      survey->site->function->symbol.name
			              ? survey->site->function->symbol.name
			              : "",
			      entry->ranges);
		else
			print("\t\t%s\t%s\n", entry->type, entry->name);
	}
	if (!survey->entries.count)
		print("\t\t(No matched variables)\n");
}

static void print_json(const struct survey *survey)
{
	struct text json = {0};

	for_each (entry, &survey->entries) {
		json_open(&json, NULL, '{');
		json_string(&json, "site", site_label(survey->site));
		json_string(&json, "name", entry->name);
		json_string(&json, "type", entry->type);
		json_bool(&json, "parameter", entry->is_parameter);
		if (entry->ranges) {
			json_bool(&json, "readable", entry->is_readable);
			json_string(&json, "ranges", entry->ranges);
		}
		json_print(&json);
	}
	vector_free(&json);
}

static bool show_point(struct survey *survey, struct source *source, const struct point *point)
{
	const struct call *call = survey->call;
	struct site_search search = {source, &call->target, point,
	                             .options = {.no_inlines = call_has(call, &no_inlines_flag),
	                                         .reads_variables = true,
	                                         .pairs_entries = true}};
	const char *lack = NULL;
	bool succeeded = true, has_heading = false;

	while (succeeded && (survey->site = sites_next(&search))) {
		/* A return can show the parameters that its entry sees. */
		if (survey->site->kind >= SITE_RETURN_PROBE)
			continue;
		if (survey->site->function->lacks_variables) {
			lack = survey->site->function->lacks_variables;
			continue;
		}
		succeeded = survey_site(survey);
		if (CONFIG_JSON && call_has(call, &json_flag)) {
			print_json(survey);
		} else {
			if (!has_heading)
				print("Available variables at %s\n", point->text);
			print_block(survey);
		}
		has_heading = true;
	}
	return sites_end(&search) && succeeded &&
	       (has_heading || fail("no variables are known at %s: %s", point->text, lack));
}

static int run(struct call *call)
{
	const char *filter = call_value(call, &filter_flag);
	struct survey survey = {call, .filter = filter_parse(filter ? filter : DEFAULT_FILTER)};
	struct point *points = allocate(call->words.count * sizeof(*points));

	if (!call->words.count)
		return misuse(call, "name a function or a line");
	if (!survey.filter)
		return wrong_call(call);
	for (size_t i = 0; i < call->words.count; i++)
		if (!point_parse(call->words.items[i], &points[i]))
			return wrong_call(call);
	struct source *source = target_open(&call->target);
	bool succeeded = source;

	for (size_t i = 0; succeeded && i < call->words.count; i++)
		succeeded = show_point(&survey, source, &points[i]);
	return status_of(succeeded);
}

const struct applet vars_applet = {
        .name = "vars",
        .summary = "Show the variables that can be read at a point",
        .usage = "POINT...",
        .example = "-k vmlinux do_sys_openat2:24",
        .flags = (const struct flag *const[]){&externs_flag, &range_flag, &filter_flag,
                                              &no_inlines_flag, &json_flag, NULL},
        .takes_target = true,
        .run = run,
};
