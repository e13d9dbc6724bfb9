/* xz, gzip and zstd data, through the system's own programs and files that live in memory. */
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/elf/internal.h"

enum {
	/* Debug files shrink to a tenth or so; padding makes small ones do better. */
	MAX_RATIO = 100,
	RATIO_ALLOWANCE = 16 << 20,
	STATUS_ABSENT = 127,
};

const char *decompressor_for(const void *start)
{
	uint64_t magic = load_integer(start, 4, true);

	if (magic == 0xfd377a58)
		return "xz";
	if (magic == 0x28b52ffd)
		return "zstd";
	return magic >> 16 == 0x1f8b ? "gzip" : NULL;
}

/* The result cannot be paged out, so it must leave the system room to run. */
static uint64_t size_limit(uint64_t packed_size)
{
	struct sysinfo system = {0};
	uint64_t by_ratio = packed_size * MAX_RATIO + RATIO_ALLOWANCE;

	sysinfo(&system);

	uint64_t by_memory = (uint64_t)system.totalram * system.mem_unit / 4;

	return by_ratio < by_memory ? by_ratio : by_memory;
}

static _Noreturn void become(const char *program, int input, int output, uint64_t limit)
{
	char *arguments[] = {(char *)program, "-dc", NULL};
	struct rlimit file_size = {limit, limit};

	signal(SIGXFSZ, SIG_IGN);
	/* It fails only under a lower limit. musl's setrlimit() would bring its thread code. */
	prlimit(0, RLIMIT_FSIZE, &file_size, NULL);
	if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0)
		execvp(program, arguments);
	_exit(STATUS_ABSENT);
}

static bool copy_part(const struct file *file, uint64_t offset, uint64_t size, int to)
{
	for (off_t at = (off_t)offset, end = (off_t)(offset + size); at < end;)
		if (sendfile(to, file->descriptor, &at, (size_t)(end - at)) <= 0)
			return false;
	return lseek(to, 0, SEEK_SET) == 0;
}

static bool run(const char *program, int input, struct file *result, uint64_t limit)
{
	pid_t child = fork();
	int status;

	if (child == 0)
		become(program, input, result->descriptor, limit);
	while (child < 0 || waitpid(child, &status, 0) < 0)
		if (child < 0 || errno != EINTR)
			return fail_errno("cannot run %s", program);
	result->size = (uint64_t)lseek(result->descriptor, 0, SEEK_END);
	if (result->size >= limit)
		return fail("%s unpacks to more than %" PRIu64
		            " MiB, the limit here; decompress it "
		            "on a disk first",
		            result->path, limit >> 20);
	if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_ABSENT)
		return fail("reading %s needs the program %s; install it, or decompress the file "
		            "elsewhere",
		            result->path, program);
	return !status || fail("%s cannot unpack %s; copy the file again", program, result->path);
}

bool decompress(const char *program, const struct file *file, uint64_t offset, uint64_t size,
                struct file *result)
{
	uint64_t limit = size_limit(size);
	struct file input = {.descriptor = memfd_create(program, MFD_CLOEXEC)};
	struct file output = {file->path, memfd_create(program, MFD_CLOEXEC), 0};
	/* A section is copied, since a decompressor would read on past its end. */
	bool is_whole = size == file->size;
	bool done = (input.descriptor >= 0 && output.descriptor >= 0 &&
	             (is_whole || copy_part(file, offset, size, input.descriptor))) ||
	            fail_errno("cannot unpack %s in memory", file->path);

	done = done && run(program, is_whole ? file->descriptor : input.descriptor, &output, limit);
	file_close(&input);
	if (done)
		*result = output;
	else
		file_close(&output);
	return done;
}
