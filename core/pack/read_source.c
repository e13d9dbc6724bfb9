/* A pack as a debug source: its indexes, globals, types and embedded source. */
#include "core/pack/reader.h"

static struct pack *pack_of(struct source *source)
{
	return (struct pack *)source;
}

static bool seek(struct record *record, struct source *source, enum table table, uint64_t key)
{
	return record_seek(record, pack_of(source), &pack_of(source)->tables[table], key);
}

static void set_bit(uint8_t *bits, uint64_t number)
{
	bits[number / 8] |= (uint8_t)(1U << number % 8);
}

static bool has_bit(const uint8_t *bits, uint64_t number)
{
	return bits[number / 8] >> number % 8 & 1;
}

/* Marks what an index lists for the keys from `first` to `last`, or only for those in `keys`. */
static void mark_functions(struct source *source, enum table index, uint64_t first, uint64_t last,
                           const uint8_t *keys, uint8_t *functions)
{
	struct record record;

	for (bool more = seek(&record, source, index, first); more && record.key <= last;
	     more = record_next(&record)) {
		for (uint64_t number = 0;
		     (!keys || has_bit(keys, record.key)) && record_has(&record, FIELD_NUMBERS);) {
			number += record_number(&record, FIELD_NUMBERS);
			if (pack_expect(record.pack, number <= record.pack->function_count))
				set_bit(functions, number);
		}
	}
}

static uint64_t function_at(struct source *source, uint64_t address)
{
	struct record record;

	if (!seek(&record, source, TABLE_CODE, address) ||
	    record.key - address > record_number(&record, FIELD_NUMBERS))
		return 0;
	uint64_t number = record.running[RUNNING_FUNCTION];

	return pack_expect(record.pack, number <= record.pack->function_count) ? number : 0;
}

static void mark_by_symbol(struct source *source, const char *pattern, uint8_t *functions,
                           uint8_t *keys)
{
	struct symbols symbols = {0};

	source->image->ops->find(source->image, pattern, false, &symbols);
	for_each (symbol, &symbols) {
		uint64_t number = function_at(source, symbol->address);

		if (number)
			set_bit(functions, number);
		if (keys)
			set_bit(keys, name_key(symbol->name));
	}
	vector_free(&symbols);
}

static void mark_by_name(struct source *source, const char *pattern, struct arena *arena,
                         uint8_t *functions)
{
	const uint32_t key_count = 1U << NAME_KEY_BITS;
	uint8_t *keys = is_glob(pattern) ? arena_allocate(arena, key_count / 8) : NULL;
	struct record record;

	mark_by_symbol(source, pattern, functions, keys);
	if (!keys) {
		mark_functions(source, TABLE_NAMES, name_key(pattern), name_key(pattern), NULL,
		               functions);
		return;
	}
	for (bool more = seek(&record, source, TABLE_ORIGINS, 0); more;
	     more = record_next(&record)) {
		const char *name = record_string(&record);

		if (name && name_matches(pattern, name))
			set_bit(keys, name_key(name));
	}
	mark_functions(source, TABLE_NAMES, 0, key_count - 1, keys, functions);
}

static void mark_by_line(struct source *source, const struct query *query, uint8_t *functions)
{
	struct record record;

	for (bool more = seek(&record, source, TABLE_FILES, 0); more; more = record_next(&record)) {
		const char *path = record_string(&record);

		if (path && path_matches(query->file, path))
			mark_functions(source, TABLE_LINES, line_key(record.key, query->first_line),
			               line_key(record.key, query->last_line), NULL, functions);
	}
}

static bool search(struct source *source, const struct query *query, struct function_ids *found)
{
	static const char *last_noted;
	struct pack *pack = pack_of(source);
	const char *subject = query->name ? query->name : query->file;
	struct arena arena = {0};
	uint8_t *functions = arena_allocate(&arena, (size_t)pack->function_count / 8 + 1);

	if (query->name)
		mark_by_name(source, query->name, &arena, functions);
	else if (query->file)
		mark_by_line(source, query, functions);
	for (uint32_t number = 1; number <= pack->function_count; number++)
		if (!subject || has_bit(functions, number))
			*vector_add(found) = number;
	if (source->part && has_bit(functions, ELSEWHERE) && !same(subject, last_noted)) {
		note("%s has more code outside %s, which holds only %s", subject, source->path,
		     source->part);
		last_noted = pack_keep(subject);
	}
	arena_release(&arena);
	return pack_is_sound(pack);
}

static bool search_address(struct source *source, uint64_t address, struct function_ids *found)
{
	uint64_t number = function_at(source, address);

	if (number)
		*vector_add(found) = number;
	return pack_is_sound(pack_of(source));
}

static void suggest(struct source *source, struct near *near)
{
	struct record record;

	for (bool more = seek(&record, source, TABLE_ORIGINS, 0); more;
	     more = record_next(&record)) {
		const char *name = record_string(&record);

		if (name)
			near_offer(near, name);
	}
}

static bool locate(struct source *source, struct function *function,
                   const struct variable *variable, struct spans *spans)
{
	(void)source, (void)function;
	for_each (span, (const struct spans *)(uintptr_t)variable->handle)
		*vector_add(spans) = *span;
	return true;
}

