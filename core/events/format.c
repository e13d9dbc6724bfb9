#include "core/events/format.h"

enum {
	MAX_PAGE_SIZE = 8 << 20,
	MIN_PAGE_SIZE = 1 << 10,
};

static bool number_after(const char *text, const char *label, uint32_t *number)
{
	const char *found = strstr(text, label);
	uint64_t wide;

	if (!found || !scan_number(found + strlen(label), 10, &wide) || wide > MAX_PAGE_SIZE)
		return false;
	*number = (uint32_t)wide;
	return true;
}

/* A format gives no size for the elements of most arrays. Unknown types are shown as bytes. */
static uint32_t size_of_type(const char *type, uint32_t word_size)
{
	if (strchr(type, '*'))
		return word_size;
	if (strstr(type, "64") || strstr(type, "long long"))
		return 8;
	if (strstr(type, "long") || strstr(type, "cpumask"))
		return word_size;
	if (strstr(type, "16") || strstr(type, "short"))
		return 2;
	if (strstr(type, "8"))
		return 1;
	return strstr(type, "32") || strstr(type, "int") ? 4 : 1;
}

/* `bound` is what followed a bracket after the name, or NULL. */
static void describe(struct event_field *field, const char *type, const char *bound,
                     uint32_t word_size)
{
	uint32_t element_size = field->size;
	uint64_t count = 0;
	bool is_pointer = strchr(type, '*');

	if (field->size == 0)
		field->placement = PLACED_TRAILING;
	else if (field->size == 4 && after_prefix(type, "__rel_loc"))
		field->placement = PLACED_REL_LOC;
	else if (field->size == 4 && after_prefix(type, "__data_loc"))
		field->placement = PLACED_DATA_LOC;
	field->is_array = bound || field->placement != PLACED_FIXED || field->size > 8;
	field->is_text =
	        field->is_array && !is_pointer && strstr(type, "char") && !strstr(type, "unsigned");
	if (field->is_text && strstr(type, "[][") && field->size % 4 == 0) {
		/* A probe's string[N] */
		field->placement = PLACED_FIXED;
		element_size = 4;
	} else if (field->is_array) {
		const char *end = bound ? scan_number(bound, 10, &count) : NULL;
		bool is_counted = end && *end == ']' && count && count <= field->size &&
		                  field->placement == PLACED_FIXED;

		element_size = field->is_text ? 1
		               : is_counted   ? field->size / (uint32_t)count
		                              : size_of_type(type, word_size);
	}
	field->element_size = element_size <= 8 ? (uint8_t)element_size : 1;
	if (is_pointer || (field->is_array && field->element_size == 1 && !field->is_signed))
		field->conversion = 'x';
}

/* "TYPE NAME[BOUND];\toffset:N;\tsize:N;\tsigned:N;" */
static bool parse_field(char *text, struct event_format *event)
{
	struct event_field field = {0};
	char *end = strchr(text, ';');

	if (!end || !number_after(end, "offset:", &field.offset) ||
	    !number_after(end, "size:", &field.size))
		return false;
	field.is_signed = strstr(end, "signed:1");
	*end = '\0';
	char *bound = has_suffix(text, "]") ? strrchr(text, '[') : NULL;

	if (bound) {
		end = bound;
		*bound++ = '\0';
	}
	char *name = end;

	while (name > text && is_name_character(name[-1]))
		name--;
	if (name == end)
		return false;
	if (field.offset < PAYLOAD_HEADER_SIZE && after_prefix(name, "common_"))
		return true;
	field.name = copy_string(name, (size_t)(end - name));
	*name = '\0';
	describe(&field, text, bound, event->layout.word_size);
	*vector_add(&event->fields) = field;
	return true;
}

/* Only the print format tells x32 from u32: it has "NAME=0x%x", or "NAME: 0x%08lx". */
static void take_conversion(struct event_field *field, const char *print_format)
{
	size_t length = strlen(field->name);

	for (const char *name = print_format; (name = strstr(name, field->name)); name += length) {
		const char *rest = name + length + strspn(name + length, "=: {'");

		if (after_prefix(rest, "0x"))
			rest += 2;
		if (is_name_character(name[-1]) || *rest != '%')
			continue;
		rest += strspn(rest, "%#.0123456789hlLz");
		if (*rest == 'p' && rest[1] && strchr("SsFf", rest[1]))
			field->conversion = 'S';
		else if (*rest == 'x' || *rest == 'X' || *rest == 'p')
			field->conversion = 'x';
		else if (*rest == 'c' && field->element_size == 1)
			field->conversion = 'c';
		else if (*rest == 'u' && !field->is_signed)
			field->conversion = 0;
		return;
	}
}

