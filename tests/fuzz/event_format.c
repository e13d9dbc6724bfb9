/* A format file, a NUL and a payload: whatever they hold is shown as one harmless line. */
#include "core/events/stack_record.h"
#include "core/trace/ftrace_records.h"
#include "core/trace/show_hit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void show(struct channel *channel, struct bytes payload)
{
	struct record record = {.payload = payload};
	struct hit hit = {.record = &record, .channel = channel, .comm = ""};
	struct text text = {0};

	channel_prepare(channel);
	/* Names of addresses would come from the machine that runs this. */
	for_each (column, &channel->columns)
		if (column->style == STYLE_SYMBOL)
			column->style = STYLE_HEX;
	hit_add_values(&hit, channel, &payload);
	for (int is_json = 0; is_json <= 1; is_json++) {
		notation.is_json = is_json;
		show_values(&text, &hit, &hit.data);
	}
	for_each (character, &text)
		if ((uint8_t)*character < ' ')
			abort();
	vector_free(&text);
	vector_free(&hit.data);
	vector_free(&channel->columns);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct channel channel = {.name = "e", .format.name = "e"};
	size_t length = strnlen((const char *)data, size);
	struct bytes payload = {data + length, size - length};
	struct text text = {0}, printed = {0};
	struct stack stack = {0};

	kernel_layout = (struct layout){size & 1 ? 4 : 8, 4096};
	records_are_big_endian = size & 2;
	stack_decode(&(struct record){.payload = payload}, KERNEL_SPACE, &stack);
	vector_free(&stack);
	text_add_bytes(&text, data, length);
	if (!strstr(text.items, "p"))
		print_packed(&printed, text.items, payload);
	if (format_parse(text.items, &channel.format))
		show(&channel, payload);
	memcpy(text.items, data, length);
	layout_parse(text.items);
	vector_free(&channel.format.fields);
	vector_free(&printed);
	vector_free(&text);
	return 0;
}
