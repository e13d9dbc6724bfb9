/* Writing a function: its scopes, rows and locations. read_function.c is its mirror. */
#include "core/pack/writer.h"

enum {
	/* A row is told against a recent line that is at most this far from it. */
	NEAR_LINES = 64,
	/* An older line must be nearer by this much, since regular choices deflate better. */
	OLDER_LINE_PENALTY = 3,
};

struct locations {
	VECTOR_OF(struct spans);
};

struct saver {
	struct writer *writer;
	struct table_writer *table;
	struct function *function;
	struct timeline timeline;
	size_t anchor; /* the moment where the latest scope starts */
	size_t told;   /* the moment that the next is told from */
	bool has_symbol_name;
	struct locations locations; /* of every variable, in order */
	size_t next_location;
};

uint32_t file_number(struct writer *writer, const char *path)
{
	if (!path)
		return 0;
	put_string(&writer->tables[TABLE_FILES], path);
	return end_numbered_record(&writer->tables[TABLE_FILES]);
}

static void put_expr(struct writer *writer, struct table_writer *table, const struct expr *expr)
{
	struct image *image = writer->source->image;
	uint64_t value = (uint64_t)expr->value;
	struct symbol symbol;

	if (expr->op == EXPR_REGISTER) {
		put_number(table, FIELD_LOCATIONS, FIRST_REGISTER_NODE + value);
		return;
	}
	put_number(table, FIELD_LOCATIONS, expr->op);
	if (expr->op == EXPR_ADDRESS) {
		if (writer->is_part && image->ops->symbol_at(image, value, &symbol))
			add_name(&writer->needed, symbol.name);
		put_difference(table, FIELD_NUMBERS, value - writer->base - table->address);
		table->address = value - writer->base;
	} else if (expr->op < EXPR_FIRST_BINARY) {
		put_difference(table, FIELD_LOCATIONS, value);
	}
	if (expr->op >= EXPR_FIRST_UNARY)
		put_expr(writer, table, expr->left);
	if (expr->op >= EXPR_FIRST_BINARY)
		put_expr(writer, table, expr->right);
}

void put_location(struct writer *writer, struct table_writer *table, struct location location)
{
	for_each (piece, &location) {
		unsigned bits = (unsigned)piece->in_memory << PIECE_IN_MEMORY |
		                (unsigned)(piece->bits != 0) << PIECE_HAS_BITS |
		                (unsigned)(piece != vector_last(&location)) << PIECE_HAS_MORE |
		                piece->loss << PIECE_LOSS;

		if (!bits && location.count == 1 && piece->expr->op == EXPR_REGISTER &&
		    (uint64_t)piece->expr->value < PLAIN_REGISTERS) {
			put_number(table, FIELD_LOCATIONS, (uint64_t)piece->expr->value);
			return;
		}
		put_number(table, FIELD_LOCATIONS, PLAIN_REGISTERS + bits);
		if (piece->bits)
			put_number(table, FIELD_LOCATIONS, piece->bits);
		if (!piece->loss)
			put_expr(writer, table, piece->expr);
	}
}

static bool holds_everywhere(const struct spans *spans)
{
	return spans->count == 1 && !spans->items->is_blanket && !spans->items->start.address &&
	       spans->items->end.address == UINT64_MAX;
}

static void add_moment(struct pairs *moments, struct moment at)
{
	add_pair(moments, at.address, at.view);
}

static bool gather_moments(struct saver *saver)
{
	struct function *function = saver->function;
	struct source *source = function->source;
	struct pairs moments = {0};

	for_each (row, &function->rows)
		add_moment(&moments, row->at);
	for_each (scope, &function->scopes) {
		if (scope->kind != SCOPE_BLOCK)
			add_moment(&moments, scope->entry);
		for_each (range, &scope->ranges) {
			add_pair(&moments, range->start, 0);
			add_pair(&moments, range->end, 0);
		}
		for_each (variable, &scope->variables) {
			struct spans *spans = vector_add(&saver->locations);

			if (!source->ops->locate(source, function, variable, spans))
				return false;
			if (holds_everywhere(spans))
				continue;
			for_each (span, spans) {
				add_moment(&moments, span->start);
				add_moment(&moments, span->end);
			}
		}
	}
	sort_pairs(&moments);
	for_each (moment, &moments) {
		if (moment == moments.items || moment[-1].key != moment->key)
			timeline_add(&saver->timeline, (struct moment){moment->key, 0});
		timeline_add(&saver->timeline,
		             (struct moment){moment->key, (uint32_t)moment->value});
	}
	vector_free(&moments);
	return true;
}

static int compare_marks(const void *left, const void *right)
{
	return moment_compare(*(const struct moment *)left, *(const struct moment *)right);
}

