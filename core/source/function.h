/* One out-of-line function, with all that was inlined into it, as every debug source gives it. */
#ifndef CORE_SOURCE_FUNCTION_H
#define CORE_SOURCE_FUNCTION_H

#include "core/expr/location.h"
#include "core/image/image.h"
#include "core/source/type.h"

struct variable {
	const char *name; /* NULL for an unnamed parameter */
	type_id type;
	bool is_parameter;
	uint64_t handle; /* the source's own, for locate() */
};

struct variables {
	VECTOR_OF(struct variable);
};

enum scope_kind {
	SCOPE_FUNCTION,
	SCOPE_INLINED,
	SCOPE_BLOCK,
};

struct source_line {
	const char *file; /* with its directory, as the compiler gave it; NULL if unknown */
	uint32_t line;
};

struct scope {
	enum scope_kind kind;
	uint32_t parent; /* its index; the function's own scope is its own parent */
	struct ranges ranges;
	/* Parameters come first, in declared order, and those optimised away are there too. */
	struct variables variables;

	/* The rest is not for blocks. */
	const char *name; /* in C++, qualified and with no parameters: board::Port::send */
	struct source_line declared, called;
	struct moment entry; /* an inlined copy's may lie outside its ranges */
	type_id result;
};

struct row {
	struct moment at;          /* its address comes first, to search by */
	struct source_line source; /* line 0 belongs to no line */
	bool is_statement;
	bool ends_prologue;
};

struct function {
	struct source *source;
	struct image *image;     /* the source's */
	const struct arch *arch; /* the image's */
	uint64_t id;
	struct arena arena;
	bool is_only_named; /* by function_load_name(), so a source may leave out the rest */
	/* Each comes before those inside it; the first is the function's own. */
	struct {
		VECTOR_OF(struct scope);
	} scopes;
	/* Those in the function's ranges, by address and then view. */
	struct {
		VECTOR_OF(struct row);
	} rows;
	const char *directory; /* where the compiler ran: file names lose this prefix when shown */

	bool is_optimized;
	bool has_views;        /* its locations and inlined entries carry views */
	bool marks_statements; /* is_statement marks each copy of a statement once (optimising GCC)
	                        */
	bool is_conventional;  /* takes and returns values as the ABI says: not a clone or the like
	                        */
	bool is_variadic;
	bool is_cplusplus;
	uint64_t unit; /* equal for functions that see the same globals */
	/* As the source's, for this function alone. Its result then has no type either. */
	const char *lacks_variables;

	/*
	 * function_load() fills these. The symbol may start before the first scope, by an entry
	 * pad; its name is NULL if the image has none there.
	 */
	struct symbol symbol;
	struct outline outline; /* through function_outline() */
	struct graph *graph;    /* through function_graph() */
};

/* Makes it one of the source's, with nothing in it. */
void function_start(struct source *source, struct function *function);
/* Release the function afterwards, also after a failure. */
bool function_load(struct source *source, uint64_t id, struct function *function);
/* The same, where only the own scope's name and entry are wanted. */
bool function_load_name(struct source *source, uint64_t id, struct function *function);
/* The same by address, falling back on the symbol there. It is a failure if there is none. */
bool function_load_at(struct source *source, uint64_t address, struct function *function);
/* A function that the source does not describe: one scope, no rows and no variables. */
void function_from_symbol(struct source *source, const struct symbol *symbol,
                          struct function *function);
void function_release(struct function *function);

/* Whether the compiler made the symbol from a function: NAME.isra.0, NAME.cold and the like. */
bool is_clone_name(const char *symbol);
bool function_is_clone(const struct function *function);

/* Decoded on first use, from the symbol's start. NULL, with a failure, if there is no code. */
const struct outline *function_outline(struct function *function);

/* The innermost scope whose ranges hold the address; the function's own if none does. */
const struct scope *function_scope_at(const struct function *function, uint64_t address);
/* NULL above the function's own scope. */
const struct scope *scope_parent(const struct function *function, const struct scope *scope);
/* The scope itself, or the nearest one around it that is not a block. */
const struct scope *scope_owner(const struct function *function, const struct scope *scope);
/* Whether the scope is `outer`, or lies inside it. */
bool scope_is_within(const struct function *function, const struct scope *scope,
                     const struct scope *outer);
bool scope_holds(const struct scope *scope, uint64_t address);
/* Whether a glob matches a qualified name, or its tail after a "::". */
bool name_matches(const char *pattern, const char *name);

/* The row of the instruction at the address: the last at or before it. NULL if there is none. */
const struct row *function_row_at(const struct function *function, uint64_t address);
/* A file's name for showing: relative to the compiler's directory where it lies under it. */
const char *function_file_name(const struct function *function, const char *file);

/* The first address past the entry pad. */
uint64_t function_pad_end(struct function *function);
/* Whether nothing but the entry pad has run when control reaches the address. */
bool function_is_entry(struct function *function, uint64_t address);
/* The first address at which parameters that live on the stack are sure to be there. */
uint64_t function_prologue_end(struct function *function);
/*
 * The function or inlined copy whose source a row belongs to. That can differ from the scope at its
 * address, since statements need no instruction. NULL if the row's function is not here; where it
 * is here several times and the copy cannot be told, *is_certain is false.
 */
const struct scope *row_owner(const struct function *function, const struct row *row,
                              bool *is_certain);

/* The function or inlined copy that takes the variable as a parameter, or NULL. */
const struct scope *parameter_scope(const struct function *function,
                                    const struct variable *variable);
/* Where a variable is at a moment. Expressions live in the function's arena. */
bool function_locate(struct function *function, const struct variable *variable, struct moment at,
                     struct location *location);

#endif
