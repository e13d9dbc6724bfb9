#include "core/definition/event.h"

struct event *events_find(const struct events *events, const char *group, const char *name)
{
	for (size_t i = events->count; i-- > 0;)
		if (same(events->items[i].name, name) && same(events->items[i].group, group))
			return &events->items[i];
	return NULL;
}

const char *event_label(const struct event *event)
{
	return format("%s:%s", event->group, event->name);
}

static bool is_made_of(const char *what, const char *name, size_t limit, char also_allowed)
{
	size_t length = 0;

	while (is_name_character(name[length]) || (length && name[length] == also_allowed))
		length++;
	return (length && !name[length] && length <= limit && !is_digit(*name)) ||
	       fail("'%s' cannot name %s; use up to %zu letters, digits and _, with no digit first",
	            name, what, limit);
}

bool name_is_valid(const char *what, const char *name, size_t limit)
{
	return is_made_of(what, name, limit, '_');
}

/* Others' groups may have dashes. */
bool event_names_are_valid(const struct event *event)
{
	return is_made_of("a group", event->group, MAX_EVENT_NAME, '-') &&
	       name_is_valid("an event", event->name, MAX_EVENT_NAME);
}

void event_name_split(char *text, const char **group, const char **name)
{
	char *slash = strchr(text, '/');

	*name = slash ? slash + 1 : text;
	if (slash) {
		*slash = '\0';
		*group = text;
	}
}

const char *numbered_name(const char *name, unsigned number)
{
	const char *suffix = format("_%u", number);

	return format("%.*s%s", MAX_EVENT_NAME - (int)strlen(suffix), name, suffix);
}
