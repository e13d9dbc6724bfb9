#include "core/value/global.h"

#include "core/base/file.h"
#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"

static bool is_between(struct image *image, const char *first, const char *last, uint64_t address)
{
	struct range range;

	return image_address(image, first, &range.start) &&
	       image_address(image, last, &range.end) && range_holds(range, address);
}

bool module_load_address(struct image *module, uint64_t address, uint64_t *loaded)
{
	struct text text = {0};
	const char *section;
	uint64_t start;
	bool succeeded =
	        module->ops->section_at &&
	        module->ops->section_at(module, address, &section, &start) &&
	        read_text(format("/sys/module/%s/sections/%s", module->name, section), &text) &&
	        scan_number(text_string(&text), 16, loaded) && *loaded;

	vector_free(&text);
	if (!succeeded)
		return fail("/sys/module does not show where %s is loaded; set "
		            "kernel.kptr_restrict to 1",
		            module->name);
	*loaded += address - start;
	return true;
}

/* @NAME means the first NAME that kallsyms has, and kallsyms often has no data of loaded modules.
 */
static bool is_found_by_name(struct image *module, const char *name, bool is_loaded)
{
	struct image *running = running_image_open(NULL);
	struct symbol symbol;
	size_t count = running ? image_count_symbols(running, name, &symbol) : 0;

	return is_loaded ? count == 1 && same(symbol.module, module->name) : count == 0;
}

static const char *module_data_fetch(struct fetcher *fetcher, struct image *module,
                                     uint64_t address, enum loss *loss)
{
	bool is_live = fetcher->target->is_live,
	     is_loaded = is_live && module_is_loaded(module->name);
	const char *section = "";
	struct symbol symbol;
	uint64_t start, loaded;

	if (module->ops->section_at)
		module->ops->section_at(module, address, &section, &start);
	*loss = has_suffix(section, "percpu")    ? LOSS_PER_CPU
	        : after_prefix(section, ".init") ? LOSS_FREED
	                                         : LOSS_NONE;
	if (*loss)
		return NULL;
	if (module->ops->symbol_at(module, address, &symbol) &&
	    image_count_symbols(module, symbol.name, NULL) == 1 &&
	    (!is_live || is_found_by_name(module, symbol.name, is_loaded)))
		return format("@%s+%" PRIu64, symbol.name, address - symbol.address);
	if (is_loaded && module_load_address(module, address, &loaded)) {
		fetcher->uses_load_addresses = true;
		return format("@%#" PRIx64, loaded);
	}
	*loss = LOSS_NO_SYMBOL;
	return NULL;
}

const char *kernel_data_fetch(struct fetcher *fetcher, struct image *image, uint64_t address,
                              enum loss *loss)
{
	uint64_t anchor;

	if (image->kind == IMAGE_MODULE)
		return CONFIG_MODULES ? module_data_fetch(fetcher, image, address, loss) : NULL;
	/* The address of a per-CPU variable is that of a template, which no CPU uses. */
	if (is_between(image, "__per_cpu_start", "__per_cpu_end", address))
		*loss = LOSS_PER_CPU;
	else if (!fetcher->at_boot && is_between(image, "__init_begin", "__init_end", address))
		*loss = LOSS_FREED;
	else if (!image_address(image, KERNEL_ANCHOR, &anchor))
		*loss = LOSS_NO_SYMBOL;
	else /* Without CONFIG_KALLSYMS_ALL, the kernel does not know data by name. */
		return format("@" KERNEL_ANCHOR "%+" PRId64, (int64_t)(address - anchor));
	return NULL;
}
