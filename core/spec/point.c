/* Where to probe: points and line ranges. */
#include "core/spec/scan.h"
#include "core/spec/spec.h"

/* Clones end in a number or in .cold, as no source file does. */
static bool is_file_name(const char *name)
{
	const char *extension = strrchr(name, '.');

	return strchr(name, '/') ||
	       (extension && !is_digit(extension[1]) && !same(extension, ".cold"));
}

static bool take_line(const char **rest, uint32_t *line)
{
	uint64_t number;
	const char *end = scan_number(*rest, 10, &number);

	if (!end || number >= INT32_MAX)
		return fail("expected a line number at '%s'%s", *rest,
		            is_name_character(**rest) ? "; for an event that exists, use trace -e"
		                                      : "");
	*line = (uint32_t)number;
	*rest = end;
	return true;
}

/* N, N-LAST or N+COUNT. With no end, a range runs on and a point is one line. */
static bool take_lines(const char **rest, bool is_range, struct point *point)
{
	if (!take_line(rest, &point->first_line))
		return false;
	char separator = **rest;

	point->last_line = is_range ? LAST_LINE : point->first_line;
	if (!is_range || (separator != '+' && separator != '-'))
		return true;
	++*rest;
	if (!take_line(rest, &point->last_line))
		return false;
	bool is_empty = separator == '+' ? !point->last_line : point->last_line < point->first_line;

	if (separator == '+')
		point->last_line += point->first_line - 1;
	return !is_empty || fail("the range ends before it starts");
}

/* What follows the name: :LINE, +OFFSET, %return or ;PATTERN. */
static bool take_position(const char **rest, bool is_range, struct point *point)
{
	char mark = *(*rest)++;

	if (point->kind != POINT_ENTRY)
		return fail("give only one of :LINE, +OFFSET, %%return and ;PATTERN");
	if (mark == ':') {
		point->kind = POINT_LINES;
		return take_lines(rest, is_range, point);
	}
	if (is_range)
		return fail("a range is FUNC[@FILE][:N[+COUNT|-LAST]] or FILE:N[+COUNT|-LAST]");
	if (mark == ';') {
		point->kind = POINT_LINES;
		point->pattern = take_until(rest, "");
		return *point->pattern || fail("a pattern must follow ';'");
	}
	if (mark == '+') {
		point->kind = POINT_OFFSET;
		return parse_number(take_until(rest, POINT_MARKS), &point->offset) ||
		       fail("a number of bytes, and no more, must follow '+'");
	}
	point->kind = POINT_RETURN;
	const char *start = *rest - 1;

	return (mark == '%' && same(take_until(rest, POINT_MARKS), "return")) ||
	       fail("expected :LINE, +OFFSET, %%return, ;PATTERN or @FILE at '%s'", start);
}

static bool parse_place(const char *rest, bool is_range, struct point *point)
{
	char *name = take_until(&rest, POINT_MARKS);
	/* perf wants a version's @ escaped, since it takes a bare one for a file's. */
	char *version = strstr(name, "\\@");

	if (version) {
		*version = '\0';
		point->file = version + strspn(version + 1, "\\@") + 1;
	}
	point->function = *name ? name : NULL;
	while (*rest) {
		if (*rest != '@') {
			if (!take_position(&rest, is_range, point))
				return false;
			continue;
		}
		rest += strspn(rest, "@");
		if (point->file || !*(point->file = take_until(&rest, POINT_MARKS)))
			return fail("give one file name after '@'");
	}
	/* Go's functions have dots and slashes too. */
	if (!point->file &&
	    (point->kind == POINT_LINES || is_range ? is_file_name(name) : *name == '/')) {
		point->file = name;
		point->function = NULL;
	}
	if (is_range)
		point->kind = POINT_LINES;
	if (!point->function && !point->file)
		return fail("name a function or a file");
	return point->function || point->kind == POINT_LINES ||
	       fail("a file takes :LINE or ;PATTERN; name a program with -x");
}

static bool parse(const char *text, bool is_range, struct point *point)
{
	*point = (struct point){.text = text, .last_line = LAST_LINE};
	if (!is_range && (*text == '%' || (after_prefix(text, "sdt_") && strchr(text, ':') &&
	                                   !is_digit(strchr(text, ':')[1])))) {
		point->kind = POINT_MARKER;
		point->function = text + (*text == '%');
		return *point->function || fail("a marker or a cached event must follow '%%'");
	}
	if (is_range || !after_prefix(text, "0x"))
		return parse_place(text, is_range, point) || fail("%s: %s", text, failure());

	const char *end = scan_number(text, 16, &point->offset);

	point->kind = POINT_ADDRESS;
	return (end && !*end) ||
	       fail("%s is not an address; for a return, name the function", text);
}

bool point_parse(const char *text, struct point *point)
{
	return parse(text, false, point);
}

bool range_parse(const char *text, struct point *point)
{
	return parse(text, true, point);
}
