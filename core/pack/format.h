/*
 * What the reader and the writer of packs agree on. docs/pack-format.md describes the layout. Packs
 * outlive the program that wrote them: any change here needs a new PACK_VERSION.
 */
#ifndef CORE_PACK_FORMAT_H
#define CORE_PACK_FORMAT_H

#include "core/source/source.h"

#define PACK_MAGIC "\211PBXPK\r\n"

enum {
	PACK_VERSION = 1,
	/* The file's header. */
	MAGIC_SIZE = 8,
	VERSION_SIZE = 4,
	OFFSET_SIZE = 8,
	HEADER_SIZE = MAGIC_SIZE + VERSION_SIZE + OFFSET_SIZE,
	/* A block starts with its stored and its inflated size. */
	LENGTH_SIZE = 4,
	MAX_BLOCK_SIZE = 20 << 20,
};

/* A table is records in the order of their keys. Numbers count from 1, and 0 stands for none. */
enum table {
	TABLE_FUNCTIONS, /* by number */
	TABLE_ORIGINS,   /* by number: what the copies of a scope have in common */
	TABLE_TYPES,     /* by number */
	TABLE_FILES,     /* by number: paths */
	TABLE_TEXTS,     /* by file number: embedded source */
	TABLE_UNITS,     /* by number: the globals that a function sees */
	TABLE_EXTERNALS, /* by name_key(): the globals that every function can reach */
	TABLE_CODE,      /* by the last address of a range: its function and its outline */
	TABLE_SYMBOLS,   /* by the page of each one's last address */
	TABLE_REGIONS,   /* by number: where addresses lie in a program's file or a module */
	TABLE_MARKERS,   /* by number */
	/* Indexes. */
	TABLE_NAMES,        /* from name_key() to functions */
	TABLE_LINES,        /* from line_key() to functions */
	TABLE_SYMBOL_NAMES, /* from symbol_key() to pages */

	TABLE_IMAGES, /* the root: one block, with a record for each image */
	TABLE_COUNT,
};

/* A record is cut into fields, and a block keeps each field of all its records together. */
enum field {
	FIELD_NUMBERS,
	FIELD_TEXT,
	FIELD_REFERENCES, /* to types, or to origins */
	FIELD_LOCATIONS,
	FIELD_SCOPES,
	FIELD_ENTRIES,
	FIELD_RANGES,
	FIELD_TIMELINE,
	FIELD_LINES,
	FIELD_SPAN_STARTS,
	FIELD_SPAN_ENDS,
	FIELD_COUNT,

	/* Tables that have no use for some of the fields above give them other names. */
	FIELD_POSITIONS = FIELD_TEXT,
	FIELD_STEP_LENGTHS = FIELD_TEXT,
	FIELD_STEPS = FIELD_REFERENCES,
	FIELD_STEP_TARGETS = FIELD_LOCATIONS,
	FIELD_SIZES = FIELD_REFERENCES,
};

enum running_number {
	RUNNING_FUNCTION = 0, /* for code */

	RUNNING_ADDRESS = 0,
	RUNNING_UNIT,
	RUNNING_DIRECTORY,
	RUNNING_ORIGIN, /* the first that the function brings in */
	RUNNING_COUNT,
};

struct table_layout {
	uint8_t field_count;
	uint8_t running_count; /* numbers that are told against those of the record before */
	uint8_t block_kib;     /* where the writer ends a block */
	uint8_t cached_blocks; /* how many the reader keeps */
};

extern const struct table_layout table_layouts[TABLE_COUNT];

/* Where each member lies in a number that holds several. */
enum image_bits {
	IMAGE_BIG_ENDIAN,
	IMAGE_IS_FIXED,
	IMAGE_IS_GO,
	IMAGE_KIND,
};

enum function_bits {
	FUNCTION_IS_OPTIMIZED,
	FUNCTION_HAS_VIEWS,
	FUNCTION_MARKS_STATEMENTS,
	FUNCTION_IS_CONVENTIONAL,
	FUNCTION_IS_VARIADIC,
	FUNCTION_IS_CPLUSPLUS,
	FUNCTION_HAS_SYMBOL_NAME, /* so neither its origin nor the index of names has it */
};

