/* From a function's decoded instructions to its outline: what each means among the others. */
#include "core/code/sweep.h"
#include "core/code/tables.h"
#include "core/elf/elf.h"

#define HAS_ENTRY_PADS (CONFIG_ARCH_ARM64 || CONFIG_ARCH_RISCV || CONFIG_ARCH_X86)

enum {
	LARGEST_FUNCTION = 2 << 20,
	LONGEST_EXCLUSIVE = 32, /* instructions */
	LONGEST_PROLOGUE = 128, /* bytes before ftrace's call */
};

static enum role role_of(const struct sweep *sweep, const struct step *step)
{
	return (enum role)sweep->roles.items[step - sweep->outline->items];
}

/* Sorts the ranges, and joins those that touch. */
static bool take_ranges(struct sweep *sweep, const struct ranges *given)
{
	struct ranges *ranges = &sweep->ranges;
	uint64_t room = LARGEST_FUNCTION;
	size_t kept = 0;

	for (size_t i = 0; i < given->count; i++) {
		const struct range *range = &given->items[i];

		if (range->start >= range->end)
			continue;
		if (range->end - range->start > room)
			return fail("the function is larger than the limit of 2 MiB");
		room -= range->end - range->start;
		*vector_add(ranges) = *range;
	}
	vector_sort(ranges, by_leading_64);
	for_each (range, ranges) {
		if (!kept || range->start > ranges->items[kept - 1].end)
			ranges->items[kept++] = *range;
		else if (range->end > ranges->items[kept - 1].end)
			ranges->items[kept - 1].end = range->end;
	}
	ranges->count = kept;
	return kept || fail("the function's size is not known");
}

/* Marks the pad that starts the latest range, and tells whether it is one for ftrace. */
static bool mark_pad(const struct sweep *sweep, struct step *step)
{
	const struct arch *arch = sweep->fresh.arch;
	const struct step *last = vector_last(sweep->outline);

	if (HAS_ENTRY_PADS && role_of(sweep, step) == ROLE_LANDING) {
		step->flow = FLOW_PAD;
		/* x86 kernels move a kprobe past endbr without saying so. */
		if (sweep->fresh.is_kernel && !arch->pad_size)
			step->obstacle = OBSTACLE_PATCHED;
		step++;
	}

	/* A running kernel may have turned the nops into a call. */
	struct step *first = step;
	bool is_live = HAS_ENTRY_PADS && step <= last && !sweep->code->elf &&
	               role_of(sweep, step) == ROLE_SAVE_LINK;
	unsigned size = 0;

	for (; step <= last &&
	       (role_of(sweep, step) == ROLE_NOP || (is_live && size < arch->pad_size));
	     step++) {
		step->flow = FLOW_PAD;
		size += step->length;
	}
	if (!HAS_ENTRY_PADS || !sweep->fresh.is_kernel || !arch->pad_size || size < arch->pad_size)
		return false;
	/* Assembly code can start with nops that an alternative fills. */
	if (next_patch(sweep->code->tables, first->address, NULL))
		return false;
	for (size = 0; size < arch->pad_size; size += first->length, first++)
		if (size >= arch->pad_patched)
			first->obstacle = OBSTACLE_PATCHED;
	return true;
}

/* Tells whether one of them is ftrace's call. */
static bool mark_stubs(const struct sweep *sweep)
{
	const struct code *code = sweep->code;
	const struct arch *arch = sweep->fresh.arch;
	bool has_site = false;

	for_each (step, sweep->outline) {
		if (CONFIG_ARCH_X86 && step->flow == FLOW_JUMP &&
		    leads_to_stub(code, step, &code->tables->return_thunk)) {
			step->flow = FLOW_RETURN;
			step->pops = arch->return_address_size;
		}
		if (step->flow != FLOW_CALL ||
		    !leads_to_stub(code, step, &code->tables->ftrace_stub))
			continue;
		has_site = true;
		if (arch->stub_is_pad)
			step->flow = FLOW_PAD;
		if (!arch->stub_takes_probe)
			step->obstacle = OBSTACLE_PATCHED;
		/* arm's call pops what the instruction before it pushed. */
		if (step > sweep->outline->items && role_of(sweep, step - 1) == ROLE_SAVE_LINK)
			step[-1].flow = FLOW_PAD;
	}
	return has_site;
}

static bool decode_function(struct sweep *sweep, const struct ranges *ranges, bool *has_site)
{
	struct image *image = sweep->code->image;
	struct symbol symbol = {0};

	if (!take_ranges(sweep, ranges))
		return false;
	if (arch_has_thumb(image->arch) &&
	    !image->ops->symbol_at(image, sweep->ranges.items->start, &symbol))
		return fail("no symbol tells whether the code there is ARM or Thumb; give a file "
		            "that is not stripped");
	sweep->fresh = (struct decoder){
	        .arch = image->arch,
	        .is_kernel = image->kind != IMAGE_PROGRAM,
	        .is_thumb = symbol.is_thumb,
	        .big_endian = sweep->code->elf && sweep->code->elf->has_big_endian_code,
	};
	sweep->outline->count = 0;
	sweep->outline->is_thumb = sweep->fresh.is_thumb;
	sweep->outline->big_endian = sweep->fresh.big_endian;
	if (sweep->fresh.is_kernel && !tables_of(sweep->code))
		return false;
	for_each (range, &sweep->ranges) {
		size_t first = sweep->outline->count;

		if (!sweep_range(sweep, *range))
			return false;
		sweep->outline->items[first].is_joined = true;
		*has_site |= mark_pad(sweep, &sweep->outline->items[first]);
	}
	if (sweep->fresh.is_kernel)
		*has_site |= mark_stubs(sweep);
	return true;
}

