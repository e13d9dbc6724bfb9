/* Logs: nothing crashes, and what is found in a line comes from that line. */
#include <elf.h>

#include "core/where/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct arch *arch = size & 1 ? arch_find(EM_ARM, 4) : arch_find(EM_X86_64, 8);
	struct text log = {0};
	struct strings lines = {0};
	struct registers registers;
	struct address address;

	text_add_bytes(&log, data, size);
	log_split(&log, &lines);
	for_each (line, &lines) {
		if (strchr(*line, '\n'))
			abort();
		if (log_address(*line, arch, &address) && !strstr(*line, address.text))
			abort();
		if (log_starts_dump(*line))
			log_registers(&lines, (size_t)(line - lines.items), arch, &registers);
	}
	vector_free(&lines);
	vector_free(&log);
	return 0;
}
