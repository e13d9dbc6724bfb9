#include "core/trace/show.h"

#include "core/base/json.h"
#include "core/events/reader.h"
#include "core/trace/errors.h"
#include "core/trace/spell.h"
#include "core/trace/symbols.h"

static const char *const absences[] = {
        [OPTIMIZED_OUT] = "optimized out", [FAULTED] = "fault", [UNPAIRED] = "entry not seen"};

enum {
	CACHED_CPUS = 8
};

/* A CPU's hits mostly start alike, up to the fraction of the second, so that part is kept. */
struct heading {
	struct text piece, comm;
	uint32_t thread, cpu;
	uint64_t second_start;
};

static void spell_heading(struct heading *heading, const struct hit *hit, bool as_json,
                          uint64_t whole)
{
	struct text *piece = &heading->piece;

	heading->thread = hit->record->thread;
	heading->cpu = hit->record->cpu;
	heading->comm.count = piece->count = 0;
	text_add(&heading->comm, "%s", hit->comm);
	if (CONFIG_JSON && as_json) {
		spell(piece, "{");
		json_string(piece, "comm", hit->comm);
		spell(piece, ",\"pid\":");
	} else {
		spell_escaped(piece, bytes_of(hit->comm), 0);
		spell(piece, "-");
	}
	spell_decimal(piece, heading->thread, 1);
	spell(piece, as_json ? ",\"cpu\":" : " [");
	spell_decimal(piece, heading->cpu, as_json ? 1 : 3);
	spell(piece, as_json ? ",\"time\":" : "] ");
	spell_decimal(piece, whole, 1);
	text_reserve(piece, PIECE_PADDING);
}

void show_heading(struct text *text, const struct hit *hit, bool as_json, bool counts_ticks)
{
	static struct heading headings[CACHED_CPUS];
	const struct record *record = hit->record;
	struct heading *heading = &headings[record->cpu % CACHED_CPUS];

	if (counts_ticks || record->time - heading->second_start >= NANOSECONDS ||
	    heading->thread != record->thread || heading->cpu != record->cpu ||
	    !same(heading->comm.items, hit->comm)) {
		uint64_t whole = counts_ticks ? record->time : record->time / NANOSECONDS;

		heading->second_start = whole * NANOSECONDS;
		spell_heading(heading, hit, as_json, whole);
	}
	spell_piece(text, &heading->piece);
	if (!counts_ticks) {
		uint32_t fraction = (uint32_t)(record->time - heading->second_start);

		spell(text, ".");
		spell_decimal(text, as_json ? fraction : fraction / 1000, as_json ? 9 : 6);
	}
	if (CONFIG_JSON && as_json) {
		json_string(text, "event", hit->channel->name);
		if (hit->is_paired)
			json_number(text, "latency_ns", hit->latency);
	} else {
		spell_piece(text, &hit->channel->label);
	}
}

static void show_place(struct text *text, const struct place *place, uint64_t address)
{
	if (!place->symbol) {
		spell_hex(text, address);
		return;
	}
	spell_escaped(text, bytes_of(place->symbol), 0);
	if (place->offset) {
		spell(text, "+");
		spell_hex(text, place->offset);
	}
}

void show_address(struct text *text, enum space space, uint32_t process, uint64_t address)
{
	struct place place = place_of(space, process, address, PLACE_POINTER);

	show_place(text, &place, address);
}

static struct place place_of_frame(enum space space, uint32_t process, const struct stack *stack,
                                   const uint64_t *frame)
{
	return place_of(space, process, *frame, frame == stack->items ? PLACE_HIT : PLACE_CALLER);
}

void show_stack(struct text *text, enum space space, uint32_t process, const struct stack *stack)
{
	for_each (frame, stack) {
		struct place place = place_of_frame(space, process, stack, frame);

		spell(text, "\n    ");
		show_place(text, &place, *frame);
		if (place.object) {
			spell(text, " [");
			spell_escaped(text, bytes_of(place.object), 0);
			spell(text, "]");
		}
		if (place.file) {
			spell(text, " ");
			spell_escaped(text, bytes_of(place.file), 0);
			text_add(text, ":%" PRIu32, place.line);
		}
	}
}

static bool show_enumerator(struct text *text, const struct column *column, uint64_t bits)
{
	const char *cursor = column->enumerators;
	struct bytes name;

	for (uint64_t value; next_enumerator(&cursor, &name, &value);) {
		if (zero_extend(value ^ bits, column->bits) == 0) {
			spell_escaped(text, name, 0);
			return true;
		}
	}
	return false;
}

/* What a style makes of a number beyond its digits. False if it has nothing to add. */
static bool show_meaning(struct text *text, const struct hit *hit, const struct column *column,
                         uint64_t bits)
{
	uint64_t negated = -(uint64_t)sign_extend(bits, column->bits);

	switch (column->style) {
	case STYLE_BOOL:
		if (bits <= 1)
			spell(text, bits ? "true" : "false");
		return bits <= 1;
	case STYLE_FLOAT:
		spell_float(text, bits, column->bits);
		return true;
	case STYLE_SYMBOL:
		show_address(text, channel_is_in_program(hit->channel) ? USER_SPACE : KERNEL_SPACE,
		             hit->record->process, bits);
		return true;
	case STYLE_ENUM:
		return show_enumerator(text, column, bits);
	case STYLE_ERRNO:
	case STYLE_ERROR_POINTER:
		if (!negated || negated > MAX_ERROR_NUMBER)
			return false;
		spell_signed(text, -negated);
		if (error_name(negated)) {
			spell(text, " (E");
			spell(text, error_name(negated));
			spell(text, ")");
		}
		return true;
	default:
		return false;
	}
}

