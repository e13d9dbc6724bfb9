/* A whole ELF file: headers, notes, relocations, compressed sections, symbols and markers. */
#include "core/binary/elf_image.h"
#include "core/sdt/sdt.h"
#include "tests/lib/fuzz_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_sections(struct elf *elf)
{
	static char buffer[40000];

	for_each (section, &elf->sections) {
		size_t size =
		        section->size < sizeof(buffer) ? (size_t)section->size : sizeof(buffer);

		/* zstd is another program's work, and slow to start. */
		if (section->compression <= 1 &&
		    section_read(section, section->size - size, buffer, size))
			section_read(section, size / 3, buffer, size / 2);
	}
	elf_import_name(elf, elf->imports_start);
}

static void read_symbols(struct image *image)
{
	struct symbols found = {0};
	struct symbol symbol;
	uint64_t cursor = 0;

	for (int i = 0; i < 80 && image->ops->next_function(image, &cursor, &symbol); i++)
		image->ops->symbol_at(image, symbol.address + 1, &symbol);
	image->ops->find(image, "greet", true, &found);
	image->ops->find(image, "*t", true, &found);
	vector_free(&found);
}

static void read_markers(struct image *image)
{
	struct markers markers = {0};
	struct marker_arguments arguments = {0};
	struct arena arena = {0};

	image->ops->markers(image, &markers);
	for_each (marker, &markers)
		marker_arguments(image, marker, &arena, &arguments);
	vector_free(&markers);
	vector_free(&arguments);
	arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < SELFMAG || memcmp(data, ELFMAG, SELFMAG) != 0)
		return 0;

	const char *path = fuzz_file(data, size);
	struct elf *elf = elf_open(path);

	if (!elf)
		return 0;
	read_sections(elf);

	struct image *image =
	        elf_image_open(elf, NULL, elf->is_relocatable ? IMAGE_MODULE : IMAGE_PROGRAM);

	if (image) {
		read_symbols(image);
		read_markers(image);
		elf_image_close(image);
	}
	elf_close(elf);
	return 0;
}
