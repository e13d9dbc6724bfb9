/* Writing one image of a pack. Its tables are gathered in memory, and then cut into blocks. */
#ifndef CORE_PACK_WRITER_H
#define CORE_PACK_WRITER_H

#include "core/base/file.h"
#include "core/pack/format.h"
#include "core/pack/set.h"

struct pair {
	uint64_t key, value;
};

struct pairs {
	VECTOR_OF(struct pair);
};

struct table_writer {
	/* The record being drafted. */
	struct text fields[FIELD_COUNT];
	uint64_t running[RUNNING_COUNT];
	size_t running_count; /* as the table's layout says */
	uint64_t address;     /* the last one put, less the image's base */

	struct set contents; /* of the records */
	/* Each record's key and contents. An index has a key and a value in each instead. */
	struct pairs records;
};

struct numbers {
	VECTOR_OF(uint32_t);
};

/* A source's types, and which of them are the same. Nodes are numbered as `ids` are. */
struct type_graph {
	struct {
		VECTOR_OF(struct type_node);
	} nodes;
	struct numbers edges; /* to a node's target, and then to its members' types */

	struct arena arena;
	uint32_t *definitions; /* the node that defines each name */
	uint32_t *numbers;     /* each class's in the pack, once it has one */
	uint32_t last_number;
	struct numbers pending; /* nodes that have a number and no record yet */

	struct set ids;
	struct table_writer labels; /* a type's record, but for its references */
};

struct writer {
	struct source *source;
	uint64_t base;
	struct variables externals;
	uint32_t function_count;
	uint32_t unit_number; /* that of the function being written */
	struct set code_starts;
	struct pairs extents; /* the starts and ends of all that has a place in the image */

	/* For a part: the names and paths that were left out, and those that are needed. */
	bool is_part;
	struct set elsewhere, needed;

	struct type_graph types;
	struct table_writer tables[TABLE_IMAGES];
};

/* A pack's integers are little-endian. */
static inline void write_integer(struct new_file *file, size_t size, uint64_t number)
{
	new_file_write_integer(file, size, false, number);
}

void add_pair(struct pairs *pairs, uint64_t key, uint64_t value);
/* By key and then by value, with no repeats. */
void sort_pairs(struct pairs *pairs);
/* NULL is ignored, and is never there. */
void add_name(struct set *names, const char *name);
bool has_name(const struct set *names, const char *name);

void put_number(struct table_writer *table, enum field field, uint64_t number);
void put_difference(struct table_writer *table, enum field field, uint64_t difference);
void put_string(struct table_writer *table, const char *string);
/* Ends the draft, and gives the number of its contents. */
uint32_t store_draft(struct table_writer *table);
/* Appends stored contents to each field. `lengths`, if given, gets how much went to each. */
void copy_contents(const struct table_writer *from, uint32_t number, struct text *fields,
                   size_t field_count, struct text *lengths);
void end_record(struct table_writer *table, uint64_t key);
/* Ends a record whose key is its number, and gives that. An equal one keeps its earlier number. */
uint32_t end_numbered_record(struct table_writer *table);
/* Writes the table's blocks, lists them in `image`'s draft if given, and frees the table. */
bool write_table(struct new_file *file, struct table_writer *table, enum table kind,
                 struct table_writer *image);
void table_free(struct table_writer *table);

/* Every type is collected, and the graph settled, before any is asked its number. */
bool collect_type(struct writer *writer, type_id id);
void settle_types(struct type_graph *graph);
/* Writes the type on first use, with all that it leads to. */
uint32_t type_number(struct writer *writer, type_id id);
void type_graph_free(struct type_graph *graph);

uint32_t file_number(struct writer *writer, const char *path);
void put_location(struct writer *writer, struct table_writer *table, struct location location);
bool write_function(struct writer *writer, struct function *function);

/*
 * The ranges and the outline of a function, or of a bare symbol with `number` 0. Says whether its
 * symbol's address now leads to it, and not to one that shares its code.
 */
bool write_code(struct writer *writer, struct function *function, uint32_t number);
bool write_symbols(struct writer *writer);
/* Its regions and its markers, once the code and the symbols are written. */
bool write_places(struct writer *writer);

#endif
