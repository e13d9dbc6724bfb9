/* Run-time addresses as symbols and source lines, in the kernel and in processes. */
#ifndef CORE_TRACE_SYMBOLS_H
#define CORE_TRACE_SYMBOLS_H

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
void symbols_use(const struct target_request *target);
/* Takes in a mapping or a fork, so that a process's addresses can be named after it has ended. */
void symbols_follow(const struct record *record);
struct place place_of(enum space space, uint32_t process, uint64_t address, enum place_kind kind);

/* Reading them takes seconds on a board, which is better spent before hits begin to come. */
void symbols_load_kernel(void);
/* In the running kernel, or one of its modules. */
bool kernel_symbol_address(const char *module, const char *name, uint64_t *address);

#endif
