#include "core/definition/line.h"

enum {
	MAX_ACTIVE = 4096,
	LATIN1_BLANK = 0xa0 /* the kernel's isspace() counts it, even inside UTF-8 */
};

/* Nothing quotes in a definition: a blank would start a field, and a newline a command. */
static bool is_one_word(const char *word, const char *also_refused)
{
	const uint8_t *end = (const uint8_t *)word;

	while (*end > ' ' && *end != 0x7f && *end != LATIN1_BLANK && *end != '#')
		end++;
	return (*word && !*end && !word[strcspn(word, also_refused)]) ||
	       fail("the kernel would misread '%s' in a definition%s", word,
	            *also_refused ? ""
	                          : "; use a hard link or a bind mount with no blank, '#' or "
	                            "accent in its path");
}

static bool place_print(struct text *text, const struct definition *site)
{
	if (site->path) {
		/* The slash is what tells the kernel that this is a file. */
		text_add(text, "%s%s:0x%" PRIx64, strchr(site->path, '/') ? "" : "./", site->path,
		         site->offset);
		if (site->semaphore)
			text_add(text, "(0x%" PRIx64 ")", site->semaphore);
		return is_one_word(site->path, "");
	}
	if (!site->symbol) {
		text_add(text, "0x%" PRIx64, site->offset);
		return true;
	}
	if (site->module)
		text_add(text, "%s:", site->module);
	text_append(text, site->symbol);
	if (site->offset || !site->is_bare)
		text_add(text, "+%" PRIu64, site->offset);
	return is_one_word(site->symbol, "/:+%") &&
	       (!site->module || is_one_word(site->module, "/:+%"));
}

static bool field_print(struct text *text, const struct field *field)
{
	text_append(text, " ");
	if (field->name) {
		if (!name_is_valid("a field", field->name, MAX_FIELD_NAME))
			return false;
		text_add(text, "%s=", field->name);
	}
	size_t start = text->count;

	text_append(text, field->fetch);
	if (field->type)
		text_add(text, ":%s", field->type);
	return is_one_word(text->items + start, " ") &&
	       (text->count - start <= MAX_FETCH_TEXT ||
	        fail("the fetch %s is longer than the kernel's limit of %d characters; shorten the "
	             "chain, or probe where a nearer pointer is known",
	             text->items + start, MAX_FETCH_TEXT));
}

bool site_print(struct text *text, const struct event *event, const struct definition *site,
                const char *suffix)
{
	if (!event_names_are_valid(event) || !place_print(text, site))
		return false;
	text_append(text, suffix);
	for_each (field, &site->fields)
		if (!field_print(text, field))
			return false;
	return true;
}

const char *definition_line(const struct event *event, const struct definition *definition)
{
	static struct text line;

	line.count = 0;
	/* A precision of 0 prints nothing for 0. */
	text_add(&line, "%c%.0u:%s/%s ", definition->is_return ? 'r' : 'p', definition->max_active,
	         event->group, event->name);
	if (!site_print(&line, event, definition, ""))
		return NULL;
	if (definition->fields.count > MAX_FIELDS || line.count > MAX_DEFINITION) {
		record_failure(
		        "%s:%s is past the kernel's limit of %d fields or %d characters; record "
		        "fewer values",
		        event->group, event->name, MAX_FIELDS, MAX_DEFINITION);
		return NULL;
	}
	text_append(&line, "\n");
	return line.items;
}

bool starts_definition(const char *word)
{
	if (*word != 'p' && *word != 'r')
		return false;
	word += 1 + (*word == 'r' ? strspn(word + 1, "0123456789") : 0);
	return !*word || *word == ':' || *word == ' ';
}

/* Ends the text at the first `mark`, and gives what follows; NULL if there is none. */
static char *cut(char *text, char mark)
{
	char *at = strchr(text, mark);

	if (at)
		*at++ = '\0';
	return at;
}