bool format_parse(char *text, struct event_format *event)
{
	uint32_t id = 0;

	number_after(text, "\nID: ", &id);
	event->id = (uint16_t)id;
	for (char *line; (line = next_line(&text));) {
		const char *print_format = after_prefix(line, "print fmt:");
		char *field = strstr(line, "field:");

		if (print_format) {
			event->prints_symbols =
			        CONFIG_TRACE_DAT && (strstr(line, "%pS") || strstr(line, "%ps"));
			for_each (known, &event->fields)
				take_conversion(known, print_format);
			break;
		}
		if (field && !parse_field(field + strlen("field:"), event))
			return fail("the format of %s has a field that cannot be understood",
			            event->name);
	}
	if (event->fields.count && after_prefix(event->fields.items->name, "__probe_"))
		event->site = event->fields.items;
	return true;
}

const struct event_field *format_field(const struct event_format *event, const char *name)
{
	for_each (field, &event->fields)
		if (same(field->name, name))
			return field;
	return NULL;
}

bool layout_parse(char *header_page, bool big_endian, struct layout *layout)
{
	struct event_format header = {.name = "header_page"};
	bool is_parsed = format_parse(header_page, &header);
	const struct event_field *commit = format_field(&header, "commit");
	const struct event_field *data = format_field(&header, "data");

	*layout = (struct layout){commit ? commit->size : 0, data ? data->offset + data->size : 0,
	                          big_endian};
	vector_free(&header.fields);
	return (is_parsed && (layout->word_size == 4 || layout->word_size == 8) &&
	        layout->page_size >= MIN_PAGE_SIZE) ||
	       fail("this kernel's ring buffer has an unknown layout; see events/header_page");
}

static bool slice(struct bytes whole, size_t offset, size_t size, struct bytes *part)
{
	if (offset > whole.size || size > whole.size - offset)
		return false;
	*part = (struct bytes){whole.start + offset, size};
	return true;
}

static bool locate(const struct event_format *event, const uint8_t *location, size_t base,
                   struct bytes payload, struct bytes *data)
{
	uint32_t word = load_32(location, event->layout.big_endian);

	return slice(payload, base + (word & 0xffff), word >> 16, data);
}

static void end_at_nul(struct bytes *text)
{
	text->size = strnlen((const char *)text->start, text->size);
}

bool located_text(const struct event_format *event, const uint8_t *location, struct bytes payload,
                  struct bytes *text)
{
	/* Even an empty text has its NUL. */
	if (!locate(event, location, 0, payload, text) || !text->size)
		return false;
	end_at_nul(text);
	return true;
}

/*
 * When a pointer on the way to a probe's text faults, the kernel leaves the field claiming all the
 * room that remains, which the next text then takes.
 */
static bool is_overlaid(const struct event_format *event, const struct event_field *field,
                        struct bytes payload, const uint8_t *start)
{
	struct bytes location, next;

	while (++field < event->fields.items + event->fields.count)
		if (field->is_text && slice(payload, field->offset, 4, &location))
			return locate(event, location.start, 0, payload, &next) &&
			       next.start == start;
	return false;
}

bool field_bytes(const struct event_format *event, const struct event_field *field,
                 struct bytes payload, struct bytes *data)
{
	if (!slice(payload, field->offset, field->size, data))
		return false;
	if (field->placement == PLACED_TRAILING) {
		data->size = payload.size - field->offset;
	} else if (field->placement != PLACED_FIXED) {
		size_t base = field->placement == PLACED_REL_LOC ? field->offset + field->size : 0;

		if (!locate(event, data->start, base, payload, data) ||
		    (event->site &&
		     (!data->size || is_overlaid(event, field, payload, data->start))))
			return false;
	}
	if (field->is_text && field->element_size == 1)
		end_at_nul(data);
	return true;
}

uint64_t field_element(const struct event_format *event, const struct event_field *field,
                       const uint8_t *element)
{
	bool big_endian = event->layout.big_endian;
	uint64_t bits = field->element_size == 4
	                        ? load_32(element, big_endian)
	                        : load_integer(element, field->element_size, big_endian);

	return field->is_signed ? (uint64_t)sign_extend(bits, field->element_size * 8U) : bits;
}

struct bytes payload_bytes(const struct event_format *event, const char *name, struct bytes payload)
{
	const struct event_field *field = format_field(event, name);
	struct bytes data;

	return field && field_bytes(event, field, payload, &data)
	               ? data
	               : (struct bytes){payload.start, 0};
}

uint64_t payload_number(const struct event_format *event, const char *name, struct bytes payload)
{
	const struct event_field *field = format_field(event, name);
	struct bytes data = payload_bytes(event, name, payload);

	return field && data.size >= field->element_size ? field_element(event, field, data.start)
	                                                 : 0;
}
