#include "core/trace/channel_set.h"

#include <elf.h>

#include "core/base/near.h"
#include "core/events/catalog.h"
#include "core/kernel/probes.h"
#include "core/kernel/tracefs.h"
#include "core/trace/workspace.h"

struct channel *channels;

static struct {
	VECTOR_OF(struct channel *);
} by_id;

struct channel *channel_find(uint16_t id)
{
	return id < by_id.count ? by_id.items[id] : NULL;
}

/* Gives the channel that its event already has, if there is one. NULL on failure. */
static struct channel *enlist(struct channel *channel)
{
	static struct channel **end = &channels;
	uint16_t id = channel->format.id;

	while (by_id.count <= id)
		vector_add(&by_id);
	if (by_id.items[id])
		return by_id.items[id];
	*end = by_id.items[id] = channel;
	end = &channel->next;
	return channel_prepare(channel) ? channel : NULL;
}

static struct channel *new_channel(const char *group, const char *name)
{
	struct channel *channel = allocate(sizeof(*channel));

	channel->format.group = group;
	channel->name = channel->format.name = name;
	return channel;
}

/* The channel is not shown unless it already was. NULL on failure. */
static struct channel *add(const char *group, const char *name, const struct event *probe)
{
	struct channel *channel = new_channel(group, name);

	channel->probe = probe;
	if (probe && probe->shown_as)
		channel->name = probe->shown_as;
	return catalog_format(&channel->format) ? enlist(channel) : NULL;
}

static bool add_shown(const char *group, const char *name, const struct event *probe)
{
	struct channel *channel = add(group, name, probe);

	if (channel)
		channel->is_shown = true;
	return channel;
}

/* The definitions of an event that somebody else added; NULL for a tracepoint. */
static const struct event *existing_probe(const char *group, const char *name)
{
	static struct events probes;
	static bool is_read;

	if (!is_read)
		probes_read(&probes);
	is_read = true;
	return events_find(&probes, group, name);
}

/*
 * arm's trampoline does not save the stack pointer. The others have given a true one since a little
 * before events' names became optional.
 */
static bool kretprobes_know_their_frame(void)
{
	const struct arch *arch = arch_of_running_kernel();
	const char *readme = arch && arch->machine != EM_ARM ? read_kernel_file("README") : NULL;

	return readme && strstr(readme, "/][<event>]");
}

/* Where a kernel has no events of several sites, an entry is several numbered events. */
static bool tie_to_entry(struct channel *channel)
{
	for (struct channel *other = channels; other; other = other->next) {
		if (other == channel || !same(other->name, channel->probe->entry) ||
		    !same(other->format.group, channel->format.group) || !other->frame)
			continue;
		if (!channel->entry)
			channel->entry = other;
		other->entry = channel->entry;
		other->is_shown = false;
		other->is_entry = true;
		other->keeps_order = !channel->is_in_program &&
		                     channel->probe->definitions.items->is_return &&
		                     !kretprobes_know_their_frame();
	}
	return (channel->entry && channel->frame) ||
	       fail("%s cannot be paired with its entry, %s; make the definitions again",
	            channel->name, channel->probe->entry);
}

bool channels_add_installed(const struct events *events)
{
	for_each (event, events)
		if (!add_shown(event->group, event->name, event))
			return false;
	for (struct channel *channel = channels; channel; channel = channel->next)
		if (CONFIG_VALUES && channel->probe->entry && !tie_to_entry(channel))
			return false;
	return true;
}

bool channels_add_matching(const char *pattern)
{
	static struct strings groups, names;
	size_t length = strcspn(pattern, ":/");
	const char *wanted_group = pattern[length] ? copy_string(pattern, length) : "*";
	struct near near = {.wanted = pattern[length] ? pattern + length + 1 : pattern};
	bool is_found = false;

	if (!groups.count)
		tracefs_list("events", &groups);
	for_each (group, &groups) {
		/* ftrace's own records cannot be enabled. Other traces must be free to remove
		 * theirs. */
		if (!glob_matches(wanted_group, *group) || same(*group, "ftrace") ||
		    after_prefix(*group, WORKSPACE_PREFIX))
			continue;
		catalog_list(*group, &names);
		for_each (name, &names) {
			near_offer(&near, *name);
			if (!glob_matches(near.wanted, *name))
				continue;
			if (!add_shown(*group, *name, existing_probe(*group, *name)))
				return false;
			is_found = true;
		}
	}
	const char *advice = near_advice(&near);

	return is_found || fail("no event matches %s%s", pattern,
	                        *advice ? advice : "; tracefs lists them in available_events");
}

bool channels_add_namer(const char *name)
{
	struct channel *channel = add("task", name, NULL);

	if (channel)
		channel->names_threads = true;
	return channel;
}

/* An event that was made at boot may have no folder, but gets one in any new instance. */
static bool find_names(uint16_t id, const char **group, const char **name)
{
	static bool has_instance;

	if (catalog_find(id, group, name))
		return true;
	if (has_instance)
		return false;
	has_instance = true;
	const char *instance = workspace_claim() ? workspace_make_instance() : NULL;

	if (instance)
		catalog_move(instance);
	return catalog_find(id, group, name);
}

struct channel *channel_discover(uint16_t id)
{
	const char *group, *name;

	if (find_names(id, &group, &name))
		add(group, name, existing_probe(group, name));
	struct channel *channel = channel_find(id);

	if (!channel) {
		channel = new_channel("", format("unknown_%u", id));
		channel->format.id = id;
		*vector_add(&channel->format.fields) = (struct event_field){
		        PLACED_TRAILING,  STYLE_HEX,       .element_size = 1,
		        .is_array = true, .name = "bytes", .offset = PAYLOAD_HEADER_SIZE};
		enlist(channel);
	}
	channel->is_shown = true;
	return channel;
}
