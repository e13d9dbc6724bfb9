#include "core/kernel/tracefs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

#define USUAL_ROOT "/sys/kernel/tracing"

static struct {
	const char *path;
	int descriptor;
	bool is_ours; /* this process mounted it */
} root;

/* A directory that this user may not enter counts, so that the message can say so. */
static bool try_root(const char *path)
{
	if (access(format("%s/trace", path), F_OK) != 0 && errno != EACCES)
		return false;
	root.path = path;
	return true;
}

static bool search_mounts(void)
{
	char *rest = system_text("/proc/mounts");

	for (char *line; !root.path && (line = next_line(&rest));) {
		next_word(&line);
		const char *path = next_word(&line), *type = next_word(&line);

		if (same(type, "tracefs"))
			try_root(path);
		else if (same(type, "debugfs"))
			try_root(format("%s/tracing", path));
	}
	return root.path;
}

static bool locate_root(void)
{
	const char *chosen = getenv("TRACEFS_PATH");

	if (chosen && *chosen)
		root.path = chosen;
	return root.path || try_root(USUAL_ROOT) || search_mounts();
}

/* Adds the cure to a failure that errno describes. */
static bool explain_denial(void)
{
	if (errno != EACCES && errno != EPERM)
		return false;
	if (geteuid() != 0)
		return fail("%s; probe events need root", failure());
	int error = errno;
	const char *cause = duplicate(failure());
	const char *lockdown = system_text("/sys/kernel/security/lockdown");
	/* Without securityfs to ask, lockdown is still what gives root an EPERM here. */
	bool is_locked = lockdown ? strstr(lockdown, "[confidentiality]") != NULL : error == EPERM;

	errno = error;
	return fail("%s; %s", cause,
	            is_locked ? LOCKED_DOWN : "a container or a security policy forbids it");
}

static bool open_root(void)
{
	if (root.descriptor <= 0)
		root.descriptor = open(root.path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return root.descriptor >= 0 || fail_errno("cannot open %s", root.path) || explain_denial();
}

static bool mount_root(void)
{
	root.is_ours = mount("tracefs", USUAL_ROOT, "tracefs", MS_NOSUID | MS_NODEV | MS_NOEXEC,
	                     NULL) == 0;
	if (!root.is_ours && errno != EBUSY) {
		if (errno == ENOENT || errno == ENODEV)
			return sys_is_mounted() && fail("this kernel has no tracefs; build it with "
			                                "CONFIG_FTRACE and CONFIG_KPROBE_EVENTS");
		return fail_errno("tracefs is not mounted, and mounting it failed") ||
		       fail("%s; it needs root, outside any container", failure());
	}
	if (!try_root(USUAL_ROOT)) {
		/* A kernel that is locked down from boot leaves tracefs empty. */
		if (root.is_ours)
			umount(USUAL_ROOT);
		root.is_ours = false;
		errno = EPERM;
		return fail("tracefs is empty") || explain_denial();
	}
	if (root.is_ours)
		note("mounted tracefs on %s", root.path);
	return true;
}

bool tracefs_find(void)
{
	return locate_root() && open_root();
}

bool tracefs_attach(void)
{
	return (locate_root() || mount_root()) && open_root();
}

void tracefs_detach(void)
{
	if (!root.is_ours)
		return;
	close(root.descriptor);
	if (umount(root.path) == 0)
		note("unmounted tracefs again");
	memset(&root, 0, sizeof(root));
}

const char *tracefs_root(void)
{
	return root.path;
}

bool tracefs_has(const char *name)
{
	struct stat status;

	return fstatat(root.descriptor, name, &status, 0) == 0;
}

int tracefs_open(const char *name, int flags)
{
	int descriptor = openat(root.descriptor, name, (flags & ~O_TRUNC) | O_CLOEXEC);

	if (descriptor < 0) {
		record_system_failure("cannot open %s/%s", root.path, name);
		explain_denial();
	}
	return descriptor;
}

bool tracefs_read(const char *name, struct text *text)
{
	int descriptor = tracefs_open(name, O_RDONLY);

	if (descriptor < 0)
		return false;
	bool succeeded = read_all(descriptor, name, text);

	close(descriptor);
	return succeeded;
}

char *tracefs_text(const char *name)
{
	struct text text = {0};

	return tracefs_read(name, &text) ? text_finish(&text) : NULL;
}

bool tracefs_write(const char *name, const char *text)
{
	int descriptor = tracefs_open(name, O_WRONLY | O_APPEND);

	if (descriptor < 0)
		return false;
	bool succeeded = write(descriptor, text, strlen(text)) >= 0;

	close(descriptor);
	return succeeded || fail_errno("cannot write to %s/%s", root.path, name);
}

void tracefs_list(const char *directory, struct strings *names)
{
	list_directory(format("%s/%s", root.path, directory), names);
}
