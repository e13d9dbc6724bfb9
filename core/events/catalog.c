#include "core/events/catalog.h"

#include "core/kernel/tracefs.h"

void catalog_list(const char *folder, const char *pattern, struct strings *names)
{
	size_t kept = names->count;

	tracefs_list(folder, names);
	for (size_t i = kept; i < names->count; i++)
		if (glob_matches(pattern, names->items[i]) && !same(names->items[i], "enable") &&
		    !same(names->items[i], "filter"))
			names->items[kept++] = names->items[i];
	names->count = kept;
}

bool catalog_layout(const char *buffer, struct layout *layout)
{
	struct text text = {0};
	bool succeeded = tracefs_read(format("%s/events/header_page", buffer), &text) &&
	                 layout_parse(text.items, HOST_IS_BIG_ENDIAN, layout);

	vector_free(&text);
	return succeeded;
}

bool catalog_read(const char *group, const char *name, const char *file, struct text *text)
{
	return tracefs_read(format("events/%s/%s/%s", group, name, file), text);
}

bool catalog_format(struct event_format *event)
{
	struct text text = {0};
	bool succeeded = catalog_read(event->group, event->name, "format", &text) &&
	                 format_parse(text.items, event);

	vector_free(&text);
	return succeeded;
}

struct catalog_entry {
	const char *group, *name;
	uint16_t id;
};

/* Not all of ftrace's own records have an `id` file, but every format starts with it. */
static uint16_t read_id(const char *group, const char *name)
{
	struct text text = {0};
	uint64_t id = 0;

	if (catalog_read(group, name, same(group, "ftrace") ? "format" : "id", &text)) {
		const char *label = strstr(text.items, "\nID: ");

		scan_number(label ? label + strlen("\nID: ") : text.items, 10, &id);
	}
	vector_free(&text);
	return (uint16_t)id;
}

/* There are thousands of events. They are indexed a group at a time, until the id turns up. */
bool catalog_find(uint16_t id, const char **group, const char **name)
{
	static struct strings groups;
	static size_t groups_done;
	static struct {
		VECTOR_OF(struct catalog_entry);
	} entries;

	if (!groups.count) {
		/* The likeliest come first. */
		catalog_list("events", "ftrace", &groups);
		catalog_list("events", "*probe*", &groups);
		catalog_list("events", "sched", &groups);
		catalog_list("events", "*", &groups);
	}
	for (size_t i = 0;; i++) {
		while (i == entries.count && groups_done < groups.count) {
			const char *next = groups.items[groups_done++];
			struct strings names = {0};

			catalog_list(format("events/%s", next), "*", &names);
			for_each (known, &names)
				*vector_add(&entries) =
				        (struct catalog_entry){next, *known, read_id(next, *known)};
			vector_free(&names);
		}
		if (i == entries.count)
			return false;
		*group = entries.items[i].group;
		*name = entries.items[i].name;
		if (entries.items[i].id == id)
			return true;
	}
}
