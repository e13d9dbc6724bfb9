/* A kernel module, by path or by name, loaded or not. */
#include <dirent.h>

#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"
#include "core/target/internal.h"

enum {
	MAX_FOLDER_DEPTH = 12
};

/* The kernel's name for the module in a file: up to the first dot, with _ for -. */
static const char *module_name(const char *path)
{
	char *name = copy_string(base_name(path), strcspn(base_name(path), "."));

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

static bool is_file_of(const char *file, const char *name)
{
	for (; *name; name++, file++)
		if (*name != (*file == '-' ? '_' : *file))
			return false;
	return same(file, ".ko") || same(file, ".ko.xz") || same(file, ".ko.gz") ||
	       same(file, ".ko.zst");
}

/* Small systems have no modules.dep. Links, such as `build`, are not followed. */
static void find_files(struct text *folder, const char *name, int depth, struct strings *found)
{
	DIR *entries = depth < MAX_FOLDER_DEPTH ? opendir(folder->items) : NULL;
	size_t length = folder->count;

	if (!entries)
		return;
	for (struct dirent *entry; (entry = readdir(entries)); text_cut(folder, length)) {
		bool may_be_folder = entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN;

		text_add(folder, "/%s", entry->d_name);
		if (is_file_of(entry->d_name, name))
			strings_add(found, copy_string(folder->items, folder->count));
		else if (may_be_folder && *entry->d_name != '.')
			find_files(folder, name, depth + 1, found);
	}
	closedir(entries);
}

/* The folder under /lib/modules: "" for any, in a sysroot; NULL if the kernel does not say. */
static const char *kernel_release(const struct target_request *request)
{
	const char *kernel = named_kernel(request);

	if (request->is_live || !(kernel || request->symfs))
		return running_release();
	if (!kernel)
		return "";

	struct elf *elf = elf_open(kernel);
	struct image *image = elf ? elf_image_open(elf, NULL, IMAGE_KERNEL) : NULL;
	const char *banner = image ? kernel_banner(image) : NULL;
	const char *release = banner ? after_prefix(banner, "Linux version ") : NULL;

	if (image)
		elf_image_close(image);
	return release ? copy_string(release, strcspn(release, " /")) : NULL;
}

/* In modprobe's order of preference, after a build tree and before the debug packages. */
static void list_files(const struct target_request *request, const char *name,
                       struct strings *found)
{
	const char *kernel = named_kernel(request), *root = symfs_root(request);
	const char *release = kernel_release(request);
	struct text folder = {0};

	if (kernel) {
		text_append(&folder, path_beside(kernel, "."));
		if (is_regular_file(format("%s/modules.order", folder.items)))
			find_files(&folder, name, 0, found);
	}

	static const char *const places[][2] = {{"", "/updates"}, {"", ""}, {"/usr/lib/debug", ""}};

	for (size_t i = 0; release && i < COUNT_OF(places); i++) {
		text_cut(&folder, 0);
		text_add(&folder, "%s%s/lib/modules/%s%s", root, places[i][0], release,
		         places[i][1]);
		find_files(&folder, name, 0, found);
	}
	vector_free(&folder);
}

/* A debug file's addresses come from its sections' sizes, so those must be the module's. */
static bool has_same_layout(struct elf *elf, struct elf *debug_file)
{
	for_each (section, &elf->sections) {
		const struct section *other = elf_section_at(debug_file, section->address);

		if (section->is_code && section->size &&
		    !(other && other->address == section->address &&
		      same(other->name, section->name)))
			return fail("%s and %s have different sections; use the unstripped module",
			            elf->path, debug_file->path);
	}
	return true;
}

static struct image *image_of_file(struct elf *elf, struct elf *debug_file)
{
	const struct section *text = debug_file ? elf_section(debug_file, ".text") : NULL;

	if (text)
		elf = debug_file;
	else if (debug_file && !has_same_layout(elf, debug_file))
		return NULL;
	if (!has_symbols(debug_file ? debug_file : elf)) {
		record_failure("%s is stripped of its symbols; use the module as it was built",
		               elf->path);
		return NULL;
	}

	struct image *image = elf_image_open(elf, debug_file, IMAGE_MODULE);

	if (image && !image->name)
		image->name = module_name(elf->path);
	return image;
}

/* A module that is loaded has BTF in sysfs. `is_loaded` says that this very build is. */
static struct source *open_without_dwarf(struct image *image, bool is_loaded)
{
	const char *btf = format("/sys/kernel/btf/%s", image->name);

	if (CONFIG_BTF && is_loaded && is_regular_file(btf))
		return btf_source_open(image, btf, KERNEL_BTF);
	return open_symbols_only(
	        image,
	        "no debug information was found for module %s; give the unstripped "
	        "module to -m, or a pack that holds it to -k",
	        image->name);
}

static struct source *open_in_pack(const struct target_request *request, const char *name)
{
	const char *path = CONFIG_PACK ? kernel_pack(request) : NULL;
	struct source *kernel = path ? open_pack_as(path, IMAGE_KERNEL) : NULL;

	if (!kernel || (request->is_live && kernel->image->kind == IMAGE_KERNEL &&
	                !suits_running_system(kernel->image)))
		return NULL;
	return pack_source_open(path, name);
}

static struct source *open_file(const struct target_request *request, struct elf *elf,
                                bool may_ask_system)
{
	struct search search = {0};

	if (!search_beside(&search, elf, symfs_root(request)))
		return NULL;

	struct image *image = image_of_file(elf, search.elf);
	struct elf *best = search.elf ? search.elf : elf;

	if (!image)
		return NULL;
	if (has_dwarf(best))
		return dwarf_source_open(image, best, request->symfs);

	struct source *packed =
	        may_ask_system || named_kernel(request) ? open_in_pack(request, image->name) : NULL;

	if (packed && image->identity && same(packed->image->identity, image->identity))
		return packed;
	return open_without_dwarf(image,
	                          may_ask_system && image->identity &&
	                                  same(running_identity(image->name), image->identity));
}

/* The first file of the wanted build, or of any if that is NULL. */
static struct elf *find_file(const struct target_request *request, const char *name,
                             const char *identity)
{
	struct search search = {.identity = identity};
	struct strings paths = {0};
	struct elf *elf = NULL;

	list_files(request, name, &paths);
	for_each (path, &paths) {
		if (identity)
			search_elf(&search, "", *path);
		else if (!elf && !(elf = open_as(*path, IMAGE_MODULE)))
			note("%s", failure());
	}
	vector_free(&paths);
	if (identity && !search.elf)
		search_by_build_id(&search, symfs_root(request));
	if (search.rejected && !search.elf)
		note("%s", search.rejected);
	return identity ? search.elf : elf;
}

static struct source *open_by_name(const struct target_request *request, const char *name)
{
	const char *kernel = named_kernel(request);
	bool may_ask_system = request->is_live || !(kernel || request->symfs);
	bool is_loaded = may_ask_system && module_is_loaded(name);
	enum file_format format = FORMAT_OTHER;

	if (READS_KERNEL_FILES && kernel && !find_format(kernel, &format))
		return NULL;
	if (CONFIG_PACK && format == FORMAT_PACK)
		return open_in_pack(request, name);

	struct elf *elf =
	        CONFIG_MODULES ? find_file(request, name, is_loaded ? running_identity(name) : NULL)
	                       : NULL;

	if (elf)
		return open_file(request, elf, may_ask_system);

	struct source *packed = may_ask_system ? open_in_pack(request, name) : NULL;

	if (packed && (!is_loaded || same(packed->image->identity, running_identity(name))))
		return packed;
	if (!is_loaded) {
		record_failure("no module %s is %s; give its path to -m, or leave -m out if it is "
		               "built in",
		               name,
		               !CONFIG_MODULES  ? "loaded"
		               : may_ask_system ? "loaded or installed"
		                                : "installed for that kernel");
		return NULL;
	}

	struct image *image = running_image_open(name);

	return image ? open_without_dwarf(image, true) : NULL;
}

struct source *module_open(const struct target_request *request)
{
	const char *module = request->module;

	if (!strpbrk(module, "/."))
		return open_by_name(request, module_name(module));
	if (!CONFIG_MODULES) {
		record_failure(
		        "this build of probebox cannot read module files; load the module, and "
		        "give its name to -m");
		return NULL;
	}

	struct elf *elf = open_as(module, IMAGE_MODULE);

	return elf ? open_file(request, elf, request->is_live) : NULL;
}
