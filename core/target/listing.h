/* The text of source files. */
#ifndef CORE_TARGET_LISTING_H
#define CORE_TARGET_LISTING_H

#include "core/target/target.h"

/*
 * Appends a source file as the debug information names it: the embedded copy, or one under -s,
 * under --symfs, at its own path or under the current directory. A failure says where it looked.
 */
bool source_file_read(struct source *source, const struct target_request *target, const char *file,
                      struct text *text);

/* One file, cut into lines. An empty listing is all zeros. */
struct listing {
	const char *file;
	const char *path; /* where it was found; else as `file` */
	struct text text;
	struct strings lines;
};

/* Replaces the listing's file, unless it is that one already. A failure leaves it with no lines. */
bool listing_load(struct listing *listing, struct source *source,
                  const struct target_request *target, const char *file);
/* Counting from 1; NULL past the end. */
const char *listing_line(const struct listing *listing, uint32_t line);
void listing_free(struct listing *listing);

#endif
