#include <stdio.h>

#include "core/base/base.h"

char *text_reserve(struct text *text, size_t size)
{
	if (size >= text->capacity - text->count) {
		size_t growth = size > text->capacity / 2 ? size : text->capacity / 2;

		/* A size that overflows asks for all memory, and so ends as exhaustion does. */
		text->capacity =
		        growth < SIZE_MAX / 2 ? text->capacity + growth + 64 : SIZE_MAX / 2;
		text->items = resize(text->items, text->capacity, 1);
		text->items[text->count] = '\0';
	}
	return text->items + text->count;
}

void text_add_list(struct text *text, const char *layout, va_list arguments)
{
	for (size_t needed = 0;;) {
		char *end = text_reserve(text, needed);
		size_t room = text->capacity - text->count;
		va_list copy;

		va_copy(copy, arguments);
		int length = vsnprintf(end, room, layout, copy);
		va_end(copy);
		needed = length < 0 ? 0 : (size_t)length;
		if (needed < room) {
			text_cut(text, text->count + needed);
			return;
		}
	}
}

void text_add(struct text *text, const char *layout, ...)
{
	va_list arguments;

	va_start(arguments, layout);
	text_add_list(text, layout, arguments);
	va_end(arguments);
}

/* Every hit of a trace comes through here, with strings too short to be worth a call. */
void text_append(struct text *text, const char *string)
{
	for (;; text->count++, string++) {
		char *end = text->capacity - text->count > 1 ? text->items + text->count
		                                             : text_reserve(text, 1);

		if (!(*end = *string))
			return;
	}
}

void text_add_bytes(struct text *text, const void *bytes, size_t size)
{
	char *end = text_reserve(text, size);

	if (size)
		memcpy(end, bytes, size);
	text_cut(text, text->count + size);
}

void text_cut(struct text *text, size_t count)
{
	text->count = count;
	if (text->items)
		text->items[count] = '\0';
}

const char *text_string(const struct text *text)
{
	return text->items ? text->items : "";
}

char *copy_string(const char *start, size_t length)
{
	char *copy = allocate(length + 1);

	return length ? memcpy(copy, start, length) : copy;
}

char *duplicate(const char *string)
{
	return string ? copy_string(string, strlen(string)) : NULL;
}

char *text_finish(struct text *text)
{
	char *string = copy_string(text->items, text->count);

	vector_free(text);
	return string;
}

char *format(const char *layout, ...)
{
	struct text text = {0};
	va_list arguments;

	va_start(arguments, layout);
	text_add_list(&text, layout, arguments);
	va_end(arguments);
	return text_finish(&text);
}

char *hex_string(const void *bytes, size_t size)
{
	struct text text = {0};

	for (size_t i = 0; i < size; i++)
		text_add(&text, "%02x", ((const uint8_t *)bytes)[i]);
	return text_finish(&text);
}

void strings_add(struct strings *strings, const char *string)
{
	*vector_add(strings) = string;
}

bool strings_have(const struct strings *strings, const char *string)
{
	for_each (item, strings)
		if (same(*item, string))
			return true;
	return false;
}

bool strings_add_new(struct strings *strings, const char *string)
{
	if (strings_have(strings, string))
		return false;
	strings_add(strings, string);
	return true;
}

static int compare_strings(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort(struct strings *strings)
{
	vector_sort(strings, compare_strings);
}

void text_join(struct text *text, const struct strings *strings, const char *separator)
{
	for_each (string, strings)
		text_add(text, "%s%s", string == strings->items ? "" : separator, *string);
}

bool same(const char *left, const char *right)
{
	return left == right || (left && right && strcmp(left, right) == 0);
}

const char *after_prefix(const char *string, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}

bool has_suffix(const char *string, const char *suffix)
{
	size_t length = strlen(string), suffix_length = strlen(suffix);

	return length >= suffix_length && same(string + length - suffix_length, suffix);
}

const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_beside(const char *path, const char *name)
{
	return format("%.*s%s", (int)(base_name(path) - path), path, name);
}

bool take_token(const char **cursor, const char *token)
{
	const char *rest = after_prefix(*cursor += strspn(*cursor, BLANKS), token);

	if (rest)
		*cursor = rest;
	return rest;
}

/* Ends the text at `end`, and moves the cursor past that. */
static void cut_at(char **cursor, char *end)
{
	*cursor = *end ? end + 1 : end;
	*end = '\0';
}

char *next_word(char **cursor)
{
	char *word = *cursor + strspn(*cursor, BLANKS);

	cut_at(cursor, word + strcspn(word, BLANKS));
	return *word ? word : NULL;
}

char *next_line(char **cursor)
{
	char *line = *cursor;

	if (!line || !*line)
		return NULL;
	char *end = strchrnul(line, '\n');

	cut_at(cursor, end);
	while (end > line && end[-1] == '\r')
		*--end = '\0';
	return line;
}

size_t printable_length(const char *bytes, size_t size)
{
	static const uint32_t least[] = {0, ' ', 0xa0, 0x800, 0x10000};
	uint32_t code = size ? (uint8_t)bytes[0] : 0;

	if (code < 0xc0)
		return code >= ' ' && code <= '~';
	size_t length = code < 0xe0 ? 2 : code < 0xf0 ? 3 : 4;

	code &= 0xffU >> length;
	for (size_t i = 1; i < length; i++) {
		if (i >= size || (bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	bool is_surrogate = code >= 0xd800 && code < 0xe000;

	return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

bool is_digit(char character)
{
	return character >= '0' && character <= '9';
}

bool is_name_character(char character)
{
	int lower = character | 0x20;

	return (lower >= 'a' && lower <= 'z') || is_digit(character) || character == '_';
}

size_t name_length(const char *string)
{
	size_t length = 0;

	while (is_name_character(string[length]))
		length++;
	return length;
}

bool is_identifier(const char *string)
{
	return *string && !is_digit(*string) && !string[name_length(string)];
}

const char *scan_number(const char *string, unsigned base, uint64_t *number)
{
	if (base != 10 && string[0] == '0' && (string[1] | 0x20) == 'x') {
		string += 2;
		base = 16;
	} else if (base == 0) {
		base = 10;
	}
	const char *start = string;

	for (*number = 0; is_name_character(*string); string++) {
		unsigned digit =
		        (unsigned)(is_digit(*string) ? *string - '0' : (*string | 0x20) - 'a' + 10);

		if (digit >= base)
			break;
		if (__builtin_mul_overflow(*number, base, number) ||
		    __builtin_add_overflow(*number, digit, number))
			return NULL;
	}
	return string > start ? string : NULL;
}

bool parse_number(const char *string, uint64_t *number)
{
	const char *end = scan_number(string, 0, number);

	return end && !*end;
}
