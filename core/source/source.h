/*
 * The debug source: functions, variables and types. DWARF, packs, BTF and plain symbols each
 * implement it, and nothing above knows which one answers. Every name and path that a source
 * gives lives until exit.
 */
#ifndef CORE_SOURCE_SOURCE_H
#define CORE_SOURCE_SOURCE_H

#include "core/base/near.h"
#include "core/source/function.h"
#include "core/source/type.h"

/* Without one, all that deals with lines and variables stays out of the link. */
#define HAS_DEBUG_SOURCE (CONFIG_DWARF || CONFIG_BTF || CONFIG_PACK)

/* Asks for the functions that hold, themselves or inlined, a name or a line. */
struct query {
	const char *name; /* a glob for name_matches(); NULL to ask by file */
	const char *file; /* a glob for path_matches(); both NULL asks for every function */
	uint32_t first_line, last_line; /* with no name: some row of the file lies between these */
};

/* A function's number in its source, which only that source can interpret. */
struct function_ids {
	VECTOR_OF(uint64_t);
};

struct source {
	const struct source_ops *ops;
	struct image *image;
	const char *path; /* the file that answers, for messages */
	/* Each says why a kind of question has no answer here, with the cure; NULL when it has. */
	const char *lacks_lines, *lacks_variables;
	/* For a pack of a part: what it holds. A name that is not found may be outside. */
	const char *part;
};

enum declared_kind {
	DECLARED_VARIABLE,
	DECLARED_FUNCTION,
	DECLARED_STRUCT,
};

struct source_ops {
	/* Optional: announces queries, so that they share one pass over the file. */
	bool (*expect)(struct source *source, const struct query *queries, size_t count);
	/*
	 * Appends, once each, every function that answers the query, and perhaps some that do not.
	 * Loading them in this order is cheapest.
	 */
	bool (*search)(struct source *source, const struct query *query,
	               struct function_ids *found);
	/* Appends the function that covers the address, its entry pad included, if there is one. */
	bool (*search_address)(struct source *source, uint64_t address, struct function_ids *found);
	/* Fills the scopes, the rows and the flags of a zeroed function; see function_load(). */
	bool (*load)(struct source *source, uint64_t id, struct function *function);
	/* Optional: offers the names of functions that have no symbol. */
	void (*suggest)(struct source *source, struct near *near);

	/* Appends where a variable of `function`, or a global, is; expressions go in its arena. */
	bool (*locate)(struct source *source, struct function *function,
	               const struct variable *variable, struct spans *spans);
	/*
	 * Optional: appends the globals and file statics that `function` can see, by glob. For a
	 * plain name that its unit lacks or only declares, it looks for a definition in the others.
	 */
	bool (*globals)(struct source *source, struct function *function, const char *pattern,
	                struct variables *found);

	/* `id` is never VOID_TYPE. */
	bool (*type)(struct source *source, type_id id, struct type *type);
	/* Appends a struct's or union's members, or an enum's enumerators, in order. */
	bool (*members)(struct source *source, const struct type *type, struct members *members);
	/* Optional: replaces a type that is only declared with its one definition, if there is one.
	 */
	bool (*complete)(struct source *source, struct type *type);

	/*
	 * Optional: the type of a variable, a function's result, or a struct, that the function's
	 * own unit declares. VOID_TYPE, with no failure, if it has none.
	 */
	type_id (*declared)(struct source *source, struct function *function,
	                    enum declared_kind kind, const char *name);

	/* Optional: the line of code that is in no function. False, with no failure, if unknown. */
	bool (*line_at)(struct source *source, uint64_t address, struct source_line *line,
	                const char **directory);

	/* Optional: appends a source file that is embedded. False, with no failure, if it is not.
	 */
	bool (*source_text)(struct source *source, const char *path, struct text *text);
};

struct elf;

/* Each gives NULL on failure. */
struct source *dwarf_source_open(struct image *image, struct elf *debug_file, const char *symfs);
/* `base_path` is the kernel's BTF when `path` is a module's, else NULL. */
struct source *btf_source_open(struct image *image, const char *path, const char *base_path);
/* The pack's kernel or program, or one of its modules. It brings its own image. */
struct source *pack_source_open(const char *path, const char *module);
/* `lack` says why there is nothing better, with the cure. */
struct source *symbol_source_open(struct image *image, const char *lack);

/* Whether a file's first bytes, at least eight, are those of the format. */
bool is_btf(const void *start);
bool is_pack(const void *start);

#endif
