/* The reader, its pages, and the cursor that every other read goes through. */
#include "minidwarf/internal.h"

const char dw_unreadable[] = "unreadable";
const char dw_no_memory[] = "out of memory";

enum {
	PAGE_BYTES = 4 << 10,
	LONGEST_RUN = 128 << 10, /* of pages that are read at once */
};

static const struct {
	char name[19];
	uint8_t slot_bits; /* its pool has two to this power of pages */
} kinds[DW_SECTION_KINDS] = {
        [DW_INFO] = {".debug_info", 7},         [DW_TYPES] = {".debug_types", 6},
        [DW_ABBREV] = {".debug_abbrev", 5},     [DW_STR] = {".debug_str", 6},
        [DW_LINE_STR] = {".debug_line_str", 5}, [DW_STR_OFFSETS] = {".debug_str_offsets", 5},
        [DW_ADDR] = {".debug_addr", 5},         [DW_LINE] = {".debug_line", 5},
        [DW_RANGES] = {".debug_ranges", 5},     [DW_RNGLISTS] = {".debug_rnglists", 5},
        [DW_LOC] = {".debug_loc", 5},           [DW_LOCLISTS] = {".debug_loclists", 5},
        [DW_ARANGES] = {".debug_aranges", 4},   [DW_FRAME] = {".debug_frame", 4},
        [DW_EH_FRAME] = {".eh_frame", 4},       [DW_CU_INDEX] = {".debug_cu_index", 4},
        [DW_TU_INDEX] = {".debug_tu_index", 4},
};

struct dw_reader *dw_reader_new(dw_read_function *read)
{
	struct dw_reader *reader = malloc(sizeof(*reader));

	if (reader) {
		memset(reader, 0, offsetof(struct dw_reader, string));
		reader->read = read;
	}
	return reader;
}

void dw_reader_free(struct dw_reader *reader)
{
	for (size_t i = 0; i < reader->units.count; i++) {
		struct dw_unit *unit = reader->units.items[i];

		free(unit->section->units.items);
		unit->section->units = (struct dw_units){0};
		free(unit);
	}
	for (size_t i = 0; i < ABBREVIATION_TABLES; i++) {
		free(reader->tables[i].items);
		free(reader->tables[i].attributes);
	}
	for (size_t i = 0; i < DW_SECTION_KINDS; i++)
		free(reader->pools[i].pages);
	free(reader->units.items);
	free(reader);
}

const struct dw_error *dw_error(const struct dw_reader *reader)
{
	return &reader->error;
}

void dw_file_init(struct dw_file *file, struct dw_reader *reader)
{
	file->reader = reader;
	file->number = reader->file_count++;
	for (enum dw_section_kind kind = 0; kind < DW_SECTION_KINDS; kind++) {
		file->sections[kind].file = file;
		file->sections[kind].kind = kind;
	}
}

const char *dw_section_name(enum dw_section_kind kind)
{
	return kinds[kind].name;
}

bool dw_fail(struct dw_cursor *cursor, const char *what)
{
	struct dw_error *error = &cursor->section->file->reader->error;

	if (!error->what)
		*error = (struct dw_error){what, cursor->section, cursor->at};
	cursor->at = cursor->end;
	return false;
}

bool dw_more(const struct dw_cursor *cursor)
{
	return cursor->at < cursor->end && !cursor->section->file->reader->error.what;
}

bool dw_grow(struct dw_cursor *blame, void *array, size_t count, size_t item_size)
{
	enum {
		FIRST_CAPACITY = 64
	};
	void *items;

	/* The capacity is implied: the next power of two. */
	if (count && (count < FIRST_CAPACITY || (count & (count - 1))))
		return true;
	memcpy(&items, array, sizeof(items));
	items = realloc(items, (count ? 2 * count : FIRST_CAPACITY) * item_size);
	if (!items)
		return dw_fail(blame, dw_no_memory);
	memcpy(array, &items, sizeof(items));
	return true;
}

