/* Standard output of a trace. Lines gather in a buffer, and only whole ones are written. */
#ifndef CORE_TRACE_OUTPUT_H
#define CORE_TRACE_OUTPUT_H

#include "core/base/base.h"

extern struct output {
	bool is_closed;
	int error; /* why, unless the reader has merely gone */
	struct text text;
	size_t line_start, previous_line_start;
} output;

void output_end_line(void);
/* Takes back the latest whole line, if it has not yet been written. */
bool output_retract_line(void);
void output_flush(void);

#endif
