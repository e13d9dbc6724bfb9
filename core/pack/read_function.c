/* Reading a function: its scopes, rows and locations. */
#include "core/pack/reader.h"

struct loader {
	struct function *function;
	struct timeline timeline;
	size_t anchor; /* the moment where the latest scope starts */
	uint32_t next_origin;
	struct record record;
};

/* NULL for number 0. */
static const char *file_name(struct pack *pack, uint32_t number)
{
	struct record record;

	return number && record_find(&record, &pack->tables[TABLE_FILES], number)
	               ? record_kept_string(&record)
	               : NULL;
}

static void read_place(struct record *record, enum field field, struct source_line *place)
{
	place->file = file_name(record->pack, record_number(record, field));
	place->line = record_number(record, field);
}

static const struct expr *read_expr(struct record *record, struct arena *arena, unsigned *nodes)
{
	struct expr *expr = arena_allocate(arena, sizeof(*expr));
	uint32_t node = record_number(record, FIELD_LOCATIONS);

	if (node >= FIRST_REGISTER_NODE) {
		expr->op = EXPR_REGISTER;
		expr->value = node - FIRST_REGISTER_NODE;
		return expr;
	}
	if (!pack_expect(record->pack, ++*nodes <= EXPR_MAX_NODES && node <= EXPR_ALTERNATIVES &&
	                                       node != EXPR_FIELD && node != EXPR_STRING &&
	                                       node != EXPR_MATCHES))
		return expr;
	expr->op = (enum expr_op)node;
	if (expr->op == EXPR_ADDRESS)
		expr->value =
		        (int64_t)(record->address += record_difference(record, FIELD_NUMBERS));
	else if (expr->op < EXPR_FIRST_BINARY)
		expr->value = (int64_t)record_difference(record, FIELD_LOCATIONS);
	if (expr->op >= EXPR_FIRST_UNARY)
		expr->left = read_expr(record, arena, nodes);
	if (expr->op >= EXPR_FIRST_BINARY)
		expr->right = read_expr(record, arena, nodes);
	if (expr->op == EXPR_CHOICE)
		pack_expect(record->pack, expr->right->op == EXPR_ALTERNATIVES);
	if (expr->op == EXPR_LOAD || expr->op == EXPR_CAST)
		pack_expect(record->pack, expr->value && (uint64_t)expr->value + 64 <= 128);
	return expr;
}

static void read_location(struct record *record, struct arena *arena, struct location *location)
{
	struct {
		VECTOR_OF(struct piece);
	} pieces = {0};
	uint32_t bits;

	do {
		struct piece *piece = vector_add(&pieces);
		unsigned nodes = 0;

		bits = record_number(record, FIELD_LOCATIONS);
		if (bits < PLAIN_REGISTERS) {
			piece->expr = expr_leaf(arena, EXPR_REGISTER, bits);
			break;
		}
		bits -= PLAIN_REGISTERS;
		piece->in_memory = bits_at(bits, PIECE_IN_MEMORY, 1);
		piece->loss = (enum loss)bits_at(bits, PIECE_LOSS, 8);
		if (bits_at(bits, PIECE_HAS_BITS, 1))
			piece->bits = record_wide_number(record, FIELD_LOCATIONS);
		if (!piece->loss)
			piece->expr = read_expr(record, arena, &nodes);
	} while (bits_at(bits, PIECE_HAS_MORE, 1));
	location->items = arena_copy(arena, pieces.items, pieces.count * sizeof(struct piece));
	location->count = pieces.count;
	vector_free(&pieces);
}

struct spans *record_everywhere(struct record *record, struct arena *arena, bool is_located,
                                struct variable *variable)
{
	struct spans *spans = arena_allocate(arena, sizeof(*spans));

	variable->handle = (uintptr_t)spans;
	if (is_located) {
		spans->count = 1;
		spans->items = arena_allocate(arena, sizeof(struct span));
		spans->items->end = (struct moment){UINT64_MAX, LAST_VIEW};
		read_location(record, arena, &spans->items->location);
	}
	return spans;
}