static size_t least(size_t left, size_t right)
{
	return left < right ? left : right;
}

/* Reads one page for a scattered request, and more and more while requests run forwards. */
static bool read_run(struct dw_section *section, size_t start, struct page *page, uint8_t *bytes,
                     size_t room)
{
	struct dw_reader *reader = section->file->reader;
	struct page_pool *pool = &reader->pools[section->kind];
	bool runs_forwards = start - pool->run_end < pool->run_size;

	pool->run_size = runs_forwards ? least(2 * pool->run_size, LONGEST_RUN) : PAGE_BYTES;

	size_t size = least(pool->run_size, room);
	bool is_read = reader->read(section, start, bytes, size);

	for (pool->run_end = start; pool->run_end < start + size; pool->run_end += PAGE_BYTES) {
		if (page->section)
			page->section->window_size = 0;
		*page++ = (struct page){is_read ? section : NULL, pool->run_end};
	}
	return is_read;
}

bool dw_turn_page(struct dw_cursor *cursor)
{
	struct dw_section *section = cursor->section;
	struct page_pool *pool = &section->file->reader->pools[section->kind];
	size_t slots = (size_t)1 << kinds[section->kind].slot_bits;
	size_t slot = (cursor->at / PAGE_BYTES + (size_t)section->file->number * 11) & (slots - 1);
	size_t start = cursor->at - cursor->at % PAGE_BYTES, size = 0;

	if (!dw_more(cursor))
		return dw_fail(cursor, "the data ends too soon");
	if (!pool->pages)
		pool->pages = calloc(slots, sizeof(struct page) + PAGE_BYTES);
	if (!pool->pages)
		return dw_fail(cursor, dw_no_memory);

	struct page *page = &pool->pages[slot];
	uint8_t *bytes = (uint8_t *)&pool->pages[slots] + slot * PAGE_BYTES;
	size_t room = least(least((slots - slot) * PAGE_BYTES, LONGEST_RUN), section->size - start);

	if ((page->section != section || page->start != start) &&
	    !read_run(section, start, page, bytes, room))
		return dw_fail(cursor, dw_unreadable);
	for (; size < room && page->section == section && page->start == start + size; page++)
		size += PAGE_BYTES;
	section->window = bytes;
	section->window_start = start;
	section->window_size = least(size, room);
	return true;
}

void dw_skip(struct dw_cursor *cursor, uint64_t size)
{
	if (size > cursor->end - cursor->at)
		dw_fail(cursor, "an offset or a size is out of bounds");
	else
		cursor->at += (size_t)size;
}

struct dw_cursor dw_cursor(struct dw_section *section, uint64_t offset)
{
	struct dw_cursor cursor = {section, 0, section->size};

	dw_skip(&cursor, offset);
	return cursor;
}

struct dw_cursor dw_take(struct dw_cursor *cursor, uint64_t size)
{
	size_t start = cursor->at;

	dw_skip(cursor, size);
	return (struct dw_cursor){cursor->section, start, cursor->at};
}

struct dw_cursor dw_take_record(struct dw_cursor *cursor, struct dw_format *format)
{
	uint64_t length = dw_fixed(cursor, 4);

	format->offset_size = length == UINT32_MAX ? 8 : 4;
	return dw_take(cursor, length == UINT32_MAX ? dw_fixed(cursor, 8) : length);
}

uint8_t dw_byte(struct dw_cursor *cursor)
{
	return next_byte(cursor);
}

uint64_t dw_fixed(struct dw_cursor *cursor, size_t size)
{
	bool big_endian = cursor->section->file->big_endian;
	uint8_t bytes[8] = {0};

	if (size == 4 && window_has(cursor, 4)) {
		uint32_t word = load_word(window_bytes(cursor), big_endian);

		cursor->at += 4;
		return word;
	}
	for (size_t i = 0; i < size; i++)
		bytes[big_endian ? size - 1 - i : i] = dw_byte(cursor);
	return load_word(bytes, false) | (uint64_t)load_word(bytes + 4, false) << 32;
}

