/* From an address, as the tracker knows it, to the object and the member that lie there. */
#ifndef CORE_WHERE_OBJECT_H
#define CORE_WHERE_OBJECT_H

#include "core/where/member.h"
#include "core/where/value.h"

enum storage {
	STORAGE_POINTED, /* reached through a pointer */
	STORAGE_GLOBAL,
	STORAGE_LITERAL, /* a constant among the code, or an entry of the GOT */
	STORAGE_STACK,
	STORAGE_SPILL,    /* a stack slot that holds a copy of a value */
	STORAGE_ARGUMENT, /* a stack slot that is filled for a call */
};

/* Strings live in the function's arena. */
struct object {
	enum reason reason; /* unless it is REASON_NONE, only `storage` may be known */
	enum storage storage;
	const char *expression; /* file->f_path.dentry */
	const char *member;     /* f_path.dentry; NULL if the object has no parts */
	type_id type;           /* the object's: struct file */
	struct extent extent;   /* in it */
	type_id exact;          /* see member_path() */
	const struct variable *root;
};

/* Names `size` bytes at `address`, as they are when an instruction runs. */
void object_at(struct routine *routine, struct instruction *instruction,
               const struct value *address, unsigned size, struct object *object);
/* Completes an object whose extent is set, from the start of what a binding describes. */
void object_in_variable(struct routine *routine, const struct binding *binding,
                        struct object *object);
/* What reading the object gives. */
void object_contents(struct source *source, const struct object *object, struct value *value);
/* The symbol that a value points into. False, with no failure, if there is none. */
bool value_symbol(const struct routine *routine, const struct value *value, struct symbol *symbol);
/* Appends a value as people read it: "file->f_op+16". */
void value_spell(const struct routine *routine, const struct value *value, struct text *text);

#endif
