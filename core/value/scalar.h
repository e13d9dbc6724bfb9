/* From an argument at a site to the scalars that it names. */
#ifndef CORE_VALUE_SCALAR_H
#define CORE_VALUE_SCALAR_H

#include "core/site/site.h"

/* One number or string, as an expression over the site's registers and memory. */
struct scalar {
	const char
	        *name; /* the default one, which may be too long or taken; NULL for a raw fetch */
	const char *label; /* how messages call it */
	const char *style; /* as in struct value */
	/*
	 * The kernel's type where that is not a number's, such as string or u8[4]. For those that
	 * it reads in place, `expr` loads the first byte.
	 */
	const char *type;
	char letter;       /* s, u or x */
	uint8_t bits;      /* of the field: 8, 16, 32 or 64 */
	uint8_t used_bits; /* of `expr`; fewer for a bitfield */
	bool is_signed;
	bool is_user;
	enum loss loss;
	const struct expr *expr; /* in the function's arena */
	const char *raw;         /* a fetch in the kernel's own syntax, in place of `expr` */
};

struct scalars {
	VECTOR_OF(struct scalar);
};

/*
 * Appends the argument's scalars at a site; none if it belongs to the other half of a paired
 * return. A variable that is out of scope there gives one that is lost. A failure is a wrong
 * request.
 */
bool argument_scalars(const struct site *site, const struct argument *argument,
                      struct scalars *scalars);
/* The same for one variable, named whole. It stops at `limit` scalars. */
bool variable_scalars(const struct site *site, const struct variable *variable, size_t limit,
                      struct scalars *scalars);

struct visible {
	VECTOR_OF(const struct variable *);
};

/* Appends the named parameters and locals that a site can see, outermost first. */
void site_variables(const struct site *site, struct visible *visible);
/* The one of that name, or NULL. */
const struct variable *site_variable(const struct site *site, const char *name);
/* Appends the globals and file statics that it can see, by glob. */
bool site_globals(const struct site *site, const char *pattern, struct variables *globals);

#endif
