#include "core/image/lookup.h"

#include <elf.h>

size_t image_count_symbols(struct image *image, const char *name, struct symbol *first)
{
	struct symbols symbols = {0};
	size_t count = 0;

	if (image->ops->find(image, name, true, &symbols))
		for_each (symbol, &symbols)
			if (same(symbol->name, name) && count++ == 0 && first)
				*first = *symbol;
	vector_free(&symbols);
	return count;
}

bool image_address(struct image *image, const char *name, uint64_t *address)
{
	struct symbol symbol = {0};
	bool is_found = image_symbol(image, name, &symbol);

	*address = symbol.address;
	return is_found;
}

bool image_abilities(struct image *image, struct abilities *abilities)
{
	abilities->can = CAN_ALL;
	if (image->kind == IMAGE_MODULE && image->ops->file_offset &&
	    image->arch->machine == EM_RISCV) {
		/* A file cannot tell if its kernel has these quirks, and allowing for them harms
		 * none. */
		abilities->can &= ~(uint32_t)CAN_QUIRKS;
		return true;
	}
	return image->kind == IMAGE_PROGRAM || !image->ops->abilities ||
	       image->ops->abilities(image, abilities);
}
