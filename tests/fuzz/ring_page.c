/* A ring-buffer page: its records lie within it, and survive being written to another. */
#include "core/events/page.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void copy_and_compare(const struct record *record, const struct layout *layout)
{
	static uint8_t bytes[4096];
	struct page page = {.bytes = bytes};
	struct record again;

	page_clear(&page, layout);
	if (!page_append(&page, layout, record))
		return;
	page_open(&page, layout, sizeof(bytes));
	if (!page_next(&page, layout, &again) || again.time != record->time ||
	    again.payload.size < record->payload.size ||
	    memcmp(again.payload.start, record->payload.start, record->payload.size) != 0)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct page page = {.bytes = memcpy(resize(NULL, size ? size : 1, 1), data, size)};
	struct record record;

	for (unsigned variant = 0; variant < 4; variant++) {
		struct layout layout = {variant & 1 ? 4 : 8, 4096, variant & 2};

		page_open(&page, &layout, size);
		while (page_next(&page, &layout, &record)) {
			if (record.payload.size >
			    size - (size_t)(record.payload.start - page.bytes))
				abort();
			copy_and_compare(&record, &layout);
		}
	}
	free(page.bytes);
	return 0;
}
