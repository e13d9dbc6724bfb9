/* What the files of the DWARF debug source share. Others use core/source/source.h. */
#ifndef CORE_DWARF_DWARF_H
#define CORE_DWARF_DWARF_H

#include <sys/types.h>

#include "core/elf/elf.h"
#include "core/source/names.h"
#include "core/source/source.h"
#include "minidwarf/constants.h"
#include "minidwarf/minidwarf.h"

enum {
	MAX_ORIGINS = 16,   /* abstract origins and specifications, one after another */
	MAX_ENTRY_PAD = 64, /* bytes between a symbol and the code that the compiler describes */
	PATH_TABLES = 4,
};

/* An entry's id is its unit's number and its offset in the unit. These bits are left for users. */
#define ID_SPARE_SHIFT 56

struct debug_file {
	struct dwarf *dwarf;
	const char *path;
	struct elf *elf; /* NULL while a .dwo is closed */
	struct dw_file contents;
};

struct path {
	struct dw_cursor name;
	size_t directory;
	const char *whole; /* NULL until it is asked for */
	bool is_wanted;    /* by the query in hand */
};

/* The directories and files of one unit's line table. */
struct path_table {
	struct dw_unit *unit;
	const char *directory; /* the compiler's */
	struct paths {
		VECTOR_OF(struct path);
	} directories, files;
};

struct frame_rule {
	struct range range;
	struct dw_cfa cfa;
};

struct answer {
	struct query query;
	struct function_ids found;
};

struct unit_range {
	struct range range;
	size_t unit_offset;
};

struct row_run {
	struct dw_row first; /* its address comes first, to sort by */
	uint64_t last_address;
	size_t count;
};

struct frame_run {
	struct range range;
	struct dw_cursor entries;
};

struct completion {
	const char *name;
	type_id definition;
	unsigned tag;
};

/* All but the first group of fields are caches, each private to the file that it names. */
struct dwarf {
	struct source source;
	struct arena arena; /* holds this struct too */
	struct dw_reader *reader;
	struct debug_file *main;
	const char *symfs;

	/* files.c */
	struct debug_file *package, *open_split;
	bool lacks_split_file;
	const char *read_failure;

	/* names.c */
	struct name_cache *names;

	/* search.c */
	struct answers {
		VECTOR_OF(struct answer);
	} answers;

	/* address.c */
	struct {
		VECTOR_OF(struct unit_range);
	} unit_ranges;
	bool has_root_ranges;

	/* lines.c */
	struct {
		VECTOR_OF(struct row_run);
	} row_runs;

	/* frames.c */
	struct {
		VECTOR_OF(struct frame_run);
	} frame_runs;
	bool has_frame_runs;
	uint64_t framed_function;
	struct {
		VECTOR_OF(struct frame_rule);
	} frame_rules;
	const struct frame_rule *body_rule;

	/* types.c */
	struct {
		VECTOR_OF(struct completion);
	} completions;

	/* lines.c; last, as they are large */
	struct dw_line_table line_table;
	struct path_table path_tables[PATH_TABLES];
};

static inline struct dwarf *dwarf_of(struct source *source)
{
	return (struct dwarf *)source;
}

static inline struct dw_section *main_section(struct dwarf *dwarf, enum dw_section_kind kind)
{
	return &dwarf->main->contents.sections[kind];
}

/* Optional, and the end of all that the source gave. Its ELF files stay open. */
void dwarf_source_close(struct source *source);

/* ---- files.c ---- */

bool dwarf_read_section(const struct dw_section *section, size_t offset, void *buffer, size_t size);
struct debug_file *dwarf_add_file(struct dwarf *dwarf, struct elf *elf, bool is_split);
/* Ends every operation: false, with a failure, once the reader has met an error. */
bool dwarf_is_sound(struct dwarf *dwarf);
/* Makes an error of something wrong with an entry. False. */
bool dwarf_reject(const struct dw_entry *entry, const char *what);
/* The root of a unit, or of a skeleton's other half. False too if that half is missing. */
bool dwarf_unit_root(struct dwarf *dwarf, struct dw_unit *unit, struct dw_entry *root);
/* Walks the units of the main file and its supplement, from NULL to NULL. */
struct dw_unit *dwarf_next_unit(struct dwarf *dwarf, const struct dw_unit *unit);

