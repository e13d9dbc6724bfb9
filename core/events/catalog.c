#include "core/events/catalog.h"

#include "core/base/file.h"
#include "core/kernel/tracefs.h"

const char *catalog_folder = "events";

char *read_kernel_file(const char *layout, ...)
{
	static struct text path, text;
	va_list arguments;

	path.count = 0;
	va_start(arguments, layout);
	text_add_list(&path, layout, arguments);
	va_end(arguments);
	text_cut(&text, 0);
	return (*path.items == '/' ? read_text : tracefs_read)(path.items, &text) ? text.items
	                                                                          : NULL;
}

void catalog_list(const char *group, struct strings *names)
{
	size_t kept = names->count = 0;

	tracefs_list(format("%s/%s", catalog_folder, group), names);
	for_each (name, names)
		if (!same(*name, "enable") && !same(*name, "filter"))
			names->items[kept++] = *name;
	names->count = kept;
}

bool catalog_layout(const char *buffer)
{
	const char *text = read_kernel_file("%s/events/header_page", buffer);

	return text && layout_parse(text);
}

bool catalog_format(struct event_format *event)
{
	char *text = read_kernel_file("%s/%s/%s/format", catalog_folder, event->group, event->name);

	return text && format_parse(text, event);
}

struct catalog_entry {
	const char *group, *name;
	uint16_t id;
};

static struct {
	VECTOR_OF(struct catalog_entry);
} entries;
static struct strings groups;
static size_t groups_done;

void catalog_move(const char *instance)
{
	catalog_folder = format("%s/events", instance);
	groups.count = groups_done = 0;
}

/* Not all of ftrace's own records have an `id` file, but every format starts with it. */
static void index_group(const char *group)
{
	static struct strings names;
	bool is_ftrace = same(group, "ftrace");

	catalog_list(group, &names);
	for_each (name, &names) {
		const char *text = read_kernel_file("%s/%s/%s/%s", catalog_folder, group, *name,
		                                    is_ftrace ? "format" : "id");

		if (text)
			*vector_add(&entries) = (struct catalog_entry){
			        group, *name,
			        (uint16_t)number_after(text, is_ftrace ? "\nID:" : "")};
	}
}

/* There are thousands of events. They are indexed a group at a time, the likeliest first. */
bool catalog_find(uint16_t id, const char **group, const char **name)
{
	if (!groups.count) {
		strings_add(&groups, "ftrace");
		strings_add(&groups, "kprobes");
		strings_add(&groups, "probe");
		tracefs_list(catalog_folder, &groups);
	}
	for (size_t i = 0;; i++) {
		while (i == entries.count && groups_done < groups.count)
			index_group(groups.items[groups_done++]);
		if (i == entries.count)
			return false;
		*group = entries.items[i].group;
		*name = entries.items[i].name;
		if (entries.items[i].id == id)
			return true;
	}
}
