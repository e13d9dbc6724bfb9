/* Reading and writing files. Each function records a failure that names the path, keeping errno. */
#ifndef CORE_BASE_FILE_H
#define CORE_BASE_FILE_H

#include "core/base/base.h"

struct file {
	const char *path;
	int descriptor;
	uint64_t size;
};

/* Opens only a regular file, and never waits on a FIFO or wakes a device. */
bool file_open(struct file *file, const char *path);
/* All of `size` bytes, or a failure: the file is truncated. */
bool file_read(const struct file *file, uint64_t offset, void *buffer, size_t size);
void file_close(struct file *file);
bool is_regular_file(const char *path);
/* Appends the names in a directory, in no order. One that cannot be read has none. */
void list_directory(const char *path, struct strings *names);

/* Appends a whole text file, also one of the kernel's; "-" is standard input. At most 16 MiB. */
bool read_text(const char *path, struct text *text);
/* The same from an open descriptor; `path` is for messages. */
bool read_all(int descriptor, const char *path, struct text *text);

/* A file that appears whole or not at all, also when the program exits or is interrupted. */
struct new_file {
	struct file file;
	uint64_t offset; /* where the next bytes go */
	int error;       /* of the first write that failed */
};

/* One at a time. The file is private until it is committed with `mode`, less the umask. */
bool new_file_open(struct new_file *file, const char *path);
/* One that never appears, on the same disk as `path`. */
bool scratch_file_open(struct new_file *file, const char *path);
void new_file_write(struct new_file *file, const void *bytes, size_t size);
void new_file_write_integer(struct new_file *file, size_t size, bool big_endian, uint64_t value);
/* Fails if any write has. Committing asks this too. */
bool new_file_is_sound(const struct new_file *file);
bool new_file_commit(struct new_file *file, unsigned mode);

#endif
