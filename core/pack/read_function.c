/* Reading a function: its scopes, rows and locations. */
#include "core/pack/reader.h"

struct loader {
	struct record record;
	struct function *function;
	struct timeline timeline;
	size_t anchor; /* the moment where the latest scope starts */
	uint64_t next_origin;
};

const char *pack_file_name(struct pack *pack, uint64_t number)
{
	struct record record;

	return number && record_find(&record, pack, TABLE_FILES, number)
	               ? pack_keep(record_string(&record))
	               : NULL;
}

static const struct expr *read_expr(struct record *record, struct arena *arena, unsigned *nodes)
{
	struct expr *expr = arena_allocate(arena, sizeof(*expr));
	uint64_t node = record_number(record, FIELD_LOCATIONS);

	if (node >= FIRST_REGISTER_NODE) {
		*expr = (struct expr){.op = EXPR_REGISTER,
		                      .value = (int64_t)(node - FIRST_REGISTER_NODE)};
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

static struct location read_location(struct record *record, struct arena *arena)
{
	struct {
		VECTOR_OF(struct piece);
	} pieces = {0};
	uint64_t bits;

	do {
		bits = record_number(record, FIELD_LOCATIONS);
		if (bits < PLAIN_REGISTERS) {
			vector_free(&pieces);
			return location_whole(arena, false,
			                      expr_leaf(arena, EXPR_REGISTER, (int64_t)bits));
		}
		struct piece *piece = vector_add(&pieces);
		unsigned nodes = 0;

		bits -= PLAIN_REGISTERS;
		piece->in_memory = bits_at(bits, PIECE_IN_MEMORY, 1);
		piece->loss = (enum loss)bits_at(bits, PIECE_LOSS, 8);
		if (bits_at(bits, PIECE_HAS_BITS, 1))
			piece->bits = record_number(record, FIELD_LOCATIONS);
		if (!piece->loss)
			piece->expr = read_expr(record, arena, &nodes);
	} while (bits_at(bits, PIECE_HAS_MORE, 1));
	struct location location = {
	        arena_copy(arena, pieces.items, pieces.count * sizeof(struct piece)), pieces.count};

	vector_free(&pieces);
	return location;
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
		spans->items->location = read_location(record, arena);
	}
	return spans;
}

/* A row that does not keep the line before is left with line 1, for read_lines(). */
static void read_timeline(struct loader *loader)
{
	struct record *record = &loader->record;
	struct row row = {.at = {record->running[RUNNING_ADDRESS], LAST_VIEW}};
	uint32_t surprise = 0;

	do {
		uint64_t number = record_number(record, FIELD_TIMELINE);
		uint64_t advance = number / TICK_COUNT;
		unsigned tick = (unsigned)(number - advance * TICK_COUNT);

		if (tick == TICK_VIEW) {
			surprise = (uint32_t)unfold_sign(advance);
		} else if (tick == TICK_ENDS_PROLOGUE) {
			row.ends_prologue = true;
		} else {
			row.at = (struct moment){row.at.address + advance,
			                         (advance ? 0 : row.at.view + 1) + surprise};
			row.is_statement = (tick - TICK_ROW) & ROW_IS_STATEMENT;
			row.source.line = !((tick - TICK_ROW) & ROW_KEEPS_LINE);
			timeline_add(&loader->timeline, row.at);
			if (tick != TICK_MOMENT)
				*vector_add(&loader->function->rows) = row;
			surprise = row.ends_prologue = false;
		}
	} while (record_has(record, FIELD_TIMELINE));
}

/* Moves `index` to the moment that is told next. */
static struct moment read_moment(struct loader *loader, enum field field, size_t *index)
{
	struct mark *marks = loader->timeline.items;
	size_t number = (size_t)record_number(&loader->record, field);
	size_t way = number / RANK_COUNT & 1 ? SIZE_MAX : 1;

	for (size_t count = (number / RANK_COUNT + 1) / 2; count;
	     count -= marks[*index].rank == number % RANK_COUNT) {
		if (!pack_expect(loader->record.pack, *index + way < loader->timeline.count))
			break;
		*index += way;
	}
	marks[*index].rank = RANK_TOLD;
	return marks[*index].at;
}

static void read_origin(struct pack *pack, uint64_t number, struct scope *scope)
{
	struct record record;

	record_find(&record, pack, TABLE_ORIGINS, number);
	scope->name = pack_keep(record_string(&record));
	scope->declared.file = pack_file_name(pack, record_number(&record, FIELD_NUMBERS));
	scope->declared.line = (uint32_t)record_number(&record, FIELD_NUMBERS);
	scope->result = record_number(&record, FIELD_NUMBERS);
	uint64_t parameters = record_number(&record, FIELD_NUMBERS);

	while (record_has(&record, FIELD_TEXT)) {
		struct variable *variable = vector_add(&scope->variables);

		variable->name = pack_keep(record_string(&record));
		variable->type = record_number(&record, FIELD_TEXT);
		variable->is_parameter = scope->variables.count <= parameters;
	}
}

static void read_spans(struct loader *loader, struct variable *variable)
{
	struct record *record = &loader->record;
	struct arena *arena = &loader->function->arena;
	const struct stream *starts = &record->fields[FIELD_SPAN_STARTS];
	uint64_t number = record_number(record, FIELD_SPAN_STARTS);
	struct spans *spans = record_everywhere(record, arena, !number, variable);
	size_t index = loader->anchor;

	if (!number-- ||
	    !pack_expect(record->pack, number >> 1 <= (size_t)(starts->end - starts->next)))
		return;
	spans->count = (size_t)(number >> 1);
	spans->items = arena_allocate(arena, spans->count * sizeof(struct span));
	for_each (span, spans) {
		span->start = read_moment(loader, FIELD_SPAN_STARTS, &index);
		span->end = read_moment(loader, FIELD_SPAN_ENDS, &index);
		span->is_blanket = number & 1;
		span->location = read_location(record, arena);
	}
}

static void read_ranges(struct loader *loader, struct scope *scope)
{
	uint64_t count = record_number(&loader->record, FIELD_SCOPES);
	size_t index = loader->anchor;

	if (!count--) {
		scope->ranges = loader->function->scopes.items[scope->parent].ranges;
		scope->ranges.capacity = 0;
		return;
	}
	while (count-- && !loader->record.pack->damage) {
		struct range *range = vector_add(&scope->ranges);

		range->start = read_moment(loader, FIELD_RANGES, &index).address;
		if (scope->kind == SCOPE_BLOCK && scope->ranges.count == 1)
			loader->anchor = index;
		range->end = read_moment(loader, FIELD_RANGES, &index).address;
	}
}

static void read_scope(struct loader *loader)
{
	struct record *record = &loader->record;
	struct function *function = loader->function;
	uint32_t own = (uint32_t)function->scopes.count;
	struct scope *scope = vector_add(&function->scopes);
	uint64_t number = record_number(record, FIELD_SCOPES);
	uint64_t origin = record_number(record, FIELD_REFERENCES);

	if (!pack_expect(record->pack, own ? (number >> 1) - 1 < own : !number))
		return;
	scope->kind = !own ? SCOPE_FUNCTION : number & 1 ? SCOPE_BLOCK : SCOPE_INLINED;
	scope->parent = own - (uint32_t)(number >> 1);
	read_origin(record->pack, origin ? origin : loader->next_origin++, scope);
	if (scope->kind != SCOPE_BLOCK) {
		scope->entry = read_moment(loader, FIELD_ENTRIES, &loader->anchor);
		loader->timeline.items[loader->anchor].entering = own + 1;
	}
	read_ranges(loader, scope);
	if (scope->kind == SCOPE_INLINED) {
		scope->called = call_context(function, scope);
		number = record_number(record, FIELD_POSITIONS);
		if (number & 1)
			scope->called = (struct source_line){
			        pack_file_name(record->pack,
			                       record_number(record, FIELD_POSITIONS)),
			        0};
		scope->called.line += (uint32_t)unfold_sign(number >> 1);
	}
	for_each (variable, &scope->variables)
		read_spans(loader, variable);
}

static void read_line(struct record *record, struct source_line recent[RECENT_LINES])
{
	uint64_t number = record_number(record, FIELD_LINES);
	size_t slot = (size_t)((number - 1) % RECENT_LINES);
	struct source_line line = recent[slot];

	if (number) {
		line.line += (uint32_t)unfold_sign((number - 1) / RECENT_LINES);
	} else {
		line.file = pack_file_name(record->pack, record_number(record, FIELD_POSITIONS));
		line.line = (uint32_t)record_number(record, FIELD_POSITIONS);
	}
	promote_line(recent, slot, line);
}

static void read_lines(struct loader *loader)
{
	struct function *function = loader->function;
	struct source_line recent[RECENT_LINES] = {0};
	size_t next = 0;

	for_each (mark, &loader->timeline) {
		if (mark->entering)
			promote_line(recent, RECENT_LINES - 1,
			             function->scopes.items[mark->entering - 1].declared);
		while (next < function->rows.count &&
		       !moment_compare(function->rows.items[next].at, mark->at)) {
			struct row *row = &function->rows.items[next++];

			if (row->source.line)
				read_line(&loader->record, recent);
			row->source = recent[0];
		}
	}
}

bool pack_load(struct source *source, uint64_t id, struct function *function)
{
	struct pack *pack = (struct pack *)source;
	struct loader loader = {.function = function};
	struct record *record = &loader.record;

	record_find(record, pack, TABLE_FUNCTIONS, id);
	uint64_t bits = record_number(record, FIELD_NUMBERS);

	function->is_optimized = bits_at(bits, FUNCTION_IS_OPTIMIZED, 1);
	function->has_views = bits_at(bits, FUNCTION_HAS_VIEWS, 1);
	function->marks_statements = bits_at(bits, FUNCTION_MARKS_STATEMENTS, 1);
	function->is_conventional = bits_at(bits, FUNCTION_IS_CONVENTIONAL, 1);
	function->is_variadic = bits_at(bits, FUNCTION_IS_VARIADIC, 1);
	function->is_cplusplus = bits_at(bits, FUNCTION_IS_CPLUSPLUS, 1);
	function->directory = pack_file_name(pack, record->running[RUNNING_DIRECTORY]);
	function->unit = record->running[RUNNING_UNIT];
	loader.next_origin = record->running[RUNNING_ORIGIN];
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
