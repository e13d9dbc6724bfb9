/* For fuzzing a reader that takes a path. */
#ifndef TESTS_LIB_FUZZ_FILE_H
#define TESTS_LIB_FUZZ_FILE_H

#include <sys/mman.h>
#include <unistd.h>

#include "core/base/base.h"

/* The path of a file that holds the input, until the next call. */
static inline const char *fuzz_file(const uint8_t *data, size_t size)
{
	static const char *path;
	static int descriptor;

	if (!path) {
		descriptor = memfd_create("input", 0);
		path = format("/proc/self/fd/%d", descriptor);
	}
	if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

#endif
