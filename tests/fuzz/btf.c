/* Raw BTF: its types, and the calling conventions over them. */
#include "core/btf/btf.h"

#include <sys/mman.h>
#include <unistd.h>

#include "tests/lib/ask_source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *path;
	static int descriptor;

	if (!path) {
		descriptor = memfd_create("input", 0);
		path = format("/proc/self/fd/%d", descriptor);
	}
	if (size < 2 || !is_btf(data))
		return 0;
	if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != (ssize_t)size)
		abort();
	struct btf btf = {0};
	struct source *source = btf_open(&btf, path, NULL) ? btf_source(NULL, &btf) : NULL;

	if (source)
		ask_source(source);
	btf_close(&btf);
	return 0;
}
