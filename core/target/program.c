/* A program or a library: on this system, in a sysroot, or in another mount namespace. */
#include <unistd.h>

#include "core/target/internal.h"

#define DIGITS "0123456789"

/* The kernel follows this link into the namespace, so a probe's path can go through it. */
static const char *namespace_root(const char *pid)
{
	const char *root = format("/proc/%s/root", pid);

	if (!CONFIG_NAMESPACES)
		record_failure("this build of probebox has no --target-ns; give -x %s/PATH", root);
	else if (!*pid || pid[strspn(pid, DIGITS)])
		record_failure("--target-ns takes a process id, not '%s'", pid);
	else if (access(root, X_OK) != 0)
		record_system_failure("cannot enter the namespace of process %s", pid);
	else
		return root;
	return NULL;
}

/* The /proc/PID/root that a path starts with, or NULL. */
static const char *namespace_of_path(const char *path)
{
	const char *pid = after_prefix(path, "/proc/");
	const char *rest = pid ? after_prefix(pid + strspn(pid, DIGITS), "/root/") : NULL;

	return rest ? copy_string(path, (size_t)(rest - path) - 1) : NULL;
}

static const char *search_path(const char *root, const char *name)
{
	const char *folders = *root ? NULL : getenv("PATH");

	if (!folders)
		folders = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin";
	while (*folders) {
		int length = (int)strcspn(folders, ":");
		const char *path = resolve_path(root, format("%.*s/%s", length, folders, name));

		if (path && is_regular_file(format("%s%s", root, path)))
			return path;
		folders += length + (folders[length] == ':');
	}
	record_failure("there is no %s here or in PATH%s%s; give its path", name,
	               *root ? " under " : "", root);
	return NULL;
}

/* The path on the system that runs the program, given that or the path of the sysroot's copy. */
static const char *find_program(const char *root, const char *name)
{
	const char *inside = *root ? path_inside(root, name) : NULL;

	if (inside)
		return resolve_path(root, inside);
	if (strchr(name, '/') || (!*root && is_regular_file(name)))
		return resolve_path(root, name);
	return search_path(root, name);
}

static bool has_code(struct elf *elf)
{
	for_each (section, &elf->sections)
		if (section->is_code && section->has_contents)
			return true;
	return fail("%s has no code, as a debug file has none; give -x the file that runs",
	            elf->path);
}

static struct source *open_elf(const char *root, const char *path, const char *name,
                               const char *symfs)
{
	struct elf *elf = open_as(format("%s%s", root, path), IMAGE_PROGRAM);
	struct search search = {0};

	if (!elf || !has_code(elf))
		return NULL;
	if (READS_DEBUG_FILES && *symfs && !same(symfs, root) && !has_dwarf(elf)) {
		search.identity = elf->build_id;
		search_by_build_id(&search, symfs);
	}
	if (READS_DEBUG_FILES && !search_for_file(&search, elf, root, path))
		return NULL;
	if (search.pack) {
		search.pack->image->name = name;
		return search.pack;
	}

	struct section *embedded = CONFIG_ZLIB ? elf_section(elf, ".gnu_debugdata") : NULL;

	if (embedded && !search.elf && !has_symbols(elf) &&
	    !(search.elf = elf_open_embedded(embedded)))
		note("%s", failure());

	struct image *image = elf_image_open(elf, search.elf, IMAGE_PROGRAM);
	struct elf *best = search.elf ? search.elf : elf;

	if (!image)
		return NULL;
	image->name = name;
	if (has_dwarf(best))
		return dwarf_source_open(image, best, *root ? root : NULL);
	return open_symbols_only(image, "%s %s; build it with -g, or install its debug file",
	                         elf->path,
	                         has_symbols(best) ? "has no debug information" : "is stripped");
}

struct source *program_open(const struct target_request *request)
{
	const char *symfs = symfs_root(request), *pid = request->namespace_pid;
	const char *namespace = pid ? namespace_root(pid) : namespace_of_path(request->program);
	const char *root = namespace ? namespace : symfs;
	const char *path = namespace || !pid ? find_program(root, request->program) : NULL;
	const char *file = path ? format("%s%s", root, path) : NULL;
	enum file_format kind;

	if (!file || !find_format(file, &kind))
		return NULL;
	if (CONFIG_PACK && kind == FORMAT_PACK)
		return open_pack_as(file, IMAGE_PROGRAM);
	return open_elf(root, path, namespace ? file : path, symfs);
}