/* Appends those of a record's globals that match. */
static void read_globals(struct record *record, const char *pattern, struct arena *arena,
                         struct variables *found)
{
	struct image *image = &record->pack->image;
	struct symbol symbol;

	while (record_has(record, FIELD_TEXT)) {
		struct variable global = {.name = record_string(record)};

		global.type = record_number(record, FIELD_TEXT);
		record_everywhere(record, arena, record_number(record, FIELD_TEXT), &global);
		if (!global.name && image->ops->symbol_at(image, record->address, &symbol))
			global.name = symbol.name;
		if (pack_expect(record->pack, global.name) && name_matches(pattern, global.name)) {
			global.name = pack_keep(global.name);
			*vector_add(found) = global;
		}
	}
}

static bool globals(struct source *source, struct function *function, const char *pattern,
                    struct variables *found)
{
	static struct arena until_exit;
	struct arena *arena = function ? &function->arena : &until_exit;
	bool is_plain = !is_glob(pattern);
	uint32_t key = is_plain ? name_key(pattern) : 0;
	size_t first = found->count;
	struct record record;

	if (function && function->unit &&
	    record_find(&record, pack_of(source), TABLE_UNITS, function->unit))
		read_globals(&record, pattern, arena, found);
	bool is_settled = is_plain ? found->count > first : function && function->unit;

	for (bool more = !is_settled && seek(&record, source, TABLE_EXTERNALS, key);
	     more && (!is_plain || record.key == key); more = record_next(&record))
		read_globals(&record, pattern, arena, found);
	if (is_plain && found->count > first + 1) {
		/* Of `level` and `board::level`, the first is meant. */
		size_t kept = first;

		for (size_t index = first; index < found->count; index++)
			if (same(found->items[index].name, pattern))
				found->items[kept++] = found->items[index];
		found->count = kept;
		if (kept != first + 1)
			return fail("more than one variable is called %s here; qualify it, or "
			            "fetch by address",
			            pattern);
	}
	return pack_is_sound(pack_of(source));
}

/* Types that were met together have near numbers, and the commonest have small ones. */
static type_id read_reference(struct record *record)
{
	uint64_t number = record_number(record, FIELD_REFERENCES);

	if (number & 1)
		return record->address += unfold_sign(number >> 1);
	return number >> 1;
}

static void read_type_head(struct record *record, struct source *source, type_id id,
                           struct type *type)
{
	record_find(record, pack_of(source), TABLE_TYPES, id);
	uint64_t bits = record_number(record, FIELD_NUMBERS);

	*type = (struct type){
	        .id = id,
	        .kind = (enum type_kind)bits_at(bits, TYPE_BITS_KIND, 4),
	        .name = pack_keep(record_string(record)),
	        .size = record_number(record, FIELD_NUMBERS),
	        .is_signed = bits_at(bits, TYPE_IS_SIGNED, 1),
	        .is_declaration = bits_at(bits, TYPE_IS_DECLARATION, 1),
	};
	record->address = id;
	if (bits_at(bits, TYPE_HAS_TARGET, 1))
		type->target = read_reference(record);
	if (bits_at(bits, TYPE_HAS_EXTENT, 1)) {
		type->length = record_number(record, FIELD_NUMBERS);
		type->alignment = (uint32_t)record_number(record, FIELD_NUMBERS);
	}
	pack_expect(record->pack, type->kind <= TYPE_OTHER);
}

static bool read_type(struct source *source, type_id id, struct type *type)
{
	struct record record;

	read_type_head(&record, source, id, type);
	return pack_is_sound(pack_of(source));
}

static bool read_members(struct source *source, const struct type *type, struct members *members)
{
	struct record record;
	struct type head;
	uint64_t place = 0;

	read_type_head(&record, source, type->id, &head);
	while (record_has(&record, FIELD_NUMBERS)) {
		struct member *member = vector_add(members);

		member->name = pack_keep(record_string(&record));
		place += record_difference(&record, FIELD_NUMBERS);
		if (head.kind == TYPE_ENUM) {
			member->value = (int64_t)place;
		} else {
			member->bit_offset = place;
			member->bit_size = (uint32_t)record_number(&record, FIELD_NUMBERS);
			member->type = read_reference(&record);
		}
	}
	return pack_is_sound(pack_of(source));
}

static bool source_text(struct source *source, const char *path, struct text *text)
{
	struct record file, record;
	bool more = pack_of(source)->tables[TABLE_TEXTS].blocks.count &&
	            seek(&file, source, TABLE_FILES, 0);

	while (more && !same(record_string(&file), path))
		more = record_next(&file);
	if (!more || !seek(&record, source, TABLE_TEXTS, file.key) || record.key != file.key)
		return false;
	const struct stream *bytes = &record.fields[FIELD_TEXT];

	text_add_bytes(text, bytes->next, (size_t)(bytes->end - bytes->next));
	return true;
}

const struct source_ops pack_source_ops = {
        .search = search,
        .search_address = search_address,
        .load = pack_load,
        .suggest = suggest,
        .locate = locate,
        .globals = globals,
        .type = read_type,
        .members = read_members,
        .source_text = source_text,
};
