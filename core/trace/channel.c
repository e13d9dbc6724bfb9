#include "core/trace/channel.h"

#include "core/trace/doubt.h"
#include "core/trace/spell.h"

static struct column context_columns[CONTEXT_COUNT] = {
        {.name = "comm", .style = STYLE_TEXT},
        {.name = "pid", .style = STYLE_SIGNED, .bits = 32},
        {.name = "cpu", .style = STYLE_SIGNED, .bits = 32},
};

static struct column column_of_field(const struct event_field *field)
{
	struct column column = {field->name, field->is_signed ? STYLE_SIGNED : STYLE_UNSIGNED,
	                        field->element_size * 8U, .field = field};

	if (field->is_text)
		column.style = STYLE_TEXT;
	else if (field->conversion == 'c')
		column.style = STYLE_CHARACTER;
	else if (field->conversion)
		column.style = CONFIG_VALUES && field->conversion == 'S' ? STYLE_SYMBOL : STYLE_HEX;
	return column;
}

/* A style that is not known here leaves the value as its field would be shown. */
static void take_style(struct column *column, const char *text)
{
	static const char names[][8] = {
	        [STYLE_SIGNED] = "s",   [STYLE_ERRNO] = "errno",          [STYLE_UNSIGNED] = "u",
	        [STYLE_HEX] = "x",      [STYLE_ERROR_POINTER] = "errptr", [STYLE_BOOL] = "bool",
	        [STYLE_FLOAT] = "f",    [STYLE_SYMBOL] = "symbol",        [STYLE_ENUM] = "enum(",
	        [STYLE_TEXT] = "string"};

	for (enum style style = 0; style < COUNT_OF(names); style++) {
		const char *rest = after_prefix(text, names[style]);
		uint64_t bits = column->bits;

		if (!rest || (*rest && style != STYLE_ENUM && !parse_number(rest, &bits)) ||
		    bits < 1 || bits > 64)
			continue;
		column->style = style;
		column->bits = (unsigned)bits;
		column->enumerators = rest;
	}
}

static bool column_of_value(const struct channel *channel, const struct value *value,
                            struct column *column)
{
	static struct arena recipes;
	const struct event_format *event = &channel->format;
	struct strings names = {0};

	for_each (field, &event->fields)
		strings_add(&names, field->name);
	const struct expr *recipe =
	        expr_parse(&recipes, value->recipe ? value->recipe : value->name, &names);

	vector_free(&names);
	if (!recipe)
		return fail("cannot finish %s of %s: %s", value->name, channel->name, failure());
	if (recipe->op == EXPR_FIELD)
		*column = column_of_field(&event->fields.items[recipe->value]);
	else
		*column = (struct column){.style = STYLE_SIGNED, .bits = 64, .recipe = recipe};
	column->name = value->name;
	/* A field is text or is not, whatever a saved style claims. */
	if (!column->field || (!column->field->is_text && !same(value->style, "string")))
		take_style(column, value->style);
	if (column->style == STYLE_ERROR_POINTER || column->style == STYLE_SYMBOL)
		column->bits = column->field ? column->bits : event->layout.word_size * 8;
	return true;
}

/* There may be thousands of labels, so each takes only the room that it needs. */
static struct text label_of(const char *before, const char *name, const char *after)
{
	static struct text text;

	text.count = 0;
	text_add(&text, "%s%s%s", before, name, after);
	return (struct text){memcpy(allocate(text.count + PIECE_PADDING), text.items, text.count),
	                     text.count, 0};
}

static void add_column(struct channel *channel, struct column column)
{
	column.label = label_of(" ", column.name, "=");
	if (CONFIG_VALUES && same(column.name, FRAME_VALUE))
		channel->frame = column;
	else
		*vector_add(&channel->columns) = column;
}

bool channel_prepare(struct channel *channel)
{
	struct column column;

	channel->label = label_of(": ", channel->name, ":");
	for (size_t i = 0; CONFIG_VALUES && i < CONTEXT_COUNT; i++)
		if (!context_columns[i].label.count)
			context_columns[i].label = label_of(" ", context_columns[i].name, "=");
	if (CONFIG_VALUES && channel->probe) {
		doubt_prepare(channel);
		for_each (value, &channel->probe->values) {
			if (!column_of_value(channel, value, &column))
				return false;
			add_column(channel, column);
		}
		if (channel->probe->values.count)
			return true;
	}
	for_each (field, &channel->format.fields)
		if (!after_prefix(field->name, "__probe_") &&
		    !(CONFIG_VALUES && after_prefix(field->name, GUARD_PREFIX)))
			add_column(channel, column_of_field(field));
	return true;
}

