/* A file for minidwarf whose sections a test writes byte by byte. */
#ifndef TESTS_LIB_DWARF_BYTES_H
#define TESTS_LIB_DWARF_BYTES_H

#include "core/base/base.h"
#include "minidwarf/constants.h"
#include "minidwarf/minidwarf.h"

/* Two arguments: the bytes, and their count. */
#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define ADD_BYTES(kind, ...) bytes_add(kind, BYTES(__VA_ARGS__))

static struct dw_file bytes_file;
static struct text bytes_contents[DW_SECTION_KINDS];

static inline bool bytes_read(const struct dw_section *section, size_t offset, void *buffer,
                              size_t size)
{
	memcpy(buffer, bytes_contents[section->kind].items + offset, size);
	return true;
}

/* Starts again, with empty sections. Write them all before reading any. */
static inline void bytes_start(bool big_endian)
{
	if (bytes_file.reader)
		dw_reader_free(bytes_file.reader);
	bytes_file = (struct dw_file){.big_endian = big_endian, .address_size = 4};
	dw_file_init(&bytes_file, dw_reader_new(bytes_read));
	for (size_t kind = 0; kind < DW_SECTION_KINDS; kind++)
		bytes_contents[kind].count = 0;
}

static inline void bytes_add(enum dw_section_kind kind, const void *bytes, size_t size)
{
	text_add_bytes(&bytes_contents[kind], bytes, size);
	bytes_file.sections[kind].size = bytes_contents[kind].count;
}

static inline struct dw_section *bytes_section(enum dw_section_kind kind)
{
	return &bytes_file.sections[kind];
}

/* The one unit, of version 4; its root is at offset 11. */
static inline void bytes_begin_unit(uint8_t address_size)
{
	ADD_BYTES(DW_INFO, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, address_size);
	store_integer(bytes_contents[DW_INFO].items + 4, 2, bytes_file.big_endian, 4);
}

static inline void bytes_end_unit(void)
{
	struct text *info = &bytes_contents[DW_INFO];

	store_integer(info->items, 4, bytes_file.big_endian, info->count - 4);
}

#endif
