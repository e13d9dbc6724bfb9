#include "core/image/outline.h"

enum {
	/* Beyond this, the variables would tell of another statement. */
	LONGEST_MOVE = 16
};

const struct step *outline_step(const struct outline *outline, uint64_t address)
{
	size_t count = vector_count_up_to(outline, &address, by_leading_64);

	return count && outline->items[count - 1].address == address ? &outline->items[count - 1]
	                                                             : NULL;
}

const char *obstacle_text(enum obstacle obstacle)
{
	switch (obstacle) {
	case OBSTACLE_NONE:
		return "can be probed";
	case OBSTACLE_CONDITIONAL:
		return "is conditional, so a probe would miss some passes";
	case OBSTACLE_EXCLUSIVE:
		return "is part of an atomic sequence";
	case OBSTACLE_PATCHED:
		return "is one that the kernel patches or fixes up";
	case OBSTACLE_THUMB:
		return "is Thumb code, where a uprobe crashes the program; rebuild with -marm, or "
		       "put a kprobe on the system call";
	case OBSTACLE_PROBED:
		return "is hidden by an enabled probe; disable that, or give -k VMLINUX";
	case OBSTACLE_DATA:
		return "is data, or does not decode";
	default:
		return "is one that the kernel cannot probe";
	}
}

/* Whether control reaches the step from the one before it, and from nowhere else. */
static bool only_follows(const struct outline *outline, const struct step *step)
{
	return step > outline->items && step < outline->items + outline->count &&
	       !step->is_joined && step[-1].flow <= FLOW_PAD;
}

bool outline_hides_cases(const struct outline *outline)
{
	for_each (step, outline)
		if (step->flow == FLOW_JUMP_INDIRECT && step->reach <= REACH_INSIDE)
			return true;
	return false;
}

/* No switch lands in the run that enters the function. */
static bool may_hide_case(const struct outline *outline, const struct step *step)
{
	while (only_follows(outline, step))
		step--;
	return step != outline->items && step->flow != FLOW_PAD && outline_hides_cases(outline);
}

static const struct step *place_before(const struct outline *outline, const struct step *step)
{
	while (step->obstacle && only_follows(outline, step) && step[-1].is_inert)
		step--;
	return step->obstacle ? NULL : step;
}

static const struct step *place_after(const struct outline *outline, const struct step *step)
{
	for (int moved = 0; step->obstacle; moved++, step++)
		if (moved == LONGEST_MOVE || !only_follows(outline, step + 1))
			return NULL;
	return may_hide_case(outline, step) ? NULL : step;
}

const struct step *outline_place(const struct outline *outline, uint64_t address)
{
	const struct step *step = outline_step(outline, address);

	if (!step) {
		record_failure("no instruction starts there");
		return NULL;
	}

	const struct step *place = place_before(outline, step);

	if (!place)
		place = place_after(outline, step);
	if (!place)
		record_failure("the instruction there %s%s", obstacle_text(step->obstacle),
		               step->obstacle == OBSTACLE_THUMB ? "" : "; try a line nearby");
	return place;
}

/* The target of a jump that nothing else leads to, or NULL. */
static const struct step *sole_target(const struct outline *outline, const struct step *jump)
{
	const struct step *target = outline_step(outline, jump->target);

	/* A kernel's WARN() resumes after its trap. */
	if (!target || target == outline->items || target[-1].flow <= FLOW_CALL ||
	    target[-1].falls_through ||
	    (target[-1].flow == FLOW_STOP && target[-1].obstacle != OBSTACLE_DATA))
		return NULL;
	for_each (other, outline)
		if (other->flow == FLOW_JUMP_INDIRECT
		            ? other->reach != REACH_OUTSIDE
		            : other != jump && other->target == jump->target)
			return NULL;
	return target;
}

bool outline_place_both_ways(const struct outline *outline, uint64_t address,
                             const struct step *ways[2])
{
	const struct step *branch = outline_step(outline, address);

	if (!branch || !branch->falls_through || branch == vector_last(outline))
		return false;
	ways[0] = branch->obstacle == OBSTACLE_CONDITIONAL ? branch : sole_target(outline, branch);
	ways[1] = branch + 1;
	return ways[0] && (ways[0] == branch || !ways[0]->obstacle) && !ways[1]->obstacle &&
	       !ways[1]->is_joined && !may_hide_case(outline, ways[1]);
}

static bool leaves(const struct outline *outline, const struct step *step)
{
	if (step->flow == FLOW_JUMP)
		return !outline_step(outline, step->target);
	if (step->flow == FLOW_JUMP_INDIRECT)
		return step->reach == REACH_OUTSIDE || step->reach == REACH_UNKNOWN;
	return step->flow == FLOW_RETURN;
}

/* Why a probe on a step that leaves would not mark exactly that; NULL if it would. */
static const char *exit_flaw(const struct step *step)
{
	if (step->flow == FLOW_JUMP_INDIRECT && step->reach == REACH_UNKNOWN)
		return "may or may not leave the function";
	/* Firing only when the condition holds is just what a conditional exit needs. */
	if (step->obstacle == OBSTACLE_CONDITIONAL)
		return NULL;
	if (step->obstacle)
		return obstacle_text(step->obstacle);
	return step->falls_through ? "leaves the function only sometimes" : NULL;
}

bool outline_exits(const struct outline *outline, struct function_exits *exits)
{
	size_t earlier = exits->count;

	for_each (step, outline) {
		if (!leaves(outline, step))
			continue;

		const char *flaw = exit_flaw(step);

		if (flaw)
			return fail("its exits cannot be probed: the instruction at +%" PRIu64
			            " %s",
			            step->address - outline->items->address, flaw);
		*vector_add(exits) = (struct function_exit){step, step->flow != FLOW_RETURN};
	}
	return exits->count > earlier || fail("it never returns");
}
