/* From drafts to records, and from records to blocks. */
#include <zlib.h>

#include "core/pack/writer.h"

enum {
	DEFLATE_LEVEL = 7 /* higher ones take much longer, to save under 1% */
};

void add_pair(struct pairs *pairs, uint64_t key, uint64_t value)
{
	if (!pairs->count || vector_last(pairs)->key != key || vector_last(pairs)->value != value)
		*vector_add(pairs) = (struct pair){key, value};
}

static int compare_pairs(const void *left, const void *right)
{
	const struct pair *first = left, *second = right;

	if (first->key != second->key)
		return first->key < second->key ? -1 : 1;
	return (first->value > second->value) - (first->value < second->value);
}

void sort_pairs(struct pairs *pairs)
{
	size_t kept = 0;

	vector_sort(pairs, compare_pairs);
	for_each (pair, pairs)
		if (!kept || compare_pairs(pair, &pairs->items[kept - 1]))
			pairs->items[kept++] = *pair;
	pairs->count = kept;
}

void add_name(struct set *names, const char *name)
{
	if (name)
		set_add(names, name, strlen(name));
}

bool has_name(const struct set *names, const char *name)
{
	return name && set_find(names, name, strlen(name));
}

static void add_number(struct text *text, uint64_t number)
{
	const size_t longest = 10;
	char *next = text_reserve(text, longest);

	for (; number >= 0x80; number >>= 7)
		*next++ = (char)(number | 0x80);
	*next++ = (char)number;
	text->count = (size_t)(next - text->items);
}

void put_number(struct table_writer *table, enum field field, uint64_t number)
{
	add_number(&table->fields[field], number);
}

void put_difference(struct table_writer *table, enum field field, uint64_t difference)
{
	put_number(table, field, fold_sign(difference));
}

void put_string(struct table_writer *table, const char *string)
{
	text_add_bytes(&table->fields[FIELD_TEXT], string ? string : "",
	               string ? strlen(string) + 1 : 1);
}

/* Stored contents are the running numbers, a count of fields, and each field after its length. */
uint32_t store_draft(struct table_writer *table)
{
	static struct text contents;
	uint8_t count = FIELD_COUNT;

	while (count && !table->fields[count - 1].count)
		count--;
	contents.count = 0;
	text_add_bytes(&contents, table->running, table->running_count * sizeof(uint64_t));
	text_add_bytes(&contents, &count, 1);
	for (struct text *field = table->fields; count--; field++) {
		uint32_t length = (uint32_t)field->count;

		text_add_bytes(&contents, &length, sizeof(length));
		text_add_bytes(&contents, text_string(field), length);
		field->count = 0;
	}
	table->address = 0;
	return set_add(&table->contents, contents.items, contents.count);
}

void copy_contents(const struct table_writer *from, uint32_t number, struct text *fields,
                   size_t field_count, struct text *lengths)
{
	const char *next =
	        set_member(&from->contents, number) + from->running_count * sizeof(uint64_t);
	size_t stored = (size_t)*next++;

	for (size_t field = 0; field < field_count; field++) {
		uint32_t length = 0;

		if (field < stored) {
			memcpy(&length, next, sizeof(length));
			text_add_bytes(&fields[field], next + sizeof(length), length);
			next += sizeof(length) + length;
		}
		if (lengths)
			add_number(lengths, length);
	}
}

void end_record(struct table_writer *table, uint64_t key)
{
	add_pair(&table->records, key, store_draft(table));
}

uint32_t end_numbered_record(struct table_writer *table)
{
	uint32_t number = store_draft(table);

	if (number > table->records.count)
		add_pair(&table->records, number, number);
	return number;
}

/* One record for each key. Functions' numbers rise; pages lie on both sides of the base. */
static void gather_index(struct table_writer *table, bool is_signed)
{
	struct pairs postings = table->records;
	uint64_t previous = 0;

	table->records = (struct pairs){0};
	sort_pairs(&postings);
	for_each (posting, &postings) {
		uint64_t difference = posting->value - previous;

		put_number(table, FIELD_NUMBERS, is_signed ? fold_sign(difference) : difference);
		previous = posting->value;
		if (posting == vector_last(&postings) || posting[1].key != posting->key) {
			end_record(table, posting->key);
			previous = 0;
		}
	}
	vector_free(&postings);
}

/* A block before it is deflated. */
enum part {
	PART_DIRECTORY,
	PART_FIELDS,
	PART_COUNT = PART_FIELDS + FIELD_COUNT,
};

static size_t parts_size(const struct text *parts)
{
	size_t size = 0;

	for (size_t part = 0; part < PART_COUNT; part++)
		size += parts[part].count;
	return size;
}

