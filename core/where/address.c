#include "core/where/address.h"

static size_t symbol_length(const char *string)
{
	size_t length = 0;

	while (is_name_character(string[length]) || (length && string[length] == '.'))
		length++;
	return length;
}

/* " [name]", in which newer kernels put a build-id after the name. */
static const char *scan_module(const char *string, struct address *address)
{
	const char *name = string + strspn(string, " ");

	if (*name++ != '[' || is_digit(*name))
		return string;
	size_t length = strcspn(name, " ]");
	const char *end = strchr(name, ']');

	if (!end || !name_length(name))
		return string;
	address->module = copy_string(name, length);
	return end + 1;
}

const char *address_scan(const char *string, struct address *address)
{
	size_t length = is_digit(*string) ? 0 : symbol_length(string);
	const char *end = string + length;

	*address = (struct address){0};
	if (!length)
		end = scan_number(string, 16, &address->offset);
	else if (*end == '+')
		end = scan_number(end + 1, 0, &address->offset);
	if (end && length && *end == '/')
		end = scan_number(end + 1, 0, &address->size);
	if (!end || is_name_character(*end))
		return NULL;
	address->text = copy_string(string, (size_t)(end - string));
	/* ffffffff81000000 reads as a name too. */
	if (length >= 8 && string + strspn(string, "0123456789abcdefABCDEF") == end)
		scan_number(string, 16, &address->offset);
	else if (length)
		address->symbol = copy_string(string, length);
	return scan_module(end, address);
}

static bool is_assembler(struct source *source, const struct symbol *symbol)
{
	struct function function;

	if (source->lacks_lines)
		return false;
	bool is_loaded = function_load_at(source, symbol->address, &function);
	const char *file =
	        is_loaded && function.rows.count ? function.rows.items->source.file : NULL;

	function_release(&function);
	return is_loaded && (!file || has_suffix(file, ".S"));
}

/*
 * A kernel gives as the size the distance to its next symbol, so padding is included: after the
 * last function of a module, up to a page of it. So is the EFI stub, whose symbols it lacks.
 * Assembler may have a label inside, or no size.
 */
static bool has_size(struct source *source, const struct symbol *symbol, uint64_t size)
{
	enum {
		MAX_ALIGNMENT = 64,
		MAX_PAGE = 64 << 10,
	};
	struct image *image = source->image;
	struct symbol next;

	if (!size || size == symbol->size || !symbol->size || !symbol->is_function)
		return true;
	if (size < symbol->size)
		return is_assembler(source, symbol);
	for (unsigned gap = 0; gap < MAX_ALIGNMENT; gap++)
		if (image->ops->symbol_at(image, symbol->address + symbol->size + gap, &next) &&
		    next.is_function && next.address != symbol->address)
			return next.address >= symbol->address + size ||
			       image->kind == IMAGE_MODULE || after_prefix(next.name, "__efistub_");
	return size - symbol->size < MAX_PAGE;
}

static bool find_symbol(struct source *source, const struct address *address, struct symbol *found)
{
	struct image *image = source->image;
	struct symbols candidates = {0};
	struct text others = {0};
	size_t count = 0;

	/* A label in assembler, such as entry_SYSCALL_64_after_hwframe, is no function. */
	if (!image->ops->find(image, address->symbol, false, &candidates) ||
	    (!candidates.count && !image->ops->find(image, address->symbol, true, &candidates)))
		return false;
	for_each (candidate, &candidates) {
		if (!same(candidate->name, address->symbol) ||
		    (count && candidate->address == found->address))
			continue;
		text_add(&others, "%s%#" PRIx64 " of size %#" PRIx64, others.count ? ", " : "",
		         candidate->address, candidate->size);
		/* A call that never returns may be the last instruction. */
		if (has_size(source, candidate, address->size) &&
		    (!candidate->size || address->offset < candidate->size + address->is_frame)) {
			*found = *candidate;
			count++;
		}
	}
	if (!others.count)
		record_failure("%s has no function %s%s", image->path, address->symbol,
		               image->kind == IMAGE_KERNEL
		                       ? "; if a module has it, name that with -m"
		                       : "");
	else if (!count)
		record_failure("%s does not fit %s, where it is at %s; is the file from another "
		               "build? If not, leave out /SIZE",
		               address->text, image->path, others.items);
	else if (count > 1)
		record_failure("%s is ambiguous: it is at %s; add /SIZE, or give the address",
		               address->text, others.items);
	vector_free(&candidates);
	vector_free(&others);
	return count == 1;
}

/* -m holds for an address that is typed with no module, and not for one from a log. */
static struct source *open_source(const struct target_request *target, const char *module,
                                  bool is_from_log)
{
	bool is_for_option = target->module && !is_from_log;
	struct source *source = is_for_option ? target_open(target) : NULL;

	if (is_for_option && (!source || !module))
		return source;
	source = target_open_module(target, module);
	if (!source && module && is_from_log)
		record_failure("module %s was not found; give its .ko file to -m", module);
	return source;
}

static bool load_function(struct place *place, const struct address *address)
{
	struct routine *routine = &place->routine;
	struct function *function = &routine->function;
	struct source *source = place->source;

	if (function->source == source && scope_holds(function->scopes.items, place->address))
		return true;
	routine_release(routine);
	if (function_load_at(source, place->address, function))
		return true;
	routine_release(routine);
	if (!address->symbol)
		return !source->image->is_fixed &&
		       fail("%s; it moves when it is loaded, so give SYMBOL+OFFSET", failure());
	if (place->symbol.size)
		return false;
	/* A label outside any function. */
	function_from_symbol(source, &place->symbol, function);
	return true;
}

/* A frame that an exception interrupted has the address of its own instruction. */
static bool follows_call(struct place *place)
{
	const struct outline *outline = function_outline(&place->routine.function);
	const struct step *step = outline ? outline_step(outline, place->address + 1) : NULL;

	return !step || step == outline->items || step[-1].flow == FLOW_CALL ||
	       step[-1].flow == FLOW_PAD;
}

bool place_find(struct place *place, const struct target_request *target,
                const struct address *address)
{
	struct source *source = open_source(target, address->module, address->is_logged);

	place->source = source;
	place->symbol = (struct symbol){0};
	if (!source || (address->symbol && !find_symbol(source, address, &place->symbol)))
		return false;
	struct image *image = source->image;

	place->address = place->symbol.address + address->offset;
	if (!address->symbol &&
	    !image->ops->symbol_at(image, place->address - address->is_frame, &place->symbol))
		place->symbol = (struct symbol){0};
	/* The Thumb bit of a return address. */
	if (place->symbol.is_thumb)
		place->address &= ~(uint64_t)1;
	place->is_call = address->is_frame && place->address != place->symbol.address;
	place->address -= place->is_call;
	if (!load_function(place, address))
		return false;
	if (place->is_call && !follows_call(place)) {
		place->is_call = false;
		place->address++;
	}
	return true;
}
