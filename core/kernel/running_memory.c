/* The running kernel's memory, through /proc/kcore. */
#include <elf.h>
#include <errno.h>

#include "core/base/file.h"
#include "core/kernel/running.h"

/* It is in this machine's byte order, but may be wider than this program. */
#define MEMBER(bytes, is_wide, type, name)                                               \
	((is_wide) ? load_integer((bytes) + offsetof(Elf64_##type, name),                \
	                          sizeof(((Elf64_##type *)0)->name), HOST_IS_BIG_ENDIAN) \
	           : load_integer((bytes) + offsetof(Elf32_##type, name),                \
	                          sizeof(((Elf32_##type *)0)->name), HOST_IS_BIG_ENDIAN))

static bool open_core(struct file *core)
{
	if (core->path && core->descriptor >= 0)
		return true;
	return file_open(core, KCORE) ||
	       fail("%s; reading the kernel's code needs %s, or its vmlinux (-k)", failure(),
	            errno == ENOENT ? "CONFIG_PROC_KCORE" : "root and no lockdown");
}

bool running_read(struct image *image, uint64_t address, void *buffer, size_t size)
{
	static struct file core;
	uint8_t header[sizeof(Elf64_Ehdr)], segment[sizeof(Elf64_Phdr)];

	if (!running_addresses_are_real() || !open_core(&core) ||
	    !file_read(&core, 0, header, sizeof(header)))
		return false;
	bool is_wide = header[EI_CLASS] == ELFCLASS64;
	size_t segment_size = is_wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr);
	uint64_t at = MEMBER(header, is_wide, Ehdr, e_phoff);

	for (uint64_t left = MEMBER(header, is_wide, Ehdr, e_phnum); left > 0; left--) {
		if (!file_read(&core, at, segment, segment_size))
			return false;
		uint64_t inside = address - MEMBER(segment, is_wide, Phdr, p_vaddr);
		uint64_t length = MEMBER(segment, is_wide, Phdr, p_filesz);

		if (load_integer(segment, sizeof(Elf32_Word), HOST_IS_BIG_ENDIAN) == PT_LOAD &&
		    inside < length && size <= length - inside)
			return file_read(&core, MEMBER(segment, is_wide, Phdr, p_offset) + inside,
			                 buffer, size);
		at += segment_size;
	}
	return fail(KCORE " does not hold 0x%" PRIx64 " of %s", address, image->path);
}
