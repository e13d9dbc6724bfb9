/* The kernel's error numbers, as every architecture that probebox knows has them. */
#ifndef CORE_TRACE_ERRNO_NAMES_H
#define CORE_TRACE_ERRNO_NAMES_H

enum {
	MAX_ERROR_NUMBER = 4095
};

/* The name without its initial E, or NULL. */
const char *error_name(unsigned number);

#endif