static void show_number(struct text *text, const struct hit *hit, const struct column *column,
                        uint64_t bits)
{
	uint8_t character = (uint8_t)bits;

	if (CONFIG_VALUES && show_meaning(text, hit, column, bits))
		return;
	if (column->style == STYLE_CHARACTER)
		spell_escaped(text, (struct bytes){&character, 1}, '\'');
	else if (column->style == STYLE_HEX || column->style == STYLE_ERROR_POINTER)
		spell_hex(text, bits);
	else if (column_is_signed(column))
		spell_signed(text, bits);
	else
		spell_decimal(text, bits, 1);
}

/* One element of an array. */
static struct datum element_at(const struct hit *hit, const struct datum *array, size_t offset)
{
	const struct column *column = array->column;
	const struct event_format *event = &hit->channel->format;
	struct datum element = {.column = column};

	if (column->style != STYLE_TEXT) {
		element.bits = field_element(event, column->field, array->bytes.start + offset);
		if (!column_is_signed(column))
			element.bits = zero_extend(element.bits, column->bits);
	} else if (!located_text(event, array->bytes.start + offset, array->payload,
	                         &element.bytes)) {
		element.presence = FAULTED;
	}
	return element;
}

static void show_scalar(struct text *text, const struct hit *hit, const struct datum *datum)
{
	if (datum->presence != PRESENT)
		text_add(text, "<%s>", absences[datum->presence]);
	else if (datum->column->style == STYLE_TEXT)
		spell_escaped(text, datum->bytes, '"');
	else
		show_number(text, hit, datum->column, datum->bits);
}

/* The stacks of a program's probe start in the program: the kernel's part is the probe's own. */
static enum space first_space(const struct hit *hit)
{
	if (!CONFIG_VALUES || !hit->record->stacks)
		return SPACES;
	return channel_is_in_program(hit->channel) ? USER_SPACE : KERNEL_SPACE;
}

void show_values(struct text *text, const struct hit *hit, const struct datum *data, size_t count)
{
	for (const struct datum *datum = data; count--; datum++) {
		spell_piece(text, &datum->column->label);
		if (datum->presence != PRESENT || !column_is_array(datum->column)) {
			show_scalar(text, hit, datum);
			continue;
		}
		size_t step = datum->column->field->element_size;

		spell(text, "{");
		for (size_t offset = 0; offset + step <= datum->bytes.size; offset += step) {
			struct datum element = element_at(hit, datum, offset);

			spell(text, offset ? "," : "");
			show_scalar(text, hit, &element);
		}
		spell(text, "}");
	}
	for (enum space space = first_space(hit); space < SPACES; space++)
		show_stack(text, space, hit->record->process, &hit->record->stacks[space]);
}

/* What reads as a JSON number, true or false stays so, less an errno's name; the rest is quoted. */
static void show_json_scalar(struct text *json, const char *key, const struct hit *hit,
                             const struct datum *datum)
{
	static struct text word;
	enum style style = datum->column->style;
	char character = (char)datum->bits;

	if (datum->presence != PRESENT) {
		json_string(json, key, NULL);
	} else if (style == STYLE_TEXT) {
		json_bytes(json, key, (const char *)datum->bytes.start, datum->bytes.size);
	} else if (style == STYLE_CHARACTER) {
		json_bytes(json, key, &character, 1);
	} else {
		text_cut(&word, 0);
		show_number(&word, hit, datum->column, datum->bits);
		const char *digits = word.items + (word.items[0] == '-');

		if (style == STYLE_BOOL ||
		    (style != STYLE_SYMBOL && is_digit(digits[0]) && digits[1] != 'x')) {
			json_key(json, key);
			text_add_bytes(json, word.items, strcspn(word.items, " "));
		} else {
			json_string(json, key, word.items);
		}
	}
}

static void show_json_frames(struct text *json, enum space space, const struct record *record)
{
	for_each (frame, &record->stacks[space]) {
		struct place place =
		        place_of_frame(space, record->process, &record->stacks[space], frame);

		json_open(json, NULL, '{');
		text_add(json, "\"address\":\"0x%" PRIx64 "\"", *frame);
		json_string(json, "symbol", place.symbol);
		if (place.symbol)
			json_number(json, "offset", place.offset);
		if (place.object)
			json_string(json, "object", place.object);
		if (place.file) {
			json_string(json, "file", place.file);
			json_number(json, "line", place.line);
		}
		json_close(json, '}');
	}
}

static void show_json_absences(struct text *json, const struct datum *data, size_t count)
{
	json_open(json, "missing", '{');
	for (const struct datum *datum = data; count--; datum++)
		if (datum->presence != PRESENT)
			json_string(json, datum->column->name, absences[datum->presence]);
	json_close(json, '}');
}

void show_json_values(struct text *json, const struct hit *hit, const struct datum *data,
                      size_t count)
{
	bool has_absences = false;

	json_open(json, "args", '{');
	for (size_t i = 0; i < count; i++) {
		const struct column *column = data[i].column;

		has_absences |= data[i].presence != PRESENT;
		if (data[i].presence != PRESENT || !column_is_array(column)) {
			show_json_scalar(json, column->name, hit, &data[i]);
			continue;
		}
		size_t step = column->field->element_size;

		json_open(json, column->name, '[');
		for (size_t offset = 0; offset + step <= data[i].bytes.size; offset += step) {
			struct datum element = element_at(hit, &data[i], offset);

			show_json_scalar(json, NULL, hit, &element);
		}
		json_close(json, ']');
	}
	json_close(json, '}');
	if (has_absences)
		show_json_absences(json, data, count);
	if (first_space(hit) == SPACES)
		return;
	json_open(json, "stack", '[');
	for (enum space space = first_space(hit); space < SPACES; space++)
		show_json_frames(json, space, hit->record);
	json_close(json, ']');
}
