#include "core/image/lookup.h"

bool symbol_name_fits(const char *pattern, const char *name)
{
	static struct text clone_pattern;

	if (glob_matches(pattern, name))
		return true;
	if (!strchr(name, '.'))
		return false;
	clone_pattern.count = 0;
	text_append(&clone_pattern, pattern);
	text_append(&clone_pattern, ".*");
	return glob_matches(clone_pattern.items, name);
}

bool symbol_is_padding(const char *name)
{
	return *name == '_' && (after_prefix(name, "__pfx_") || after_prefix(name, "__cfi_"));
}

const struct symbols *image_namesakes(struct image *image, const char *name)
{
	static struct symbols symbols;
	size_t kept = 0;

	symbols.count = 0;
	if (!image || !image->ops->find(image, name, true, &symbols))
		return NULL;
	for_each (symbol, &symbols)
		if (same(symbol->name, name))
			symbols.items[kept++] = *symbol;
	symbols.count = kept;
	return &symbols;
}

size_t image_count_symbols(struct image *image, const char *name, struct symbol *best)
{
	const struct symbols *symbols = image_namesakes(image, name);

	if (!symbols)
		return 0;
	for_each (symbol, symbols)
		if (best && (symbol == symbols->items || symbol->is_global))
			*best = *symbol;
	return symbols->count;
}

bool image_symbol(struct image *image, const char *name, struct symbol *symbol)
{
	return image_count_symbols(image, name, symbol);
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
	if (CONFIG_ARCH_RISCV && image->kind == IMAGE_MODULE && image->ops->file_offset &&
	    image->arch->has_probe_quirks) {
		/* A file cannot tell whether its kernel has these; allowing for them is safe. */
		abilities->can &= ~(uint32_t)CAN_QUIRKS;
		return true;
	}
	return image->kind == IMAGE_PROGRAM || !image->ops->abilities ||
	       image->ops->abilities(image, abilities);
}
