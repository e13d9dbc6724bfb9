#include "core/plan/anchor.h"

#include "core/kernel/running.h"

/* Older kernels cut longer names, and some strip LLVM's suffix, before they compare. */
enum {
	LONGEST_KALLSYMS_NAME = 127
};

static bool is_good_anchor(struct image *image, const struct symbol *symbol)
{
	return symbol->name && strlen(symbol->name) <= LONGEST_KALLSYMS_NAME &&
	       !strstr(symbol->name, ".llvm.") &&
	       image_count_symbols(image, symbol->name, NULL) == 1;
}

/* A module's sections move apart, so its anchor is the nearest good one in the same section. */
static bool find_module_anchor(struct image *image, uint64_t address, struct symbol *anchor)
{
	struct range section = {0, address + 1};
	struct symbol symbol;
	const char *name;

	if (!image->ops->section_at ||
	    !image->ops->section_at(image, address, &name, &section.start))
		return false;
	anchor->name = NULL;
	for (uint64_t cursor = 0; image->ops->next_function(image, &cursor, &symbol);) {
		symbol.name = duplicate(symbol.name);
		if (range_holds(section, symbol.address) && is_good_anchor(image, &symbol)) {
			*anchor = symbol;
			section.start = symbol.address;
		}
	}
	return anchor->name;
}

bool anchor_site(const struct site *site, struct definition *definition)
{
	struct image *image = site->function->image;
	struct symbol anchor = site_symbol(site);

	definition->is_return = site->kind == SITE_RETURN_PROBE;
	definition->semaphore = site->marker ? site->marker->semaphore : 0;
	if (image->kind == IMAGE_PROGRAM) {
		definition->path = image->name;
		return image->ops->file_offset(image, site->address, &definition->offset);
	}
	definition->module = image->kind == IMAGE_MODULE ? image->name : anchor.module;
	if (!is_good_anchor(image, &anchor)) {
		struct image *owner = anchor.module && image->kind == IMAGE_KERNEL
		                              ? running_image_open(anchor.module)
		                              : image;
		bool is_found =
		        definition->module
		                ? owner && (is_good_anchor(owner, &anchor) ||
		                            (CONFIG_MODULES &&
		                             find_module_anchor(owner, site->address, &anchor)))
		                : image_count_symbols(image, KERNEL_ANCHOR, &anchor) &&
		                          anchor.address <= site->address;

		if (!is_found && same(image->path, KALLSYMS) && !running_addresses_are_real())
			return fail("%s has a namesake, and %s", site_label(site), failure());
		if (!is_found)
			return fail("%s has a namesake, and no other symbol can stand in for it",
			            site_label(site));
	}
	definition->symbol = anchor.name;
	definition->offset = site->address - anchor.address;
	return true;
}

bool anchored_address(struct image *image, const struct definition *definition, uint64_t *address)
{
	if (definition->path)
		return image->ops->address_of &&
		       image->ops->address_of(image, definition->offset, address);
	if (!definition->symbol || !image_address(image, definition->symbol, address))
		return false;
	*address += definition->offset;
	return true;
}
