/* Which program or library lies at an address of a process, also after the process has ended. */
#ifndef CORE_TRACE_MAPPINGS_H
#define CORE_TRACE_MAPPINGS_H

#include "core/events/record.h"

struct program {
	bool is_tried;
	const char *path;
	uint64_t inode;
	struct source *source; /* once it has been tried, if it could be opened */
	struct program *next;
};

/* Takes in a mapping or a fork. */
void mappings_follow(const struct record *record);
/* Turns the address into an offset in the program that it gives. NULL if no code is known there. */
struct program *program_at(uint32_t process, uint64_t *address);

#endif
