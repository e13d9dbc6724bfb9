/* What minidwarf's own files share. */
#ifndef MINIDWARF_INTERNAL_H
#define MINIDWARF_INTERNAL_H

#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "minidwarf/constants.h"
#include "minidwarf/minidwarf.h"

enum {
	ABBREVIATION_TABLES = 16,
	VARIES = UINT16_MAX, /* a size or position that depends on the entry */
};

/* How a number is stored. 0 to 4, and 8, are sizes in bytes. */
enum encoding {
	AS_LEB = 5,
	AS_ADDRESS = 6,
	AS_OFFSET = 7,
	AS_REFERENCE = 9, /* an address in version 2, an offset since */
	AS_STRING,
	AS_SIXTEEN_BYTES,
	AS_UNKNOWN,
	ENCODING_MASK = 0xf,

	SIGNED = 0x10,
	COUNTED = 0x20, /* the number is the size of a block that follows */
	AS_SIGNED_LEB = AS_LEB | SIGNED,
	AS_BLOCK = AS_LEB | COUNTED,
};

struct attribute {
	uint16_t name, form;
	/* From the entry's first attribute, or VARIES; an implicit constant's, from its table. */
	uint32_t position;
};

struct abbreviation {
	uint32_t code;
	uint32_t first_attribute;
	uint16_t tag;
	uint16_t size;    /* of all its attributes, or VARIES */
	uint16_t sibling; /* the position of a four-byte DW_AT_sibling, or VARIES */
	uint8_t attribute_count;
	bool has_children;
};

struct dw_abbreviations {
	const struct dw_unit *user;       /* the latest */
	const struct dw_section *section; /* of the units that use it */
	size_t offset;
	struct dw_format format;
	bool has_foreign_origins;
	struct abbreviation *items;
	struct attribute *attributes;
	size_t count, attribute_count;
};

/* Each kind of section has its own pages, so that strings never evict entries. */
struct page_pool {
	struct page {
		struct dw_section *section;
		size_t start;
	} * pages;                /* their bytes follow them */
	size_t run_end, run_size; /* of the latest read */
};

struct dw_reader {
	struct dw_error error;
	dw_read_function *read;
	unsigned file_count, next_table;
	struct dw_units units; /* by number */
	struct dw_abbreviations tables[ABBREVIATION_TABLES];
	struct page_pool pools[DW_SECTION_KINDS];
	char string[DW_MAX_STRING];
};

static inline struct dw_section *sibling_section(const struct dw_section *section,
                                                 enum dw_section_kind kind)
{
	return &section->file->sections[kind];
}

/* A build without split DWARF drops the code behind these two. */
static inline bool is_split(const struct dw_section *section)
{
	return CONFIG_SPLIT_DWARF && section->file->is_split;
}

static inline struct dw_unit *skeleton_of(const struct dw_unit *unit)
{
	return CONFIG_SPLIT_DWARF ? unit->skeleton : NULL;
}

/* For the few loops that every entry of a file goes through: inlined even when built for size. */
#define HOT static inline __attribute__((always_inline))

/* Whether the next bytes are in bounds and in the page that was used last. */
HOT bool window_has(const struct dw_cursor *cursor, size_t size)
{
	const struct dw_section *section = cursor->section;
	size_t at = cursor->at - section->window_start;

	return at < section->window_size && size - 1 < section->window_size - at &&
	       size - 1 < cursor->end - cursor->at;
}

HOT const uint8_t *window_bytes(const struct dw_cursor *cursor)
{
	return cursor->section->window + (cursor->at - cursor->section->window_start);
}

HOT uint32_t load_word(const uint8_t *bytes, bool big_endian)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) ? word
	                                                              : __builtin_bswap32(word);
}

/* Narrows an offset; one too large for this host is past the end of every section. */
static inline size_t dw_narrow(uint64_t offset)
{
	return offset <= SIZE_MAX ? (size_t)offset : SIZE_MAX;
}

/* Makes room for one more in an array of `count` items. False, with an error, if it cannot. */
bool dw_grow(struct dw_cursor *blame, void *array, size_t count, size_t item_size);
/* Points the section's window at the page that holds the cursor, and perhaps at those after it. */
bool dw_turn_page(struct dw_cursor *cursor);
/* A cursor over the next `size` bytes, which this one skips. */
struct dw_cursor dw_take(struct dw_cursor *cursor, uint64_t size);
/* The same for a record that starts with its length, which tells the size of offsets. */
struct dw_cursor dw_take_record(struct dw_cursor *cursor, struct dw_format *format);
uint64_t dw_leb(struct dw_cursor *cursor);
/* The same, narrowed. */
size_t dw_small_leb(struct dw_cursor *cursor);
int64_t dw_signed_leb(struct dw_cursor *cursor);

HOT uint8_t next_byte(struct dw_cursor *cursor)
{
	const struct dw_section *section = cursor->section;

	if ((cursor->at - section->window_start >= section->window_size ||
	     cursor->at == cursor->end) &&
	    !dw_turn_page(cursor))
		return 0;
	return section->window[cursor->at++ - section->window_start];
}

/* Tags, attributes, forms and abbreviation codes nearly all fit in a byte. */
HOT size_t read_code_number(struct dw_cursor *cursor)
{
	if (window_has(cursor, 1) && *window_bytes(cursor) < 0x80)
		return cursor->section->window[cursor->at++ - cursor->section->window_start];
	return dw_small_leb(cursor);
}

/* Reads a number. `block` receives a string or counted bytes; it may be NULL. */
uint64_t dw_decode(struct dw_cursor *cursor, const struct dw_format *format, unsigned encoding,
                   struct dw_cursor *block);
/* In bytes, or VARIES. */
unsigned dw_encoded_size(const struct dw_format *format, unsigned encoding);
/* False, with an error, unless the version and the address size are ones that exist. */
bool dw_check_format(struct dw_cursor *cursor, const struct dw_format *format);
uint64_t dw_wrap_address(const struct dw_format *format, uint64_t address);

unsigned dw_form_encoding(size_t form);
/* Reads a value, resolving its indexes. With no `value`, only skips it. */
void dw_read_form(struct dw_unit *unit, const struct dw_format *format, struct dw_cursor *cursor,
                  size_t form, struct dw_value *value);
uint64_t dw_indexed_address(struct dw_unit *unit, uint64_t index);
/* Item `index` of a table of numbers that starts at `base`. */
uint64_t dw_table_item(struct dw_section *section, size_t base, uint64_t index, size_t size);
/* Where a split unit's lists start, given the base that follows their header. */
size_t dw_list_header_size(const struct dw_unit *unit);

/* Valid until those of another unit are asked for. Empty on error. */
const struct dw_abbreviations *dw_abbreviations(struct dw_unit *unit);

struct dw_unit *dw_unit_signed(struct dw_file *file, uint64_t signature, bool is_type);
/* Takes the unit's bases from its root. */
void dw_prepare_unit(const struct dw_entry *root);

#endif