enum type_bits {
	TYPE_BITS_KIND = 0,
	TYPE_IS_SIGNED = 4,
	TYPE_HAS_TARGET,
	TYPE_HAS_EXTENT, /* a length and an alignment */
	TYPE_IS_DECLARATION,
};

enum symbol_bits {
	SYMBOL_IS_FUNCTION,
	SYMBOL_IS_GLOBAL,
	SYMBOL_IS_THUMB,
	SYMBOL_IS_SHADOWED, /* an alias is preferred */
	SYMBOL_BARRIER,
	SYMBOL_IS_IFUNC = SYMBOL_BARRIER + 3,
	SYMBOL_HAS_VERSION,
};

enum step_bits {
	STEP_FLOW = 0,
	STEP_IS_JOINED = 3,
	STEP_FALLS_THROUGH,
	STEP_OBSTACLE,
	STEP_IS_INERT = STEP_OBSTACLE + 3,
	STEP_REACH,
	STEP_POPS = STEP_REACH + 2,
};

/* A number of the timeline is one of these, plus TICK_COUNT times the bytes that it advances. */
enum tick {
	TICK_MOMENT, /* with no row */
	TICK_ROW,    /* plus either or both of the next two enumerators' values */
	ROW_IS_STATEMENT = 1,
	ROW_KEEPS_LINE = 2,
	TICK_ENDS_PROLOGUE = TICK_ROW + 4, /* said of the row that follows */
	TICK_COUNT,
};

/* One moment is told from another by how many of its own rank lie on the way, itself included. */
enum rank {
	RANK_LATER_VIEW,
	RANK_FIRST_VIEW,
	RANK_TOLD, /* it has been told before, as the bounds of scopes and spans often have */
	RANK_COUNT,
};

struct mark {
	struct moment at;
	enum rank rank;
	uint32_t entering; /* the last function or inlined copy whose entry it is, plus 1 */
};

/*
 * Every moment that a function mentions, in order, and view 0 of each address among them. Only the
 * order of views matters, so a pack numbers those of an address without gaps.
 */
struct timeline {
	VECTOR_OF(struct mark);
};

enum piece_bits {
	PIECE_IN_MEMORY,
	PIECE_HAS_BITS,
	PIECE_HAS_MORE,
	PIECE_LOSS,
};

enum {
	/* A location's first number, if below this, is a register that holds the whole value. */
	PLAIN_REGISTERS = 32,
	/* An expression's node, if not below this, is that much more than a register. */
	FIRST_REGISTER_NODE = 64,

	PAGE_SHIFT = 12,
	NAME_KEY_BITS = 20,
	LINE_GROUP_BITS = 12,
	/* In an index of functions: there are more, outside the part that the pack holds. */
	ELSEWHERE = 0,
	RECENT_LINES = 8,
	/* Code that lists no lengths has steps of this one. */
	USUAL_STEP_LENGTH = 4,
	/* A number of the steps counts up to so many plain ones, before the bits of the next. */
	STEP_RUN_BITS = 2,
};

/* Addresses in one section of a module, or at one distance from their offsets in a program. */
struct region {
	struct range range;
	uint64_t origin; /* the section's address, or that of offset 0 */
	const char *name;
};

static inline unsigned bits_at(uint32_t number, unsigned position, unsigned width)
{
	return number >> position & ((1U << width) - 1);
}

/* Small differences of either sign become small numbers. */
static inline uint64_t fold_sign(uint64_t difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static inline uint32_t unfold_sign(uint32_t number)
{
	return number >> 1 ^ -(number & 1);
}

/* The same for a name, whatever qualifies it, and for its clones. */
uint32_t name_key(const char *name);
uint32_t symbol_key(const char *name);
uint64_t line_key(uint32_t file, uint32_t line);

/* What a call's place is told against: the call before it in its caller, or the caller's start. */
struct source_line call_context(const struct function *function, const struct scope *scope);
void timeline_add(struct timeline *timeline, struct moment at);
/* Rows are told relative to the lines last seen. Puts one first, in place of number `index`. */
void promote_line(struct source_line recent[RECENT_LINES], size_t index, struct source_line line);

#endif
