/* Files that appear whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

static const char *volatile unfinished;

static void discard_unfinished(void)
{
	if (unfinished)
		unlink(unfinished);
}

static void discard_and_die(int number)
{
	discard_unfinished();
	raise(number);
}

/* Signals that the caller handles, or was told to ignore, are left alone. */
static void discard_on_death(void)
{
	static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ};
	static bool is_arranged;

	if (is_arranged)
		return;
	is_arranged = true;
	atexit(discard_unfinished);
	for (size_t i = 0; i < COUNT_OF(fatal); i++) {
		struct sigaction action;

		if (sigaction(fatal[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
			continue;
		action.sa_handler = discard_and_die;
		action.sa_flags = (int)SA_RESETHAND;
		sigaction(fatal[i], &action, NULL);
	}
}

/* Fills in the end of the temporary name. */
static bool create(struct new_file *file, const char *path, char *temporary_path)
{
	*file = (struct new_file){
	        .file = {path, .descriptor = mkostemp(temporary_path, O_CLOEXEC)}};
	return file->file.descriptor >= 0 || fail_errno("cannot create %s", path);
}

bool scratch_file_open(struct new_file *file, const char *path)
{
	char *temporary_path = format("%s.XXXXXX", path);

	return create(file, path, temporary_path) &&
	       (unlink(temporary_path) == 0 || fail_errno("cannot remove %s", temporary_path));
}

bool new_file_open(struct new_file *file, const char *path)
{
	struct stat status;

	/* Renaming onto a name such as /dev/null would replace the device. */
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return fail("%s exists and is not a regular file; choose another name", path);
	char *temporary_path = format("%s.XXXXXX", path);

	discard_unfinished();
	discard_on_death();
	unfinished = temporary_path;
	if (!create(file, path, temporary_path))
		unfinished = NULL;
	return unfinished;
}

void new_file_write(struct new_file *file, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size && !file->error;) {
		ssize_t length = pwrite(file->file.descriptor, (const char *)bytes + done,
		                        size - done, (off_t)(file->offset + done));

		if (length < 0)
			file->error = errno;
		else
			done += (size_t)length;
	}
	file->offset += size;
}

void new_file_write_integer(struct new_file *file, size_t size, bool big_endian, uint64_t value)
{
	uint8_t bytes[sizeof(value)];

	store_integer(bytes, size, big_endian, value);
	new_file_write(file, bytes, size);
}

bool new_file_is_sound(const struct new_file *file)
{
	errno = file->error;
	return !errno || fail_errno("cannot write %s", file->file.path);
}

bool new_file_commit(struct new_file *file, unsigned mode)
{
	int descriptor = file->file.descriptor;
	mode_t mask = umask(0);

	umask(mask);
	if (!file->error && (fchmod(descriptor, mode & ~mask) != 0 || fsync(descriptor) != 0 ||
	                     rename(unfinished, file->file.path) != 0))
		file->error = errno;
	close(descriptor);
	if (file->error)
		discard_unfinished();
	unfinished = NULL;
	return new_file_is_sound(file);
}
