/*
 * Shows what core/elf and the ELF image make of a file, for comparison with binutils.
 *
 *   elf-show FILE sections            NAME ADDRESS of each allocated section
 *   elf-show FILE bytes SECTION       its contents, read in seeded pieces of random size and order
 *   elf-show FILE imports             NAME ADDRESS of each undefined symbol of a relocatable file
 *   elf-show FILE functions           NAME[@VERSION] ADDRESS SIZE FLAGS of each
 *   elf-show FILE find PATTERN...     the same, for functions and data
 *   elf-show FILE at                  the same, for each hex address on standard input
 *   elf-show FILE image               what the image says of itself
 *   elf-show FILE markers             PROVIDER:NAME OFFSET SEMAPHORE, and how each argument is
 * found
 */
#include "core/binary/elf_image.h"
#include "core/sdt/sdt.h"
#include "tests/lib/check.h"

enum {
	MAX_IMPORT_SPAN = 1 << 16
};

static void show_symbol(const struct symbol *symbol)
{
	printf("%s%s %" PRIx64 " %" PRIu64 " %s%s%s%s\n", symbol->name,
	       symbol->version ? symbol->version : "", symbol->address, symbol->size,
	       symbol->is_function ? "F" : "D", symbol->is_global ? "g" : "",
	       symbol->is_ifunc ? "i" : "", symbol->is_thumb ? "t" : "");
}

static bool show_bytes(struct elf *elf, const char *name)
{
	struct section *section = elf_section(elf, name);
	struct ranges pieces = {0};

	if (!section)
		return fail("no section %s", name);
	for (uint64_t start = 0; start < section->size; start = vector_last(&pieces)->end) {
		uint64_t end =
		        start + 1 + random_below(random_below(2) ? 16 : section->size / 20 + 1);

		*vector_add(&pieces) =
		        (struct range){start, end < section->size ? end : section->size};
	}

	char *bytes = allocate((size_t)section->size);

	while (pieces.count) {
		struct range *piece = &pieces.items[random_below(pieces.count)];

		if (!section_read(section, piece->start, bytes + piece->start,
		                  (size_t)(piece->end - piece->start)))
			return false;
		*piece = pieces.items[--pieces.count];
	}
	return fwrite(bytes, (size_t)section->size, 1, stdout) == 1;
}

static bool show_sections(struct elf *elf)
{
	for_each (section, &elf->sections)
		if (section->is_allocated)
			printf("%s 0x%" PRIx64 "\n", section->name, section->address);
	return true;
}

static bool show_imports(struct elf *elf)
{
	for (uint64_t offset = 0; offset < MAX_IMPORT_SPAN; offset++) {
		const char *name = elf_import_name(elf, elf->imports_start + offset);

		if (name)
			printf("%s 0x%" PRIx64 "\n", name, elf->imports_start + offset);
	}
	return true;
}

static bool show_found(struct image *image, char **patterns)
{
	struct symbols found = {0};

	for (; *patterns; patterns++)
		if (!image->ops->find(image, *patterns, true, &found))
			return false;
	for_each (symbol, &found)
		show_symbol(symbol);
	return true;
}

static bool show_addresses(struct image *image)
{
	char line[32];
	struct symbol symbol;

	while (fgets(line, sizeof(line), stdin))
		if (image->ops->symbol_at(image, strtoull(line, NULL, 16), &symbol))
			show_symbol(&symbol);
		else
			puts("none");
	return true;
}

static bool show_functions(struct image *image)
{
	struct symbol symbol;

	for (uint64_t cursor = 0; image->ops->next_function(image, &cursor, &symbol);)
		show_symbol(&symbol);
	return true;
}

static bool show_image(struct image *image)
{
	struct abilities abilities;

	if (!image->ops->abilities(image, &abilities))
		return false;
	printf("arch=%s\nidentity=%s\nname=%s\nfixed=%d\ngo=%d\ncan=%#" PRIx32 "\n",
	       image->arch->name, image->identity ? image->identity : "",
	       image->name ? image->name : "", image->is_fixed, image->is_go, abilities.can);
	return true;
}

static bool show_markers(struct image *image)
{
	struct markers markers = {0};
	struct arena arena = {0};

	if (!image->ops->markers(image, &markers))
		return false;
	for_each (marker, &markers) {
		struct marker_arguments arguments = {0};
		uint64_t offset;

		if (!image->ops->file_offset(image, marker->address, &offset) ||
		    !marker_arguments(image, marker, &arena, &arguments))
			return false;
		printf("%s:%s %#" PRIx64 " %#" PRIx64, marker->provider, marker->name, offset,
		       marker->semaphore);
		for_each (argument, &arguments)
			printf(" %s%d",
			       argument->location.items->loss ? "lost"
			       : argument->is_float           ? "f"
			       : argument->is_signed          ? "s"
			                                      : "u",
			       8 * argument->size);
		putchar('\n');
	}
	return true;
}

static bool show(struct elf *elf, const char *what, char **words)
{
	if (same(what, "sections"))
		return show_sections(elf);
	if (same(what, "bytes") && *words)
		return show_bytes(elf, *words);
	if (same(what, "imports"))
		return show_imports(elf);

	enum image_kind kind = elf_section(elf, "__param") ? IMAGE_KERNEL : IMAGE_PROGRAM;
	struct image *image = elf_image_open(elf, NULL, elf->is_relocatable ? IMAGE_MODULE : kind);

	if (!image)
		return false;
	if (same(what, "functions"))
		return show_functions(image);
	if (same(what, "find"))
		return show_found(image, words);
	if (same(what, "at"))
		return show_addresses(image);
	if (same(what, "image"))
		return show_image(image);
	return same(what, "markers") ? show_markers(image) : fail("cannot show %s", what);
}

int main(int count, char **words)
{
	const char *seed = getenv("SEED");

	if (count < 3)
		return 2;
	check_state.random = seed ? strtoull(seed, NULL, 0) : 1;

	struct elf *elf = elf_open(words[1]);

	if (elf && show(elf, words[2], words + 3))
		return EXIT_SUCCESS;
	report_failure();
	return EXIT_FAILURE;
}
