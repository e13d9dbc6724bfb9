#include "applets/applet.h"
#include "core/base/near.h"
#include "core/definition/cache.h"
#include "core/kernel/probes.h"
#include "core/kernel/tracefs.h"
#include "core/spec/filter.h"

struct filters {
	VECTOR_OF(const struct filter *);
};

static bool any_matches(const struct filters *filters, const struct event *event,
                        bool own_groups_only)
{
	for_each (filter, filters)
		if (filter_matches_event(*filter, event->group, event->name, own_groups_only))
			return true;
	return false;
}

static bool choose(const struct call *call, const struct filters *filters, const struct events *all,
                   struct events *chosen)
{
	struct near near = {.wanted = call->words.items[0]};
	bool has_group = strpbrk(near.wanted, ":/");
	struct text spared = {0};

	for_each (event, all) {
		const char *name = event_label(event);

		if (any_matches(filters, event, !call->as_perf))
			*vector_add(chosen) = *event;
		else if (any_matches(filters, event, false))
			text_add(&spared, " %s", name);
		near_offer(&near, has_group ? name : event->name);
	}
	if (spared.count)
		note("left in other groups (name the group, or use '*:*'):%s", spared.items);
	return chosen->count ||
	       fail("no event matches '%s'%s", call_text(call), near_advice(&near));
}

static bool delete_events(const struct call *call, const struct filters *filters)
{
	bool in_cache = CONFIG_CACHE && call_has(call, &cache_flag);
	bool force = call_has(call, &force_flag), dry_run = call_has(call, &dry_run_flag);
	struct events all = {0}, chosen = {0};

	if (!(in_cache ? cache_load(NULL, &all) : tracefs_attach() && probes_read(&all)) ||
	    !choose(call, filters, &all, &chosen))
		return false;
	for_each (event, &chosen)
		if (!in_cache && !probe_is_removable(event, force))
			return false;
	for_each (event, &chosen) {
		if (!dry_run && !(in_cache ? cache_remove(event) : probe_remove(event, force)))
			return false;
		note("%s %sevent: %s:%s", dry_run ? "Would remove" : "Removed",
		     in_cache ? "cached " : "", event->group, event->name);
	}
	return true;
}

static int run(struct call *call)
{
	struct filters filters = {0};

	if (!call->words.count)
		return misuse(call, "name the events to remove; '*' is all of probebox's");
	for_each (word, &call->words) {
		const struct filter *filter = filter_parse(*word);

		if (!filter)
			return wrong_call(call);
		*vector_add(&filters) = filter;
	}
	return status_of(delete_events(call, &filters));
}

const struct applet del_applet = {
        .name = "del",
        .summary = "Remove probe events",
        .usage = "[GROUP:]EVENT...",
        .example = "'vfs_*'",
        .flags = (const struct flag *const[]){&force_flag, &dry_run_flag, &cache_flag, NULL},
        .run = run,
};