/* ---- entries.c ---- */

uint64_t entry_id(const struct dw_entry *entry);
bool entry_of_id(struct dwarf *dwarf, uint64_t id, struct dw_entry *entry);
/* Moves to the entry's abstract origin or specification, if it has one. */
bool entry_step_to_origin(struct dw_entry *entry);
/* The last of its abstract origins, or else the entry itself. */
struct dw_entry entry_abstract(const struct dw_entry *entry);
/* The nearest of the entry and its origins that has the attribute. */
bool entry_holder(const struct dw_entry *entry, unsigned name, struct dw_entry *holder);
/* These three look in the entry's origins too. */
uint64_t entry_number(const struct dw_entry *entry, unsigned name);
bool entry_string(const struct dw_entry *entry, unsigned name, struct dw_cursor *string);
type_id entry_type(const struct dw_entry *entry);
bool unit_is_c(const struct dw_unit *unit);
bool unit_is_cplusplus(const struct dw_unit *unit);
/* The next range that is not empty, and that the linker kept. */
bool next_code_range(struct dwarf *dwarf, struct dw_list *list);
/* Walks on from a root to each function, and perhaps to each inlined copy. */
bool next_function_entry(struct dw_entry *entry, bool with_inlined);
/* Walks on from a root to the entries outside functions that are in one of the groups. */
bool next_outer_entry(struct dw_entry *entry, unsigned wanted);

/* ---- names.c: equal strings are one pointer, which lives until exit ---- */

/* An attribute of the entry or its origins; NULL if they have none. */
const char *dwarf_string(struct dwarf *dwarf, const struct dw_entry *entry, unsigned name);
/* With its namespaces and classes. NULL if it has no name. */
const char *dwarf_qualified_name(struct dwarf *dwarf, const struct dw_entry *entry);
bool dwarf_has_qualified_names(const struct dw_unit *unit);
void dwarf_release_names(struct dwarf *dwarf);

/* ---- scout.c: a second process that tests the later half of a large file's units ---- */

struct name_filter;

/* Without one, it is all zeros. */
struct scout {
	pid_t process;
	volatile struct noticeboard *board;
};

void scout_send(struct name_filter *filter);
/* Whether it has found, by now, that the filter does not pass the unit. */
bool scout_rules_out(const struct name_filter *filter, const struct dw_unit *unit);
void scout_recall(struct scout *scout);

/* ---- filter.c: rules out, cheaply, units and names that cannot match some globs ---- */

struct needle {
	const char *text; /* NULL for an offset in .debug_str */
	size_t size_or_offset;
};

struct name_filter {
	struct dwarf *dwarf;
	uint8_t *offsets;       /* a bit for each offset in .debug_str, wrapping around */
	uint64_t past_gcc_name; /* 1 more than the offset of the latest producer that was GCC */
	bool passes_every_name, passes_every_unit, passes_qualified_names;
	bool has_foreign_origins; /* some unit may have */
	struct {
		VECTOR_OF(struct needle);
	} needles;
	struct scout scout;
};

void name_filter_start(struct name_filter *filter, struct dwarf *dwarf,
                       const struct strings *patterns);
void name_filter_release(struct name_filter *filter);
/* Marks a string as one that may match. False if it was marked already. */
bool name_filter_mark(struct name_filter *filter, size_t offset);
/* Whether the unit may hold an entry that has such a name, itself or through its origin. */
bool name_filter_passes_unit(struct name_filter *filter, struct dw_unit *unit);
/* The entry's name for name_matches(), valid until another string is read; NULL if ruled out. */
const char *name_filter_name(const struct name_filter *filter, const struct dw_entry *entry);

/* ---- lines.c ---- */

/* NULL if the unit's line table has no such file. */
const char *dwarf_file_path(struct dwarf *dwarf, struct dw_unit *unit, uint64_t index);
const char *dwarf_directory(struct dwarf *dwarf, struct dw_unit *unit);
void dwarf_load_rows(struct dwarf *dwarf, struct dw_unit *unit, struct function *function);
bool dwarf_find_line(struct dwarf *dwarf, struct dw_unit *unit, uint64_t address,
                     struct source_line *line);
/* Appends the addresses at which rows of the unit answer a query by file. */
void dwarf_find_rows(struct dwarf *dwarf, struct dw_unit *unit, const struct query *query,
                     struct ranges *found);

