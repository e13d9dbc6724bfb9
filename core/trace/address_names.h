/* Run-time addresses as symbols and source lines, in the kernel and in processes. */
#ifndef CORE_TRACE_ADDRESS_NAMES_H
#define CORE_TRACE_ADDRESS_NAMES_H

#include "core/events/record.h"
#include "core/target/target.h"

enum place_kind {
	PLACE_POINTER, /* has no line */
	PLACE_HIT,
	PLACE_CALLER, /* a return address, which stands for the call before it */
};

/* Each string is NULL when it is not known. */
struct place {
	const char *symbol;
	uint32_t offset;
	const char *object; /* the module, program or library */
	const char *file;
	uint32_t line;
};

/* Says where debug information is. It is opened when first needed. */
void places_use(const struct target_request *target);
/* Reading the kernel's symbols takes seconds on a board, better spent before hits begin to come. */
void places_load_kernel(void);
/* Never NULL, and valid until the next call. */
const struct place *place_of(enum space space, uint32_t process, uint64_t address,
                             enum place_kind kind);

#endif