static void release(struct sweep *sweep)
{
	vector_free(&sweep->ranges);
	vector_free(&sweep->roles);
	vector_free(&sweep->cases);
}

bool has_ftrace_site(struct code *code, const struct symbol *function)
{
	uint64_t size = function->size < LONGEST_PROLOGUE ? function->size : LONGEST_PROLOGUE;
	struct range start = {function->address, function->address + size};
	struct outline outline = {0};
	struct sweep sweep = {code, .outline = &outline};
	bool has_site = false;

	decode_function(&sweep, &(struct ranges){&start, .count = 1}, &has_site);
	release(&sweep);
	vector_free(&outline);
	return has_site;
}

/* A trap between a load-exclusive and its store makes the store fail for ever. */
static void mark_exclusives(const struct sweep *sweep)
{
	struct step *load = NULL;

	for_each (step, sweep->outline) {
		if (role_of(sweep, step) == ROLE_LOAD_EXCLUSIVE)
			load = step;
		if (role_of(sweep, step) != ROLE_STORE_EXCLUSIVE || !load ||
		    step - load > LONGEST_EXCLUSIVE)
			continue;
		for (; load < step; load++)
			load->obstacle = OBSTACLE_EXCLUSIVE;
	}
}

/*
 * What follows an epilogue leaves the function. In a running kernel a breakpoint may be another
 * probe's, which a new one can share, but which hides an instruction that may have been an exit.
 */
static void mark_epilogues(const struct sweep *sweep)
{
	bool is_freed = false;

	for_each (step, sweep->outline) {
		enum role role = role_of(sweep, step);

		if (is_freed && step->flow == FLOW_JUMP_INDIRECT && role != ROLE_TABLE)
			step->reach = step->reach == REACH_UNKNOWN ? REACH_OUTSIDE : REACH_UNKNOWN;
		if (role == ROLE_TRAP && !sweep->code->elf) {
			step->flow = is_freed ? FLOW_RETURN : FLOW_STOP;
			step->obstacle = is_freed ? OBSTACLE_PROBED : OBSTACLE_NONE;
		}
		is_freed = role == ROLE_FREE_STACK || (is_freed && step->flow == FLOW_NEXT);
	}
}

static void join(struct outline *outline, uint64_t address, bool is_case)
{
	struct step *step = step_to_change(outline, address);

	if (step) {
		step->is_joined = true;
		step->is_case |= is_case;
	}
}

/* Tells whether there is code that only an indirect jump could reach. */
static bool mark_joins(const struct sweep *sweep)
{
	bool is_reached = true, follows_end = false, has_orphan = false;

	for_each (step, sweep->outline)
		if (step->flow == FLOW_JUMP)
			join(sweep->outline, step->target, false);
	for_each (address, &sweep->cases)
		join(sweep->outline, *address, true);
	for_each (step, sweep->outline) {
		enum role role = role_of(sweep, step);

		is_reached |= step->is_joined;
		has_orphan |= !is_reached && role != ROLE_NOP && step->flow != FLOW_STOP;
		step->is_joined |= follows_end;
		follows_end = step->flow > FLOW_CALL && !step->falls_through;
		/* A kernel's WARN() resumes after its trap. */
		if (follows_end && role != ROLE_TRAP)
			is_reached = false;
	}
	return has_orphan;
}

static void finish(const struct sweep *sweep)
{
	struct outline *outline = sweep->outline;
	bool has_orphan = mark_joins(sweep);
	bool leads_to_obstacle = false;

	for (size_t i = outline->count; i--;) {
		struct step *step = &outline->items[i];

		if (step->flow == FLOW_JUMP_INDIRECT && step->reach == REACH_UNKNOWN)
			step->reach = !has_orphan                 ? REACH_OUTSIDE
			              : sweep->code->image->is_go ? REACH_INSIDE
			                                          : REACH_UNKNOWN;
		if (outline->is_thumb && !sweep->fresh.is_kernel && step->obstacle != OBSTACLE_DATA)
			step->obstacle = OBSTACLE_THUMB;
		step->is_inert = (leads_to_obstacle || step->obstacle) &&
		                 role_of(sweep, step) == ROLE_COMPARE;
		leads_to_obstacle = step->obstacle;
	}
}

/* With no debug information, only a jump's target tells of the cold part of x86 code. */
static bool take_cold_part(struct sweep *sweep)
{
	struct image *image = sweep->code->image;
	struct symbol part;

	for_each (step, sweep->outline) {
		if (step->flow == FLOW_JUMP && !outline_step(sweep->outline, step->target) &&
		    image->ops->symbol_at(image, step->target, &part) &&
		    strstr(part.name, ".cold")) {
			*vector_add(&sweep->ranges) =
			        (struct range){part.address, part.address + part.size};
			return true;
		}
	}
	return false;
}

bool code_outline(struct code *code, const struct ranges *ranges, struct outline *outline)
{
	struct sweep sweep = {code, .outline = outline};
	bool has_site = false;
	bool is_decoded = decode_function(&sweep, ranges, &has_site);

	if (CONFIG_ARCH_X86 && is_decoded && !sweep.fresh.is_kernel && sweep.ranges.count == 1 &&
	    code->image->arch->return_address_size && take_cold_part(&sweep)) {
		struct sweep hot = sweep;

		sweep = (struct sweep){code, .outline = outline};
		is_decoded = decode_function(&sweep, &hot.ranges, &has_site);
		release(&hot);
	}
	if (is_decoded) {
		mark_exclusives(&sweep);
		mark_epilogues(&sweep);
		if (sweep.fresh.is_kernel)
			apply_patches(code, &sweep.fresh, outline);
		finish(&sweep);
	}
	release(&sweep);
	return is_decoded;
}
