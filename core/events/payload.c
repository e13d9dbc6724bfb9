#include "core/events/payload.h"

enum {
	/* Null and error pointers lie this near to 0. */
	BAD_POINTER_REACH = 4096
};

static bool holds(const struct bytes *payload, size_t offset, size_t size)
{
	return offset <= payload->size && size <= payload->size - offset;
}

static bool is_bad_pointer(uint64_t pointer)
{
	return zero_extend(pointer + BAD_POINTER_REACH, kernel_layout.word_size * 8) <
	       UINT64_C(2) * BAD_POINTER_REACH;
}

/*
 * When a pointer on the way to a probe's text faults, the kernel leaves the field claiming all the
 * room that remains, which the next text then takes.
 */
static bool is_overlaid(const struct event_field *field, const struct bytes *payload, size_t offset)
{
	return field->next_text && holds(payload, field->next_text, 4) &&
	       (uint16_t)load_32(payload->start + field->next_text) == offset;
}

bool field_read(const struct event_field *field, const struct bytes *payload,
                struct contents *contents)
{
	size_t offset = field->offset, size = field->size;

	if (!holds(payload, offset, size) ||
	    (CONFIG_VALUES && field->guard &&
	     (!field_read(field->guard, payload, contents) || is_bad_pointer(contents->bits))))
		return false;
	if (field->placement == PLACED_TRAILING) {
		size = payload->size - offset;
	} else if (field->placement != PLACED_FIXED) {
		uint32_t location = load_32(payload->start + offset);

		offset = (location & 0xffff) +
		         (field->placement == PLACED_REL_LOC ? offset + size : 0);
		size = location >> 16;
		/* Even an empty text has its NUL. */
		if (!holds(payload, offset, size) || (field->style == STYLE_TEXT && !size) ||
		    is_overlaid(field, payload, offset))
			return false;
	}
	const uint8_t *start = payload->start + offset;

	if (field->style != STYLE_TEXT && !field->is_array) {
		contents->bits = load_number(start, size);
		if (field->is_signed)
			contents->bits = (uint64_t)sign_extend(contents->bits, (unsigned)size * 8);
	} else if (!field->is_array) {
		size = strnlen((const char *)start, size);
	}
	contents->bytes = (struct bytes){start, size};
	return true;
}

void field_to_element(struct event_field *array, const struct bytes *payload, const uint8_t *start)
{
	array->placement = array->style == STYLE_TEXT ? PLACED_DATA_LOC : PLACED_FIXED;
	array->is_array = false;
	array->offset = (uint32_t)(start - payload->start);
	array->size = array->element_size;
}

struct contents payload_field(const struct event_format *event, const char *name,
                              const struct bytes *payload)
{
	const struct event_field *field = format_field(event, name);
	struct contents contents = {.bytes.start = payload->start};

	if (field)
		field_read(field, payload, &contents);
	return contents;
}

uint64_t payload_number(const struct event_format *event, const char *name,
                        const struct bytes *payload)
{
	return payload_field(event, name, payload).bits;
}
