/* The kernel's error numbers, as every architecture that probebox knows has them. */
#ifndef CORE_TRACE_ERRORS_H
#define CORE_TRACE_ERRORS_H

#include <stdint.h>

enum {
	MAX_ERROR_NUMBER = 4095
};

/* The name without its initial E, or NULL. */
const char *error_name(uint64_t number);

#endif
