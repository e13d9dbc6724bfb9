/* --filter: nothing crashes, and the kernel's part fails no hit that the whole passes. */
#include "core/trace/hit_filter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char fields[] = "field:int retval; offset:8; size:4; signed:1;\n"
                             "field:u64 size; offset:12; size:8; signed:0;\n"
                             "field:char name[4]; offset:20; size:4; signed:0;\n"
                             "field:u8 list[2]; offset:24; size:2; signed:0;\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint8_t payload[26] = {[8] = 0xfe, 0xff, 0xff, 0xff, 12, [20] = 'a', 'b'};
	static const struct record record = {.payload = {payload, sizeof(payload)}};
	static struct channel channel = {.name = "e"};
	static struct hit hit = {.record = &record, .channel = &channel, .comm = "app"};
	struct text text = {0};

	if (!channel.columns.count) {
		format_parse(format("%s", fields), &channel.format);
		channel_prepare(&channel);
		hit_add_values(&hit, &channel, &record.payload);
		hit_add_context(&hit);
	}
	text_add_bytes(&text, data, size);
	const struct expr *filter = hit_filter_parse(text.items, &channel);
	const char *kernel_text = filter ? hit_filter_for_kernel(filter, &channel) : NULL;

	if (filter && hit_filter_passes(filter, &hit) && kernel_text) {
		const struct expr *part = hit_filter_parse(kernel_text, &channel);

		if (part && !hit_filter_passes(part, &hit))
			abort();
	}
	vector_free(&text);
	return 0;
}
