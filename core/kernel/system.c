/* What /proc and /sys say of the running kernel and its modules. */
#include <elf.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/elf/notes.h"
#include "core/image/image.h"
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

char *system_text(const char *path)
{
	struct text text = {0};

	return read_text(path, &text) ? text_finish(&text) : NULL;
}

const char *running_identity(const char *module)
{
	struct text notes = {0};

	read_text(module ? format("/sys/module/%s/notes/.note.gnu.build-id", module)
	                 : "/sys/kernel/notes",
	          &notes);
	const char *identity =
	        notes_build_id((struct notes){notes.items, notes.count, HOST_IS_BIG_ENDIAN});

	vector_free(&notes);
	/* Without /sys, the kernel may well have a build-id that cannot be seen. */
	if (identity || module || !sys_is_mounted())
		return identity;
	char *banner = system_text("/proc/version");

	return next_line(&banner);
}

bool module_is_loaded(const char *module)
{
	/* Built-in code with parameters has a directory too, but not this file. */
	return access(format("/sys/module/%s/initstate", module), F_OK) == 0;
}

bool suits_running_cpu(const struct image *image)
{
	const struct arch *running = arch_of_running_kernel();

	if (!running)
		return false;

	uint16_t machine = image->arch->machine;
	bool is_program = image->kind == IMAGE_PROGRAM;
	bool is_narrower_kin = HAS_TWO_WIDTHS && image->arch->word_size < running->word_size &&
	                       (machine == running->machine ||
	                        (machine == EM_386 && running->machine == EM_X86_64));

	if (CONFIG_ARCH_ARM64 && is_program && machine == EM_ARM && running->machine == EM_AARCH64)
		return fail(
		        "%s is a 32-bit program, which an arm64 kernel cannot probe; build it for "
		        "arm64, or probe its system calls in the kernel",
		        image->path);
	if (image->big_endian == HOST_IS_BIG_ENDIAN &&
	    (image->arch == running || (is_program && is_narrower_kin)))
		return true;
	return fail(
	        "%s is for %s%s, but this kernel is for %s; `add -D` prints definitions to apply "
	        "there",
	        image->path, image->big_endian ? "big-endian " : "", image->arch->name,
	        running->name);
}
