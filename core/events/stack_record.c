#include "core/events/stack_record.h"

#include "core/events/catalog.h"

/* A user stack has this many. A kernel stack has as many as the number after the header says. */
enum {
	DECLARED_CALLERS = 8
};

const struct event_format *stack_format(enum space space)
{
	static struct event_format formats[SPACES];
	struct event_format *event = &formats[space];

	if (!event->name) {
		event->group = "ftrace";
		event->name = space == USER_SPACE ? "user_stack" : "kernel_stack";
		catalog_format(event);
	}
	return event;
}

/* The callers are aligned words, after the header and a number of 32 bits. */
static size_t callers_offset(void)
{
	return PAYLOAD_HEADER_SIZE + kernel_layout.word_size;
}

void stack_decode(const struct record *record, enum space space, struct stack *stack)
{
	const uint8_t *payload = record->payload.start;
	size_t word_size = kernel_layout.word_size, count = 0;

	for (size_t at = callers_offset(); at + word_size <= record->payload.size;
	     at += word_size) {
		uint64_t address = load_number(payload + at, word_size);

		/* Zeros, or in older kernels ones, follow the last. */
		if (!address || (uint32_t)address == UINT32_MAX ||
		    (space == KERNEL_SPACE && count++ == load_32(payload + PAYLOAD_HEADER_SIZE)))
			break;
		*vector_add(stack) = address;
	}
}

void stack_encode(const struct record *hit, enum space space, struct text *payload)
{
	const struct stack *stack = &hit->stacks[space];
	size_t word_size = kernel_layout.word_size;
	size_t room = space == KERNEL_SPACE && stack->count > DECLARED_CALLERS ? stack->count
	                                                                       : DECLARED_CALLERS;
	size_t size = callers_offset() + room * word_size;

	text_cut(payload, 0);
	char *bytes = memset(text_reserve(payload, size), 0, size);

	memcpy(bytes, hit->payload.start, PAYLOAD_HEADER_SIZE);
	store_integer(bytes, 2, records_are_big_endian, stack_format(space)->id);
	store_integer(bytes + PAYLOAD_HEADER_SIZE, 4, records_are_big_endian,
	              space == KERNEL_SPACE ? stack->count : hit->process);
	for (size_t i = 0; i < room && i < stack->count; i++)
		store_integer(bytes + callers_offset() + i * word_size, word_size,
		              records_are_big_endian, stack->items[i]);
	text_cut(payload, size);
}
