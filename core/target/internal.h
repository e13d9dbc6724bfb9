/* What the files of core/target share. A root is a prefix for absolute paths; "" is this system. */
#ifndef CORE_TARGET_INTERNAL_H
#define CORE_TARGET_INTERNAL_H

#include "core/binary/elf_image.h"
#include "core/target/target.h"

#define KERNEL_BTF "/sys/kernel/btf/vmlinux"
#define READS_DEBUG_FILES (CONFIG_DWARF || CONFIG_PACK)

/* Each gives NULL on failure, and leaves the live checks to target_open(). */
struct source *kernel_open(const struct target_request *request);
struct source *module_open(const struct target_request *request);
struct source *program_open(const struct target_request *request);

/* The path that -k or the environment gives, or NULL. */
const char *named_kernel(const struct target_request *request);
/* The pack that is named, or is installed for the running kernel; or NULL, with no failure. */
const char *kernel_pack(const struct target_request *request);
/* What `uname -r` prints. */
const char *running_release(void);
const char *symfs_root(const struct target_request *request);

enum file_format {
	FORMAT_OTHER,
	FORMAT_PACK,
	FORMAT_BTF,
};

/* It is a failure if this build cannot read the format. */
bool find_format(const char *path, enum file_format *format);
/* Refuses a file that is another kind of target, naming the option for that. */
struct elf *open_as(const char *path, enum image_kind kind);
/* The same for a pack. One for a kernel may hold only modules: it then gives the first. */
struct source *open_pack_as(const char *path, enum image_kind kind);
bool suits_running_system(const struct image *image);
bool has_symbols(struct elf *elf);

static inline bool has_dwarf(struct elf *elf)
{
	return CONFIG_DWARF && elf_section(elf, ".debug_info");
}

#define NO_DEBUG_READER                                                                           \
	"this build of probebox cannot read debug information; run `add -D` on a host, and give " \
	"its output to `add -`"

/* The source of a target that has only symbols. The message says why, if a file could cure it. */
#define open_symbols_only(image, ...)                                                   \
	symbol_source_open(image, READS_DEBUG_FILES || CONFIG_BTF ? format(__VA_ARGS__) \
	                                                          : NO_DEBUG_READER)

/* Looks among files for the debug information of one build. */
struct search {
	const char *identity;
	const char *module;   /* the name to ask of a pack */
	struct elf *elf;      /* the best so far: one with DWARF, or else the first with symbols */
	struct source *pack;  /* if one is found before a file with DWARF */
	const char *rejected; /* why the first file that is there was of no use */
};

bool search_is_over(const struct search *search);
/* Each does nothing once the search is over, or if there is no such file. */
void search_elf(struct search *search, const char *root, const char *path);
void search_pack(struct search *search, const char *root, const char *path);
void search_by_build_id(struct search *search, const char *root);
/*
 * Looks for the debug file or pack of `elf`, which is at `path` under the root. It is a failure if
 * the file that it names is from another build, and no right one is found.
 */
bool search_for_file(struct search *search, struct elf *elf, const char *root, const char *path);
/* The same for a file that was opened by its path on this system, inside the root or not. */
bool search_beside(struct search *search, struct elf *elf, const char *root);

/*
 * The absolute path with no links, as a process with that root would resolve it. A relative one
 * starts at the working directory, or at the root if that is not "". NULL on failure.
 */
const char *resolve_path(const char *root, const char *path);
/* What follows the root in a path of this system that leads into it; else NULL. */
const char *path_inside(const char *root, const char *path);

#endif
