/*
 * Checks for unit tests. A test is a function; main() passes each to RUN() and returns
 * check_status(). A failed check reports its line and lets the test go on.
 */
#ifndef TESTS_LIB_CHECK_H
#define TESTS_LIB_CHECK_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUN(test) check_run(#test, test)

/* Each is true if the check held, so that a test can stop early. */
#define CHECK(condition) check_true(__FILE__, __LINE__, #condition, (condition))
#define CHECK_EQ(actual, expected) \
	check_number(__FILE__, __LINE__, #actual, (uint64_t)(actual), (uint64_t)(expected))
#define CHECK_STR(actual, expected) check_text(__FILE__, __LINE__, actual, expected, true)
#define CHECK_HAS(actual, part) check_text(__FILE__, __LINE__, actual, part, false)

enum {
	CHECK_REPORT_LIMIT = 10
}; /* a property test can fail thousands of times */

static struct {
	unsigned checks, failures; /* of the running test */
	const char *skipped;
	bool any_failed;
	uint64_t random;
} check_state;

/* Counts a check. If it is to be reported, starts the line and returns true. */
static inline bool check_reports(const char *file, int line, bool held)
{
	check_state.checks++;
	if (held || ++check_state.failures > CHECK_REPORT_LIMIT)
		return false;
	printf("# %s:%d: ", file, line);
	return true;
}

static inline bool check_true(const char *file, int line, const char *text, bool held)
{
	if (check_reports(file, line, held))
		printf("%s is false\n", text);
	return held;
}

static inline bool check_number(const char *file, int line, const char *text, uint64_t actual,
                                uint64_t expected)
{
	if (check_reports(file, line, actual == expected))
		printf("%s is %" PRId64 " (%#" PRIx64 "), not %" PRId64 " (%#" PRIx64 ")\n", text,
		       (int64_t)actual, actual, (int64_t)expected, expected);
	return actual == expected;
}

static inline bool check_text(const char *file, int line, const char *actual, const char *expected,
                              bool whole)
{
	bool held = actual == expected;

	if (actual && expected)
		held = whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL;
	if (check_reports(file, line, held))
		printf("\"%s\" %s \"%s\"\n", actual ? actual : "(null)", whole ? "is not" : "lacks",
		       expected ? expected : "(null)");
	return held;
}

/* Marks the running test as skipped. The test then returns. */
static inline void check_skip(const char *why)
{
	check_state.skipped = why;
}

/* SplitMix64. Each test starts from $SEED, or 1, so it draws the same numbers alone or not. */
static inline uint64_t random_u64(void)
{
	uint64_t value = check_state.random += 0x9e3779b97f4a7c15;

	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

static inline unsigned random_below(size_t limit)
{
	return (unsigned)(random_u64() % limit);
}

static inline void check_run(const char *name, void (*test)(void))
{
	const char *seed = getenv("SEED");

	check_state.checks = check_state.failures = 0;
	check_state.skipped = NULL;
	check_state.random = seed ? strtoull(seed, NULL, 0) : 1;
	test();
	if (check_state.skipped && !check_state.failures) {
		printf("skip - %s: %s\n", name, check_state.skipped);
	} else if (check_state.failures || !check_state.checks) {
		printf("not ok - %s%s\n", name, check_state.checks ? "" : ": checks nothing");
		check_state.any_failed = true;
	} else {
		printf("ok - %s\n", name);
	}
	fflush(stdout);
}

static inline int check_status(void)
{
	return check_state.any_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
