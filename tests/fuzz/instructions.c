/* The instruction decoders and the outline. The first byte picks the CPU. */
#include <stdio.h>

#include "tests/lib/raw_code.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const char *flaw = size > 1 ? raw_code_flaw(bytes[0], bytes + 1, size - 1) : NULL;

	if (flaw) {
		fprintf(stderr, "%s\n", flaw);
		abort();
	}
	return 0;
}