static void decode_field(const struct channel *channel, const struct event_field *field,
                         struct bytes payload, struct datum *datum)
{
	if (!field_bytes(&channel->format, field, payload, &datum->bytes) ||
	    (CONFIG_VALUES && channel->guards.count && doubt_is_fault(channel, field, payload)))
		datum->presence = FAULTED;
	else if (!field->is_array)
		datum->bits = field_element(&channel->format, field, datum->bytes.start);
}

/* A text stands in the recipe as its field's number, since a recipe can only choose it. */
static void follow_recipe(const struct channel *channel, struct bytes payload, struct datum *datum)
{
	static struct {
		VECTOR_OF(struct operand);
	} operands;
	const struct event_field *fields = channel->format.fields.items;

	operands.count = 0;
	for_each (field, &channel->format.fields) {
		struct datum part = {.bits = (uint64_t)(field - fields)};

		decode_field(channel, field, payload, &part);
		*vector_add(&operands) = (struct operand){
		        part.bits, .is_unsigned = field->size == 8 && !field->is_signed,
		        .is_missing = part.presence != PRESENT};
	}
	struct operand result = expr_evaluate(datum->column->recipe, operands.items);

	datum->bits = result.bits;
	if (result.is_missing) {
		for_each (operand, &operands)
			operand->is_missing = false;
		result = expr_evaluate(datum->column->recipe, operands.items);
		datum->presence = result.is_missing ? OPTIMIZED_OUT : FAULTED;
	} else if (datum->column->style == STYLE_TEXT) {
		if (result.bits < operands.count && fields[result.bits].is_text)
			decode_field(channel, &fields[result.bits], payload, datum);
		else
			datum->presence = OPTIMIZED_OUT;
	}
}

struct datum column_decode(const struct channel *channel, const struct column *column,
                           struct bytes payload)
{
	struct datum datum = {.column = column, .payload = payload};

	if (CONFIG_VALUES && column->recipe) {
		follow_recipe(channel, payload, &datum);
	} else {
		decode_field(channel, column->field, payload, &datum);
		if (CONFIG_VALUES && (uint32_t)datum.bits == MISSING_MARKER &&
		    doubt_is_marker(channel, column->field, payload))
			datum.presence = OPTIMIZED_OUT;
	}
	if (column->style != STYLE_TEXT && column->bits < 64)
		datum.bits = column_is_signed(column)
		                     ? (uint64_t)sign_extend(datum.bits, column->bits)
		                     : zero_extend(datum.bits, column->bits);
	return datum;
}

/* vector_add() clears the item, which costs more than decoding it. */
static struct datum *next_datum(struct data *data)
{
	return data->count < data->capacity ? &data->items[data->count++] : vector_add(data);
}

void channel_decode(const struct channel *channel, const struct bytes *payload, struct data *data)
{
	for_each (column, &channel->columns)
		*next_datum(data) = payload ? column_decode(channel, column, *payload)
		                            : (struct datum){column, .presence = UNPAIRED};
}

void hit_add_context(struct hit *hit)
{
	struct bytes comm = {(const uint8_t *)hit->comm, strlen(hit->comm)};

	for (size_t i = 0; i < CONTEXT_COUNT; i++)
		*next_datum(&hit->data) = (struct datum){
		        &context_columns[i], PRESENT,
		        i == CONTEXT_PID ? hit->record->thread : hit->record->cpu, .bytes = comm};
}

const struct column *channel_column(const struct channel *channel, size_t index)
{
	size_t arguments = channel->entry ? channel->entry->columns.count : 0;

	if (index < arguments)
		return &channel->entry->columns.items[index];
	index -= arguments;
	if (index < channel->columns.count)
		return &channel->columns.items[index];
	index -= channel->columns.count;
	return index < CONTEXT_COUNT ? &context_columns[index] : NULL;
}

void channel_names(const struct channel *channel, struct strings *names)
{
	for (const struct column *column; (column = channel_column(channel, names->count));)
		strings_add(names, column->name);
}

bool next_enumerator(const char **cursor, struct bytes *name, uint64_t *value)
{
	const char *equals = strchr(*cursor, '=');
	bool is_negative = equals && equals[1] == '-';
	const char *end = equals ? scan_number(equals + 1 + is_negative, 0, value) : NULL;

	if (!end)
		return false;
	*name = (struct bytes){(const uint8_t *)*cursor, (size_t)(equals - *cursor)};
	*cursor = end + (*end == ',');
	if (is_negative)
		*value = -*value;
	return true;
}
