/* Whole specs, and their arguments. */
#include "core/spec/spec.h"

#include "core/definition/event.h"
#include "core/spec/scan.h"

enum {
	MAX_SPEC = 16384
};

/* A variable's name may be qualified, in C++. */
static const char *take_name(const char **rest)
{
	const char *start = *rest;

	do
		*rest += name_length(*rest);
	while (after_prefix(*rest, "::") && (*rest += 2));
	return *rest > start && !is_digit(*start) ? copy_string(start, (size_t)(*rest - start))
	                                          : NULL;
}

static bool take_accessor(const char **rest, struct accessor *accessor)
{
	const char *start = *rest;

	if (*start == '[') {
		bool is_negative = start[1] == '-';
		uint64_t index;
		const char *end = scan_number(start + 1 + is_negative, 0, &index);

		if (!end || *end != ']' || index > INT32_MAX)
			return fail("an index must be a constant, as in [2]");
		accessor->index = is_negative ? -(int64_t)index : (int64_t)index;
		*rest = end + 1;
		return true;
	}
	accessor->through_pointer = after_prefix(start, "->");
	if (accessor->through_pointer || *start == '.') {
		*rest += 1 + accessor->through_pointer;
		accessor->member = take_name(rest);
	}
	return accessor->member || fail("expected ->MEMBER, .MEMBER or [N] at '%s'", start);
}

static bool parse_expression(const char *text, struct argument *argument)
{
	const char *rest = after_prefix(text, "$retval");

	argument->base = text;
	if (same(text, "$params") || same(text, "$vars")) {
		argument->kind = same(text, "$vars") ? ARGUMENT_VARIABLES : ARGUMENT_PARAMETERS;
		return (!argument->name && !argument->cast) || fail("it takes no name and no type");
	}
	if (rest) {
		argument->kind = ARGUMENT_RESULT;
		argument->base = "retval";
	} else if (*text && strchr("$@%+-\\", *text)) {
		argument->kind = ARGUMENT_RAW;
		return !argument->is_user ||
		       fail("in a raw fetch, write +uOFFSET(...) for user memory");
	} else {
		rest = text;
		argument->base = take_name(&rest);
		if (!argument->base)
			return fail("expected a variable%s",
			            *text == '*' ? "; write *p as p[0]" : "");
	}
	while (*rest)
		if (!take_accessor(&rest, vector_add(&argument->chain)))
			return false;
	return true;
}

static bool parse_argument(const char *text, struct argument *argument)
{
	char *word = duplicate(text);
	char *equals = word + strcspn(word, "=\"");

	if (*equals == '=') {
		*equals = '\0';
		argument->name = word;
		word = equals + 1;
		if (!name_is_valid("a field", argument->name, MAX_FIELD_NAME))
			return false;
	}
	argument->is_user = has_suffix(word, "@user") && !same(word, "@user");
	if (argument->is_user)
		*strrchr(word, '@') = '\0';

	const char *rest = word;
	const char *expression = take_until(&rest, ":");

	if (*rest && !*(argument->cast = rest + 1))
		return fail("a type must follow ':'");
	return parse_expression(expression, argument);
}

bool argument_parse(const char *text, struct argument *argument)
{
	*argument = (struct argument){.text = text};
	return parse_argument(text, argument) || fail("%s: %s", text, failure());
}

/* An `=` after any other mark belongs to a lazy pattern. */
static bool take_event_name(const char **rest, struct spec *spec)
{
	const char *after = *rest;
	char *name = take_until(&after, "=;+@%" BLANKS);

	if (*after != '=')
		return true;
	char *colon = strchr(name, ':');

	*rest = after + 1;
	spec->event = colon ? colon + 1 : name;
	if (colon) {
		*colon = '\0';
		spec->group = name;
	}
	return (!colon || name_is_valid("a group", name, MAX_EVENT_NAME)) &&
	       name_is_valid("an event", spec->event, MAX_EVENT_NAME);
}

bool spec_parse(const char *text, struct spec *spec)
{
	const char *rest = text + strspn(text, BLANKS);

	*spec = (struct spec){0};
	if (strlen(text) > MAX_SPEC)
		return fail("a spec is longer than the limit of %d bytes", MAX_SPEC);
	if (!take_event_name(&rest, spec) || !point_parse(take_until(&rest, BLANKS), &spec->point))
		return false;
	while (*(rest += strspn(rest, BLANKS))) {
		struct argument *argument = vector_add(&spec->arguments);

		if (!argument_parse(take_until(&rest, BLANKS), argument))
			return false;
		if (argument->kind == ARGUMENT_RESULT && spec->point.kind != POINT_RETURN &&
		    spec->point.kind != POINT_ENTRY)
			return fail("$retval is known only at a return; use FUNC%%return");
		/* As in perf, asking for the result makes a return probe. */
		if (argument->kind == ARGUMENT_RESULT)
			spec->point.kind = POINT_RETURN;
	}
	return true;
}