static uint64_t read_leb(struct dw_cursor *cursor, bool is_signed)
{
	enum {
		MAX_BYTES = 19 /* compilers write 128-bit constants; only the low 64 are kept */
	};
	uint64_t number = 0, weight = 1;

	for (int count = 0; count < MAX_BYTES; count++) {
		uint8_t byte = next_byte(cursor);

		number += weight * (byte & 0x7f);
		weight <<= 7;
		if (byte < 0x80)
			return is_signed && byte >= 0x40 ? number - weight : number;
	}
	return dw_fail(cursor, "a number is too long");
}

uint64_t dw_leb(struct dw_cursor *cursor)
{
	return read_leb(cursor, false);
}

size_t dw_small_leb(struct dw_cursor *cursor)
{
	return dw_narrow(dw_leb(cursor));
}

int64_t dw_signed_leb(struct dw_cursor *cursor)
{
	return (int64_t)read_leb(cursor, true);
}

const char *dw_string(struct dw_cursor *cursor)
{
	char *string = cursor->section->file->reader->string;

	for (size_t i = 0; i < DW_MAX_STRING; i++) {
		string[i] = (char)next_byte(cursor);
		if (!string[i])
			return string;
	}
	dw_fail(cursor, "a string is too long");
	return "";
}

unsigned dw_encoded_size(const struct dw_format *format, unsigned encoding)
{
	switch (encoding & ~(unsigned)SIGNED) {
	case 0:
	case 1:
	case 2:
	case 3:
	case 4:
	case 8:
		return encoding & ENCODING_MASK;
	case AS_ADDRESS:
		return format->address_size;
	case AS_OFFSET:
		return format->offset_size;
	case AS_REFERENCE:
		return format->version == 2 ? format->address_size : format->offset_size;
	case AS_SIXTEEN_BYTES:
		return 16;
	default:
		return VARIES;
	}
}

uint64_t dw_decode(struct dw_cursor *cursor, const struct dw_format *format, unsigned encoding,
                   struct dw_cursor *block)
{
	unsigned size = dw_encoded_size(format, encoding & ENCODING_MASK);
	size_t start = cursor->at;
	uint64_t number = 0;

	if (size <= 8) {
		number = dw_fixed(cursor, size);
		if ((encoding & SIGNED) && size && size <= 4) {
			unsigned spare = 32 - 8 * size;

			number = (uint64_t)((int32_t)((uint32_t)number << spare) >> spare);
		}
	} else if ((encoding & ENCODING_MASK) == AS_LEB) {
		number = read_leb(cursor, encoding & SIGNED);
	} else if (encoding == AS_STRING) {
		while (dw_byte(cursor))
			;
	} else if (encoding == AS_SIXTEEN_BYTES) {
		dw_skip(cursor, size);
	} else {
		dw_fail(cursor, "an encoding is unknown");
	}
	if (encoding & COUNTED) {
		start = cursor->at;
		dw_skip(cursor, number);
	}
	if (block)
		*block = (struct dw_cursor){cursor->section, start, cursor->at};
	return number;
}

bool dw_check_format(struct dw_cursor *cursor, const struct dw_format *format)
{
	if (format->version < 2 || format->version > 5)
		return dw_fail(cursor, "the version is not 2 to 5");
	if (format->address_size != 4 && format->address_size != 8)
		return dw_fail(cursor, "addresses are not of 4 or 8 bytes");
	return true;
}

uint64_t dw_wrap_address(const struct dw_format *format, uint64_t address)
{
	return format->address_size == 4 ? (uint32_t)address : address;
}

uint64_t dw_table_item(struct dw_section *section, size_t base, uint64_t index, size_t size)
{
	struct dw_cursor cursor = dw_cursor(section, base);

	dw_skip(&cursor, index > UINT32_MAX ? UINT64_MAX : (uint64_t)(uint32_t)index * size);
	return dw_fixed(&cursor, size);
}
