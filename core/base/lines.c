#include "core/base/lines.h"

#include <unistd.h>

enum {
	READ_SIZE = 8192
};

bool lines_open(struct lines *lines, const char *path)
{
	*lines = (struct lines){0};
	return file_open(&lines->file, path);
}

char *lines_next(struct lines *lines)
{
	struct text *buffer = &lines->buffer;

	for (;;) {
		size_t left = buffer->count - lines->start;
		char *line = left ? buffer->items + lines->start : NULL;
		char *end = left ? memchr(line, '\n', left) : NULL;

		if (end) {
			*end = '\0';
			lines->start += (size_t)(end - line) + 1;
			return line;
		}
		if (left)
			memmove(buffer->items, line, left);
		lines->start = 0;
		text_cut(buffer, left);
		ssize_t length =
		        read(lines->file.descriptor, text_reserve(buffer, READ_SIZE), READ_SIZE);

		if (length < 0)
			lines->has_failed = !fail_errno("cannot read %s", lines->file.path);
		if (length <= 0)
			return NULL;
		text_cut(buffer, left + (size_t)length);
	}
}

bool lines_close(struct lines *lines)
{
	file_close(&lines->file);
	vector_free(&lines->buffer);
	return !lines->has_failed;
}
