/* Reading the text of `add -D`, or plain definitions, as it arrives from editors and consoles. */
#include "core/base/file.h"
#include "core/definition/line.h"
#include "core/definition/saved.h"

enum {
	ESCAPE = 0x1b,
	MAX_LINES = 100000,
	MAX_EVENTS = 10000
};

enum key {
	KEY_NONE,
	KEY_EVENT,
	KEY_SPEC,
	KEY_BUILD_ID,
	KEY_BANNER,
	KEY_ENTRY,
	KEY_SHOWN_AS,
	KEY_VALUE,
	KEY_MORE,
};

static const char keys[][10] = {
        [KEY_EVENT] = "event:",   [KEY_SPEC] = "spec:",   [KEY_BUILD_ID] = "build-id:",
        [KEY_BANNER] = "banner:", [KEY_ENTRY] = "entry:", [KEY_SHOWN_AS] = "shown-as:",
        [KEY_VALUE] = "value:",   [KEY_MORE] = "more:",
};

struct parser {
	struct events *events;
	size_t first_plain;  /* plain lines join only the events from here on */
	bool is_before_text; /* a first line is still to come */
	bool is_inside;      /* between a first line and its last */
	size_t lines;        /* that count, since the first line */
	struct event *event; /* that the latest "# event:" started */
	enum key key;        /* of the comment that "# more:" may still continue */
	struct text comment;
};

/* Gives the last byte of the terminal sequence that starts at `at`. */
static const char *escape_end(const char *at)
{
	if (at[1] == ']') {
		const char *end = at + 1 + strcspn(at + 1, "\a\033\n");

		return *end == '\a' ? end : end - 1;
	}
	char last_filler = at[1] == '[' ? '?' : '/';

	at += at[1] == '[';
	while (at[1] >= ' ' && at[1] <= last_filler)
		at++;
	return at[1] > ' ' ? at + 1 : at;
}

