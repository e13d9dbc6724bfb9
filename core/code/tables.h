/* What a kernel or a module records about its own code. For core/code alone. */
#ifndef CORE_CODE_TABLES_H
#define CORE_CODE_TABLES_H

#include "core/arch/decode.h"
#include "core/code/code.h"

enum {
	PATCH_BUCKETS = 8191
};

/* Calls and jumps to these are rewritten before any probe exists. */
struct stub {
	const char *name;
	uint64_t address;
};

/* Kept small: a kernel has tens of thousands. */
struct patch {
	uint32_t place;     /* the address's low half */
	int32_t distance;   /* from there to where control or the replacement is */
	unsigned next : 21; /* in its bucket, from 1 */
	unsigned kind : 3;
	unsigned length : 8;
};

struct kernel_tables {
	struct stub ftrace_stub, return_thunk;
	bool refuses_short_jumps; /* riscv before 6.6 cannot simulate compressed ones */

	struct patch *patches;
	uint32_t patch_count;
	struct barriers *barriers;
	uint32_t buckets[PATCH_BUCKETS];
};

/* Read on first use. NULL on failure. */
struct kernel_tables *tables_of(struct code *code);
bool leads_to_stub(const struct code *code, const struct step *step, const struct stub *stub);
/* The patches at an address, from a `previous` of NULL to a result of NULL. */
const struct patch *next_patch(const struct kernel_tables *tables, uint64_t address,
                               const struct patch *previous);
/* Marks the steps that the kernel patches, and gives jump labels their targets. */
void apply_patches(const struct code *code, const struct decoder *fresh, struct outline *outline);

/* A symbol's address, or 0. */
uint64_t landmark(const struct code *code, const char *name);
/* May be empty. */
struct range find_table(const struct code *code, const struct table_names *names);

/* Whether the function starts with a call or a pad that ftrace patches. */
bool has_ftrace_site(struct code *code, const struct symbol *function);

static inline struct step *step_to_change(struct outline *outline, uint64_t address)
{
	return (struct step *)outline_step(outline, address);
}

#endif
