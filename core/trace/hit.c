#include "core/trace/hit.h"

#include "core/trace/errno_names.h"

/* A text stands in the recipe as its field's number, since a recipe can only choose it. */
static enum presence follow_recipe(struct datum *datum, const struct event_format *event)
{
	static struct {
		VECTOR_OF(struct operand);
	} operands;
	struct contents *contents = &datum->contents;

	operands.count = 0;
	for_each (field, &event->fields) {
		struct operand *operand = vector_add(&operands);

		operand->is_missing = !field_read(field, datum->payload, contents);
		operand->bits = field->style == STYLE_TEXT ? operands.count - 1 : contents->bits;
		operand->is_unsigned = field->size == 8 && !field->is_signed;
	}
	struct operand result = expr_evaluate(datum->column->recipe, operands.items);

	if (result.is_missing) {
		for_each (operand, &operands)
			operand->is_missing = false;
		return expr_evaluate(datum->column->recipe, operands.items).is_missing
		               ? OPTIMIZED_OUT
		               : FAULTED;
	}
	contents->bits = result.bits;
	if (datum->column->style != STYLE_TEXT)
		return PRESENT;
	if (result.bits >= operands.count || event->fields.items[result.bits].style != STYLE_TEXT)
		return OPTIMIZED_OUT;
	return field_read(&event->fields.items[result.bits], datum->payload, contents) ? PRESENT
	                                                                               : FAULTED;
}

void datum_decode(struct datum *datum, const struct channel *channel)
{
	const struct column *column = datum->column;

	datum->presence = PRESENT;
	if (CONFIG_VALUES && !datum->payload)
		datum->presence = UNPAIRED;
	else if (CONFIG_VALUES && column->recipe)
		datum->presence = (uint8_t)follow_recipe(datum, &channel->format);
	else if (!field_read(&column->field, datum->payload, &datum->contents))
		datum->presence = FAULTED;
	else if (CONFIG_VALUES && column->field.may_hold_marker &&
	         load_number(datum->contents.bytes.start, column->field.size) == MISSING_MARKER)
		datum->presence = OPTIMIZED_OUT;
	datum->contents.bits = column_extend(column, datum->contents.bits);
}

unsigned datum_error(const struct datum *datum)
{
	const struct column *column = datum->column;
	uint64_t negated = -(uint64_t)sign_extend(datum->contents.bits, column->bits);
	bool is_result = column->style == STYLE_ERRNO || column->style == STYLE_ERROR_POINTER;

	return is_result && negated <= MAX_ERROR_NUMBER ? (unsigned)negated : 0;
}

/* vector_add() clears the item, which costs more than decoding it. */
static struct datum *next_datum(struct data *data, const struct column *column)
{
	struct datum *datum =
	        data->count < data->capacity ? &data->items[data->count++] : vector_add(data);

	datum->column = column;
	return datum;
}

void hit_add_values(struct hit *hit, const struct channel *channel, const struct bytes *payload)
{
	for_each (column, &channel->columns) {
		struct datum *datum = next_datum(&hit->data, column);

		datum->payload = payload;
		datum_decode(datum, channel);
	}
}

void hit_add_context(struct hit *hit)
{
	for (size_t i = 0; i < CONTEXT_COUNT; i++) {
		struct datum *datum =
		        next_datum(&hit->data, channel_column(hit->channel, hit->data.count));

		datum->presence = PRESENT;
		datum->contents.bits = i == CONTEXT_PID ? hit->record->thread : hit->record->cpu;
		datum->contents.bytes =
		        (struct bytes){(const uint8_t *)hit->comm, strlen(hit->comm)};
	}
}
