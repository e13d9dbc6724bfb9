#include "core/events/stack.h"

#include "core/events/catalog.h"

void stack_formats_load(const struct layout *layout, struct event_format formats[SPACES])
{
	for (enum space space = KERNEL_SPACE; space < SPACES; space++) {
		struct event_format *event = &formats[space];

		*event = (struct event_format){"ftrace",
		                               space == USER_SPACE ? "user_stack" : "kernel_stack",
		                               .layout = *layout};
		if (!catalog_format(event) || !format_field(event, "caller"))
			event->id = 0;
	}
}

/* The format claims eight callers, but a kernel stack has as many as its `size` says. */
void stack_decode(const struct event_format *event, struct bytes payload, struct stack *stack)
{
	const struct event_field *callers = format_field(event, "caller");
	uint64_t left = format_field(event, "size") ? payload_number(event, "size", payload) : 8;
	uint32_t word_size = event->layout.word_size;

	for (size_t at = callers ? callers->offset : payload.size;
	     left && at + word_size <= payload.size; at += word_size, left--) {
		uint64_t address =
		        load_integer(payload.start + at, word_size, event->layout.big_endian);

		if (!address || sign_extend(address, word_size * 8) == -1)
			break;
		*vector_add(stack) = address;
	}
}

void stack_encode(const struct event_format *event, const struct record *hit,
                  const struct stack *stack, struct text *payload)
{
	const struct event_field *callers = format_field(event, "caller");
	bool big_endian = event->layout.big_endian, has_size = format_field(event, "size");
	size_t word_size = event->layout.word_size;
	size_t count = has_size || stack->count < 8 ? stack->count : 8;
	size_t size = callers->offset + (count < 8 ? 8 : count) * word_size;

	text_cut(payload, 0);
	char *bytes = memset(text_reserve(payload, size), 0, size);

	memcpy(bytes, hit->payload.start, PAYLOAD_HEADER_SIZE);
	store_integer(bytes, 2, big_endian, event->id);
	store_integer(bytes + PAYLOAD_HEADER_SIZE, 4, big_endian, has_size ? count : hit->process);
	for (size_t i = 0; i < count; i++)
		store_integer(bytes + callers->offset + i * word_size, word_size, big_endian,
		              stack->items[i]);
	text_cut(payload, size);
}
