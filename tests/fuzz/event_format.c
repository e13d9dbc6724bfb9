/* A format file, a NUL and a payload: whatever they hold is shown as one harmless line. */
#include "core/trace/records.h"
#include "core/trace/show.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void show(struct channel *channel, struct bytes payload)
{
	struct record record = {.payload = payload};
	struct hit hit = {&record, channel, .comm = ""};
	struct text text = {0};

	channel_prepare(channel);
	/* Names of addresses would come from the machine that runs this. */
	for_each (column, &channel->columns)
		if (column->style == STYLE_SYMBOL)
			column->style = STYLE_HEX;
	channel_decode(channel, &payload, &hit.data);
	show_values(&text, &hit, hit.data.items, hit.data.count);
	show_json_values(&text, &hit, hit.data.items, hit.data.count);
	for_each (character, &text)
		if ((uint8_t)*character < ' ')
			abort();
	vector_free(&text);
	vector_free(&hit.data);
	vector_free(&channel->columns);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct channel channel = {{"g", "e", .layout = {size & 1 ? 4 : 8, 4096, size & 2}},
	                          .name = "e"};
	size_t length = strnlen((const char *)data, size);
	struct bytes payload = {data + length, size - length};
	struct text text = {0}, printed = {0};
	struct layout layout;

	text_add_bytes(&text, data, length);
	if (!strstr(text.items, "p"))
		print_packed(&printed, text.items, payload, &channel.format.layout);
	if (format_parse(text.items, &channel.format))
		show(&channel, payload);
	memcpy(text.items, data, length);
	layout_parse(text.items, false, &layout);
	vector_free(&channel.format.fields);
	vector_free(&printed);
	vector_free(&text);
	return 0;
}
