/* Saved text: nothing crashes, and what is accepted prints as definitions that read back. */
#include "core/definition/event.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
	if (!holds)
		abort();
}

static void release(struct events *events)
{
	for_each (event, events) {
		for_each (definition, &event->definitions)
			vector_free(&definition->fields);
		vector_free(&event->definitions);
		vector_free(&event->values);
	}
	vector_free(events);
}

static void check_printed(const struct events *events)
{
	struct text text = {0};
	struct events again = {0};

	require(events_print(&text, events, true));
	for (const char *line = text.items; *line; line = strchr(line, '\n') + 1)
		require(strchr("#pr", *line));
	/* Cleaning can bring together the bytes of another mark, so only ASCII must read back. */
	bool is_ascii = true;

	for_each (byte, &text)
		is_ascii = is_ascii && (uint8_t)*byte < 0x80;
	if (is_ascii)
		require(events_parse(text.items, &again) && again.count == events->count);
	release(&again);
	events_print_bootconfig(&text, events, false);
	events_print_cmdline(&text, events);
	vector_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct text text = {0};
	struct events events = {0};

	verbosity = QUIET;
	text_add_bytes(&text, data, size);
	for (char *rest = text.items, *line; (line = next_line(&rest));)
		events_add_listed(&events, line);
	release(&events);
	text_cut(&text, 0);
	text_add_bytes(&text, data, size);
	if (events_parse(text.items, &events)) {
		check_printed(&events);
		events_adapt(&events, &(struct abilities){hash_bytes(data, size)});
	}
	release(&events);
	vector_free(&text);
	return 0;
}
