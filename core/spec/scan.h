/* Cutting a spec into its parts. */
#ifndef CORE_SPEC_SCAN_H
#define CORE_SPEC_SCAN_H

#include "core/base/base.h"

/* What ends a function's or a file's name. */
#define POINT_MARKS ":;+@%"

/*
 * Copies the text up to the first of `marks`, and moves there. A backslash protects the next
 * character and is kept, for the glob. C++'s "::" is never a mark.
 */
static inline char *take_until(const char **rest, const char *marks)
{
	const char *start = *rest, *end = start;

	for (; *end; end++) {
		if ((*end == '\\' && end[1]) || (*end == ':' && end[1] == ':'))
			end++;
		else if (strchr(marks, *end))
			break;
	}
	*rest = end;
	return copy_string(start, (size_t)(end - start));
}

#endif
