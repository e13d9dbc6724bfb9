#include "core/trace/show_stack.h"

#include "core/base/json.h"
#include "core/trace/address_names.h"
#include "core/trace/guards.h"
#include "core/trace/show_hit.h"
#include "core/trace/spelling.h"

#define LINK_FIELD HIDDEN_PREFIX "link"

enum {
	MAX_ENTRY_PAD = 8
};

static void show_place(struct text *text, const struct place *place, uint64_t address)
{
	if (place->symbol) {
		spell_name(text, "", place->symbol);
		if (!place->offset)
			return;
		text_append(text, "+");
		address = place->offset;
	}
	spell_hex(text, address);
}

void show_address(struct text *text, enum space space, uint32_t process, uint64_t address)
{
	show_place(text, place_of(space, process, address, PLACE_POINTER), address);
}

static void show_frame(struct text *text, const struct place *place, uint64_t address)
{
	if (shows_json()) {
		json_open(text, NULL, '{');
		text_add(text, "\"address\":\"0x%" PRIx64 "\"", address);
		json_string(text, "symbol", place->symbol);
		if (place->symbol)
			json_number(text, "offset", place->offset);
		if (place->object)
			json_string(text, "object", place->object);
		if (place->file) {
			json_string(text, "file", place->file);
			json_number(text, "line", place->line);
		}
		text_append(text, "}");
		return;
	}
	text_append(text, "\n    ");
	show_place(text, place, address);
	if (place->object) {
		spell_name(text, " [", place->object);
		text_append(text, "]");
	}
	if (place->file) {
		spell_name(text, " ", place->file);
		spell_decimal(text, ":", place->line, 1);
	}
}

/* Where calls push the return address, it is known only at a function's first instruction. */
static bool link_is_pushed;

void prepare_for_stacks(struct event *event)
{
	const struct arch *arch = arch_of_running_kernel();

	if (!arch || event->definitions.items->is_return)
		return;
	link_is_pushed = CONFIG_ARCH_X86 && arch->return_address_size;
	event_add_field(event, LINK_FIELD, arch->link);
}

/*
 * A chain of frames passes over the caller of a function that has no frame at this point. The link
 * register then holds it. At other points that register leads back into the function itself, or
 * holds data, which is no address in the middle of a function.
 */
static void show_skipped_caller(struct text *text, const struct hit *hit, enum space space,
                                const struct stack *stack)
{
	uint32_t process = hit->record->process;
	uint64_t link = payload_number(&hit->channel->format, LINK_FIELD, &hit->record->payload);
	bool is_mid_function = place_of(space, process, link, PLACE_POINTER)->offset;
	struct place own = *place_of(space, process, stack->items[0], PLACE_HIT);
	const struct place *caller = place_of(space, process, link, PLACE_CALLER);

	if (own.symbol && is_mid_function && !(link_is_pushed && own.offset) &&
	    !(stack->count > 1 && (stack->items[1] ^ link) <= 1) &&
	    (!same(own.symbol, caller->symbol) ||
	     (own.offset <= MAX_ENTRY_PAD && caller->offset > MAX_ENTRY_PAD)))
		show_frame(text, caller, link);
}

void show_stack(struct text *text, const struct hit *hit, enum space space,
                const struct stack *stack)
{
	bool knows_mappings = false;

	for_each (frame, stack) {
		bool is_first = frame == stack->items;
		const struct place *place = place_of(space, hit->record->process, *frame,
		                                     is_first ? PLACE_HIT : PLACE_CALLER);

		/* A program without frame pointers leads the kernel astray, to what is not code. */
		if (knows_mappings && !place->object)
			break;
		knows_mappings = space == USER_SPACE && place->object;
		show_frame(text, place, *frame);
		if (is_first && hit->channel->is_in_program == (space == USER_SPACE))
			show_skipped_caller(text, hit, space, stack);
	}
}
