/* Where a variable is at a moment, allowing for what compilers leave unsaid. */
#include <elf.h>

#include "core/image/lookup.h"
#include "core/source/convention.h"
#include "core/source/source.h"

/* Where kprobes are not built on ftrace, its patch area at the start of a function is refused. */
enum {
	RISCV_ENTRY_PAD = 8
};

uint64_t function_pad_end(struct function *function)
{
	struct image *image = function->source->image;
	const struct outline *outline = function_outline(function);
	const struct step *step = outline ? outline_step(outline, function->symbol.address) : NULL;
	struct abilities abilities;

	while (step && step->flow == FLOW_PAD && step < vector_last(outline))
		step++;
	if (step)
		return step->address;
	if (image->arch->machine == EM_RISCV && image_abilities(image, &abilities) &&
	    !(abilities.can & CAN_KRETPROBE))
		return function->symbol.address + RISCV_ENTRY_PAD;
	return function->symbol.address;
}

bool function_is_entry(struct function *function, uint64_t address)
{
	return address >= function->symbol.address &&
	       (address <= function->scopes.items->entry.address ||
	        address <= function_pad_end(function));
}

uint64_t function_prologue_end(struct function *function)
{
	uint64_t entry = function->scopes.items->entry.address;

	for_each (row, &function->rows)
		if (row->ends_prologue && row->at.address >= entry)
			return row->at.address;
	/* Unoptimised, GCC starts a second row where the parameters have been stored. */
	for_each (row, &function->rows)
		if (!function->is_optimized && row->at.address > entry &&
		    !function_is_entry(function, row->at.address))
			return row->at.address;

	/* Optimised, it may put the stores anywhere before the first call or branch. */
	const struct outline *outline = function_outline(function);
	const struct step *step = outline ? outline_step(outline, entry) : NULL;

	while (step && step < vector_last(outline) &&
	       (step->flow <= FLOW_PAD || step->obstacle == OBSTACLE_PATCHED))
		step++;
	return step ? step->address : entry;
}

/* Whether the piece is in memory at a register plus `offset`, and whether that register is sp. */
static bool is_in_frame(const struct function *function, const struct piece *piece, int64_t *offset,
                        bool *from_stack_pointer)
{
	if (piece->loss || !piece->in_memory)
		return false;
	const struct expr *base = expr_split(piece->expr, offset);

	/* A struct passed by reference is found through a slot. */
	if (base->op == EXPR_LOAD)
		base = expr_split(base->left, offset);
	*from_stack_pointer = base->value == function->source->image->arch->stack_pointer;
	return base->op == EXPR_REGISTER;
}

/* Only GCC counts from the CFA, which makes its offsets right from the first instruction. */
static bool is_in_callers_frame(const struct function *function, const struct spans *spans)
{
	const struct span *span =
	        spans_at(spans, (struct moment){function->scopes.items->entry.address, LAST_VIEW});
	int64_t offset;
	bool from_stack_pointer;

	return function->marks_statements && span &&
	       is_in_frame(function, span->location.items, &offset, &from_stack_pointer) &&
	       from_stack_pointer && offset >= function->source->image->arch->return_address_size;
}

/* The function or inlined copy that takes the variable as a parameter, or NULL. */
static const struct scope *receiver(const struct function *function,
                                    const struct variable *variable)
{
	for_each (scope, &function->scopes)
		for_each (candidate, &scope->variables)
			if (candidate == variable)
				return variable->is_parameter ? scope : NULL;
	return NULL;
}

/* One location for a whole scope names the variable's home, and not when it moves in. */
static bool is_awaited(struct function *function, const struct variable *variable,
                       const struct spans *spans, uint64_t address)
{
	const struct scope *scope = receiver(function, variable);
	uint64_t entry = function->scopes.items->entry.address;

	if (scope && scope->kind == SCOPE_INLINED)
		return address == scope->entry.address;
	if (scope && is_in_callers_frame(function, spans))
		return false;
	if (function_is_entry(function, address))
		return true;
	return (scope || !function->marks_statements) && address >= entry &&
	       address < function_prologue_end(function);
}

/* What lies below the stack pointer is overwritten by the probe's own trap. */
static struct location without_dead_slots(struct function *function, struct location location)
{
	const struct image *image = function->source->image;
	int64_t lowest = image->kind == IMAGE_PROGRAM ? -(int64_t)image->arch->red_zone : 0;
	struct piece *pieces =
	        arena_copy(&function->arena, location.items, location.count * sizeof(*pieces));
	int64_t offset;
	bool from_stack_pointer;

	for (struct piece *piece = pieces; piece < pieces + location.count; piece++)
		if (is_in_frame(function, piece, &offset, &from_stack_pointer) &&
		    from_stack_pointer && offset < lowest)
			*piece = (struct piece){.bits = piece->bits, .loss = LOSS_NOT_STORED};
	return (struct location){pieces, location.count};
}

static struct location trusted_location(struct function *function, const struct variable *variable,
                                        const struct spans *spans, struct moment at)
{
	const struct span *span = spans_at(spans, at);
	int64_t offset;
	bool from_stack_pointer;

	if (!span)
		return location_lost(&function->arena, LOSS_OPTIMIZED_OUT);
	for_each (piece, &span->location)
		if (span->is_blanket &&
		    is_in_frame(function, piece, &offset, &from_stack_pointer) &&
		    is_awaited(function, variable, spans, at.address))
			return location_lost(&function->arena, LOSS_NOT_STORED);
	return without_dead_slots(function, span->location);
}

/*
 * The convention is asked about a parameter that will be stored later. Under GCC it also knows one
 * that is never used; clang lets callers pass anything for those.
 */
static bool convention_may_know(const struct function *function, const struct spans *spans,
                                struct location location)
{
	for_each (piece, &location)
		if (piece->loss == LOSS_NOT_STORED ||
		    (piece->loss == LOSS_OPTIMIZED_OUT &&
		     (function->marks_statements || (spans->count && spans->items->is_blanket))))
			return function->is_conventional;
	return false;
}

bool function_locate(struct function *function, const struct variable *variable, struct moment at,
                     struct location *location)
{
	const struct scope *own = function->scopes.items;
	struct spans spans = {0};
	struct location passed;

	/* Nothing moves within the entry pad, where locations have often not begun. */
	if (at.address >= function->symbol.address && at.address < own->entry.address)
		at = own->entry;
	bool succeeded =
	        function->source->ops->locate(function->source, function, variable, &spans);

	*location = trusted_location(function, variable, &spans, at);
	/* Past view 0, a statement may already have changed the parameter. */
	if (succeeded && convention_may_know(function, &spans, *location) &&
	    receiver(function, variable) == own && function_is_entry(function, at.address) &&
	    (at.view == 0 || !spans.count || spans.items->is_blanket)) {
		succeeded = convention_parameter(
		        function, (size_t)(variable - own->variables.items), &passed);
		if (succeeded && passed.items->loss != LOSS_UNVOUCHED)
			*location = passed;
	}
	if (!spans.count && location->items->loss == LOSS_OPTIMIZED_OUT && function->symbol.name &&
	    is_clone_name(function->symbol.name) && receiver(function, variable) == own)
		*location = location_lost(&function->arena, LOSS_NOT_PASSED);
	vector_free(&spans);
	return succeeded;
}
