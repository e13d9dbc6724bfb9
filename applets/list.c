/* list: the events that exist, mapped back to the source. */
#include "applets/applet.h"
#include "core/base/json.h"
#include "core/definition/cache.h"
#include "core/kernel/probes.h"
#include "core/kernel/tracefs.h"
#include "core/plan/describe.h"
#include "core/spec/filter.h"

/* By name, with return probes last. */
static int compare_events(const void *left, const void *right)
{
	const struct event *first = left, *second = right;
	int order = first->definitions.items->is_return - second->definitions.items->is_return;

	if (!order)
		order = strcmp(first->group, second->group);
	return order ? order : strcmp(first->name, second->name);
}

static const char *point_text(const struct definition *definition, const struct description *place)
{
	struct text text = {0};

	if (!place->function)
		text_add(&text, definition->path ? "%#" PRIx64 : "an address", place->offset);
	else if (place->offset)
		text_add(&text, "%s+%" PRIu64, place->function, place->offset);
	else if (place->relative_line)
		text_add(&text, "%s:%" PRIu32, place->function, place->relative_line);
	else
		text_append(&text, place->function);
	if (definition->is_return)
		text_add(&text, "%%return");
	if (place->file)
		text_add(&text, "@%s", place->file);
	return text_finish(&text);
}

static void print_site(const struct event *event, const struct definition *definition,
                       const struct description *place, const struct probe_state *state)
{
	const char *target = definition->path ? definition->path : definition->module;

	print("  %-20s (on %s", event_label(event), point_text(definition, place));
	if (target)
		print(" in %s", target);
	for_each (field, &definition->fields)
		print(" %s%s", field == definition->fields.items ? "with " : "",
		      field->name ? field->name : field->fetch);
	if (state)
		print(") %s, %" PRIu64 " hits, %" PRIu64 " missed\n",
		      state->is_enabled ? "enabled" : "disabled", state->hits, state->misses);
	else
		print(")\n");
}

static void print_site_json(const struct event *event, const struct definition *definition,
                            const struct description *place, const struct probe_state *state)
{
	struct text json = {0};

	json_open(&json, NULL, '{');
	json_string(&json, "group", event->group);
	json_string(&json, "event", event->name);
	json_string(&json, "point", point_text(definition, place));
	json_string(&json, "function", place->function);
	json_string(&json, "file", place->file);
	if (place->file)
		json_number(&json, "line", place->line.line);
	else
		json_string(&json, "line", NULL);
	json_string(&json, "module", definition->module);
	json_string(&json, "path", definition->path);
	json_bool(&json, "return", definition->is_return);
	json_open(&json, "args", '[');
	for_each (field, &definition->fields)
		json_string(&json, NULL, field->name ? field->name : field->fetch);
	json_close(&json, ']');
	if (state) {
		json_bool(&json, "enabled", state->is_enabled);
		json_number(&json, "hits", state->hits);
		json_number(&json, "misses", state->misses);
	}
	json_print(&json);
	vector_free(&json);
}

static bool list_live(struct call *call, const struct filter *filter, bool as_json)
{
	const struct target_request *target = &call->target;
	bool with_state = as_json || verbosity == VERBOSE;
	struct events events = {0};
	struct probe_state state;
	struct description place;

	call->target.is_live = true;
	/* A file that was named must be right; one that is only looked for may be absent. */
	if (!tracefs_attach() ||
	    ((target->kernel || target->module || target->program) && !target_open(target)) ||
	    !probes_read(&events))
		return false;
	vector_sort(&events, compare_events);
	for_each (event, &events) {
		if (!filter_matches_event(filter, event->group, event->name, false))
			continue;
		if (with_state && !probe_state(event, &state))
			return false;
		for_each (definition, &event->definitions) {
			describe_definition(target, event, definition, &place);
			(CONFIG_JSON && as_json ? print_site_json : print_site)(
			        event, definition, &place, with_state ? &state : NULL);
		}
	}
	return true;
}

static bool list_cached(const struct filter *filter, bool as_json)
{
	const char *identity = NULL;
	struct events events = {0};

	if (!cache_load(NULL, &events))
		return false;
	for_each (event, &events) {
		const struct definition *first = event->definitions.items;
		const char *target = first->path     ? first->path
		                     : first->module ? first->module
		                                     : "[kernel.kallsyms]";
		const char *spec = event->spec ? event->spec : "";
		const char *after_name = spec + strcspn(spec, "=;+@% ");
		struct text json = {0};

		if (!filter_matches_event(filter, event->group, event->name, false))
			continue;
		if (*after_name == '=')
			spec = after_name + 1;
		if (as_json) {
			json_open(&json, NULL, '{');
			json_string(&json, "group", event->group);
			json_string(&json, "event", event->name);
			json_string(&json, "spec", spec);
			json_string(&json, "target", target);
			json_string(&json, "build_id", event->identity);
			json_print(&json);
			vector_free(&json);
			continue;
		}
		if (!same(identity, event->identity))
			print("%s (%s):\n", target, identity = event->identity);
		print("%s:%s=%s\n", event->group, event->name, spec);
	}
	return true;
}

static int run(struct call *call)
{
	const struct filter *filter = filter_parse(call->words.count ? call_text(call) : "*");
	bool as_json = CONFIG_JSON && call_has(call, &json_flag);

	if (!filter)
		return wrong_call(call);
	return status_of(CONFIG_CACHE && call_has(call, &cache_flag)
	                         ? list_cached(filter, as_json)
	                         : list_live(call, filter, as_json));
}

const struct applet list_applet = {
        .name = "list",
        .summary = "Show the events that exist; -v adds their states and counts",
        .usage = "[FILTER]",
        .example = "-k vmlinux 'vfs_*'",
        .flags = (const struct flag *const[]){&json_flag, &cache_flag, NULL},
        .takes_target = true,
        .run = run,
};
