/* Finding the debug file or the pack of one build, and never taking another build's. */
#include "core/target/internal.h"

static void reject(struct search *search)
{
	detail("%s", failure());
	if (!search->rejected)
		search->rejected = duplicate(failure());
}

static bool is_wanted(struct search *search, const char *path, const char *identity)
{
	return same(identity, search->identity) ||
	       fail("%s is from another build: its build-id is %s, not %s", path,
	            identity ? identity : "missing",
	            search->identity ? search->identity : "missing");
}

bool search_is_over(const struct search *search)
{
	return search->pack || (search->elf && has_dwarf(search->elf));
}

/* Where the file is on this system, or NULL if there is no point in opening it. */
static const char *locate(const struct search *search, const char *root, const char *path)
{
	if (search_is_over(search) || !(path = resolve_path(root, path)))
		return NULL;
	path = format("%s%s", root, path);
	return is_regular_file(path) ? path : NULL;
}

static const char *identity_of(struct elf *elf)
{
	struct image *kernel = NULL;

	if (!elf->build_id && !elf->is_relocatable)
		kernel = elf_image_open(elf, NULL, IMAGE_KERNEL);
	if (!kernel)
		return elf->build_id;
	elf_image_close(kernel);
	return kernel->identity;
}

/* With no build-id to go by, only a .gnu_debuglink's checksum can vouch for a file. */
static void try_elf(struct search *search, const char *root, const char *path,
                    const uint32_t *checksum)
{
	if (!(search->identity || checksum) || !(path = locate(search, root, path)))
		return;

	struct elf *elf = elf_open(path);
	bool matches =
	        elf && (search->identity ? is_wanted(search, path, identity_of(elf))
	                                 : elf_has_checksum(elf, *checksum) ||
	                                           fail("%s is from another build: its checksum is "
	                                                "not %08" PRIx32,
	                                                path, *checksum));

	if (!matches)
		reject(search);
	if (matches && (has_dwarf(elf) || (!search->elf && has_symbols(elf))))
		search->elf = elf;
	else if (elf)
		elf_close(elf);
}

void search_elf(struct search *search, const char *root, const char *path)
{
	try_elf(search, root, path, NULL);
}

void search_pack(struct search *search, const char *root, const char *path)
{
	if (!CONFIG_PACK || !search->identity || !(path = locate(search, root, path)))
		return;

	struct source *pack = pack_source_open(path, search->module);

	if (pack && is_wanted(search, path, pack->image->identity))
		search->pack = pack;
	else
		reject(search);
}

void search_by_build_id(struct search *search, const char *root)
{
	if (!search->identity)
		return;
	search_elf(search, root, build_id_path("", search->identity, ".debug"));
	search_pack(search, root, build_id_path("", search->identity, ".pack"));
}

static void search_by_link(struct search *search, struct elf *elf, const char *root,
                           const char *path)
{
	static const char *const layouts[][2] = {{"", ""}, {"", ".debug/"}, {"/usr/lib/debug", ""}};
	struct section *section = elf_section(elf, ".gnu_debuglink");
	struct text link = {0};

	if (section && section->size > sizeof(uint32_t) && section_load(section, &link)) {
		uint32_t checksum =
		        (uint32_t)load_integer(link.items + link.count - sizeof(checksum),
		                               sizeof(checksum), elf->big_endian);

		for (size_t i = 0; i < COUNT_OF(layouts); i++) {
			const char *place =
			        format("%s%s%s", layouts[i][0], path_beside(path, layouts[i][1]),
			               base_name(link.items));

			if (!same(place, path))
				try_elf(search, root, place, &checksum);
		}
	}
	vector_free(&link);
}

/* Debian keeps the debug file of /usr/lib/modules/.../x.ko.xz as .../debug/lib/modules/.../x.ko. */
static void search_by_name(struct search *search, const char *root, const char *path)
{
	const char *module_end = strstr(base_name(path), ".ko.");
	const char *plain = module_end ? copy_string(path, (size_t)(module_end - path) + 3) : path;
	const char *unmerged = after_prefix(plain, "/usr");

	search_elf(search, root, format("%s.debug", plain));
	search_elf(search, root, format("/usr/lib/debug%s.debug", plain));
	search_elf(search, root, format("/usr/lib/debug%s", plain));
	if (unmerged)
		search_elf(search, root, format("/usr/lib/debug%s", unmerged));
	search_pack(search, root, format("%s.pack", plain));
}

bool search_for_file(struct search *search, struct elf *elf, const char *root, const char *path)
{
	search->identity = elf->build_id;
	if (!READS_DEBUG_FILES || has_dwarf(elf) || search_is_over(search))
		return true;
	search->rejected = NULL;
	search_by_build_id(search, root);
	search_by_link(search, elf, root, path);

	const char *refusal = search->rejected;

	search_by_name(search, root, path);
	/* A host may have the debug file of a program in a sysroot or a container. */
	if (*root)
		search_by_build_id(search, "");
	if (refusal && !search->elf && !search->pack)
		return fail(
		        "cannot use the debug file of %s: %s; install the right one, or remove it",
		        elf->path, refusal);
	if (search->rejected && !search_is_over(search))
		note("%s", search->rejected);
	return true;
}

bool search_beside(struct search *search, struct elf *elf, const char *root)
{
	if (!READS_DEBUG_FILES || has_dwarf(elf))
		return true;

	const char *inside = *root ? path_inside(root, elf->path) : NULL;

	if (inside)
		return search_for_file(search, elf, root, inside);

	const char *path = resolve_path("", elf->path);

	search->identity = elf->build_id;
	if (*root)
		search_by_build_id(search, root);
	return path && search_for_file(search, elf, "", path);
}
