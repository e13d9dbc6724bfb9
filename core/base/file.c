#include "core/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MAX_TEXT_SIZE = 16 << 20,
	READ_SIZE = 4096
};

bool is_regular_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_open(struct file *file, const char *path)
{
	struct stat status;

	*file = (struct file){.path = path, .descriptor = -1};
	/* Merely opening a device can act on it, a watchdog above all. */
	if (stat(path, &status) != 0)
		return fail_errno("cannot open %s", path);
	if (!S_ISREG(status.st_mode)) {
		errno = EINVAL;
		return fail("%s is not a regular file", path);
	}
	file->size = (uint64_t)status.st_size;
	file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	return file->descriptor >= 0 || fail_errno("cannot open %s", path);
}

bool file_read(const struct file *file, uint64_t offset, void *buffer, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t length = offset > (uint64_t)INT64_MAX - size
		                         ? 0
		                         : pread(file->descriptor, (char *)buffer + done,
		                                 size - done, (off_t)(offset + done));

		if (length < 0)
			return fail_errno("cannot read %s", file->path);
		if (length == 0)
			return fail("%s is cut short, or changed while it was read; copy it again",
			            file->path);
		done += (size_t)length;
	}
	return true;
}

void file_close(struct file *file)
{
	if (file->descriptor >= 0)
		close(file->descriptor);
	file->descriptor = -1;
}

bool read_all(int descriptor, const char *path, struct text *text)
{
	while (text->count <= MAX_TEXT_SIZE) {
		ssize_t length = read(descriptor, text_reserve(text, READ_SIZE), READ_SIZE);

		if (length <= 0)
			return length == 0 || fail_errno("cannot read %s", path);
		text_cut(text, text->count + (size_t)length);
	}
	errno = EFBIG;
	return fail("%s is longer than the limit of %d MiB", path, MAX_TEXT_SIZE >> 20);
}

bool read_text(const char *path, struct text *text)
{
	struct file file;

	if (same(path, "-"))
		return read_all(STDIN_FILENO, "standard input", text);
	bool succeeded = file_open(&file, path) && read_all(file.descriptor, path, text);

	file_close(&file);
	return succeeded;
}

void list_directory(const char *path, struct strings *names)
{
	DIR *directory = opendir(path);

	if (!directory)
		return;
	for (const struct dirent *entry; (entry = readdir(directory));)
		if (!same(entry->d_name, ".") && !same(entry->d_name, ".."))
			strings_add(names, duplicate(entry->d_name));
	closedir(directory);
}