static void put_moment(struct saver *saver, enum field field, uint64_t address, uint32_t view)
{
	struct mark *marks = saver->timeline.items;
	struct moment at = {address, view};
	size_t to = vector_count_up_to(&saver->timeline, &at, compare_marks) - 1;
	size_t way = to > saver->told ? 1 : SIZE_MAX;
	size_t count = 0;

	while (saver->told != to) {
		saver->told += way;
		count += marks[saver->told].rank == marks[to].rank;
	}
	put_number(saver->table, field,
	           fold_sign(way == 1 ? count : -(uint64_t)count) * RANK_COUNT + marks[to].rank);
	marks[to].rank = RANK_TOLD;
}

static void put_place(struct writer *writer, struct table_writer *table, enum field field,
                      struct source_line place)
{
	put_number(table, field, file_number(writer, place.file));
	put_number(table, field, place.line);
}

static uint32_t origin_number(struct writer *writer, const struct scope *scope, const char *name)
{
	struct table_writer *table = &writer->tables[TABLE_ORIGINS];
	uint64_t parameters = 0;

	put_string(table, name);
	put_place(writer, table, FIELD_NUMBERS, scope->declared);
	put_number(table, FIELD_NUMBERS, type_number(writer, scope->result));
	for_each (variable, &scope->variables) {
		put_string(table, variable->name);
		put_number(table, FIELD_TEXT, type_number(writer, variable->type));
		parameters += variable->is_parameter;
	}
	put_number(table, FIELD_NUMBERS, parameters);
	return end_numbered_record(table);
}

/* Lists the function being written under a key, and notes whether a part left out others. */
static void add_to_index(struct writer *writer, enum table index, uint64_t key, const char *name,
                         bool lists_function)
{
	struct pairs *postings = &writer->tables[index].records;

	if (lists_function)
		add_pair(postings, key, writer->function_count);
	if (writer->is_part && has_name(&writer->elsewhere, name))
		add_pair(postings, key, ELSEWHERE);
}

static void put_spans(struct saver *saver, const struct spans *spans)
{
	bool is_blanket = false;

	if (holds_everywhere(spans)) {
		put_number(saver->table, FIELD_SPAN_STARTS, 0);
		put_location(saver->writer, saver->table, spans->items->location);
		return;
	}
	for_each (span, spans)
		is_blanket |= span->is_blanket;
	put_number(saver->table, FIELD_SPAN_STARTS, (spans->count << 1 | is_blanket) + 1);
	saver->told = saver->anchor;
	for_each (span, spans) {
		put_moment(saver, FIELD_SPAN_STARTS, span->start.address, span->start.view);
		put_moment(saver, FIELD_SPAN_ENDS, span->end.address, span->end.view);
		put_location(saver->writer, saver->table, span->location);
	}
}

static void put_call(struct saver *saver, const struct scope *scope)
{
	const struct function *function = saver->function;
	struct source_line caller = call_context(function, scope);
	uint64_t distance = fold_sign((uint64_t)scope->called.line - caller.line);
	bool is_near = same(scope->called.file, caller.file) && distance < UINT32_MAX;

	put_number(saver->table, FIELD_POSITIONS, is_near ? distance + 1 : 0);
	if (!is_near)
		put_place(saver->writer, saver->table, FIELD_POSITIONS, scope->called);
}

static void put_ranges(struct saver *saver, const struct scope *scope)
{
	const struct scope *parent = scope_parent(saver->function, scope);
	size_t count = scope->ranges.count;
	bool is_as_parent =
	        parent && count && count == parent->ranges.count &&
	        !memcmp(scope->ranges.items, parent->ranges.items, count * sizeof(struct range));

	put_number(saver->table, FIELD_SCOPES, is_as_parent ? 0 : count + 1);
	if (is_as_parent)
		return;
	for_each (range, &scope->ranges) {
		put_moment(saver, FIELD_RANGES, range->start, 0);
		if (scope->kind == SCOPE_BLOCK && range == scope->ranges.items)
			saver->anchor = saver->told;
		put_moment(saver, FIELD_RANGES, range->end, 0);
	}
}

static void put_scope(struct saver *saver, const struct scope *scope)
{
	struct writer *writer = saver->writer;
	uint32_t own = (uint32_t)(scope - saver->function->scopes.items);
	const char *name = !own && saver->has_symbol_name ? NULL : scope->name;
	size_t known_origins = writer->tables[TABLE_ORIGINS].records.count;
	uint32_t origin = origin_number(writer, scope, name);

	put_number(saver->table, FIELD_SCOPES,
	           (own - scope->parent) << 1 | (scope->kind == SCOPE_BLOCK));
	put_number(saver->table, FIELD_REFERENCES, origin > known_origins ? 0 : origin);
	saver->told = saver->anchor;
	if (scope->kind != SCOPE_BLOCK) {
		put_moment(saver, FIELD_ENTRIES, scope->entry.address, scope->entry.view);
		saver->anchor = saver->told;
		saver->timeline.items[saver->anchor].entering = own + 1;
	}
	put_ranges(saver, scope);
	if (scope->kind == SCOPE_INLINED)
		put_call(saver, scope);
	for (size_t left = scope->variables.count; left; left--) {
		struct spans *spans = &saver->locations.items[saver->next_location++];

		put_spans(saver, spans);
		vector_free(spans);
	}
	if (scope->name)
		add_to_index(writer, TABLE_NAMES, name_key(scope->name), scope->name, name);
}

