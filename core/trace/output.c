#include "core/trace/output.h"

#include <errno.h>
#include <unistd.h>

#include "core/trace/signals.h"
#include "core/trace/spelling.h"

enum {
	FLUSH_SIZE = 32 << 10
};

struct output output;

void output_flush(void)
{
	for (size_t done = 0; done < output.text.count && !output.is_closed;) {
		ssize_t length =
		        write(STDOUT_FILENO, output.text.items + done, output.text.count - done);

		if (length < 0 && errno != EINTR) {
			output.is_closed = true;
			output.error = errno == EPIPE ? 0 : errno;
			break;
		}
		done += length < 0 ? 0 : (size_t)length;
		if (done < output.text.count && stop_request.is_overdue) {
			output.is_closed = true;
			note("\nthe output is too slow to wait for; the last hits are not shown");
		}
	}
	output.text.count = output.line_start = output.previous_line_start = 0;
}

void output_end_line(void)
{
	text_append(&output.text, "\n");
	if (CONFIG_FTRACE_RECORDS) {
		output.previous_line_start = output.line_start;
		output.line_start = output.text.count;
	}
	if (output.text.count >= FLUSH_SIZE)
		output_flush();
}

bool output_retract_line(void)
{
	if (output.previous_line_start == output.line_start)
		return false;
	output.text.count = output.line_start = output.previous_line_start;
	return true;
}
