/* What all kinds of target share: telling files apart, and checking them against this system. */
#include <sys/utsname.h>

#include "core/kernel/tracefs.h"
#include "core/target/internal.h"

struct opened {
	struct target_request request;
	struct source *source;
};

const char *running_release(void)
{
	static struct utsname system;

	uname(&system);
	return system.release;
}

const char *symfs_root(const struct target_request *request)
{
	const char *root = request->symfs ? request->symfs : "";
	size_t length = strlen(root);

	while (length && root[length - 1] == '/')
		length--;
	return copy_string(root, length);
}

bool find_format(const char *path, enum file_format *format)
{
	char start[16] = {0};
	struct file file;
	bool done = file_open(&file, path) &&
	            (file.size < sizeof(start) || file_read(&file, 0, start, sizeof(start)));

	file_close(&file);
	*format = is_pack(start) ? FORMAT_PACK : is_btf(start) ? FORMAT_BTF : FORMAT_OTHER;
	if ((!CONFIG_PACK && *format == FORMAT_PACK) || (!CONFIG_BTF && *format == FORMAT_BTF))
		return fail("%s: %s", path, NO_DEBUG_READER);
	return done;
}

bool has_symbols(struct elf *elf)
{
	return elf_section_of_type(elf, SHT_SYMTAB);
}

struct elf *open_as(const char *path, enum image_kind kind)
{
	struct elf *elf = elf_open(path);
	const char *advice = NULL;

	if (!elf)
		return NULL;
	if (elf->is_relocatable)
		advice = kind == IMAGE_MODULE ? NULL
		                              : "a module or an object file; give a module to -m";
	else if (kind != IMAGE_KERNEL && elf_section(elf, "__param"))
		advice = "a kernel; give it to -k";
	else if (kind == IMAGE_MODULE || (kind == IMAGE_KERNEL && elf_section(elf, ".interp")))
		advice = "a program or a library; give it to -x";
	/* pahole and objcopy make object files that only carry BTF. */
	if (!advice ||
	    (kind == IMAGE_KERNEL && elf_section(elf, ".BTF") && !elf_section(elf, ".modinfo")))
		return elf;
	record_failure("%s is %s", path, advice);
	return NULL;
}

struct source *open_pack_as(const char *path, enum image_kind kind)
{
	struct source *pack = pack_source_open(path, NULL);

	if (!pack || (pack->image->kind == IMAGE_PROGRAM) == (kind == IMAGE_PROGRAM))
		return pack;
	record_failure("%s is the pack of %s", path,
	               kind != IMAGE_PROGRAM ? "a program; give it to -x"
	                                     : "a kernel; give it to -k");
	return NULL;
}

/* A program is checked when its probes are added, at the path that they name. */
bool suits_running_system(const struct image *image)
{
	bool is_module = image->kind == IMAGE_MODULE;

	if (!suits_running_cpu(image))
		return false;
	if (!(READS_KERNEL_FILES || CONFIG_MODULES) || image->kind == IMAGE_PROGRAM ||
	    (is_module && !module_is_loaded(image->name)))
		return true;

	const char *running = running_identity(is_module ? image->name : NULL);

	if (!running || same(running, image->identity))
		return true;
	return fail("%s is not the %s: its build-id is %s, not %s; use the file from that build",
	            image->path, is_module ? "module that is loaded" : "kernel that is running",
	            image->identity ? image->identity : "missing", running);
}

static struct source *open_new(const struct target_request *request)
{
	struct source *source = NULL;

	if (request->program && request->module)
		record_failure("-x and -m name different targets; give one of them");
	else if (request->namespace_pid && !request->program)
		record_failure("--target-ns is for a program; name it with -x");
	else if (request->program)
		source = program_open(request);
	else
		source = request->module ? module_open(request) : kernel_open(request);
	if (!source || (request->is_live && !suits_running_system(source->image)))
		return NULL;
	detail("using %s", source->path);
	return source;
}

static bool is_same_target(const struct target_request *left, const struct target_request *right)
{
	return same(left->kernel, right->kernel) && same(left->module, right->module) &&
	       same(left->program, right->program) && same(left->symfs, right->symfs) &&
	       same(left->namespace_pid, right->namespace_pid) && left->is_live == right->is_live;
}

struct source *target_open(const struct target_request *request)
{
	static struct {
		VECTOR_OF(struct opened);
	} targets;

	for_each (target, &targets)
		if (is_same_target(&target->request, request))
			return target->source;

	struct source *source = open_new(request);

	if (source)
		*vector_add(&targets) = (struct opened){*request, source};
	return source;
}

struct source *target_open_module(const struct target_request *request, const char *name)
{
	struct source *source = name && request->module ? target_open(request) : NULL;
	struct target_request by_name = *request;

	by_name.module = name;
	return source && same(source->image->name, name) ? source : target_open(&by_name);
}
