/* ELF notes, from a file's section or from sysfs. */
#ifndef CORE_ELF_NOTES_H
#define CORE_ELF_NOTES_H

#include "core/base/base.h"

/* What is still to be read. */
struct notes {
	const char *bytes;
	size_t size;
	bool big_endian;
};

/*
 * Moves past the next note of that owner and type, and gives its contents. False at the end, where
 * `size` is 0, and at a note that is cut short.
 */
bool notes_next(struct notes *notes, const char *owner, uint32_t type, struct notes *contents);
/* In hex, or NULL. */
const char *notes_build_id(struct notes notes);

#endif
