/* The kernel: the file that was named, or the best that this system has for the running one. */
#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"
#include "core/target/internal.h"

const char *named_kernel(const struct target_request *request)
{
	const char *path = request->kernel || !READS_KERNEL_FILES ? request->kernel
	                                                          : getenv("PROBEBOX_VMLINUX");

	if (!path || !*path)
		return NULL;
	/* A build tree stands for its vmlinux. */
	const char *built = READS_KERNEL_FILES ? format("%s/vmlinux", path) : NULL;

	return built && is_regular_file(built) ? built : path;
}

static void search_places(struct search *search, const char *root, bool only_packs)
{
	/* The release goes between the two parts. */
	static const char *const places[][2] = {
	        {"/boot/vmlinux-", ""},
	        {"/usr/lib/debug/boot/vmlinux-", ""},
	        {"/usr/lib/debug/lib/modules/", "/vmlinux"},
	        {"/lib/modules/", "/vmlinux"},
	        {"/lib/modules/", "/build/vmlinux"},
	};

	search->identity = running_identity(NULL);
	if (!search->identity)
		return;
	if (!only_packs)
		search_elf(search, "", "vmlinux");
	search_pack(search, "", "vmlinux.pack");
	if (search->rejected)
		note("%s", search->rejected);
	if (!only_packs)
		search_elf(search, root, build_id_path("", search->identity, ".debug"));
	search_pack(search, root, build_id_path("", search->identity, ".pack"));
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		const char *path = format("%s%s%s", places[i][0], running_release(), places[i][1]);

		if (!only_packs)
			search_elf(search, root, path);
		search_pack(search, root, format("%s.pack", path));
	}
}

const char *kernel_pack(const struct target_request *request)
{
	const char *path = named_kernel(request);
	struct search search = {0};
	enum file_format format;

	if (path)
		return find_format(path, &format) && format == FORMAT_PACK ? path : NULL;
	search_places(&search, symfs_root(request), true);
	return search.pack ? search.pack->path : NULL;
}

/* BTF alone has no symbols. Offline, it makes up its own. */
static struct source *open_bare_btf(const struct target_request *request, const char *path)
{
	struct image *image = request->is_live ? running_image_open(NULL) : NULL;

	return image || !request->is_live ? btf_source_open(image, path, NULL) : NULL;
}

static struct source *open_elf(const struct target_request *request, struct elf *elf,
                               struct elf *debug_file)
{
	struct elf *best = debug_file ? debug_file : elf;
	struct image *image = elf_image_open(elf, debug_file, IMAGE_KERNEL);
	bool has_btf = CONFIG_BTF && elf_section(elf, ".BTF");

	if (!image)
		return NULL;
	if (!has_symbols(best) && !has_symbols(elf)) {
		if (!has_btf)
			record_failure("%s is stripped; use the vmlinux at the top of the kernel's "
			               "build tree, or in its debug package",
			               elf->path);
		else if (!request->is_live || !image->identity || suits_running_system(image))
			return open_bare_btf(request, elf->path);
		return NULL;
	}
	if (has_dwarf(best))
		return dwarf_source_open(image, best, request->symfs);
	if (has_btf)
		return btf_source_open(image, elf->path, NULL);
	return open_symbols_only(image,
	                         "%s has no debug information; build the kernel with "
	                         "CONFIG_DEBUG_INFO, or use the vmlinux in its debug package",
	                         elf->path);
}

static struct source *open_named(const struct target_request *request, const char *path)
{
	struct search search = {0};
	enum file_format format;

	if (!READS_KERNEL_FILES) {
		record_failure("%s: %s", path, NO_DEBUG_READER);
		return NULL;
	}
	if (!find_format(path, &format))
		return NULL;
	if (CONFIG_PACK && format == FORMAT_PACK)
		return open_pack_as(path, IMAGE_KERNEL);
	if (CONFIG_BTF && format == FORMAT_BTF)
		return open_bare_btf(request, path);

	struct elf *elf = open_as(path, IMAGE_KERNEL);

	if (!elf || !search_beside(&search, elf, symfs_root(request)))
		return NULL;
	return search.pack ? search.pack : open_elf(request, elf, search.elf);
}

struct source *kernel_open(const struct target_request *request)
{
	const char *path = named_kernel(request);
	struct search search = {0};

	if (path)
		return open_named(request, path);
	if (READS_DEBUG_FILES)
		search_places(&search, symfs_root(request), false);
	if (search.pack)
		return search.pack;
	if (READS_DEBUG_FILES && search.elf)
		return open_elf(request, search.elf, NULL);
	if (request->symfs && !request->is_live) {
		record_failure("%s has no file of the running kernel; name the kernel with -k",
		               request->symfs);
		return NULL;
	}

	struct image *image = running_image_open(NULL);

	if (!image)
		return NULL;
	if (CONFIG_BTF && is_regular_file(KERNEL_BTF))
		return btf_source_open(image, KERNEL_BTF, NULL);
	return open_symbols_only(image,
	                         "no debug information was found for the running kernel%s%s; give "
	                         "its vmlinux or a pack with -k",
	                         search.rejected ? ", since " : "",
	                         search.rejected ? search.rejected : "");
}
