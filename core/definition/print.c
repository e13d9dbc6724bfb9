/* Writing the text of `add -D`. */
#include "core/definition/event.h"
#include "core/definition/saved.h"

/* Far below the longest line that the kernel or a terminal takes. */
enum {
	COMMENT_WIDTH = 1000
};

static void comment_print(struct text *text, const char *key, const char *comment)
{
	if (!comment)
		return;
	text_add(text, "# %s: ", key);
	for (size_t column = 0; *comment; comment++, column++) {
		/* Blanks at either end of a line do not survive every journey. */
		if (column >= COMMENT_WIDTH && comment[0] > ' ' && comment[-1] > ' ') {
			text_append(text, "\n# more: ");
			column = 0;
		}
		text_add_bytes(text, (uint8_t)*comment < ' ' ? " " : comment, 1);
	}
	text_append(text, "\n");
}

static void comments_print(struct text *text, const struct event *event)
{
	bool is_banner = event->identity && strchr(event->identity, ' ');

	comment_print(text, "event", event_label(event));
	comment_print(text, "spec", event->spec);
	comment_print(text, is_banner ? "banner" : "build-id", event->identity);
	comment_print(text, "entry", event->entry);
	comment_print(text, "shown-as", event->shown_as);
	for_each (value, &event->values)
		comment_print(text, "value",
		              format("%s %s%s%s", value->name, value->style,
		                     value->recipe ? " " : "", value->recipe ? value->recipe : ""));
}

bool events_print(struct text *text, const struct events *events, bool with_comments)
{
	if (with_comments)
		text_add(text, SAVED_FIRST_LINE "%d\n", SAVED_FORMAT);
	size_t start = text->count, lines = 0;

	for_each (event, events) {
		if (with_comments)
			comments_print(text, event);
		for_each (definition, &event->definitions) {
			const char *line = definition_line(event, definition);

			if (!line)
				return false;
			text_append(text, line);
		}
	}
	for (size_t i = start; i < text->count; i++)
		lines += text->items[i] == '\n';
	if (with_comments)
		text_add(text, SAVED_LAST_LINE "%zu\n", lines);
	return true;
}
