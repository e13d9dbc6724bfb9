/*
 * A reader of DWARF 2 to 5. It knows sections only as numbered runs of bytes that its user reads
 * for it, and keeps a few pages of each, so its memory does not grow with theirs.
 *
 * Nothing here prints or exits. The first error sticks in the reader, with its section and offset;
 * failed reads give zero and iterators stop, so callers test once, when they are done.
 *
 * Cursors, entries and iterators are plain values that hold offsets: copy and keep them freely.
 */
#ifndef MINIDWARF_MINIDWARF_H
#define MINIDWARF_MINIDWARF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Input past these is an error. */
enum {
	DW_MAX_STRING = 1 << 18,
	DW_MAX_DEPTH = 1000,          /* of entries inside entries */
	DW_MAX_ATTRIBUTES = 255,      /* of one entry */
	DW_MAX_ABBREVIATED = 1 << 18, /* abbreviations, and their attributes, in one table */
	DW_MAX_UNITS = 1 << 18,
	DW_MAX_SAVED_FRAMES = 16, /* by DW_CFA_remember_state */
};

/* ---- Files and sections ---- */

enum dw_section_kind {
	DW_INFO,
	DW_TYPES,
	DW_ABBREV,
	DW_STR,
	DW_LINE_STR,
	DW_STR_OFFSETS,
	DW_ADDR,
	DW_LINE,
	DW_RANGES,
	DW_RNGLISTS,
	DW_LOC,
	DW_LOCLISTS,
	DW_ARANGES,
	DW_FRAME,
	DW_EH_FRAME,
	DW_CU_INDEX,
	DW_TU_INDEX,
	DW_SECTION_KINDS
};

struct dw_units {
	struct dw_unit **items;
	size_t count;
};

struct dw_section {
	size_t size; /* the user sets this; a section that is absent is empty */

	struct dw_file *file;
	enum dw_section_kind kind;
	const uint8_t *window; /* the pages that were used last */
	size_t window_start, window_size;
	struct dw_units units; /* those met so far, by offset */
};

struct dw_file {
	struct dw_reader *reader;
	bool big_endian;
	bool is_split;              /* a .dwo or a .dwp */
	uint8_t address_size;       /* for frame information, which may not state it */
	unsigned number;            /* spreads files over the page cache */
	struct dw_file *supplement; /* what dwz moved out, or NULL */
	uint64_t eh_frame_address;
	struct dw_section sections[DW_SECTION_KINDS];
};

struct dw_error {
	const char *what; /* NULL while all is well */
	const struct dw_section *section;
	size_t offset;
};

/* The error of a read function that failed, and that of an allocation. */
extern const char dw_unreadable[], dw_no_memory[];

typedef bool dw_read_function(const struct dw_section *section, size_t offset, void *buffer,
                              size_t size);

/* One reader serves any number of files. NULL if there is no memory. */
struct dw_reader *dw_reader_new(dw_read_function *read);
/* Frees its units too. The files are the user's, and must still exist. */
void dw_reader_free(struct dw_reader *reader);
const struct dw_error *dw_error(const struct dw_reader *reader);
/* Prepares a zeroed file; the user then fills in its properties and sections. */
void dw_file_init(struct dw_file *file, struct dw_reader *reader);
/* Such as ".debug_info". */
const char *dw_section_name(enum dw_section_kind kind);

/* ---- Cursors ---- */

struct dw_cursor {
	struct dw_section *section;
	size_t at, end;
};

/* From the offset to the section's end. */
struct dw_cursor dw_cursor(struct dw_section *section, uint64_t offset);
/* Whether there are bytes left, and no error. */
bool dw_more(const struct dw_cursor *cursor);
/* Records an error at the cursor, unless there is one already, and ends the cursor. False. */
bool dw_fail(struct dw_cursor *cursor, const char *what);
void dw_skip(struct dw_cursor *cursor, uint64_t size);
uint8_t dw_byte(struct dw_cursor *cursor);
/* `size` is 0 to 8. */
uint64_t dw_fixed(struct dw_cursor *cursor, size_t size);
/* The string at the cursor, which is valid until the next one is read. Never NULL. */
const char *dw_string(struct dw_cursor *cursor);
/* Moves to the next occurrence of at least two bytes. False if there is none. */
bool dw_find(struct dw_cursor *cursor, const void *bytes, size_t size);

