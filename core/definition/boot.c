/* Definitions that the kernel applies while it boots. */
#include "core/definition/line.h"

enum {
	MAX_BOOTCONFIG_COMMAND = 255,
	SHORTEST_COMMAND_LINE = 1023, /* arm and riscv */
	LONGEST_COMMAND_LINE = 2047
};

static bool is_in_kernel(const struct event *event, const struct definition *site)
{
	return !site->path ||
	       fail("%s:%s is in a program, and only kernel probes can be set at boot",
	            event->group, event->name);
}

static bool has_own_name(const struct events *events, const struct event *event, bool in_one_group)
{
	for (const struct event *other = events->items; other < event; other++)
		if (same(other->name, event->name) &&
		    (in_one_group || same(other->group, event->group)))
			return fail("two events are named %s; name one with NAME=...", event->name);
	return true;
}

static bool bootconfig_site_print(struct text *text, const struct event *event,
                                  const struct definition *site)
{
	text_add(text, "%s'", site == event->definitions.items ? "" : ", ");
	size_t start = text->count;

	if (!is_in_kernel(event, site) ||
	    !site_print(text, event, site, site->is_return ? "%return" : ""))
		return false;
	if (strchr(text->items + start, '\''))
		return fail("bootconfig cannot quote %s", text->items + start);
	if (strlen("p:kprobes/ ") + strlen(event->name) + text->count - start >
	    MAX_BOOTCONFIG_COMMAND)
		return fail(
		        "%s is past bootconfig's limit of %d characters; record fewer values, or "
		        "use --cmdline",
		        event->name, MAX_BOOTCONFIG_COMMAND);
	text_append(text, "'");
	return true;
}

bool events_print_bootconfig(struct text *text, const struct events *events, bool as_perf)
{
	for_each (event, events) {
		if (!has_own_name(events, event, true))
			return false;
		if (!same(event->group, "probe") && !same(event->group, "kprobes"))
			note("bootconfig has only the group kprobes, so %s is dropped",
			     event->group);
		text_add(text, "ftrace.event.kprobes.%s%s = ", event->name,
		         as_perf ? ".probe" : " {\n\tprobes");
		for_each (site, &event->definitions)
			if (!bootconfig_site_print(text, event, site))
				return false;
		text_add(text, "%s\n", as_perf ? "" : "\n\tenable\n}");
	}
	if (as_perf)
		note("the kernel reads 'probes' where perf prints 'probe'; 'probebox add "
		     "--bootconfig' prints a block that boots");
	return true;
}

bool events_print_cmdline(struct text *text, const struct events *events)
{
	const char *separator = "kprobe_event=";
	size_t first = text->count;

	for_each (event, events) {
		if (!has_own_name(events, event, false))
			return false;
		for_each (site, &event->definitions) {
			const char *line =
			        is_in_kernel(event, site) ? definition_line(event, site) : NULL;
			size_t start = text->count;

			if (!line)
				return false;
			text_add(text, "%s%.*s", separator, (int)strlen(line) - 1, line);
			separator = ";";
			if (strpbrk(line, ",;"))
				return fail("a kernel parameter cannot hold the ',' or ';' in %s",
				            text->items + start);
			for (char *blank; (blank = strchr(text->items + start, ' '));)
				*blank = ',';
		}
	}
	size_t length = text->count - first;

	/* The kernel would cut it without a word, perhaps inside an offset. */
	if (length > LONGEST_COMMAND_LINE)
		return fail("the parameter has %zu characters, more than a kernel's command line; "
		            "record less, or use --bootconfig",
		            length);
	if (length > SHORTEST_COMMAND_LINE / 2)
		note("the parameter has %zu characters; arm and riscv kernels cut their whole "
		     "command line at %d",
		     length, SHORTEST_COMMAND_LINE);
	text_append(text, "\n");
	return true;
}
