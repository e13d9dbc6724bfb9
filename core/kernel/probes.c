/* Reading and removing the kernel's probe events. */
#include "core/kernel/probes.h"

#include <errno.h>

#include "core/kernel/tracefs.h"

enum probe_kind probe_kind_of(const struct event *event)
{
	return event->definitions.count && event->definitions.items->path ? UPROBE : KPROBE;
}

const char *probe_file(enum probe_kind kind)
{
	return kind == UPROBE ? "uprobe_events" : "kprobe_events";
}

bool probes_are_configured(enum probe_kind kind)
{
	return tracefs_has(probe_file(kind)) || errno != ENOENT ||
	       fail("this kernel has no %s; build it with CONFIG_%s_EVENTS", probe_file(kind),
	            kind == UPROBE ? "UPROBE" : "KPROBES and CONFIG_KPROBE");
}

/* A kernel may have either kind alone. */
static bool read_if_configured(enum probe_kind kind, const char *name, struct text *text)
{
	return !probes_are_configured(kind) || tracefs_read(name, text);
}

bool probes_read(struct events *events)
{
	if (!probes_are_configured(UPROBE) && !probes_are_configured(KPROBE))
		return false;
	for (enum probe_kind kind = KPROBE; kind < PROBE_KINDS; kind++) {
		struct text text = {0};

		if (!read_if_configured(kind, probe_file(kind), &text))
			return false;
		events_parse_listing(text_finish(&text), events);
	}
	return true;
}

/* The event's directories where it is enabled, or held by a trigger. */
struct uses {
	struct strings enabled, triggered;
};

static void find_uses(const struct event *event, struct uses *uses)
{
	static struct strings instances;
	static bool is_listed;
	struct text text = {0};

	if (!is_listed)
		tracefs_list("instances", &instances);
	is_listed = true;
	for (size_t i = 0; i <= instances.count; i++) {
		const char *directory = format("%s%s%sevents/%s/%s", i ? "instances/" : "",
		                               i ? instances.items[i - 1] : "", i ? "/" : "",
		                               event->group, event->name);

		text_cut(&text, 0);
		/* An instance may vanish meanwhile. */
		if (!tracefs_read(format("%s/enable", directory), &text) || !text.count)
			continue;
		if (text.items[0] == '1')
			strings_add(&uses->enabled, directory);
		if (text.items[1] == '*')
			strings_add(&uses->triggered, directory);
	}
	vector_free(&text);
}

struct count {
	const char *group, *name; /* NULL once it was handed out */
	uint64_t hits, misses;
};

static struct {
	VECTOR_OF(struct count);
} counts;

/* A profile names no groups, but has a line for each line of the events file, in the same order. */
static bool read_counts(enum probe_kind kind)
{
	struct text listing = {0}, profile = {0};

	if (!read_if_configured(kind, probe_file(kind), &listing) ||
	    !read_if_configured(kind, kind == UPROBE ? "uprobe_profile" : "kprobe_profile",
	                        &profile))
		return false;
	char *sites = text_finish(&listing), *rows = profile.items, *site, *row;

	while ((site = next_line(&sites)) && (row = next_line(&rows))) {
		struct count count = {0};
		char *name = next_word(&site), *colon = name ? strchr(name, ':') : NULL;

		if (kind == UPROBE)
			next_word(&row);
		if (!colon)
			continue;
		event_name_split(colon + 1, &count.group, &count.name);
		if (!same(next_word(&row), count.name))
			continue;
		const char *hits = next_word(&row), *misses = next_word(&row);

		if (hits && parse_number(hits, &count.hits) &&
		    (!misses || parse_number(misses, &count.misses)))
			*vector_add(&counts) = count;
	}
	vector_free(&profile);
	return true;
}

static bool take_counts(const struct event *event, struct probe_state *state)
{
	bool found = false;

	for_each (count, &counts) {
		if (!same(count->name, event->name) || !same(count->group, event->group))
			continue;
		state->hits += count->hits;
		state->misses += count->misses;
		count->name = NULL;
		found = true;
	}
	return found;
}

static void free_uses(struct uses *uses)
{
	vector_free(&uses->enabled);
	vector_free(&uses->triggered);
}

bool probe_state(const struct event *event, struct probe_state *state)
{
	struct uses uses = {0};

	find_uses(event, &uses);
	*state = (struct probe_state){.is_enabled = uses.enabled.count > 0};
	free_uses(&uses);
	if (take_counts(event, state))
		return true;
	counts.count = 0;
	if (!read_counts(KPROBE) || !read_counts(UPROBE))
		return false;
	take_counts(event, state);
	return true;
}

static bool may_remove(const struct event *event, const struct uses *uses, bool disable)
{
	if (uses->triggered.count)
		return fail("%s:%s is held by a trigger; see %s/%s/trigger, and write each there "
		            "again after a '!'",
		            event->group, event->name, tracefs_root(), uses->triggered.items[0]);
	return disable || !uses->enabled.count ||
	       fail("%s:%s is enabled (%s/enable); -f disables it first", event->group, event->name,
	            uses->enabled.items[0]);
}

bool probe_is_removable(const struct event *event, bool disable)
{
	struct uses uses = {0};

	find_uses(event, &uses);
	bool is_removable = may_remove(event, &uses, disable);

	free_uses(&uses);
	return is_removable;
}

static bool set_enabled(const struct strings *directories, const char *value)
{
	for_each (directory, directories)
		if (!tracefs_write(format("%s/enable", *directory), value))
			return false;
	return true;
}

bool probe_remove(const struct event *event, bool disable)
{
	struct uses uses = {0};

	/* With no name after it, the group as a whole would go. */
	if (!event_names_are_valid(event))
		return false;
	find_uses(event, &uses);
	bool succeeded = may_remove(event, &uses, disable) && set_enabled(&uses.enabled, "0");

	if (succeeded && !tracefs_write(probe_file(probe_kind_of(event)),
	                                format("-:%s/%s\n", event->group, event->name))) {
		int error = errno;

		set_enabled(&uses.enabled, "1");
		succeeded = fail("cannot remove %s:%s: %s", event->group, event->name,
		                 error == EBUSY
		                         ? "trace, perf or an eprobe is using it; stop that first"
		                         : strerror(error));
	}
	free_uses(&uses);
	return succeeded;
}
