/* From what the user named, or left unnamed, to the best debug source for it. */
#ifndef CORE_TARGET_TARGET_H
#define CORE_TARGET_TARGET_H

#include "core/source/source.h"

/* The command line's words; NULL where not given. */
struct target_request {
	const char *kernel;  /* -k: a vmlinux, a pack or BTF */
	const char *module;  /* -m: a name or a path */
	const char *program; /* -x: a program, a library or a pack of one */
	const char *source_directory;
	const char *symfs;
	const char *namespace_pid;
	/* The result is for the running kernel, so a file from another build is refused. */
	bool is_live;
};

/*
 * NULL on failure. With no debug information the source is one of symbols, and says what it lacks.
 * Opening the same target again gives the same source.
 */
struct source *target_open(const struct target_request *request);
/* The same for the module of that name, which -m may give by its path. With no name, for none. */
struct source *target_open_module(const struct target_request *request, const char *name);

#endif
