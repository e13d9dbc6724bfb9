/* A ring-buffer page: its records lie within it, and survive being written to another. */
#include "core/events/ring_page.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void copy_and_compare(const struct record *record)
{
	static uint8_t bytes[4096];
	struct page page = {.bytes = bytes};
	struct record again;

	page_clear(&page);
	if (!page_append(&page, record))
		return;
	page_open(&page, sizeof(bytes));
	if (!page_next(&page, &again) || again.time != record->time ||
	    again.payload.size < record->payload.size ||
	    memcmp(again.payload.start, record->payload.start, record->payload.size) != 0)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct page page = {.bytes = memcpy(resize(NULL, size ? size : 1, 1), data, size)};
	struct record record;

	for (unsigned variant = 0; variant < 4; variant++) {
		kernel_layout = (struct layout){variant & 1 ? 4 : 8, 4096};
		records_are_big_endian = variant & 2;
		page_open(&page, size);
		while (page_next(&page, &record)) {
			if (record.payload.size >
			    size - (size_t)(record.payload.start - page.bytes))
				abort();
			copy_and_compare(&record);
		}
	}
	free(page.bytes);
	return 0;
}
