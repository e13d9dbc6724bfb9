/* From a scalar's expression to the kernel's fetches, and to a recipe for what those leave undone.
 */
#ifndef CORE_VALUE_FETCH_H
#define CORE_VALUE_FETCH_H

#include "core/value/scalar.h"

enum {
	MAX_OPERANDS = 6
};

struct fetch {
	const char *text; /* NULL if there is none */
	const char *type;
};

/* The ways to record one scalar at one site. It outlives the site's function. */
struct reading {
	enum loss loss;
	struct fetch whole;     /* the value itself */
	struct fetch low, high; /* the halves of a 64-bit value, on a 32-bit CPU */
	/* For any number that is not lost: `recipe` computes it, and leaves[i] stands for
	 * operands[i]. */
	const struct expr *recipe;
	struct fetch operands[MAX_OPERANDS];
	struct expr *leaves[MAX_OPERANDS];
	unsigned operand_count;
};

/* Fill in the first two members, and zero the rest. */
struct fetcher {
	const struct target_request *target;
	bool at_boot;

	struct arena arena; /* holds the recipes */
	bool needs_own_pc;  /* a return probe was asked for what only the probe's own pc can find */
	bool uses_load_addresses; /* a fetch holds only while the module stays loaded */
};

void scalar_read(struct fetcher *fetcher, const struct site *site, const struct scalar *scalar,
                 struct reading *reading);
bool any_is_readable(const struct target_request *target, const struct site *site,
                     const struct scalars *scalars);
/* Whether add would take the variable at the site. */
bool variable_is_readable(const struct target_request *target, const struct site *site,
                          const struct variable *variable);

#endif
