/* Markers' arguments, for each architecture; and the same bytes as notes. */
#include <elf.h>

#include "core/elf/notes.h"
#include "core/sdt/sdt.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool find(struct image *image, const char *pattern, bool with_data, struct symbols *found)
{
	(void)image;
	if (with_data && *pattern == 's')
		*vector_add(found) = (struct symbol){.name = pattern, .address = UINT64_MAX - 8};
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct image_ops operations = {.find = find};
	static const uint16_t targets[][2] = {
	        {EM_ARM, 4}, {EM_AARCH64, 8}, {EM_RISCV, 8}, {EM_X86_64, 8}, {EM_386, 4}};
	struct notes notes = {(const char *)data, size, size % 2}, contents;
	struct marker_arguments arguments = {0};
	struct arena arena = {0};
	struct text text = {0};

	while (notes_next(&notes, "stapsdt", 3, &contents))
		if (contents.bytes + contents.size > (const char *)data + size)
			abort();
	text_add_bytes(&text, data, size);
	for (size_t i = 0; i < COUNT_OF(targets); i++) {
		struct image image = {.ops = &operations,
		                      .arch = arch_find(targets[i][0], targets[i][1])};
		struct marker marker = {
		        .provider = "", .name = "", .arguments = text_string(&text)};

		marker_arguments(&image, &marker, &arena, &arguments);
	}
	vector_free(&arguments);
	vector_free(&text);
	arena_release(&arena);
	return 0;
}