/* ---- address.c ---- */

/* Whether the function has code, and with `ranges` whether that overlaps one of them. */
bool dwarf_has_code(struct dwarf *dwarf, const struct dw_entry *function,
                    const struct ranges *ranges);
/* Appends the unit's functions that overlap one of the ranges. */
void dwarf_find_overlapping(struct dwarf *dwarf, struct dw_unit *unit, const struct ranges *ranges,
                            struct function_ids *found);

/* ---- frames.c ---- */

/* How to find the CFA at an address of the function; NULL if the file does not say. */
const struct frame_rule *dwarf_frame_rule(struct dwarf *dwarf, struct function *function,
                                          uint64_t address);
/* Whether a rule is the one that holds between the function's prologue and its epilogues. */
bool dwarf_is_body_rule(const struct dwarf *dwarf, const struct frame_rule *rule);

/* ---- compiler.c ---- */

struct compiler {
	bool is_gcc, is_clang;
	bool states_level, optimizes; /* by the last -O that it recorded */
	bool skips_tracking;          /* it gives each variable its home, used or not */
	bool skips_assignments;       /* it follows registers, and not values */
	uint64_t version;
};

struct compiler read_compiler(struct dw_unit *unit);
/* Mends the offset of a DW_OP_fbreg in a location list. False if it cannot be trusted. */
bool dwarf_mend_slot(struct function *function, struct dw_unit *unit, int64_t *offset);

/* ---- evaluate.c ---- */

/* The place in the code that an expression is reduced for. */
struct viewpoint {
	struct function *function;
	const struct variable *variable;
	uint64_t address;
	bool is_tracked; /* from a list, and not the location that a parameter arrives in */
	/* Reducing fills in the rest. */
	uint64_t limit;        /* the result holds up to this address at most */
	bool reads_registers;  /* so it is not the same all through the program */
	bool is_outside_frame; /* it needs a frame that is not set up here */
	unsigned steps;
};

/* In compiler.c: whether one location for a whole scope may be a home that others share. */
bool dwarf_is_untracked(struct function *function, struct dw_unit *unit,
                        const struct variable *variable, struct location location);
/* In compiler.c: whether a piece is of a kind that the unit's compiler gets wrong. */
bool dwarf_is_misdescribed(const struct viewpoint *viewpoint, struct dw_unit *unit,
                           const struct piece *piece, bool is_whole);

struct location dwarf_reduce(struct viewpoint *viewpoint, struct dw_unit *unit,
                             struct dw_cursor expression);
/* The location of a constant that is given as its bytes. */
struct location dwarf_constant_bytes(struct arena *arena, struct dw_cursor bytes);

/* ---- locate.c ---- */

/* The global symbol of a variable that is only declared. */
bool dwarf_declared_symbol(struct dwarf *dwarf, const struct dw_entry *entry,
                           struct symbol *symbol);

/* ---- types.c ---- */

/* Whether values of the type are passed as C would pass them. */
bool dwarf_is_plain_type(struct dwarf *dwarf, type_id id);

/* ---- The operations of struct source_ops ---- */

/* Marks a variable's handle as that of an abstract entry, which says nothing of this copy. */
#define HANDLE_IS_ABSTRACT ((uint64_t)1 << ID_SPARE_SHIFT)

bool dwarf_expect(struct source *source, const struct query *queries, size_t count);
bool dwarf_search(struct source *source, const struct query *query, struct function_ids *found);
bool dwarf_search_address(struct source *source, uint64_t address, struct function_ids *found);
bool dwarf_line_at(struct source *source, uint64_t address, struct source_line *line,
                   const char **directory);
bool dwarf_load(struct source *source, uint64_t id, struct function *function);
void dwarf_suggest(struct source *source, struct near *near);
bool dwarf_locate(struct source *source, struct function *function, const struct variable *variable,
                  struct spans *spans);
bool dwarf_globals(struct source *source, struct function *function, const char *pattern,
                   struct variables *found);
type_id dwarf_declared(struct source *source, struct function *function, enum declared_kind kind,
                       const char *name);
bool dwarf_type(struct source *source, type_id id, struct type *type);
bool dwarf_members(struct source *source, const struct type *type, struct members *members);
bool dwarf_complete(struct source *source, struct type *type);

#endif
