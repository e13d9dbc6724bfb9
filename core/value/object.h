/* Walking from a variable to a part of it, and from there to scalars. */
#ifndef CORE_VALUE_OBJECT_H
#define CORE_VALUE_OBJECT_H

#include "core/value/bits.h"
#include "core/value/scalar.h"

/* A C++ reference becomes what it refers to. */
bool object_start(struct function *function, struct location location, type_id type,
                  struct object *object);
bool object_follow(struct function *function, const struct accessor *accessor,
                   struct object *object);

/* Whether the kernel reads the type where it lies in memory: a string or an array. */
static inline bool is_read_in_place(const char *type)
{
	return strchr(type, '[') || has_suffix(type, "string");
}

struct expansion {
	struct function *function;
	const char *cast; /* the user's, or NULL */
	bool is_user;
	bool is_result;
	size_t limit; /* a struct or array stops growing `scalars` at this count */
	struct scalars *scalars;
};

/* Appends the object as a scalar, or a struct's or an array's scalar members. */
bool object_expand(const struct expansion *expansion, const struct object *object, const char *name,
                   const char *label);

#endif
