/*
 * Reading one image of a pack. Damage is sticky: from the first sign of it every read gives zero
 * and every walk ends, so an operation needs to ask only once, at its end.
 */
#ifndef CORE_PACK_READER_H
#define CORE_PACK_READER_H

#include "core/base/file.h"
#include "core/pack/format.h"
#include "core/source/names.h"

struct block_entry {
	uint64_t first_key, offset;
};

struct stream {
	const uint8_t *next, *end;
};

struct cached_block {
	const struct block_entry *entry;
	uint8_t *bytes;
	size_t size;
};

struct table_reader {
	struct pack *pack;
	struct table_layout layout;
	struct {
		VECTOR_OF(struct block_entry);
	} blocks;
	struct cached_block *cache; /* the one used last comes first */
};

/* A cursor. It, and the strings that it gives, last until its table is read through another. */
struct record {
	struct pack *pack;
	struct table_reader *table;
	uint64_t key;
	uint64_t address; /* the last one read, which the next is told against */
	size_t block;     /* the next one */
	struct stream directory;
	struct stream fields[FIELD_COUNT];
	uint64_t running[RUNNING_COUNT];
	const uint8_t *field_ends[FIELD_COUNT]; /* of the whole block's */
};

struct pack {
	struct source source;
	const char *damage; /* the message, once there is any */
	uint32_t function_count;
	uint64_t base; /* an address in the code */
	struct abilities abilities;
	struct file file;
	struct image image;
	struct table_reader tables[TABLE_COUNT];
};

extern const struct source_ops pack_source_ops;
extern const struct image_ops pack_image_ops;

/* Opens a zeroed pack. Closing it is optional, also after a failure; its names stay valid. */
bool pack_open(struct pack *pack, const char *path, const char *module);
void pack_close(struct pack *pack);
/* Records damage unless `holds`, which it gives back. */
bool pack_expect(struct pack *pack, bool holds);
/* False, with a failure, if there is damage. */
bool pack_is_sound(const struct pack *pack);

/* Goes to the first record whose key is at least `key`. False at the end of the table. */
bool record_seek(struct record *record, struct table_reader *table, uint64_t key);
/* The same for a record that must be there. */
bool record_find(struct record *record, struct table_reader *table, uint64_t key);
bool record_first(struct record *record, struct pack *pack, enum table table);
bool record_next(struct record *record);

bool record_has(const struct record *record, enum field field);
uint64_t record_wide_number(struct record *record, enum field field);
uint64_t record_difference(struct record *record, enum field field);
/* From FIELD_TEXT. An empty one is NULL. */
const char *record_string(struct record *record);
/* The same, as a copy that lives until exit. */
const char *record_kept_string(struct record *record);

static inline uint32_t record_number(struct record *record, enum field field)
{
	return (uint32_t)record_wide_number(record, field);
}

/* Gives a variable a handle for its spans: none, or one that holds everywhere. */
struct spans *record_everywhere(struct record *record, struct arena *arena, bool is_located,
                                struct variable *variable);
/* A source's load(). Each variable's handle points at its spans. */
bool pack_load(struct source *source, uint64_t id, struct function *function);

#endif
