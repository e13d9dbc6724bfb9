/* Moving or refusing an address by the rules of the kernel and the CPU. */
#include "core/site/place.h"
#include "core/kernel/running.h"

#include "core/kernel/tracefs.h"

static void skip(struct site_search *search, struct site *site, const char *reason)
{
	site->function = &search->function;
	strings_add_new(&search->skipped, format("%s: %s", site_label(site), reason));
}

static void keep(struct site_search *search, struct site *site)
{
	site->function = &search->function;
	*vector_add(&search->sites) = *site;
}

const char *symbol_refusal(struct image *image, const struct symbol *symbol, bool is_live,
                           bool at_boot)
{
	if (image->kind == IMAGE_PROGRAM)
		return symbol->is_thumb
		               ? format("the instruction there %s", obstacle_text(OBSTACLE_THUMB))
		               : NULL;
	if (image->kind == IMAGE_KERNEL && !symbol->name)
		return "it has no symbol, as when another definition replaced a weak one";
	switch (image->ops->barrier && symbol->name ? image->ops->barrier(image, symbol)
	                                            : BARRIER_NONE) {
	case BARRIER_BLACKLISTED:
		return "the kernel's kprobe blacklist has it; probe a caller";
	case BARRIER_NOTRACE:
		return "it is notrace; probe a caller, or build with "
		       "CONFIG_KPROBE_EVENTS_ON_NOTRACE";
	case BARRIER_INIT:
		if (image->kind == IMAGE_KERNEL)
			return at_boot ? NULL
			               : "init code is freed after boot; probe it with add "
			                 "--cmdline";
		return is_live && module_is_loaded(image->name)
		               ? "the module's init code is freed; unload it, add the probe, and "
		                 "load it again"
		               : NULL;
	case BARRIER_UNSEEN:
		return UNSEEN_PUSH;
	case BARRIER_EXIT:
		return "built-in exit code never runs";
	default:
		return NULL;
	}
}

static const char *function_refusal(struct site_search *search)
{
	const struct symbol *symbol = &search->function.symbol;
	struct image *image = search->source->image;
	const char *refusal =
	        symbol_refusal(image, symbol, search->target->is_live, search->options.at_boot);

	if (CONFIG_MODULES && !refusal && image->kind == IMAGE_MODULE &&
	    !search->options.is_quiet && !search->sites.count && symbol->name &&
	    image->ops->barrier && image->ops->barrier(image, symbol) == BARRIER_INIT)
		note("%s is init code: enable the probe before %s is loaded", symbol->name,
		     image->name);
	return refusal;
}

static bool can_kretprobe(const struct site_search *search)
{
	struct image *image = search->source->image;
	struct abilities abilities;

	if (image->kind == IMAGE_MODULE && search->target->is_live)
		return running_abilities(&abilities) && (abilities.can & CAN_KRETPROBE);
	return image_abilities(image, &abilities) && (abilities.can & CAN_KRETPROBE);
}

/* With no instructions to read, a boundary is certain only where the kernel or the CPU ensures it.
 */
static const char *place_unseen(struct site_search *search, struct site *site, bool is_vouched)
{
	const struct image *image = search->source->image;
	const struct symbol *symbol = &search->function.symbol;
	bool has_thumb = arch_has_thumb(image->arch);
	bool is_kernel = image->kind != IMAGE_PROGRAM;

	uint64_t pad_end = function_pad_end(&search->function);

	if (site->address >= symbol->address && site->address <= pad_end) {
		site->address = pad_end;
		return NULL;
	}
	if (is_vouched)
		return NULL;
	if (image->arch->has_fixed_width && !symbol->is_thumb)
		return site->address % 4 ? "that is inside an instruction" : NULL;
	if (is_kernel && !has_thumb)
		return NULL;
	return format(
	        "nothing can verify that an instruction starts there (%s); resolve the probe on a "
	        "host with add -D",
	        failure());
}

/* `is_vouched`: the compiler said that an instruction starts there. */
static bool place(struct site_search *search, struct site *site, bool is_vouched)
{
	const char *refusal = function_refusal(search);
	const struct outline *outline = refusal ? NULL : function_outline(&search->function);
	bool is_later = false;

	site->address = site->at.address;
	if (CONFIG_DECODE && outline) {
		const struct step *step = outline_place(outline, site->address);

		if (!step) {
			refusal = failure();
		} else {
			site->address = step->address;
			/* Passing over instructions that change no variable changes no answer. */
			while (step->address > site->at.address && step[-1].is_inert)
				step--;
			is_later = step->address > site->at.address;
		}
	} else if (!refusal) {
		refusal = place_unseen(search, site, is_vouched);
		is_later = site->address > site->at.address;
	}
	if (refusal) {
		skip(search, site, refusal);
		return false;
	}
	if (is_later) {
		site->wanted = site->at;
		site->at = (struct moment){site->address, 0};
	}
	return true;
}