/* To the kernel a leading 0 means octal: such a number is refused, not read as another. */
static bool parse_offset(const char *text, uint64_t *number)
{
	return !(text[0] == '0' && is_digit(text[1])) && parse_number(text, number);
}

/* What ends a place: an offset, unless `text` is NULL, and perhaps "%return". */
static bool parse_place_end(const char *text, const char *suffix, struct definition *site)
{
	site->is_return |= suffix != NULL;
	return (!suffix || same(suffix, "return")) && (!text || parse_offset(text, &site->offset));
}

static bool parse_file_place(char *place, struct definition *site)
{
	char *offset = strrchr(place, ':');

	site->path = place;
	if (!offset)
		return false;
	*offset++ = '\0';
	char *semaphore = cut(offset, '(');

	if (semaphore &&
	    !(same(cut(semaphore, ')'), "") && parse_offset(semaphore, &site->semaphore)))
		return false;
	return parse_place_end(offset, cut(offset, '%'), site);
}

static bool parse_place(char *place, struct definition *site)
{
	if (strchr(place, '/'))
		return parse_file_place(place, site);
	const char *suffix = cut(place, '%');
	char *symbol = cut(place, ':');

	if (symbol)
		site->module = place;
	else if (is_digit(*place))
		return parse_place_end(place, suffix, site);
	else
		symbol = place;
	site->symbol = symbol;
	return parse_place_end(cut(symbol, '+'), suffix, site);
}

/* As the kernel does; but the name must be known beforehand, to check that it is free. */
static const char *default_name(const struct definition *site)
{
	const char *place = site->path ? base_name(site->path) : site->symbol ? site->symbol : "";
	char *name = format(site->symbol ? "%c_%.40s_%" PRIu64 : "%c_%.40s_0x%" PRIx64,
	                    site->is_return ? 'r' : 'p', place, site->offset);

	for (char *at = name; *at; at++)
		if (!is_name_character(*at))
			*at = '_';
	return name;
}

bool definition_parse(char *line, struct event *event, struct definition *definition)
{
	cut(line, '#');
	char *kind = next_word(&line), *place = next_word(&line);
	uint64_t max_active = 0;

	if (!kind || !starts_definition(kind) || !place)
		return fail("expected p:GROUP/EVENT PLACE or r:GROUP/EVENT PLACE");
	char *name = cut(kind, ':');

	definition->is_return = *kind == 'r';
	bool is_valid =
	        parse_place(place, definition) &&
	        (!kind[1] || (parse_number(kind + 1, &max_active) && max_active <= MAX_ACTIVE));

	definition->max_active = (uint16_t)max_active;
	event->group = definition->path ? "uprobes" : "kprobes";
	event->name = "";
	if (name)
		event_name_split(name, &event->group, &event->name);
	if (!*event->name)
		event->name = default_name(definition);
	/* One field too many is enough for definition_line() to refuse. */
	for (char *word; definition->fields.count <= MAX_FIELDS && (word = next_word(&line));) {
		struct field *field = vector_add(&definition->fields);
		char *fetch = cut(word, '=');

		if (fetch)
			field->name = word;
		else
			fetch = word;
		field->type = cut(fetch, ':');
		field->fetch = fetch;
	}
	return is_valid || fail("bad number; a place is [MODULE:]SYMBOL[+OFFSET], ADDRESS or "
	                        "/PATH:OFFSET, in decimal or 0x");
}

struct event *events_add_listed(struct events *events, char *line)
{
	struct event named = {0};
	struct definition site = {0};

	/* An address may be listed as "0x(____ptrval____)": the rest is still good. */
	definition_parse(line, &named, &site);
	if (!named.name)
		return NULL;
	if (!site.path && !site.symbol)
		site.offset = 0;
	struct event *event = events_find(events, named.group, named.name);

	if (!event)
		*(event = vector_add(events)) = named;
	*vector_add(&event->definitions) = site;
	return event;
}
