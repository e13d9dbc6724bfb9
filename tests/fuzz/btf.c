/* Raw BTF: its types, and the calling conventions over them. */
#include "core/btf/btf.h"

#include "tests/lib/ask_source.h"
#include "tests/lib/fuzz_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 2 || !is_btf(data))
		return 0;

	const char *path = fuzz_file(data, size);
	struct btf btf = {0};
	struct source *source = btf_open(&btf, path, NULL) ? btf_source(NULL, &btf) : NULL;

	if (source)
		ask_source(source);
	btf_close(&btf);
	return 0;
}
