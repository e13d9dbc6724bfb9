/* ftrace's own records, whose formats do not tell what they mean. */
#ifndef CORE_TRACE_FTRACE_RECORDS_H
#define CORE_TRACE_FTRACE_RECORDS_H

#include "core/trace/hit.h"

/*
 * What to show after the heading, valid until the next call; NULL for a record of another kind.
 * A call that made no others replaces the line of its entry, if that is still in the output's
 * buffer.
 */
const char *record_meaning(const struct hit *hit);

/* Appends what the kernel's bstr_printf() would make of a format and its packed arguments. */
void print_packed(struct text *text, const char *layout, struct bytes arguments);

#endif
