/* A function made ready for following values: which variable is where, and what it declares. */
#ifndef CORE_WHERE_ROUTINE_H
#define CORE_WHERE_ROUTINE_H

#include "core/source/graph.h"

/* Over a range, `register + offset` is a variable's value from byte `start` on, or its address. */
struct binding {
	uint8_t number; /* the register's; REGISTER_IMAGE for a static variable */
	bool in_memory;
	bool is_blanket;      /* it holds only inside the scope */
	uint32_t start, size; /* a size of 0 is the whole variable */
	const struct variable *variable;
	const struct scope *scope;
	struct range range;
	uint64_t offset;
};

struct declaration {
	const char *name;
	enum declared_kind kind;
	type_id type;
};

/* Load the function into a zeroed one. */
struct routine {
	struct source *source;
	struct image *image;
	const struct arch *arch;
	struct graph *graph; /* NULL if there is no code */
	bool is_bound;
	struct {
		VECTOR_OF(struct binding);
	} bindings;
	/* Each costs a walk of the unit. */
	struct {
		VECTOR_OF(struct declaration);
	} declarations;
	struct function function;
};

/* Reads the code. NULL, with a failure, if there is none. */
struct graph *routine_open(struct routine *routine);
/* Then reads where the variables are, once. Failures leave less known. */
void routine_bind(struct routine *routine);
void routine_release(struct routine *routine);
bool binding_holds(const struct binding *binding, uint64_t address);
/* What the function's unit declares under a name, or VOID_TYPE. It lasts until the next call. */
type_id *routine_declared(struct routine *routine, enum declared_kind kind, const char *name);
/* Moves a text to the function's arena. */
const char *routine_keep(struct routine *routine, struct text *text);
/* Cuts a number to the target's word, and extends its sign. */
uint64_t routine_word(const struct routine *routine, uint64_t number);

#endif