/* Leaves what a terminal or an editor would have shown. */
static void clean(char *text)
{
	static const char *const invisible[] = {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff", "\xc2\xa0"};
	char *out = text;

	for (const char *at = text; *at; at++) {
		char character = *at;

		for (size_t i = 0; i < COUNT_OF(invisible) && character == *at; i++) {
			if (after_prefix(at, invisible[i])) {
				at += strlen(invisible[i]) - 1;
				character = ' ';
			}
		}
		if (character == ESCAPE)
			at = escape_end(at);
		else if (character == '\b')
			out -= out > text && out[-1] != '\n';
		else if (character == '\t')
			*out++ = ' ';
		else if (character == '\n' || (character == '\r' && at[1] != '\r' && at[1] != '\n'))
			*out++ = '\n';
		else if ((uint8_t)character >= ' ')
			*out++ = character;
	}
	*out = '\0';
}

/* "-:NAME" and "!NAME" delete; "f:NAME" and its like define other kinds of event. */
static bool is_other_command(const char *word)
{
	return *word == '!' || (*word && word[1] == ':' && strchr("-efst", *word));
}

/* Logs put a time, a level or a host before each line; they start like this and hold a digit. */
static bool has_log_prefix(const char *line)
{
	return (strchr("[<(", *line) || is_digit(*line) || (*line >= 'A' && *line <= 'Z')) &&
	       strpbrk(line, "0123456789");
}

static char *skip_log_prefix(char *line)
{
	for (char *at = line + 1; *at; at++)
		if ((at[-1] == ' ' || at[-1] == ']') &&
		    (*at == '#' || after_prefix(at, "-:") ||
		     (starts_definition(at) && at[strcspn(at, ": ")] == ':')))
			return at;
	return NULL;
}

static bool is_prompt(const char *line)
{
	const char *sign = strpbrk(line, "#$");

	return sign && (!sign[1] || sign[1] == ' ');
}

static bool add_value(struct event *event, char *words)
{
	struct value *value = vector_add(&event->values);

	value->name = next_word(&words);
	value->style = next_word(&words);
	value->recipe = *words ? words : NULL;
	return value->style || fail("a value needs a name and a style");
}

/* A comment takes effect once it is known to be whole. */
static bool finish_comment(struct parser *parser)
{
	enum key key = parser->key;
	struct event *event = parser->event;

	if (!key)
		return true;
	char *comment = text_finish(&parser->comment);

	parser->key = KEY_NONE;
	if (key == KEY_EVENT)
		parser->event = vector_add(parser->events);
	else if (!event)
		return fail("'# %s' belongs to no event", keys[key]);
	else if (key == KEY_VALUE)
		return add_value(event, comment);
	else if (key == KEY_SPEC)
		event->spec = comment;
	else if (key == KEY_ENTRY)
		event->entry = comment;
	else if (key == KEY_SHOWN_AS)
		event->shown_as = comment;
	else
		event->identity = comment;
	return true;
}

static bool lines_were_lost(void)
{
	return fail(
	        "the saved text is cut short, or has lost or gained lines; send it again whole");
}

static bool parse_first_line(struct parser *parser, const char *version)
{
	uint64_t number;

	if (parser->is_inside || !parse_number(version, &number))
		return lines_were_lost();
	if (number != SAVED_FORMAT)
		return fail(
		        "the text has format %s, and this probebox reads format %d; use a newer "
		        "probebox here, or make the text with this one",
		        version, SAVED_FORMAT);
	*parser = (struct parser){.events = parser->events, .is_inside = true};
	return true;
}

static bool parse_last_line(struct parser *parser, const char *count)
{
	uint64_t lines;

	if (!parser->is_inside || !parse_number(count, &lines) || lines != parser->lines)
		return lines_were_lost();
	*parser = (struct parser){.events = parser->events, .first_plain = parser->events->count};
	return true;
}

static bool parse_comment(struct parser *parser, const char *line)
{
	const char *rest;

	if ((rest = after_prefix(line, SAVED_FIRST_LINE)))
		return parse_first_line(parser, rest);
	if ((rest = after_prefix(line, SAVED_LAST_LINE)))
		return finish_comment(parser) && parse_last_line(parser, rest);
	for (enum key key = KEY_EVENT; key <= KEY_MORE && line[1] == ' '; key++) {
		if (!(rest = after_prefix(line + 2, keys[key])))
			continue;
		/* Outside saved text it is anybody's remark; but no build-id goes unchecked. */
		if (!parser->is_inside)
			return key != KEY_BUILD_ID || lines_were_lost();
		if (key != KEY_MORE) {
			if (!finish_comment(parser))
				return false;
			parser->key = key;
		}
		parser->lines++;
		text_append(&parser->comment, rest + strspn(rest, " "));
	}
	return true;
}

static bool parse_definition(struct parser *parser, char *line)
{
	struct events *events = parser->events;
	struct event named = {0};
	struct definition site = {0};

	if (!finish_comment(parser) || !definition_parse(line, &named, &site) ||
	    !definition_line(&named, &site))
		return false;
	struct event *event =
	        parser->is_inside ? parser->event : events_find(events, named.group, named.name);

	if (!parser->is_inside && (!event || event < events->items + parser->first_plain))
		event = vector_add(events);
	if (!event ||
	    (event->name && !(same(event->name, named.name) && same(event->group, named.group))))
		return fail("%s:%s has no '# event:' line", named.group, named.name);
	if (event->definitions.count && !event->definitions.items->path != !site.path)
		return fail("%s:%s is both a kprobe and a uprobe", named.group, named.name);
	event->group = named.group;
	event->name = named.name;
	event->is_parsed = true;
	*vector_add(&event->definitions) = site;
	parser->lines++;
	return true;
}

static bool parse_line(struct parser *parser, char *line)
{
	line += strspn(line, " ");
	for (char *end = strchr(line, '\0'); end > line && end[-1] == ' ';)
		*--end = '\0';
	if (*line && has_log_prefix(line)) {
		char *rest = skip_log_prefix(line);

		/* The kernel's messages mingle with the text on a console. */
		if (!rest) {
			tell(parser->is_inside || parser->is_before_text ? VERBOSE : NORMAL,
			     "not a definition, so passed over: %s", line);
			return true;
		}
		line = rest;
	}
	if (*line == '#')
		return parse_comment(parser, line);
	if (starts_definition(line))
		return parse_definition(parser, line);
	if (is_other_command(line))
		return fail("only p and r definitions are taken; del removes events");
	/* So do prompts, and what else came before the text. */
	return !*line || parser->is_before_text || (!parser->is_inside && is_prompt(line)) ||
	       fail("not a definition: %.60s", line);
}

bool events_parse(char *text, struct events *events)
{
	size_t first = events->count, number = 0;
	struct parser parser = {.events = events, .first_plain = first};

	clean(text);
	parser.is_before_text = strstr(text, SAVED_FIRST_LINE);
	for (char *line; (line = next_line(&text));) {
		if (++number > MAX_LINES || events->count > MAX_EVENTS)
			return fail("the text is past the limit of %d lines or %d events",
			            MAX_LINES, MAX_EVENTS);
		if (!parse_line(&parser, line))
			return fail("line %zu: %s", number, failure());
	}
	if (parser.is_inside || parser.is_before_text)
		return lines_were_lost();
	for (size_t i = first; i < events->count; i++)
		if (!events->items[i].name)
			return lines_were_lost();
	return events->count > first ||
	       fail("the text holds no definitions; 'probebox add -D' makes them");
}

bool events_read(const char *path, struct events *events)
{
	struct text text = {0};
	size_t kept = 0;

	if (!read_text(path, &text))
		return false;
	for_each (byte, &text)
		if (*byte)
			text.items[kept++] = *byte;
	text_cut(&text, kept);
	return events_parse(text_finish(&text), events);
}
