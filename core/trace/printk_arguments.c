/*
 * trace_printk() saves its format's address and packs the arguments. Each number is aligned to its
 * size, but to no more than 4; texts, and most things that a %p points at, are saved as text.
 */
#include "core/trace/ftrace_records.h"
#include "core/trace/show_stack.h"

enum {
	MAX_WIDTH = 256
};

struct unpacker {
	struct bytes arguments;
	size_t position;
};

struct conversion {
	char flags[6];
	int width, precision;
	size_t size;
};

static uint64_t take_number(struct unpacker *from, size_t size)
{
	size_t start = from->position + (-from->position & (size < 4 ? size - 1 : 3));

	from->position = start + size;
	return from->position <= from->arguments.size
	               ? load_number(from->arguments.start + start, size)
	               : 0;
}

static const char *take_text(struct unpacker *from)
{
	size_t start = from->position;

	if (start >= from->arguments.size ||
	    !memchr(from->arguments.start + start, '\0', from->arguments.size - start))
		return "";
	const char *text = (const char *)from->arguments.start + start;

	from->position += strlen(text) + 1;
	return text;
}

static int take_width(struct unpacker *from, const char **layout)
{
	uint64_t width = 0;
	const char *end = scan_number(*layout, 10, &width);

	if (end) {
		*layout = end;
	} else if (**layout == '*') {
		width = (uint64_t)sign_extend(take_number(from, 4), 32);
		++*layout;
	}
	return width + MAX_WIDTH <= UINT64_C(2) * MAX_WIDTH ? (int)(int64_t)width : MAX_WIDTH;
}

/* Reads from after the % up to the conversion's letter. */
static struct conversion parse_conversion(struct unpacker *from, const char **layout)
{
	struct conversion conversion = {.precision = -1, .size = 4};
	size_t count = strspn(*layout, "-+ #0");

	memcpy(conversion.flags, *layout, count < 5 ? count : 5);
	*layout += count;
	conversion.width = take_width(from, layout);
	if (**layout == '.') {
		++*layout;
		conversion.precision = take_width(from, layout);
	}
	count = strspn(*layout, "hlLzZt");
	if (count && **layout == 'h')
		conversion.size = count == 1 ? 2 : 1;
	else if (count)
		conversion.size = count > 1 || **layout == 'L' ? 8 : kernel_layout.word_size;
	*layout += count;
	return conversion;
}

static void print_pointer(struct text *text, struct unpacker *from, const char *extension)
{
	bool has_extension = is_name_character(*extension) && *extension != '_';

	if (has_extension && !strchr("SsFfxKe", *extension)) {
		text_append(text, take_text(from));
		return;
	}
	uint64_t address = take_number(from, kernel_layout.word_size);

	if (has_extension && strchr("SsFf", *extension))
		show_address(text, KERNEL_SPACE, 0, address);
	else
		text_add(text, "0x%" PRIx64, address);
}

static void print_integer(struct text *text, struct unpacker *from,
                          const struct conversion *conversion, char letter)
{
	static struct text layout;
	uint64_t bits = take_number(from, conversion->size);

	if (letter == 'd' || letter == 'i')
		bits = (uint64_t)sign_extend(bits, (unsigned)conversion->size * 8);
	text_cut(&layout, 0);
	text_add(&layout, "%%%s*.*ll%c", conversion->flags, letter);
	text_add(text, layout.items, conversion->width, conversion->precision,
	         (unsigned long long)bits);
}

void print_packed(struct text *text, const char *layout, struct bytes arguments)
{
	struct unpacker from = {arguments, 0};

	while (*layout) {
		if (*layout++ != '%') {
			text_add_bytes(text, layout - 1, 1);
			continue;
		}
		struct conversion conversion = parse_conversion(&from, &layout);
		int width =
		        strchr(conversion.flags, '-') ? -abs(conversion.width) : conversion.width;
		char letter = *layout;

		if (!letter || !strchr("%cspdiuxXo", letter))
			return; /* as the kernel does */
		layout++;
		if (letter == '%') {
			text_add(text, "%%");
		} else if (letter == 'c') {
			text_add(text, "%*c", width, (int)take_number(&from, 1));
		} else if (letter == 's') {
			text_add(text, "%*.*s", width, conversion.precision, take_text(&from));
		} else if (letter == 'p') {
			print_pointer(text, &from, layout);
			while (is_name_character(*layout) && *layout != '_')
				layout++;
		} else {
			print_integer(text, &from, &conversion, letter);
		}
	}
}
