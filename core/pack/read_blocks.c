/* From a key to its record: finding, inflating and keeping blocks. */
#include <zlib.h>

#include "core/pack/reader.h"

bool pack_expect(struct pack *pack, bool holds)
{
	if (!holds && !pack->damage)
		pack->damage =
		        format("%s is a damaged pack; copy or make it again", pack->file.path);
	return holds;
}

bool pack_is_sound(const struct pack *pack)
{
	return !pack->damage || fail("%s", pack->damage);
}

static uint64_t take_number(struct pack *pack, struct stream *stream)
{
	uint64_t number = 0;

	for (uint64_t weight = 1; stream->next < stream->end && !pack->damage; weight <<= 7) {
		uint8_t byte = *stream->next++;

		number += weight * (byte & 0x7f);
		if (byte < 0x80)
			return number;
	}
	return pack_expect(pack, false);
}

static uint64_t take_difference(struct pack *pack, struct stream *stream)
{
	uint64_t number = take_number(pack, stream);

	return number & 1 ? ~(number >> 1) : number >> 1;
}

static const uint8_t *slice_end(struct pack *pack, size_t length, const uint8_t *start,
                                const uint8_t *limit)
{
	return pack_expect(pack, length <= (size_t)(limit - start)) ? start + length : start;
}

static bool read_stored(struct pack *pack, uint64_t offset, void *buffer, size_t size)
{
	if (!pack->damage && !file_read(&pack->file, offset, buffer, size))
		pack->damage = duplicate(failure());
	return !pack->damage;
}

static void inflate_block(struct pack *pack, uint64_t offset, struct cached_block *block)
{
	uint8_t lengths[2][LENGTH_SIZE];

	if (!read_stored(pack, offset, lengths, sizeof(lengths)))
		return;
	uLong stored_size = (uLong)load_integer(lengths[0], LENGTH_SIZE, false);
	uLong size = (uLong)load_integer(lengths[1], LENGTH_SIZE, false);

	if (!pack_expect(pack, stored_size <= MAX_BLOCK_SIZE && size <= MAX_BLOCK_SIZE))
		return;
	uint8_t *stored = resize(NULL, stored_size, 1);

	block->size = size;
	block->bytes = resize(block->bytes, size, 1);
	if (read_stored(pack, offset + sizeof(lengths), stored, stored_size))
		pack_expect(pack, uncompress(block->bytes, &size, stored, stored_size) == Z_OK &&
		                          size == block->size);
	free(stored);
}

static const struct cached_block *load_block(struct table_reader *table,
                                             const struct block_entry *entry)
{
	size_t slot = 0;

	if (!table->cache)
		table->cache = allocate(table->layout.cached_blocks * sizeof(*table->cache));
	while (slot + 1 < table->layout.cached_blocks && table->cache[slot].entry != entry)
		slot++;
	struct cached_block block = table->cache[slot];

	if (block.entry != entry)
		inflate_block(table->pack, entry->offset, &block);
	block.entry = entry;
	memmove(table->cache + 1, table->cache, slot * sizeof(block));
	*table->cache = block;
	return table->cache;
}

/* Each part of a block follows its length. Gives where it starts, and moves past it. */
static const uint8_t *take_part(struct pack *pack, struct stream *rest)
{
	size_t length = (size_t)take_number(pack, rest);
	const uint8_t *start = rest->next;

	rest->next = slice_end(pack, length, start, rest->end);
	return start;
}

static bool enter_block(struct record *record)
{
	struct pack *pack = record->pack;
	struct table_reader *table = record->table;

	if (record->block >= table->blocks.count || pack->damage)
		return false;
	const struct cached_block *block = load_block(table, &table->blocks.items[record->block++]);

	if (pack->damage)
		return false;
	struct stream rest = {block->bytes, block->bytes + block->size};

	record->directory.next = take_part(pack, &rest);
	record->directory.end = rest.next;
	for (size_t field = 0; field < table->layout.field_count; field++) {
		record->fields[field].end = take_part(pack, &rest);
		record->field_ends[field] = rest.next;
	}
	record->key = block->entry->first_key;
	memset(record->running, 0, sizeof(record->running));
	return true;
}

bool record_next(struct record *record)
{
	struct pack *pack = record->pack;
	const struct table_layout *layout = &record->table->layout;
	struct stream *directory = &record->directory;

	if (directory->next == directory->end && !enter_block(record))
		return false;
	record->key += take_number(pack, directory);
	record->address = pack->base;
	for (size_t which = 0; which < layout->running_count; which++)
		record->running[which] += take_difference(pack, directory);
	for (size_t index = 0; index < layout->field_count; index++) {
		struct stream *field = &record->fields[index];

		field->next = field->end;
		field->end = slice_end(pack, (size_t)take_number(pack, directory), field->next,
		                       record->field_ends[index]);
	}
	return !pack->damage;
}

bool record_seek(struct record *record, struct table_reader *table, uint64_t key)
{
	*record = (struct record){.pack = table->pack, .table = table};
	/* Records with one key may lie on both sides of a block's end. */
	while (record->block + 1 < table->blocks.count &&
	       table->blocks.items[record->block + 1].first_key < key)
		record->block++;
	while (record_next(record))
		if (record->key >= key)
			return true;
	return false;
}

bool record_find(struct record *record, struct table_reader *table, uint64_t key)
{
	return pack_expect(table->pack, record_seek(record, table, key) && record->key == key);
}

bool record_first(struct record *record, struct pack *pack, enum table table)
{
	return record_seek(record, &pack->tables[table], 0);
}

bool record_has(const struct record *record, enum field field)
{
	return record->fields[field].next < record->fields[field].end && !record->pack->damage;
}

uint64_t record_wide_number(struct record *record, enum field field)
{
	return take_number(record->pack, &record->fields[field]);
}

uint64_t record_difference(struct record *record, enum field field)
{
	return take_difference(record->pack, &record->fields[field]);
}

const char *record_string(struct record *record)
{
	struct stream *text = &record->fields[FIELD_TEXT];
	const uint8_t *start = text->next;
	const uint8_t *end = record_has(record, FIELD_TEXT)
	                             ? memchr(start, 0, (size_t)(text->end - start))
	                             : NULL;

	if (!pack_expect(record->pack, end))
		return NULL;
	text->next = end + 1;
	return *start ? (const char *)start : NULL;
}

const char *record_kept_string(struct record *record)
{
	return keep_string(record_string(record));
}
