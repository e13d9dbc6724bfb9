#include "core/definition/event.h"

struct event *events_find(const struct events *events, const char *group, const char *name)
{
	for (size_t i = events->count; i-- > 0;)
		if (same(events->items[i].name, name) && same(events->items[i].group, group))
			return &events->items[i];
	return NULL;
}

static bool is_valid_name(const char *name, char also_allowed)
{
	const char *end = name;

	while (is_name_character(*end) || (*end == also_allowed && end > name))
		end++;
	return (!*end && end > name && end - name <= MAX_EVENT_NAME && !is_digit(*name)) ||
	       fail("'%s' cannot name an event or a group; use a C identifier of up to %d "
	            "characters",
	            name, MAX_EVENT_NAME);
}

bool event_names_are_valid(const struct event *event)
{
	return is_valid_name(event->group, '-') && is_valid_name(event->name, '_');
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
