/* A marker's arguments: words of the form [-]SIZE[f]@OPERAND, or in old files only OPERAND. */
#include "core/sdt/operand.h"

enum {
	MAX_SIZE = 16,
	MAX_TEXT = 4096, /* <sys/sdt.h> allows twelve arguments */
};

/* Blanks inside brackets belong to the operand. */
static size_t word_length(const char *text)
{
	size_t length = 0;

	for (int depth = 0; text[length] && (depth > 0 || text[length] != ' '); length++)
		depth += !!strchr("[(", text[length]) - !!strchr("])", text[length]);
	return length;
}

/* Gives the operand. */
static const char *take_type(const char *word, struct marker_argument *argument)
{
	uint64_t size;
	const char *rest = scan_number(word + (*word == '-'), 10, &size);
	bool is_float = rest && *rest == 'f';

	if (!rest || rest[is_float] != '@' || !size || size > MAX_SIZE || size & (size - 1))
		return word;
	*argument = (struct marker_argument){
	        .size = (uint8_t)size, .is_signed = *word == '-', .is_float = is_float};
	return rest + is_float + 1;
}

bool marker_arguments(struct image *image, const struct marker *marker, struct arena *arena,
                      struct marker_arguments *arguments)
{
	const char *text = marker->arguments;

	if (strlen(text) > MAX_TEXT)
		return fail("the arguments of marker %s:%s are over the limit of %d bytes",
		            marker->provider, marker->name, MAX_TEXT);
	while (*(text += strspn(text, " "))) {
		size_t length = word_length(text);
		const char *word = arena_string(arena, text, length);
		struct marker_argument argument = {.size = image->arch->word_size};
		const char *operand = take_type(word, &argument);

		argument.location = operand_location(image, arena, operand, argument.size);
		*vector_add(arguments) = argument;
		text += length;
	}
	return true;
}