/* A branch that takes no probe, and has no room for one before it, gets one on each way on. */
static bool place_both_ways(struct site_search *search, struct site *site)
{
	const struct outline *outline = CONFIG_DECODE ? function_outline(&search->function) : NULL;
	const struct step *ways[2];

	if (!outline || outline_place(outline, site->at.address) ||
	    !outline_place_both_ways(outline, site->at.address, ways) || function_refusal(search))
		return false;
	for (size_t i = 0; i < COUNT_OF(ways); i++) {
		site->address = ways[i]->address;
		keep(search, site);
	}
	return true;
}

void place_inside(struct site_search *search, struct site *site)
{
	struct function *function = &search->function;

	/*
	 * Unoptimised code describes only the slots that its prologue fills. Go's prologue starts
	 * again when it has grown the stack.
	 */
	bool skips_prologue = (search->options.reads_variables && !function->is_optimized) ||
	                      function->image->is_go;

	if (HAS_DEBUG_SOURCE && skips_prologue && function->rows.count &&
	    site->at.address >= function->symbol.address &&
	    site->at.address < function_prologue_end(function))
		site->at = (struct moment){function_prologue_end(function), 0};
	if (!place_both_ways(search, site) && place(search, site, true))
		keep(search, site);
}

void place_offset(struct site_search *search, struct site *site, uint64_t address)
{
	struct function *function = &search->function;
	const struct symbol *symbol = &function->symbol;

	site->scope = function_scope_at(function, address);
	site->owner = scope_owner(function, site->scope);
	site->address = address;
	site->at = (struct moment){address, LAST_VIEW};
	if (search->point->kind == POINT_OFFSET && symbol->size &&
	    search->point->offset >= symbol->size) {
		strings_add(&search->skipped, format("%s is only %" PRIu64 " bytes long",
		                                     symbol->name, symbol->size));
	} else if (place(search, site, false)) {
		keep(search, site);
		if (site->address != address && !search->options.is_quiet)
			note("%s cannot take a probe that always fires; moved to %s",
			     search->point->text, site_label(site));
	}
}

static const char *kretprobe_refusal(struct site_search *search)
{
	if (!can_kretprobe(search))
		return "this kernel refuses kretprobes";
	const struct outline *outline = CONFIG_DECODE ? function_outline(&search->function) : NULL;
	const struct step *first =
	        outline ? outline_step(outline, search->function.symbol.address) : NULL;

	return first && first->obstacle == OBSTACLE_REFUSED
	               ? "a return probe needs the first instruction, which this kernel cannot "
	                 "probe"
	               : NULL;
}

/* Why the kernel's own return probe must not be used, or NULL. */
static const char *return_probe_refusal(struct site_search *search)
{
	const struct image *image = search->source->image;

	if (HAS_DEBUG_SOURCE && search->options.avoids_return_probes)
		return "a return probe cannot find a global";
	if (image->kind != IMAGE_PROGRAM)
		return kretprobe_refusal(search);
	if (image->is_go)
		return "a return probe would crash a Go program";
	if (arch_has_thumb(image->arch))
		return "a return probe would crash the program if the caller is Thumb code";
	if (search->function.is_cplusplus ||
	    (search->function.symbol.name && after_prefix(search->function.symbol.name, "_Z")))
		return "a return probe would abort the program when an exception passes";
	return NULL;
}

static bool place_exits(struct site_search *search, struct site *site)
{
	const struct outline *outline = function_outline(&search->function);
	struct function_exits exits = {0};
	bool succeeded = CONFIG_DECODE && outline && outline_exits(outline, &exits) &&
	                 (exits.count || fail("it never returns"));

	for_each (exit, &exits) {
		if (!succeeded)
			break;
		site->kind = exit->is_tail_call ? SITE_TAIL_CALL : SITE_RETURN_INSTRUCTION;
		site->frame_offset = exit->is_tail_call
		                             ? search->source->image->arch->return_address_size
		                             : exit->step->pops;
		site->address = exit->step->address;
		site->at = (struct moment){site->address, LAST_VIEW};
		keep(search, site);
	}
	vector_free(&exits);
	return succeeded;
}

static bool place_paired_entry(struct site_search *search, struct site *entry)
{
	entry->kind = SITE_PAIRED_ENTRY;
	entry->frame_offset = search->source->image->arch->return_address_size;
	if (!place(search, entry, true))
		return false;
	if (!function_outline(&search->function) ||
	    function_is_entry(&search->function, entry->address))
		return true;
	skip(search, entry,
	     "its first instruction takes no probe, so its returns cannot be paired");
	return false;
}

void place_returns(struct site_search *search, struct site *site)
{
	const char *refusal = function_refusal(search);
	const char *unsafe = return_probe_refusal(search);
	struct site entry = *site;

	site->address = search->function.symbol.address;
	if (refusal) {
		skip(search, site, refusal);
		return;
	}
	if (CONFIG_VALUES && search->options.pairs_entries && !place_paired_entry(search, &entry))
		return;
	if (!unsafe) {
		site->kind = SITE_RETURN_PROBE;
		keep(search, site);
	} else if (!place_exits(search, site)) {
		skip(search, site,
		     format("%s, and its return instructions cannot be probed: %s", unsafe,
		            failure()));
		return;
	} else if (!search->options.is_quiet) {
		detail("%s: probing the return instructions of %s", unsafe, site->name);
	}
	if (CONFIG_VALUES && search->options.pairs_entries)
		keep(search, &entry);
}
