/* Files that appear whole or not at all. */
#include <fcntl.h>
#include <signal.h>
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

bool new_file_open(struct new_file *file, const char *path)
{
	struct stat status;

	/* Renaming onto a name such as /dev/null would replace the device. */
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return fail("%s exists and is not a regular file; choose another name", path);
	*file = (struct new_file){.path = path, .temporary_path = format("%s.XXXXXX", path)};
	discard_unfinished();
	discard_on_death();
	unfinished = file->temporary_path;
	int descriptor = mkostemp(file->temporary_path, O_CLOEXEC);

	if (descriptor < 0)
		unfinished = NULL;
	else
		file->stream = fdopen(descriptor, "w+");
	return file->stream || fail_errno("cannot create %s", path);
}

bool new_file_commit(struct new_file *file, unsigned mode)
{
	int descriptor = fileno(file->stream);
	mode_t mask = umask(0);

	umask(mask);
	bool succeeded = (fflush(file->stream) == 0 && !ferror(file->stream) &&
	                  fchmod(descriptor, mode & ~mask) == 0 && fsync(descriptor) == 0 &&
	                  rename(file->temporary_path, file->path) == 0) ||
	                 fail_errno("cannot write %s", file->path);

	fclose(file->stream);
	if (!succeeded)
		discard_unfinished();
	unfinished = NULL;
	return succeeded;
}
