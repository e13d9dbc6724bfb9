/* Addresses as kernels print them and people type them, and the code that they lead to. */
#ifndef CORE_WHERE_ADDRESS_H
#define CORE_WHERE_ADDRESS_H

#include "core/target/target.h"
#include "core/where/routine.h"

/* SYMBOL+OFFSET[/SIZE] [MODULE], or a number. Strings live until exit. */
struct address {
	const char *text;   /* without the module */
	const char *symbol; /* NULL for a number */
	const char *module;
	uint64_t offset; /* or the number */
	uint64_t size;   /* 0 if it is not given */
	bool is_logged;  /* with no module it is the kernel's, whatever -m says */
	bool is_frame;   /* from a stack trace, so it may be where a call returns to */
};

/* Reads the address that a string starts with, and gives what follows; NULL if there is none. */
const char *address_scan(const char *string, struct address *address);

/* Start as all zeros. One may serve many addresses, and keeps its function between them. */
struct place {
	bool is_call;
	struct source *source;
	uint64_t address;     /* in the image; for a return address, inside the call */
	struct symbol symbol; /* the name is NULL if there is none */
	struct routine routine;
};

bool place_find(struct place *place, const struct target_request *target,
                const struct address *address);

#endif