/* About how many searches of a unit take as long as one walk of its entries. */
#if defined(__SSE2__) || defined(__ARM_NEON)
#define DW_FINDS_PER_WALK 24
#else
#define DW_FINDS_PER_WALK 6
#endif

/* ---- Units ---- */

struct dw_format {
	uint8_t version, offset_size, address_size;
};

/* Units live as long as their reader. */
struct dw_unit {
	struct dw_section *section;
	size_t start, root, end;
	struct dw_format format;
	uint8_t type;       /* DW_UT_*; before version 5, known only once the root was read */
	bool is_marked;     /* for the user */
	bool is_prepared;   /* the root was read, so the fields below are known */
	uint16_t language;  /* DW_LANG_* */
	uint32_t number;    /* from 1, in the order met */
	uint64_t signature; /* a type unit's, or the id that joins a skeleton and a split unit */
	uint64_t base_address;
	size_t type_offset;
	/* The two halves of a split unit point at each other after dw_join_split(). */
	struct dw_unit *skeleton, *split;

	/* Where its part of other sections starts. */
	size_t abbrev_base, str_offsets_base, addr_base, ranges_base, locations_base;
	struct dw_abbreviations *abbreviations;
};

/* The unit whose header is at the offset. NULL at the section's end, and on error. */
struct dw_unit *dw_unit_at(struct dw_section *section, uint64_t offset);
/* The same for any offset inside it. */
struct dw_unit *dw_unit_holding(struct dw_section *section, uint64_t offset);
struct dw_unit *dw_unit_numbered(struct dw_reader *reader, uint32_t number);
/* Finds a skeleton's other half in a .dwo or .dwp. False if that file does not hold it. */
bool dw_join_split(struct dw_unit *skeleton, struct dw_file *file);
/* Whether some entry of the unit may have its origin or its definition in another unit. */
bool dw_has_foreign_origins(struct dw_unit *unit);
/* The unit's part of .debug_str_offsets; empty if it has none. */
struct dw_cursor dw_string_offsets(struct dw_unit *unit);

/* ---- Entries and attributes ---- */

struct dw_entry {
	struct dw_unit *unit;
	size_t offset;     /* in the unit's section */
	size_t attributes; /* likewise */
	uint32_t abbreviation;
	uint16_t tag;
	int16_t depth; /* below the entry where the walk began */
};

bool dw_root(struct dw_unit *unit, struct dw_entry *root);
/* `offset` counts from the unit's start. */
bool dw_entry_at(struct dw_unit *unit, uint64_t offset, struct dw_entry *entry);
/* Begins a walk of what is inside `parent`. The two may be the same. */
bool dw_first_child(const struct dw_entry *parent, struct dw_entry *child);
/* The next entry of the walk: with `descend`, this one's children come first. */
bool dw_next(struct dw_entry *entry, bool descend);

/* The tags that give a program its structure, in groups that can be combined. */
enum dw_group {
	DW_FUNCTIONS = 1,
	DW_INLINED = 2,
	DW_BLOCKS = 4,
	DW_RECORDS = 8,
	DW_NAMESPACES = 16,
	DW_VARIABLES = 32,
	DW_ANY = 64,
};

bool dw_is(const struct dw_entry *entry, unsigned groups);
/* The next `wanted` entry of the walk, which descends from its start and into `entered` ones. */
bool dw_next_of(struct dw_entry *entry, unsigned wanted, unsigned entered);

enum dw_class {
	DW_UNSIGNED, /* constants and flags */
	DW_SIGNED,
	DW_ADDRESS,
	DW_BLOCK,  /* `bytes` */
	DW_STRING, /* starts at `bytes` */
	DW_OFFSET, /* into a section that the attribute implies */
	DW_LIST_INDEX,
	DW_UNIT_REFERENCE,
	DW_FILE_REFERENCE,
	DW_SUPPLEMENT_REFERENCE,
	DW_SIGNATURE,
};

struct dw_value {
	enum dw_class class;
	uint64_t number;
	struct dw_cursor bytes;
};

