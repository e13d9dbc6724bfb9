#include "core/trace/channels.h"

#include "core/base/near.h"
#include "core/events/catalog.h"
#include "core/trace/tasks.h"
#include "core/trace/workspace.h"

/* Where the id is in the list, or belongs. */
static size_t position_of(const struct channels *channels, uint16_t id)
{
	size_t low = 0, high = channels->list.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (channels->list.items[middle]->format.id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct channel *channels_find(const struct channels *channels, uint16_t id)
{
	size_t position = position_of(channels, id);

	return position < channels->list.count && channels->list.items[position]->format.id == id
	               ? channels->list.items[position]
	               : NULL;
}

static struct channel *insert(struct channels *channels, const struct event_format *event,
                              const struct event *probe)
{
	struct channel *channel = allocate(sizeof(*channel));
	size_t position = position_of(channels, event->id);

	channel->format = *event;
	channel->name = probe && probe->shown_as ? probe->shown_as : event->name;
	channel->probe = probe;
	for (struct channel **slot = vector_add(&channels->list);
	     slot > channels->list.items + position; slot--)
		slot[0] = slot[-1];
	channels->list.items[position] = channel;
	return channel_prepare(channel) ? channel : NULL;
}

/* The channel is not shown unless it already was. NULL on failure. */
static struct channel *add(struct channels *channels, const char *group, const char *name,
                           const struct event *probe)
{
	struct event_format event = {group, name, .layout = channels->layout};

	if (!catalog_format(&event))
		return NULL;
	struct channel *known = channels_find(channels, event.id);

	if (known) {
		vector_free(&event.fields);
		return known;
	}
	for_each (other, &channels->known_probes)
		if (same(other->group, group) && same(other->name, name))
			probe = other;
	return insert(channels, &event, probe);
}

/* Where a kernel has no events of several sites, an entry is several numbered events. */
static bool tie_to_entry(struct channels *channels, struct channel *channel)
{
	for_each (item, &channels->list) {
		struct channel *other = *item;

		if (other == channel || !same(other->name, channel->probe->entry) ||
		    !same(other->format.group, channel->format.group) || !other->frame.name)
			continue;
		if (!channel->entry)
			channel->entry = other;
		other->entry = channel->entry;
		other->is_shown = false;
		other->is_entry = true;
		other->keeps_order = !channel_is_in_program(channel) &&
		                     channel->probe->definitions.items->is_return;
	}
	return (channel->entry && channel->frame.name) ||
	       fail("%s cannot be paired with its entry, %s; make the definitions again",
	            channel->name, channel->probe->entry);
}

bool channels_add_installed(struct channels *channels, const struct events *events)
{
	for_each (event, events) {
		struct channel *channel = add(channels, event->group, event->name, event);

		if (!channel)
			return false;
		channel->is_shown = true;
	}
	for_each (channel, &channels->list)
		if (CONFIG_VALUES && (*channel)->probe->entry && !tie_to_entry(channels, *channel))
			return false;
	return true;
}

/* ftrace's own records cannot be enabled, and other traces must be free to remove their events. */
static void list_groups(const char *pattern, struct strings *groups)
{
	size_t kept = 0;

	catalog_list("events", pattern, groups);
	for_each (group, groups)
		if (!same(*group, "ftrace") && !after_prefix(*group, WORKSPACE_PREFIX))
			groups->items[kept++] = *group;
	groups->count = kept;
}

bool channels_add_matching(struct channels *channels, const char *pattern)
{
	size_t length = strcspn(pattern, ":/");
	const char *wanted = pattern[length] ? pattern + length + 1 : pattern;
	struct strings groups = {0}, names = {0};
	struct near near = {.wanted = wanted};
	bool is_found = false, succeeded = true;

	list_groups(pattern[length] ? copy_string(pattern, length) : "*", &groups);
	for_each (group, &groups) {
		names.count = 0;
		catalog_list(format("events/%s", *group), "*", &names);
		for_each (name, &names) {
			near_offer(&near, *name);
			if (!succeeded || !glob_matches(wanted, *name))
				continue;
			struct channel *channel = add(channels, *group, *name, NULL);

			if (channel)
				channel->is_shown = is_found = true;
			else
				succeeded = false;
		}
	}
	vector_free(&groups);
	vector_free(&names);
	const char *advice = near_advice(&near);

	return succeeded &&
	       (is_found || fail("no event matches %s%s", pattern,
	                         *advice ? advice : "; tracefs lists them in available_events"));
}

void channels_add_task_events(struct channels *channels)
{
	channels->task_created = add(channels, "task", TASK_CREATED, NULL);
	channels->task_renamed = add(channels, "task", TASK_RENAMED, NULL);
}

struct channel *channels_discover(struct channels *channels, uint16_t id)
{
	struct event_format unknown = {"", format("unknown_%u", id), id,
	                               .layout = channels->layout};
	const char *group, *name;
	struct channel *channel =
	        catalog_find(id, &group, &name) ? add(channels, group, name, NULL) : NULL;

	if (!channel || channel->format.id != id) {
		*vector_add(&unknown.fields) = (struct event_field){
		        "bytes",           PAYLOAD_HEADER_SIZE, .placement = PLACED_TRAILING,
		        .element_size = 1, .is_array = true,    .conversion = 'x'};
		channel = insert(channels, &unknown, NULL);
	}
	channel->is_shown = true;
	return channel;
}
