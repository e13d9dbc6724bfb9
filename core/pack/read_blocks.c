/* From a key to its record: finding, inflating and keeping blocks. */
#include <zlib.h>

#include "core/pack/reader.h"

enum {
	KEPT_STRINGS = 4096
};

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

const char *pack_keep(const char *string)
{
	static const char *kept[KEPT_STRINGS];

	if (!string)
		return NULL;
	size_t length = strlen(string);
	const char **slot = &kept[hash_bytes(string, length) % KEPT_STRINGS];

	if (!same(*slot, string))
		*slot = copy_string(string, length);
	return *slot;
}

static uint64_t take_number(struct pack *pack, struct stream *stream)
{
	uint64_t number = 0;

	for (unsigned shift = 0; shift < 64 && stream->next < stream->end && !pack->damage;
	     shift += 7) {
		number |= (uint64_t)(*stream->next & 0x7f) << shift;
		if (*stream->next++ < 0x80)
			return number;
	}
	return pack_expect(pack, false);
}

/* Makes `stream` the bytes that follow it, as many as `lengths` says next. */
static void take_slice(struct pack *pack, struct stream *lengths, struct stream *stream,
                       const uint8_t *limit)
{
	uint64_t length = take_number(pack, lengths);

	stream->next = stream->end;
	if (pack_expect(pack, length <= (size_t)(limit - stream->end)))
		stream->end += length;
}

static bool read_stored(struct pack *pack, uint64_t offset, void *buffer, size_t size)
{
	if (!pack->damage && !file_read(&pack->file, offset, buffer, size))
		pack->damage = format("%s", failure());
	return !pack->damage;
}

static bool inflate_block(struct pack *pack, uint64_t offset, struct cached_block *block)
{
	uint8_t lengths[2][LENGTH_SIZE];

	if (!read_stored(pack, offset, lengths, sizeof(lengths)))
		return false;
	uLong stored_size = (uLong)load_integer(lengths[0], LENGTH_SIZE, false);
	uLong size = (uLong)load_integer(lengths[1], LENGTH_SIZE, false);

	if (!pack_expect(pack, stored_size <= MAX_BLOCK_SIZE && size <= MAX_BLOCK_SIZE))
		return false;
	uint8_t *stored = resize(NULL, stored_size, 1);

	block->size = size;
	block->bytes = resize(block->bytes, size, 1);
	if (read_stored(pack, offset + sizeof(lengths), stored, stored_size))
		pack_expect(pack, uncompress(block->bytes, &size, stored, stored_size) == Z_OK &&
		                          size == block->size);
	free(stored);
	return !pack->damage;
}

static bool enter_block(struct record *record, size_t index)
{
	struct pack *pack = record->pack;
	struct table_reader *table = record->table;
	struct cached_block *block = &table->cache[index % table->layout.cached_blocks];

	if (index >= table->blocks.count || pack->damage)
		return false;
	record->block = &table->blocks.items[index];
	if (block->entry != record->block && !inflate_block(pack, record->block->offset, block))
		return false;
	block->entry = record->block;

	/* The fields' lengths come first, and then the directory's. */
	const uint8_t *end = block->bytes + block->size;
	struct stream lengths = {block->bytes, end};

	for (size_t field = 0; field <= table->layout.field_count; field++)
		take_number(pack, &lengths);
	struct stream part = {lengths.next, lengths.next};

	lengths.next = block->bytes;
	take_slice(pack, &lengths, &part, end);
	record->directory = part;
	for (size_t field = 0; field < table->layout.field_count; field++) {
		take_slice(pack, &lengths, &part, end);
		record->fields[field].end = part.next;
		record->field_ends[field] = part.end;
	}
	record->key = record->block->first_key;
	memset(record->running, 0, sizeof(record->running));
	return true;
}

void table_reader_open(struct table_reader *table, enum table kind)
{
	table->layout = table_layouts[kind];
	size_t size = table->layout.cached_blocks * sizeof(*table->cache);

	table->cache = memset(resize(NULL, 1, size), 0, size);
}

bool record_next(struct record *record)
{
	struct pack *pack = record->pack;
	const struct table_reader *table = record->table;

	if (record->directory.next == record->directory.end &&
	    !enter_block(record, (size_t)(record->block - table->blocks.items) + 1))
		return false;
	record->key += take_number(pack, &record->directory);
	record->address = pack->base;
	for (size_t which = 0; which < table->layout.running_count; which++)
		record->running[which] += unfold_sign(take_number(pack, &record->directory));
	for (size_t field = 0; field < table->layout.field_count; field++)
		take_slice(pack, &record->directory, &record->fields[field],
		           record->field_ends[field]);
	return !pack->damage;
}

bool record_seek(struct record *record, struct pack *pack, struct table_reader *table, uint64_t key)
{
	size_t index = 0;

	/* Records with one key may lie on both sides of a block's end. */
	while (index + 1 < table->blocks.count && table->blocks.items[index + 1].first_key < key)
		index++;
	*record = (struct record){.pack = pack, .table = table};
	if (!enter_block(record, index))
		return false;
	while (record_next(record))
		if (record->key >= key)
			return true;
	return false;
}

bool record_find(struct record *record, struct pack *pack, enum table table, uint64_t key)
{
	return pack_expect(pack, record_seek(record, pack, &pack->tables[table], key) &&
	                                 record->key == key);
}

bool record_has(const struct record *record, enum field field)
{
	return record->fields[field].next < record->fields[field].end && !record->pack->damage;
}

uint64_t record_number(struct record *record, enum field field)
{
	return take_number(record->pack, &record->fields[field]);
}

uint64_t record_difference(struct record *record, enum field field)
{
	return unfold_sign(record_number(record, field));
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
