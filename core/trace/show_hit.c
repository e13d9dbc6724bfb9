#include "core/trace/show_hit.h"

#include "core/base/json.h"
#include "core/events/reader.h"
#include "core/trace/errno_names.h"
#include "core/trace/show_stack.h"
#include "core/trace/spelling.h"

struct notation notation;

static const char absences[][16] = {[OPTIMIZED_OUT - 1] = "optimized out",
                                    [FAULTED - 1] = "fault",
                                    [UNPAIRED - 1] = "entry not seen"};

void show_heading(struct text *text, const struct hit *hit)
{
	const struct record *record = hit->record;
	bool is_json = shows_json(),
	     has_seconds = !(CONFIG_FTRACE_RECORDS && notation.counts_ticks);
	uint64_t whole = has_seconds ? record->time / NANOSECONDS : record->time;
	uint32_t fraction = (uint32_t)record->time - (uint32_t)whole * NANOSECONDS;

	if (is_json) {
		text_append(text, "{");
		json_string(text, "comm", hit->comm);
	} else {
		spell_name(text, "", hit->comm);
	}
	spell_decimal(text, is_json ? ",\"pid\":" : "-", record->thread, 1);
	spell_decimal(text, is_json ? ",\"cpu\":" : " [", record->cpu, is_json ? 1 : 3);
	spell_decimal(text, is_json ? ",\"time\":" : "] ", whole, 1);
	if (has_seconds)
		spell_decimal(text, ".", is_json ? fraction : fraction / 1000, is_json ? 9 : 6);
	if (is_json) {
		json_string(text, "event", hit->channel->name);
		if (hit->is_paired)
			json_number(text, "latency_ns", hit->latency);
	} else {
		text_append(text, ": ");
		text_append(text, hit->channel->name);
		text_append(text, ":");
	}
}

/* What a style makes of a number beyond its digits. False if it has nothing to add. */
static bool show_meaning(struct text *text, const struct hit *hit, const struct datum *datum)
{
	const struct column *column = datum->column;
	uint64_t bits = datum->contents.bits;
	unsigned error = datum_error(datum);

	for_each (enumerator, &column->enumerators) {
		if (zero_extend(enumerator->value ^ bits, column->bits) == 0) {
			spell_name(text, "", enumerator->name);
			return true;
		}
	}
	if (error)
		text_add(text, error_name(error) ? "-%u (E%s)" : "-%u", error, error_name(error));
	else if (column->style == STYLE_BOOL && bits <= 1)
		text_append(text, bits ? "true" : "false");
	else if (column->style == STYLE_FLOAT)
		spell_float(text, bits, column->bits);
	else if (column->style == STYLE_SYMBOL)
		show_address(text, hit->channel->is_in_program ? USER_SPACE : KERNEL_SPACE,
		             hit->record->process, bits);
	else
		return false;
	return true;
}

static void show_number(struct text *text, const struct hit *hit, const struct datum *datum)
{
	const struct column *column = datum->column;
	uint64_t bits = datum->contents.bits;
	bool is_negative = column->is_signed && (int64_t)bits < 0;

	if (CONFIG_VALUES && column->style > STYLE_HEX && show_meaning(text, hit, datum))
		return;
	if (column->style == STYLE_HEX || column->style == STYLE_ERROR_POINTER)
		spell_hex(text, bits);
	else
		spell_decimal(text, is_negative ? "-" : "", is_negative ? -bits : bits, 1);
}

/* What reads as a JSON number, true or false stays so, less an errno's name; the rest is quoted. */
static void show_json_number(struct text *json, const char *key, const struct hit *hit,
                             const struct datum *datum)
{
	static struct text word;

	word.count = 0;
	show_number(&word, hit, datum);
	const char *digits = word.items + (word.items[0] == '-');
	enum style style = datum->column->style;

	if (style == STYLE_BOOL ||
	    (style != STYLE_SYMBOL && is_digit(digits[0]) && digits[1] != 'x')) {
		json_key(json, key);
		text_add_bytes(json, word.items, strcspn(word.items, " "));
	} else {
		json_string(json, key, word.items);
	}
}

/* `key` is for JSON. */
static void show_scalar(struct text *text, const char *key, const struct hit *hit,
                        const struct datum *datum)
{
	bool is_character = datum->column->style == STYLE_CHARACTER;
	char character = (char)datum->contents.bits;
	const char *start = is_character ? &character : (const char *)datum->contents.bytes.start;
	size_t size = is_character ? 1 : datum->contents.bytes.size;

	if (datum->presence != PRESENT) {
		if (shows_json())
			json_string(text, key, NULL);
		else
			text_add(text, "<%s>", absences[datum->presence - 1]);
	} else if (is_character || datum->column->style == STYLE_TEXT) {
		if (shows_json())
			json_bytes(text, key, start, size);
		else
			spell_escaped(text, start, size, is_character ? '\'' : '"');
	} else if (shows_json()) {
		show_json_number(text, key, hit, datum);
	} else {
		show_number(text, hit, datum);
	}
}

static void show_array(struct text *text, const struct hit *hit, const struct datum *array)
{
	struct column column = *array->column;
	struct datum element = {.column = &column, .payload = array->payload};

	field_to_element(&column.field, array->payload, array->contents.bytes.start);
	if (shows_json())
		json_open(text, column.name, '[');
	else
		text_append(text, "{");
	for (size_t done = 0, size = column.field.size; done + size <= array->contents.bytes.size;
	     done += size, column.field.offset += (uint32_t)size) {
		if (done && !shows_json())
			text_append(text, ",");
		datum_decode(&element, hit->channel);
		show_scalar(text, NULL, hit, &element);
	}
	text_append(text, shows_json() ? "]" : "}");
}

static void show_json_absences(struct text *json, const struct data *data)
{
	json_open(json, "missing", '{');
	for_each (datum, data)
		if (datum->presence != PRESENT)
			json_string(json, datum->column->name, absences[datum->presence - 1]);
	text_append(json, "}");
}

static void show_stacks(struct text *text, const struct hit *hit)
{
	if (shows_json())
		json_open(text, "stack", '[');
	/* The kernel's part of a stack from a program's probe is the probe's own. */
	for (enum space space = hit->channel->is_in_program ? USER_SPACE : KERNEL_SPACE;
	     space < SPACES; space++)
		show_stack(text, hit, space, &hit->record->stacks[space]);
	if (shows_json())
		text_append(text, "]");
}

void show_values(struct text *text, const struct hit *hit, const struct data *data)
{
	bool has_absences = false;

	if (shows_json())
		json_open(text, "args", '{');
	for_each (datum, data) {
		const struct column *column = datum->column;

		if (!shows_json()) {
			spell_name(text, " ", column->name);
			text_append(text, "=");
		}
		has_absences |= datum->presence != PRESENT;
		if (column->field.is_array && datum->presence == PRESENT)
			show_array(text, hit, datum);
		else
			show_scalar(text, column->name, hit, datum);
	}
	if (shows_json()) {
		text_append(text, "}");
		if (has_absences)
			show_json_absences(text, data);
	}
	if (CONFIG_VALUES && hit->record->stacks)
		show_stacks(text, hit);
}
