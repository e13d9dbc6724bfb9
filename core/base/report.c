#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/base.h"

enum verbosity verbosity;

static struct text latest_failure;

static void record(const char *layout, va_list arguments, bool with_errno)
{
	int error = errno;
	struct text message = {0};

	text_add_list(&message, layout, arguments);
	if (with_errno)
		text_add(&message, ": %s", strerror(error));
	vector_free(&latest_failure);
	latest_failure = message;
	errno = error;
}

void record_failure(const char *layout, ...)
{
	va_list arguments;

	va_start(arguments, layout);
	record(layout, arguments, false);
	va_end(arguments);
}

void record_system_failure(const char *layout, ...)
{
	va_list arguments;

	va_start(arguments, layout);
	record(layout, arguments, true);
	va_end(arguments);
}

const char *failure(void)
{
	return text_string(&latest_failure);
}

/* In one piece, so that lines of several programs on one standard error do not mix. */
static void write_harmless(FILE *stream, const char *layout, va_list arguments, const char *ending)
{
	static struct text text, shown;

	text_cut(&text, 0);
	text_cut(&shown, 0);
	text_add_list(&text, layout, arguments);
	for (const char *rest = text.items, *end = rest + text.count; rest < end;) {
		const char *plain = rest;
		size_t length;

		while ((length = printable_length(rest, (size_t)(end - rest))) || *rest == '\n' ||
		       *rest == '\t')
			rest += length ? length : 1;
		text_add_bytes(&shown, plain, (size_t)(rest - plain));
		if (rest < end)
			text_add(&shown, "\\x%02x", (unsigned char)*rest++);
	}
	text_append(&shown, ending);
	fwrite(shown.items, 1, shown.count, stream);
}

void print(const char *layout, ...)
{
	va_list arguments;

	va_start(arguments, layout);
	write_harmless(stdout, layout, arguments, "");
	va_end(arguments);
}

void tell(enum verbosity level, const char *layout, ...)
{
	va_list arguments;

	if (verbosity < level)
		return;
	/* Keeps results and notes in order when both go to one place. */
	fflush(stdout);
	va_start(arguments, layout);
	write_harmless(stderr, layout, arguments, "\n");
	va_end(arguments);
}

void report_failure(void)
{
	tell(QUIET, "probebox: %s", failure());
}

bool wants_decoration(int descriptor)
{
	const char *no_color = getenv("NO_COLOR");

	return isatty(descriptor) && !(no_color && *no_color);
}