static void *allocate_for_zlib(void *arena, unsigned count, unsigned size)
{
	return arena_allocate(arena, (size_t)count * size);
}

static void leave_to_arena(void *arena, void *memory)
{
	(void)arena, (void)memory;
}

static void feed(z_stream *stream, const struct text *bytes, int flush)
{
	stream->next_in = (Bytef *)bytes->items;
	stream->avail_in = (uInt)bytes->count;
	deflate(stream, flush);
}

/* Each part follows its length, and gets codes of its own. Gives the stream's inflated size. */
static size_t deflate_parts(struct text *stored, const struct text *parts, size_t count)
{
	struct arena arena = {0};
	z_stream stream = {.zalloc = allocate_for_zlib, .zfree = leave_to_arena, .opaque = &arena};
	struct text length = {0};

	/* Data that does not shrink grows by 5 bytes in 16 KiB, and by a few for each part. */
	stream.avail_out = (uInt)(parts_size(parts) / 8 * 9 + 1024);
	stream.next_out = (Bytef *)text_reserve(stored, stream.avail_out);
	deflateInit(&stream, DEFLATE_LEVEL);
	for (size_t part = 0; part < count; part++) {
		length.count = 0;
		add_number(&length, parts[part].count);
		feed(&stream, &length, Z_NO_FLUSH);
		feed(&stream, &parts[part], part + 1 < count ? Z_BLOCK : Z_FINISH);
	}
	stored->count = stream.total_out;
	vector_free(&length);
	arena_release(&arena);
	return stream.total_in;
}

static bool write_block(struct new_file *file, struct text *parts, size_t field_count)
{
	struct text stored = {0};
	size_t size = deflate_parts(&stored, parts, PART_FIELDS + field_count);

	if (size > MAX_BLOCK_SIZE || stored.count > MAX_BLOCK_SIZE)
		return fail("a function or a file needs more than a pack's limit of %d MiB; leave "
		            "it out with --only",
		            MAX_BLOCK_SIZE >> 20);
	write_integer(file, LENGTH_SIZE, stored.count);
	write_integer(file, LENGTH_SIZE, size);
	new_file_write(file, stored.items, stored.count);
	vector_free(&stored);
	for (size_t part = 0; part < PART_COUNT; part++)
		vector_free(&parts[part]);
	return true;
}

/* The table's own running numbers are here those of the record before. */
static void add_running(struct table_writer *table, uint32_t contents, struct text *directory)
{
	for (size_t which = 0; which < table->running_count; which++) {
		uint64_t before = table->running[which];

		memcpy(&table->running[which],
		       set_member(&table->contents, contents) + which * sizeof(before),
		       sizeof(before));
		add_number(directory, fold_sign(table->running[which] - before));
	}
}

bool write_table(struct new_file *file, struct table_writer *table, enum table kind,
                 struct table_writer *image)
{
	const struct table_layout *layout = &table_layouts[kind];
	struct text parts[PART_COUNT] = {0};
	struct pairs blocks = {0};
	struct pair previous = {0};
	uint64_t key = 0;

	if (kind >= TABLE_NAMES && kind <= TABLE_SYMBOL_NAMES)
		gather_index(table, kind == TABLE_SYMBOL_NAMES);
	sort_pairs(&table->records);
	for_each (record, &table->records) {
		if (!parts[PART_DIRECTORY].count) {
			add_pair(&blocks, key = record->key, file->offset);
			memset(table->running, 0, sizeof(table->running));
		}
		add_number(&parts[PART_DIRECTORY], record->key - key);
		key = record->key;
		add_running(table, (uint32_t)record->value, &parts[PART_DIRECTORY]);
		copy_contents(table, (uint32_t)record->value, parts + PART_FIELDS,
		              layout->field_count, &parts[PART_DIRECTORY]);
		if ((record == vector_last(&table->records) ||
		     (image && parts_size(parts) >> 10 >= layout->block_kib)) &&
		    !write_block(file, parts, layout->field_count))
			return false;
	}
	if (image) {
		put_number(image, FIELD_NUMBERS, blocks.count);
		for_each (block, &blocks) {
			put_number(image, FIELD_NUMBERS, block->key - previous.key);
			put_number(image, FIELD_NUMBERS, block->value - previous.value);
			previous = *block;
		}
	}
	vector_free(&blocks);
	table_free(table);
	return true;
}

void table_free(struct table_writer *table)
{
	for (size_t field = 0; field < FIELD_COUNT; field++)
		vector_free(&table->fields[field]);
	set_free(&table->contents);
	vector_free(&table->records);
}
