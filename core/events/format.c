#include "core/events/format.h"

enum {
	MIN_PAGE_SIZE = 1 << 10,
	MAX_PAGE_SIZE = 8 << 20,
};

uint64_t number_after(const char *text, const char *label)
{
	const char *found = strstr(text, label);
	uint64_t number = 0;

	if (found)
		scan_number(found + strcspn(found, "0123456789"), 10, &number);
	return number;
}

/* A format gives no size for the elements of most arrays. Unknown types are shown as bytes. */
static uint32_t size_of_type(const char *type)
{
	static const struct hint {
		char part[10];
		uint8_t size; /* 0 for the kernel's word */
	} hints[] = {{"*", 0},       {"64", 8},  {"long long", 8}, {"long", 0},
	             {"cpumask", 0}, {"16", 2},  {"short", 2},     {"8", 1},
	             {"32", 4},      {"int", 4}, {"", 1}};
	const struct hint *hint = hints;

	while (!strstr(type, hint->part))
		hint++;
	return hint->size ? hint->size : kernel_layout.word_size;
}

/* `bound` is what followed a bracket after the name, or NULL. */
static void describe(struct event_field *field, const char *type, const char *bound)
{
	uint32_t element_size = field->size;
	bool is_pointer = strchr(type, '*');
	uint64_t count;

	if (field->size == 0)
		field->placement = PLACED_TRAILING;
	else if (field->size == 4 && strstr(type, "_loc "))
		field->placement = after_prefix(type, "__rel") ? PLACED_REL_LOC : PLACED_DATA_LOC;
	field->style = is_pointer ? STYLE_HEX : field->is_signed ? STYLE_SIGNED : STYLE_UNSIGNED;
	field->is_array = bound || field->placement != PLACED_FIXED || field->size > 8;
	if (field->is_array && !is_pointer && strstr(type, "char") && !strstr(type, "unsigned")) {
		field->style = STYLE_TEXT;
		field->is_array = strstr(type, "[]["); /* a probe's string[N] */
		element_size = 4;
		if (field->is_array)
			field->placement = PLACED_FIXED;
	} else if (field->is_array) {
		bool is_counted = bound && same(scan_number(bound, 10, &count), "]") &&
		                  field->placement == PLACED_FIXED && count - 1 < field->size;

		element_size = is_counted ? field->size / (uint32_t)count : size_of_type(type);
		if (element_size > 8)
			element_size = 1;
		if (element_size == 1 && !field->is_signed)
			field->style = STYLE_HEX;
	}
	field->element_size = (uint8_t)element_size;
}

/* "TYPE NAME[BOUND];\toffset:N;\tsize:N;\tsigned:N;" */
static bool parse_field(char *text, struct event_format *event)
{
	char *end = strchrnul(text, ';'), *bound = NULL;
	uint32_t offset = (uint32_t)number_after(end, "offset:");

	if (offset < PAYLOAD_HEADER_SIZE && strstr(text, " common_"))
		return true;
	struct event_field *field = vector_add(&event->fields);

	field->offset = offset;
	field->size = (uint32_t)number_after(end, "size:");
	field->is_signed = strstr(end, "signed:1");
	*end = '\0';
	if (has_suffix(text, "]") && (bound = strrchr(text, '['))) {
		end = bound++;
		*end = '\0';
	}
	char *name = end;

	while (name > text && is_name_character(name[-1]))
		name--;
	field->name = copy_string(name, (size_t)(end - name));
	*name = '\0';
	describe(field, text, bound);
	return *field->name && offset;
}

/* Only the print format tells x32 from u32: it has "NAME=0x%x", or "NAME: 0x%08lx". */
static void take_conversion(struct event_field *field, const char *print_format)
{
	for (const char *name = print_format; (name = strstr(name + 1, field->name));) {
		const char *rest = name + strlen(field->name);

		rest += strspn(rest, "=: {'");
		if (after_prefix(rest, "0x"))
			rest += 2;
		if (is_name_character(name[-1]) || *rest != '%')
			continue;
		rest += strspn(rest, "%#.0123456789hlLz");
		if (CONFIG_VALUES && *rest == 'p' && rest[1] && strchr("SsFf", rest[1]))
			field->style = STYLE_SYMBOL;
		else if (*rest == 'x' || *rest == 'X' || *rest == 'p')
			field->style = STYLE_HEX;
		else if (*rest == 'c' && field->element_size == 1)
			field->style = STYLE_CHARACTER;
		else if (*rest == 'u' && !field->is_signed)
			field->style = STYLE_UNSIGNED;
		return;
	}
}

bool format_parse(char *text, struct event_format *event)
{
	char *line;
	uint32_t next_text = 0;

	event->id = (uint16_t)number_after(text, "\nID:");
	while ((line = next_line(&text)) && !after_prefix(line, "print fmt:")) {
		char *field = strstr(line, "field:");

		if (field && !parse_field(field + strlen("field:"), event))
			return fail("the format of %s has a field that cannot be understood",
			            event->name);
	}
	if (CONFIG_TRACE_DAT && line)
		event->prints_symbols = strstr(line, "%pS") || strstr(line, "%ps");
	for (size_t i = event->fields.count; i-- > 0;) {
		struct event_field *field = &event->fields.items[i];

		field->next_text = next_text;
		if (field->style != STYLE_TEXT && line)
			take_conversion(field, line);
		if (field->style == STYLE_TEXT &&
		    after_prefix(event->fields.items->name, "__probe_"))
			next_text = field->offset;
	}
	return true;
}

const struct event_field *format_field(const struct event_format *event, const char *name)
{
	for_each (field, &event->fields)
		if (same(field->name, name))
			return field;
	return NULL;
}

bool layout_parse(const char *header_page)
{
	const char *commit = strstr(header_page, " commit;"), *data = strstr(header_page, " data;");

	if (commit && data) {
		uint32_t word_size = (uint32_t)number_after(commit, "size:");
		uint32_t page_size =
		        (uint32_t)(number_after(data, "offset:") + number_after(data, "size:"));

		kernel_layout = (struct layout){word_size, page_size};
		if ((word_size == 4 || word_size == 8) && page_size >= MIN_PAGE_SIZE &&
		    page_size <= MAX_PAGE_SIZE)
			return true;
	}
	return fail("this kernel's ring buffer has an unknown layout; see events/header_page");
}