static void put_line(struct saver *saver, struct source_line recent[RECENT_LINES],
                     struct source_line line)
{
	size_t slot = RECENT_LINES - 1;
	uint64_t bar = 2ULL * NEAR_LINES, number = 0;

	for (size_t each = 0; each < RECENT_LINES; each++) {
		uint64_t distance = fold_sign((uint64_t)line.line - recent[each].line);

		if (distance + 2ULL * OLDER_LINE_PENALTY < bar &&
		    same(line.file, recent[each].file)) {
			bar = distance;
			slot = each;
			number = 1 + distance * RECENT_LINES + slot;
		}
	}
	put_number(saver->table, FIELD_LINES, number);
	if (!number)
		put_place(saver->writer, saver->table, FIELD_POSITIONS, line);
	promote_line(recent, slot, line);
}

static unsigned put_row(struct saver *saver, struct source_line recent[RECENT_LINES],
                        const struct row *row)
{
	bool keeps_line = row->source.line == recent->line && same(row->source.file, recent->file);

	if (row->ends_prologue)
		put_number(saver->table, FIELD_TIMELINE, TICK_ENDS_PROLOGUE);
	if (!keeps_line)
		put_line(saver, recent, row->source);
	return TICK_ROW + (row->is_statement ? ROW_IS_STATEMENT : 0U) +
	       (keeps_line ? ROW_KEEPS_LINE : 0U);
}

static void put_timeline(struct saver *saver, uint64_t address)
{
	const struct function *function = saver->function;
	struct source_line recent[RECENT_LINES] = {0};
	size_t next = 0;

	for_each (mark, &saver->timeline) {
		unsigned tick = TICK_MOMENT;

		if (mark->entering)
			promote_line(recent, RECENT_LINES - 1,
			             function->scopes.items[mark->entering - 1].declared);
		if (next < function->rows.count &&
		    !moment_compare(function->rows.items[next].at, mark->at))
			tick = put_row(saver, recent, &function->rows.items[next++]);
		put_number(saver->table, FIELD_TIMELINE,
		           (mark->at.address - address) * TICK_COUNT + tick);
		address = mark->at.address;
	}
}

static void index_lines(struct writer *writer, const struct function *function)
{
	const char *path = NULL;
	uint32_t file = 0;

	for_each (row, &function->rows) {
		if (row->source.file != path)
			file = file_number(writer, path = row->source.file);
		add_to_index(writer, TABLE_LINES, line_key(file, row->source.line), path, true);
	}
}

bool write_function(struct writer *writer, struct function *function)
{
	struct table_writer *table = &writer->tables[TABLE_FUNCTIONS];
	struct saver saver = {.writer = writer, .table = table, .function = function};

	if (!gather_moments(&saver))
		return false;
	if (!saver.timeline.items)
		return fail("%s describes a function that has no entry", writer->source->path);
	uint64_t start = saver.timeline.items->at.address;

	saver.has_symbol_name = write_code(writer, function, ++writer->function_count) &&
	                        function->symbol.is_function &&
	                        same(function->scopes.items->name, function->symbol.name);
	put_number(table, FIELD_NUMBERS,
	           (unsigned)function->is_optimized << FUNCTION_IS_OPTIMIZED |
	                   (unsigned)function->has_views << FUNCTION_HAS_VIEWS |
	                   (unsigned)function->marks_statements << FUNCTION_MARKS_STATEMENTS |
	                   (unsigned)function->is_conventional << FUNCTION_IS_CONVENTIONAL |
	                   (unsigned)function->is_variadic << FUNCTION_IS_VARIADIC |
	                   (unsigned)function->is_cplusplus << FUNCTION_IS_CPLUSPLUS |
	                   (unsigned)saver.has_symbol_name << FUNCTION_HAS_SYMBOL_NAME);
	table->running[RUNNING_DIRECTORY] = file_number(writer, function->directory);
	table->running[RUNNING_UNIT] = writer->unit_number;
	table->running[RUNNING_ORIGIN] = writer->tables[TABLE_ORIGINS].records.count + 1;
	table->running[RUNNING_ADDRESS] = start;
	for_each (scope, &function->scopes)
		put_scope(&saver, scope);
	put_timeline(&saver, start);
	end_record(table, writer->function_count);
	index_lines(writer, function);

	vector_free(&saver.locations);
	vector_free(&saver.timeline);
	return true;
}
