/* The debug source of last resort: a function is a symbol, with no lines and no variables. */
#include "core/source/source.h"

static const char *lack_of(const struct source *source, const struct symbol *symbol)
{
	if (!HAS_DEBUG_SOURCE || source->lacks_variables)
		return source->lacks_variables;
	if (symbol->module && source->image->kind == IMAGE_KERNEL)
		return format("it is in a module; add -m %s", symbol->module);
	return source->part ? "it is not in the part that was packed; pack it too"
	                    : "no debug information was found for it: it may be assembler, or "
	                      "built without -g";
}

void function_from_symbol(struct source *source, const struct symbol *symbol,
                          struct function *function)
{
	function_start(source, function);
	function->id = symbol->address;
	function->symbol = *symbol;
	struct scope *own = vector_add(&function->scopes);

	function->lacks_variables = lack_of(source, symbol);
	own->name = symbol->name;
	own->entry.address = symbol->address;
	*vector_add(&own->ranges) = (struct range){symbol->address, symbol->address + symbol->size};
}

/* Callers turn to the image's symbols for whatever a source does not describe: here, everything. */
static bool search(struct source *source, const struct query *query, struct function_ids *found)
{
	(void)source, (void)query, (void)found;
	return true;
}

static bool search_address(struct source *source, uint64_t address, struct function_ids *found)
{
	(void)source, (void)address, (void)found;
	return true;
}

struct source *symbol_source_open(struct image *image, const char *lack)
{
	static const struct source_ops ops = {.search = search, .search_address = search_address};
	struct source *source = allocate(sizeof(*source));

	*source = (struct source){&ops, image, image->path, .lacks_lines = lack,
	                          .lacks_variables = lack};
	return source;
}