/* These look at the entry alone, not at its origin. `name` is a DW_AT_*. */
bool dw_has(const struct dw_entry *entry, unsigned name);
bool dw_attribute(const struct dw_entry *entry, unsigned name, struct dw_value *value);
/* A constant, flag, address or offset; 0 if it is absent. */
uint64_t dw_number(const struct dw_entry *entry, unsigned name);
/* As dw_string(), but NULL if it is absent. */
const char *dw_text(const struct dw_entry *entry, unsigned name);
/* The entry that an attribute refers to. The two may be the same. */
bool dw_follow(const struct dw_entry *entry, unsigned name, struct dw_entry *target);

/* ---- Address ranges and location lists ---- */

struct dw_list {
	uint64_t start, end; /* the end is excluded; a range may be empty */
	/* For locations. Views are 0 where the compiler gave none. */
	uint32_t start_view, end_view;
	bool is_single;  /* not a list: low and high pc, or one expression for every address */
	bool is_pending; /* that one is still to come */
	struct dw_cursor expression;

	struct dw_unit *unit;
	struct dw_cursor cursor, views;
	uint64_t base;
};

/* Each prepares a list for dw_list_next(), and is false if the entry has no such attribute. */
bool dw_ranges(const struct dw_entry *entry, struct dw_list *list);
bool dw_locations(const struct dw_entry *entry, unsigned name, struct dw_list *list);
bool dw_list_next(struct dw_list *list);

/* Start with `sets` at the start of .debug_aranges, and the rest zero. */
struct dw_aranges {
	uint64_t start, end;
	size_t unit_offset;

	struct dw_format format;
	struct dw_cursor sets, set;
};

bool dw_aranges_next(struct dw_aranges *aranges);

/* ---- Expressions ---- */

struct dw_operation {
	/*
	 * DW_OP_*. Spellings of one thing come as one code: GNU's as the standard's, numbered
	 * registers as regx and bregx, literals as consts, indexed addresses as addr.
	 */
	uint8_t code;
	bool is_unknown; /* so nothing after it can be decoded */
	uint64_t first, second;
	struct dw_cursor block;
};

bool dw_next_operation(struct dw_unit *unit, struct dw_cursor *expression,
                       struct dw_operation *operation);

/* ---- Line tables ---- */

struct dw_line_table {
	struct dw_unit *unit;
	struct dw_format format;
	uint8_t instruction_size, line_range, opcode_base;
	int8_t line_base;
	bool starts_as_statement;
	size_t operand_counts;
	struct dw_cursor paths, program;
};

/* Directories come first, then files; `index` is the number that others know one by. */
struct dw_path {
	bool is_file;
	size_t index, directory;
	struct dw_cursor name;

	struct dw_cursor cursor, layout;
	size_t left;
};

struct dw_row {
	uint64_t address;
	uint32_t view, file, line;
	bool is_statement, ends_prologue, ends_sequence;
	size_t next; /* a copy of a row resumes the program from there */
};

/* False if the unit has none. */
bool dw_line_table(struct dw_unit *unit, struct dw_line_table *table);
/* Start both from zeros. Before version 5, directory 0 and file 0 are not listed. */
bool dw_next_path(const struct dw_line_table *table, struct dw_path *path);
bool dw_next_row(const struct dw_line_table *table, struct dw_row *row);

/* ---- The canonical frame address ---- */

/* Start with `entries` in .debug_frame or .eh_frame, at an entry, and the rest zero. */
struct dw_frames {
	uint64_t start, end; /* the code that the current description covers */
	size_t offset;       /* where that description is */

	struct dw_common_frame {
		struct dw_format format;
		uint8_t pointer_encoding;
		bool has_augmentation, is_understood;
		uint32_t code_factor;
		int32_t data_factor;
		size_t offset;
		struct dw_cursor instructions;
	} common;
	struct dw_cursor entries, instructions;
};

struct dw_cfa {
	bool is_known;
	uint32_t base_register;
	int64_t offset;
	struct dw_cursor expression; /* used instead, if it has a section */
};

/* Start from zeros. */
struct dw_frame_row {
	uint64_t start, end;
	struct dw_cfa cfa;

	struct dw_cursor cursor;
	size_t saved_count;
	struct dw_cfa saved[DW_MAX_SAVED_FRAMES];
};

bool dw_next_frame(struct dw_frames *frames);
/* The rows of the current description, in address order. */
bool dw_next_frame_row(const struct dw_frames *frames, struct dw_frame_row *row);

#endif
