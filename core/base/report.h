/*
 * Failures and notes. A function that can fail returns false (or NULL) after fail() has recorded
 * the cause and the cure; the applet prints it. Messages start in lower case and end without a
 * full stop: "cause; cure".
 */
#ifndef CORE_BASE_REPORT_H
#define CORE_BASE_REPORT_H

#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Both are false. The arguments may include failure(), to add context to it. errno is kept. */
#define fail(...) (record_failure(__VA_ARGS__), failed())
/* Appends ": " and errno's text. */
#define fail_errno(...) (record_system_failure(__VA_ARGS__), failed())

void record_failure(const char *layout, ...) PRINTF_LIKE(1);
void record_system_failure(const char *layout, ...) PRINTF_LIKE(1);

/* Inline, so that compilers and analysers see that fail() is false. */
static inline bool failed(void)
{
	return false;
}

/* The latest failure's message, valid until the next one. */
const char *failure(void);

enum verbosity {
	QUIET = -1,
	NORMAL,
	VERBOSE,
};
extern enum verbosity verbosity;

/*
 * These show what is not printable, other than newline and tab, as \xNN: names from files and
 * users must not drive the terminal. All but print() write one line to standard error.
 */
void print(const char *layout, ...) PRINTF_LIKE(1);
void tell(enum verbosity level, const char *layout, ...) PRINTF_LIKE(2);
#define note(...) tell(NORMAL, __VA_ARGS__)
#define detail(...) tell(VERBOSE, __VA_ARGS__)
void report_failure(void);

/* Whether to use colour or show progress on a descriptor: a terminal, and no NO_COLOR. */
bool wants_decoration(int descriptor);

#endif
