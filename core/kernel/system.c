/* What /proc and /sys say of the running kernel and its modules. */
#include <unistd.h>

#include "core/base/file.h"
#include "core/elf/notes.h"
#include "core/kernel/tracefs.h"

static bool is_mounted(const char *sign, const char *type, const char *path)
{
	return access(sign, F_OK) == 0 ||
	       fail("%s is not mounted; run: mkdir -p %s; mount -t %s %s %s", path, path, type,
	            type, path);
}

bool proc_is_mounted(void)
{
	return is_mounted("/proc/version", "proc", "/proc");
}

bool sys_is_mounted(void)
{
	return is_mounted("/sys/kernel", "sysfs", "/sys");
}

const char *running_identity(const char *module)
{
	struct text notes = {0}, banner = {0};

	read_text(module ? format("/sys/module/%s/notes/.note.gnu.build-id", module)
	                 : "/sys/kernel/notes",
	          &notes);
	const char *identity =
	        notes_build_id((struct notes){notes.items, notes.count, HOST_IS_BIG_ENDIAN});

	vector_free(&notes);
	/* Without /sys, the kernel may well have a build-id that cannot be seen. */
	if (identity || module || !sys_is_mounted() || !read_text("/proc/version", &banner))
		return identity;
	char *lines = text_finish(&banner);

	return next_line(&lines);
}

bool module_is_loaded(const char *module)
{
	/* Built-in code with parameters has a directory too, but not this file. */
	return access(format("/sys/module/%s/initstate", module), F_OK) == 0;
}
