/* A pack as a debug source: its indexes, globals, types and embedded source. */
#include "core/pack/reader.h"

static struct pack *pack_of(struct source *source)
{
	return (struct pack *)source;
}

/* Sets of functions, and of keys, are runs of bits. */
static void set_bit(uint8_t *bits, uint32_t number)
{
	bits[number / 8] |= (uint8_t)(1U << number % 8);
}

static bool has_bit(const uint8_t *bits, uint32_t number)
{
	return bits[number / 8] >> number % 8 & 1;
}

struct search {
	struct pack *pack;
	uint8_t *functions;
	uint8_t *keys; /* of the names that a glob matches; else NULL */
};

/* Marks what an index lists for a key and `span` more, or only for the search's own among them. */
static void mark_functions(struct search *search, enum table index, uint64_t first, uint32_t span)
{
	struct pack *pack = search->pack;
	struct record record;

	for (bool more = record_seek(&record, &pack->tables[index], first);
	     more && record.key - first <= span; more = record_next(&record)) {
		if (search->keys && !has_bit(search->keys, (uint32_t)record.key))
			continue;
		for (uint32_t number = 0; record_has(&record, FIELD_NUMBERS);) {
			number += record_number(&record, FIELD_NUMBERS);
			if (pack_expect(pack, number <= pack->function_count))
				set_bit(search->functions, number);
		}
	}
}

static uint32_t function_at(struct pack *pack, uint64_t address)
{
	struct record record;

	if (!record_seek(&record, &pack->tables[TABLE_CODE], address) ||
	    record.key - address > record_wide_number(&record, FIELD_NUMBERS))
		return 0;
	uint32_t number = (uint32_t)record.running[RUNNING_FUNCTION];

	return pack_expect(pack, number <= pack->function_count) ? number : 0;
}

static void mark_by_name(struct search *search, const char *pattern)
{
	struct pack *pack = search->pack;
	struct symbols symbols = {0};
	struct record record;

	pack->image.ops->find(&pack->image, pattern, false, &symbols);
	for_each (symbol, &symbols) {
		uint32_t number = function_at(pack, symbol->address);

		if (number)
			set_bit(search->functions, number);
		if (search->keys)
			set_bit(search->keys, name_key(symbol->name));
	}
	vector_free(&symbols);
	if (!search->keys) {
		mark_functions(search, TABLE_NAMES, name_key(pattern), 0);
		return;
	}
	for (bool more = record_first(&record, pack, TABLE_ORIGINS); more;
	     more = record_next(&record)) {
		const char *name = record_string(&record);

		if (name && name_matches(pattern, name))
			set_bit(search->keys, name_key(name));
	}
	mark_functions(search, TABLE_NAMES, 0, (1U << NAME_KEY_BITS) - 1);
}

static void mark_by_line(struct search *search, const struct query *query)
{
	uint32_t span =
	        (uint32_t)(line_key(0, last_line_searched(query)) - line_key(0, query->first_line));
	struct record record;

	for (bool more = record_first(&record, search->pack, TABLE_FILES); more;
	     more = record_next(&record)) {
		const char *path = record_string(&record);

		if (path && path_matches(query->file, path))
			mark_functions(search, TABLE_LINES,
			               line_key((uint32_t)record.key, query->first_line), span);
	}
}

static bool search(struct source *source, const struct query *query, struct function_ids *found)
{
	static const char *last_noted;
	struct pack *pack = pack_of(source);
	const char *subject = keep_string(query->name ? query->name : query->file);
	struct arena arena = {0};
	struct search search = {pack, arena_allocate(&arena, pack->function_count / 8 + 1), NULL};

	if (query->name && is_glob(query->name))
		search.keys = arena_allocate(&arena, (1U << NAME_KEY_BITS) / 8);
	if (query->name)
		mark_by_name(&search, query->name);
	else if (query->file)
		mark_by_line(&search, query);
	for (uint32_t number = 1; number <= pack->function_count; number++)
		if (!subject || has_bit(search.functions, number))
			*vector_add(found) = number;
	if (source->part && has_bit(search.functions, ELSEWHERE) && subject != last_noted) {
		note("%s has more code outside %s, which holds only %s", subject, source->path,
		     source->part);
		last_noted = subject;
	}
	arena_release(&arena);
	return pack_is_sound(pack);
}

