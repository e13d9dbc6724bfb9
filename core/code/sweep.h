/* Turning one range of bytes into steps. For core/code alone. */
#ifndef CORE_CODE_SWEEP_H
#define CORE_CODE_SWEEP_H

#include "core/arch/decode.h"
#include "core/code/code.h"

struct sweep {
	struct code *code;
	struct decoder fresh; /* as it is before any instruction */
	struct ranges ranges; /* all of the function's, in order */
	struct outline *outline;
	struct text roles; /* each step's enum role */
	struct {
		VECTOR_OF(uint64_t);
	} cases; /* of the switches whose tables were read */
};

/* Appends the range's steps, with the data among them told apart. */
bool sweep_range(struct sweep *sweep, struct range range);

#endif
