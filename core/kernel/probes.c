/* Reading and removing the kernel's probe events. */
#include "core/kernel/probes.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/kernel/tracefs.h"

#define IN_USE "trace, perf or an eprobe is using it; stop that first"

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

static uint64_t next_count(char **row)
{
	const char *word = next_word(row);
	uint64_t count;

	return word && parse_number(word, &count) ? count : 0;
}

/* A profile names no groups, but has a row for each line of the events file, in the same order. */
static void add_counts(struct event *event, enum probe_kind kind, char *row)
{
	if (kind == UPROBE)
		next_word(&row);
	if (!same(next_word(&row), event->name))
		return;
	event->hits += next_count(&row);
	event->misses += next_count(&row);
}

static bool read_kind(enum probe_kind kind, struct events *events)
{
	char *rows = tracefs_text(kind == UPROBE ? "uprobe_profile" : "kprobe_profile");
	char *lines = tracefs_text(probe_file(kind));

	for (char *line; (line = next_line(&lines));) {
		struct event *event = events_add_listed(events, line);
		char *row = next_line(&rows);

		if (event && row)
			add_counts(event, kind, row);
	}
	return lines;
}

bool probes_read(struct events *events)
{
	/* A kernel may have either kind alone. */
	bool has_uprobes = probes_are_configured(UPROBE);

	return (probes_are_configured(KPROBE) ? read_kind(KPROBE, events) : has_uprobes) &&
	       (!has_uprobes || read_kind(UPROBE, events));
}

struct uses {
	struct strings enabled; /* each instance where it is: "", or "instances/NAME/" */
	const char *triggered;  /* the event's folder in one where a trigger holds it */
};

/* The result lasts until the next call. */
static const struct uses *find_uses(const struct event *event)
{
	static struct strings instances;
	static struct text state;
	static struct uses uses;
	static bool is_listed;

	if (!is_listed)
		tracefs_list("instances", &instances);
	is_listed = true;
	uses.enabled.count = 0;
	uses.triggered = NULL;
	for (size_t i = 0; i <= instances.count; i++) {
		const char *instance = i ? format("instances/%s/", instances.items[i - 1]) : "";
		const char *folder = format("%sevents/%s/%s", instance, event->group, event->name);
		bool is_enabled;

		state.count = 0;
		text_append(&state, "\n");
		if (tracefs_read(format("%s/enable", folder), &state)) {
			is_enabled = strchr(state.items, '1');
			if (strchr(state.items, '*'))
				uses.triggered = folder;
		} else {
			/* An event that was set at boot may have no folder. */
			tracefs_read(format("%sset_event", instance), &state);
			is_enabled =
			        strstr(state.items, format("\n%s:%s\n", event->group, event->name));
		}
		if (is_enabled)
			strings_add(&uses.enabled, instance);
	}
	return &uses;
}

bool probe_is_enabled(const struct event *event)
{
	return find_uses(event)->enabled.count;
}

bool probe_state(const struct event *event, struct probe_state *state)
{
	static struct events unasked;
	struct event *listed = events_find(&unasked, event->group, event->name);

	if (!listed) {
		unasked.count = 0;
		if (!probes_read(&unasked))
			return false;
		listed = events_find(&unasked, event->group, event->name);
	}
	*state = (struct probe_state){.is_enabled = probe_is_enabled(event)};
	if (listed) {
		state->hits = listed->hits;
		state->misses = listed->misses;
		listed->name = NULL;
	}
	return true;
}

/* A `sign` of "!" disables, and "" enables. */
static bool switch_event(const struct event *event, const char *instance, const char *sign)
{
	return tracefs_write(format("%sset_event", instance),
	                     format("%s%s:%s\n", sign, event->group, event->name));
}

/*
 * The kernel notices that perf holds an event only at its last site, and by then has freed the
 * others. If those are uprobes, it goes on using them. The one sign beforehand is that ftrace
 * cannot enable the event; trying that in an instance of our own leaves other buffers alone.
 */
static bool is_free_of_perf(const struct event *event)
{
	const char *instance = format("instances/probebox_del_%d/", getpid());
	const char *path = format("%s/%s", tracefs_root(), instance);
	sigset_t all, previous;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &previous);
	bool is_free = mkdir(path, 0700) == 0
	                       ? switch_event(event, instance, "") || errno != EINTR || fail(IN_USE)
	                       : fail_errno("cannot make %s", path);

	rmdir(path);
	sigprocmask(SIG_SETMASK, &previous, NULL);
	return is_free;
}

static bool cannot_remove(const struct event *event, const char *cause)
{
	return fail("cannot remove %s:%s: %s", event->group, event->name, cause);
}

static bool may_remove(const struct event *event, const struct uses *uses, bool disable)
{
	if (uses->triggered)
		return fail("%s:%s is held by a trigger; see %s/%s/trigger, and write each there "
		            "again after a '!'",
		            event->group, event->name, tracefs_root(), uses->triggered);
	if (uses->enabled.count)
		return disable || fail("%s:%s is enabled (%sset_event); -f disables it first",
		                       event->group, event->name, uses->enabled.items[0]);
	return probe_kind_of(event) == KPROBE || event->definitions.count == 1 ||
	       is_free_of_perf(event) || cannot_remove(event, failure());
}

bool probe_is_removable(const struct event *event, bool disable)
{
	return may_remove(event, find_uses(event), disable);
}

const char *probe_deletion(const struct event *event)
{
	return format("-:%s/%s\n", event->group, event->name);
}

bool probe_remove(const struct event *event, bool disable)
{
	const char *file = probe_file(probe_kind_of(event));
	const struct uses *uses = find_uses(event);
	bool is_disabled = true;

	/* With no name after it, the group as a whole would go. */
	if (!event_names_are_valid(event) || !may_remove(event, uses, disable))
		return false;
	for_each (instance, &uses->enabled)
		is_disabled = is_disabled && switch_event(event, *instance, "!");
	if (is_disabled && tracefs_write(file, probe_deletion(event)))
		return true;
	int error = errno;

	/* A busy event has lost all but its last site. */
	for_each (site, &event->definitions) {
		const char *line = definition_line(event, site);

		if (error == EBUSY && line && site != vector_last(&event->definitions))
			tracefs_write(file, line);
	}
	for_each (instance, &uses->enabled)
		switch_event(event, *instance, "");
	return cannot_remove(event, error == EBUSY ? IN_USE : strerror(error));
}