/* A row that does not keep the line before is left with line 1, for read_lines(). */
static void read_timeline(struct loader *loader)
{
	struct record *record = &loader->record;
	struct row row = {.at = {record->running[RUNNING_ADDRESS], LAST_VIEW}};

	do {
		uint64_t number = record_wide_number(record, FIELD_TIMELINE);
		uint64_t advance = number / TICK_COUNT;
		unsigned tick = (unsigned)(number - advance * TICK_COUNT);

		if (tick == TICK_ENDS_PROLOGUE) {
			row.ends_prologue = true;
			continue;
		}
		row.at.address += advance;
		row.at.view = advance ? 0 : row.at.view + 1;
		row.is_statement = (tick - TICK_ROW) & ROW_IS_STATEMENT;
		row.source.line = !((tick - TICK_ROW) & ROW_KEEPS_LINE);
		timeline_add(&loader->timeline, row.at);
		if (tick != TICK_MOMENT)
			*vector_add(&loader->function->rows) = row;
		row.ends_prologue = false;
	} while (record_has(record, FIELD_TIMELINE));
}

/* Moves `index` to the moment that is told next. */
static const struct moment *read_moment(struct loader *loader, enum field field, size_t *index)
{
	struct mark *marks = loader->timeline.items;
	size_t number = record_number(&loader->record, field);
	size_t way = number / RANK_COUNT & 1 ? SIZE_MAX : 1;

	for (size_t count = (number / RANK_COUNT + 1) / 2; count;
	     count -= marks[*index].rank == number % RANK_COUNT) {
		if (!pack_expect(loader->record.pack, *index + way < loader->timeline.count))
			break;
		*index += way;
	}
	marks[*index].rank = RANK_TOLD;
	return &marks[*index].at;
}

static void read_origin(struct pack *pack, uint32_t number, struct scope *scope)
{
	struct record record;

	record_find(&record, &pack->tables[TABLE_ORIGINS], number);
	scope->name = record_kept_string(&record);
	read_place(&record, FIELD_NUMBERS, &scope->declared);
	scope->result = record_number(&record, FIELD_NUMBERS);
	uint32_t parameters = record_number(&record, FIELD_NUMBERS);

	while (record_has(&record, FIELD_TEXT)) {
		struct variable *variable = vector_add(&scope->variables);

		variable->name = record_kept_string(&record);
		variable->type = record_number(&record, FIELD_TEXT);
		variable->is_parameter = scope->variables.count <= parameters;
	}
}

static void read_spans(struct loader *loader, struct variable *variable)
{
	struct record *record = &loader->record;
	struct arena *arena = &loader->function->arena;
	const struct stream *starts = &record->fields[FIELD_SPAN_STARTS];
	uint32_t number = record_number(record, FIELD_SPAN_STARTS);
	struct spans *spans = record_everywhere(record, arena, !number, variable);
	size_t index = loader->anchor;

	if (!number-- ||
	    !pack_expect(record->pack, number >> 1 <= (size_t)(starts->end - starts->next)))
		return;
	spans->count = number >> 1;
	spans->items = arena_allocate(arena, spans->count * sizeof(struct span));
	for_each (span, spans) {
		span->start = *read_moment(loader, FIELD_SPAN_STARTS, &index);
		span->end = *read_moment(loader, FIELD_SPAN_ENDS, &index);
		span->is_blanket = number & 1;
		read_location(record, arena, &span->location);
	}
}

static void read_ranges(struct loader *loader, struct scope *scope)
{
	uint32_t count = record_number(&loader->record, FIELD_SCOPES);
	size_t index = loader->anchor;

	if (!count--) {
		scope->ranges = loader->function->scopes.items[scope->parent].ranges;
		scope->ranges.capacity = 0;
		return;
	}
	while (count-- && !loader->record.pack->damage) {
		struct range *range = vector_add(&scope->ranges);

		range->start = read_moment(loader, FIELD_RANGES, &index)->address;
		if (scope->kind == SCOPE_BLOCK && scope->ranges.count == 1)
			loader->anchor = index;
		range->end = read_moment(loader, FIELD_RANGES, &index)->address;
	}
}

