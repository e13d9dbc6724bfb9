/* Writing packs: all that debug sources and their images answer, in one small file. */
#ifndef CORE_PACK_PACK_H
#define CORE_PACK_PACK_H

#include "core/target/target.h"

struct pack_request {
	const char *path;
	/* A program; or a kernel and modules, with the kernel first. */
	struct {
		VECTOR_OF(struct source *);
	} sources;
	/* Globs of functions, files or folders to keep. None keeps everything. */
	struct strings only;
	/* Where to find the source files to embed. NULL embeds none. */
	const struct target_request *source_files;
	/* Optional: called now and then while an image is packed. */
	void (*show_progress)(unsigned percent);
};

struct pack_summary {
	uint64_t size;
	size_t functions, source_files, missing_source_files;
};

/* The file appears whole or not at all. */
bool pack_write(const struct pack_request *request, struct pack_summary *summary);

#endif
