#include "core/trace/channel.h"

#include "core/trace/guards.h"

static struct arena expressions;

static void set_style(struct column *column, enum style style, unsigned bits)
{
	column->style = (uint8_t)style;
	column->bits = (uint8_t)bits;
	column->is_signed = style == STYLE_SIGNED || style == STYLE_ERRNO ||
	                    (style == STYLE_ENUM && (column->recipe || column->field.is_signed));
}

static void take_field(struct column *column, const struct event_field *field)
{
	column->field = *field;
	column->name = field->name;
	set_style(column, field->style, field->element_size * 8U);
}

/* "A=0,B=-1)" */
static void take_enumerators(struct column *column, const char *text)
{
	for (const char *equals; text && (equals = strchr(text, '='));) {
		struct enumerator *enumerator = vector_add(&column->enumerators);
		bool is_negative = equals[1] == '-';

		text += *text == ',';
		enumerator->name = copy_string(text, (size_t)(equals - text));
		text = scan_number(equals + 1 + is_negative, 0, &enumerator->value);
		if (is_negative)
			enumerator->value = -enumerator->value;
	}
}

/* A style that is not known here leaves the value as its field would be shown. */
static void take_style(struct column *column, const char *text)
{
	static const char names[][7] = {[STYLE_SIGNED] = "s",
	                                [STYLE_UNSIGNED] = "u",
	                                [STYLE_HEX] = "x",
	                                [STYLE_SYMBOL] = "symbol",
	                                [STYLE_TEXT] = "string",
	                                [STYLE_CHARACTER] = "char",
	                                [STYLE_ERRNO] = "errno",
	                                [STYLE_BOOL] = "bool",
	                                [STYLE_ERROR_POINTER] = "errptr",
	                                [STYLE_FLOAT] = "f",
	                                [STYLE_ENUM] = "enum("};

	for (enum style style = 0; style < COUNT_OF(names); style++) {
		const char *rest = after_prefix(text, names[style]);
		bool is_pointer = style == STYLE_ERROR_POINTER || style == STYLE_SYMBOL;
		uint64_t bits =
		        is_pointer && column->recipe ? kernel_layout.word_size * 8 : column->bits;

		if (rest && style == STYLE_ENUM)
			take_enumerators(column, rest);
		else if (!rest || (*rest && !parse_number(rest, &bits)) || bits - 1 >= 64)
			continue;
		/* A field is text or is not, whatever a saved style claims. */
		if (column->recipe || (column->style != STYLE_TEXT && style != STYLE_TEXT))
			set_style(column, style, (unsigned)bits);
	}
}

static bool add_value(struct channel *channel, const struct value *value)
{
	static struct strings names;

	names.count = 0;
	for_each (field, &channel->format.fields)
		strings_add(&names, field->name);
	const struct expr *recipe =
	        expr_parse(&expressions, value->recipe ? value->recipe : value->name, &names);
	struct column *column = vector_add(&channel->columns);

	if (!recipe)
		return fail("cannot finish %s of %s: %s", value->name, channel->name, failure());
	if (recipe->op == EXPR_FIELD) {
		take_field(column, &channel->format.fields.items[recipe->value]);
	} else {
		column->recipe = recipe;
		set_style(column, STYLE_SIGNED, 64);
	}
	column->name = value->name;
	take_style(column, value->style);
	return true;
}

/* Takes back the latest column if it is not for showing. */
static void hide_plumbing(struct channel *channel)
{
	const struct column *column = vector_last(&channel->columns);
	bool is_frame = CONFIG_VALUES && same(column->name, FRAME_VALUE);

	if (is_frame)
		channel->frame = arena_copy(&expressions, column, sizeof(*column));
	channel->columns.count -= is_frame || after_prefix(column->name, "__probe_") ||
	                          (CONFIG_VALUES && after_prefix(column->name, HIDDEN_PREFIX));
}

bool channel_prepare(struct channel *channel)
{
	const struct event *probe = channel->probe;

	channel->is_in_program = probe && probe->definitions.items->path;
	if (CONFIG_VALUES && probe)
		guards_attach(probe, &channel->format);
	if (CONFIG_VALUES && probe && probe->values.count) {
		for_each (value, &probe->values) {
			if (!add_value(channel, value))
				return false;
			hide_plumbing(channel);
		}
		return true;
	}
	for_each (field, &channel->format.fields) {
		take_field(vector_add(&channel->columns), field);
		hide_plumbing(channel);
	}
	return true;
}

uint64_t column_extend(const struct column *column, uint64_t bits)
{
	return column->is_signed ? (uint64_t)sign_extend(bits, column->bits)
	                         : zero_extend(bits, column->bits);
}

const struct column *channel_column(const struct channel *channel, size_t index)
{
	static const char context_names[CONTEXT_COUNT][5] = {"comm", "pid", "cpu"};
	static struct column context[CONTEXT_COUNT];
	size_t arguments = channel->entry ? channel->entry->columns.count : 0;

	if (index < arguments)
		return &channel->entry->columns.items[index];
	index -= arguments;
	if (index < channel->columns.count)
		return &channel->columns.items[index];
	index -= channel->columns.count;
	if (index >= CONTEXT_COUNT)
		return NULL;
	context[index].name = context_names[index];
	set_style(&context[index], index == CONTEXT_COMM ? STYLE_TEXT : STYLE_SIGNED, 32);
	return &context[index];
}

const struct strings *channel_names(const struct channel *channel)
{
	static struct strings names;

	names.count = 0;
	for (const struct column *column; (column = channel_column(channel, names.count));)
		strings_add(&names, column->name);
	return &names;
}

const struct expr *channel_expression(const struct channel *channel, const char *text)
{
	const struct strings *names = channel_names(channel);
	const struct expr *expr = expr_parse(&expressions, text, names);
	struct text list = {0};

	if (expr)
		return expr;
	text_join(&list, names, ", ");
	record_failure("%s (its values are %s; the SPEC can add more)", failure(),
	               text_finish(&list));
	return NULL;
}