static bool search_address(struct source *source, uint64_t address, struct function_ids *found)
{
	uint32_t number = function_at(pack_of(source), address);

	if (number)
		*vector_add(found) = number;
	return pack_is_sound(pack_of(source));
}

static void suggest(struct source *source, struct near *near)
{
	struct record record;

	for (bool more = record_first(&record, pack_of(source), TABLE_ORIGINS); more;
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
			global.name = keep_string(global.name);
			*vector_add(found) = global;
		}
	}
}

static bool globals(struct source *source, struct function *function, const char *pattern,
                    struct variables *found)
{
	static struct arena until_exit;
	struct pack *pack = pack_of(source);
	struct arena *arena = function ? &function->arena : &until_exit;
	bool is_plain = !is_glob(pattern), has_unit = function && function->unit;
	uint32_t key = is_plain ? name_key(pattern) : 0;
	size_t first = found->count;
	struct record record;

	if (has_unit && record_find(&record, &pack->tables[TABLE_UNITS], function->unit))
		read_globals(&record, pattern, arena, found);
	bool is_settled = is_plain ? found->count > first : has_unit;

	for (bool more = !is_settled && record_seek(&record, &pack->tables[TABLE_EXTERNALS], key);
	     more && (!is_plain || record.key == key); more = record_next(&record))
		read_globals(&record, pattern, arena, found);
	return pack_is_sound(pack) && (!is_plain || choose_global(found, first, pattern));
}

/* Types that were met together have near numbers, and the commonest have small ones. */
static uint32_t read_reference(struct record *record)
{
	uint32_t number = record_number(record, FIELD_REFERENCES);

	if (!(number & 1))
		return number >> 1;
	number = (uint32_t)record->address + unfold_sign(number >> 1);
	record->address = number;
	return number;
}

static void read_type_head(struct record *record, struct source *source, type_id id,
                           struct type *type)
{
	record_find(record, &pack_of(source)->tables[TABLE_TYPES], id);
	uint32_t bits = record_number(record, FIELD_NUMBERS);

	*type = (struct type){
	        .id = id,
	        .kind = (enum type_kind)bits_at(bits, TYPE_BITS_KIND, 4),
	        .name = record_kept_string(record),
	        .size = record_wide_number(record, FIELD_NUMBERS),
	        .is_signed = bits_at(bits, TYPE_IS_SIGNED, 1),
	        .is_declaration = bits_at(bits, TYPE_IS_DECLARATION, 1),
	};
	record->address = id;
	if (bits_at(bits, TYPE_HAS_TARGET, 1))
		type->target = read_reference(record);
	if (bits_at(bits, TYPE_HAS_EXTENT, 1)) {
		type->length = record_wide_number(record, FIELD_NUMBERS);
		type->alignment = record_number(record, FIELD_NUMBERS);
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

		member->name = record_kept_string(&record);
		place += record_difference(&record, FIELD_NUMBERS);
		if (head.kind == TYPE_ENUM) {
			member->value = (int64_t)place;
		} else {
			member->bit_offset = place;
			member->bit_size = record_number(&record, FIELD_NUMBERS);
			member->type = read_reference(&record);
		}
	}
	return pack_is_sound(pack_of(source));
}

static bool source_text(struct source *source, const char *path, struct text *text)
{
	struct record file, record;
	struct table_reader *texts = &pack_of(source)->tables[TABLE_TEXTS];
	bool more = texts->blocks.count && record_first(&file, pack_of(source), TABLE_FILES);

	while (more && !same(record_string(&file), path))
		more = record_next(&file);
	if (!more || !record_seek(&record, texts, file.key) || record.key != file.key)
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