static void read_scope(struct loader *loader)
{
	struct record *record = &loader->record;
	struct function *function = loader->function;
	uint32_t own = (uint32_t)function->scopes.count;
	struct scope *scope = vector_add(&function->scopes);
	uint32_t number = record_number(record, FIELD_SCOPES);
	uint32_t origin = record_number(record, FIELD_REFERENCES);

	if (!pack_expect(record->pack, own ? (number >> 1) - 1 < own : !number))
		return;
	scope->kind = !own ? SCOPE_FUNCTION : number & 1 ? SCOPE_BLOCK : SCOPE_INLINED;
	scope->parent = own - (number >> 1);
	read_origin(record->pack, origin ? origin : loader->next_origin++, scope);
	if (scope->kind != SCOPE_BLOCK) {
		scope->entry = *read_moment(loader, FIELD_ENTRIES, &loader->anchor);
		loader->timeline.items[loader->anchor].entering = own + 1;
	}
	read_ranges(loader, scope);
	if (scope->kind == SCOPE_INLINED) {
		scope->called = call_context(function, scope);
		number = record_number(record, FIELD_POSITIONS);
		if (number)
			scope->called.line += unfold_sign(number - 1);
		else
			read_place(record, FIELD_POSITIONS, &scope->called);
	}
	for_each (variable, &scope->variables)
		read_spans(loader, variable);
}

static void read_line(struct record *record, struct source_line recent[RECENT_LINES])
{
	uint32_t number = record_number(record, FIELD_LINES);
	size_t slot = (number - 1) % RECENT_LINES;
	struct source_line line = recent[slot];

	if (number)
		line.line += unfold_sign((number - 1) / RECENT_LINES);
	else
		read_place(record, FIELD_POSITIONS, &line);
	promote_line(recent, slot, line);
}

static void read_lines(struct loader *loader)
{
	struct function *function = loader->function;
	struct source_line recent[RECENT_LINES] = {0};
	size_t next = 0;

	/* Each row has a moment of its own. */
	for_each (mark, &loader->timeline) {
		if (mark->entering)
			promote_line(recent, RECENT_LINES - 1,
			             function->scopes.items[mark->entering - 1].declared);
		if (next == function->rows.count ||
		    moment_compare(function->rows.items[next].at, mark->at))
			continue;
		struct row *row = &function->rows.items[next++];

		if (row->source.line)
			read_line(&loader->record, recent);
		row->source = recent[0];
	}
}

bool pack_load(struct source *source, uint64_t id, struct function *function)
{
	struct pack *pack = (struct pack *)source;
	struct loader loader = {.function = function};
	struct record *record = &loader.record;

	record_find(record, &pack->tables[TABLE_FUNCTIONS], id);
	uint32_t bits = record_number(record, FIELD_NUMBERS);

	function->is_optimized = bits_at(bits, FUNCTION_IS_OPTIMIZED, 1);
	function->has_views = bits_at(bits, FUNCTION_HAS_VIEWS, 1);
	function->marks_statements = bits_at(bits, FUNCTION_MARKS_STATEMENTS, 1);
	function->is_conventional = bits_at(bits, FUNCTION_IS_CONVENTIONAL, 1);
	function->is_variadic = bits_at(bits, FUNCTION_IS_VARIADIC, 1);
	function->is_cplusplus = bits_at(bits, FUNCTION_IS_CPLUSPLUS, 1);
	function->directory = file_name(pack, (uint32_t)record->running[RUNNING_DIRECTORY]);
	function->unit = record->running[RUNNING_UNIT];
	loader.next_origin = (uint32_t)record->running[RUNNING_ORIGIN];
	read_timeline(&loader);
	if (pack_expect(pack, loader.timeline.count)) {
		do
			read_scope(&loader);
		while (record_has(record, FIELD_SCOPES));
		read_lines(&loader);
	}
	vector_free(&loader.timeline);
	if (!pack->damage && bits_at(bits, FUNCTION_HAS_SYMBOL_NAME, 1)) {
		struct scope *own = function->scopes.items;

		pack_expect(pack, pack->image.ops->symbol_at(&pack->image, own->entry.address,
		                                             &function->symbol));
		own->name = function->symbol.name;
	}
	return pack_is_sound(pack);
}
