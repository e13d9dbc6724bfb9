/* Reading a long text file a line at a time, in a page or two of memory. */
#ifndef CORE_BASE_LINES_H
#define CORE_BASE_LINES_H

#include "core/base/file.h"

struct lines {
	struct file file;
	struct text buffer;
	size_t start; /* of what is not handed out yet */
	bool has_failed;
};

bool lines_open(struct lines *lines, const char *path);
/* The next whole line, without its newline, until the next call. NULL at the end or on failure. */
char *lines_next(struct lines *lines);
/* False if reading failed. */
bool lines_close(struct lines *lines);

#endif
