/* Where a variable is at a moment, allowing for what compilers leave unsaid. */
#include "core/arch/convention.h"
#include "core/image/lookup.h"
#include "core/source/convention.h"
#include "core/source/source.h"

uint64_t function_pad_end(struct function *function)
{
	struct image *image = function->image;
	const struct outline *outline = function_outline(function);
	const struct step *step = outline ? outline_step(outline, function->symbol.address) : NULL;
	struct abilities abilities;

	while (step && step->flow == FLOW_PAD && step < vector_last(outline))
		step++;
	if (step)
		return step->address;
	/* A kernel that refuses return probes does so because it refuses ftrace's patch area. */
	if (image->kind != IMAGE_PROGRAM && image->arch->pad_size &&
	    image_abilities(image, &abilities) && !(abilities.can & CAN_KRETPROBE))
		return function->symbol.address + image->arch->pad_size;
	return function->symbol.address;
}

bool function_is_entry(struct function *function, uint64_t address)
{
	return address >= function->symbol.address &&
	       (address <= function->scopes.items->entry.address ||
	        address <= function_pad_end(function));
}

/* The call or branch that ends the straight-line run: no store is scheduled past it. */
static uint64_t run_end(struct function *function, uint64_t address)
{
	const struct outline *outline = function_outline(function);
	const struct step *step = outline ? outline_step(outline, address) : NULL;

	while (step && step < vector_last(outline) &&
	       (step->flow <= FLOW_PAD || step->obstacle == OBSTACLE_PATCHED))
		step++;
	return step ? step->address : address + 1;
}

uint64_t function_prologue_end(struct function *function)
{
	uint64_t entry = function->scopes.items->entry.address;

	bool has_ended = false;

	/* clang may put the mark on a parameter's own line, before the stores. */
	for_each (row, &function->rows) {
		has_ended |= row->ends_prologue && row->at.address >= entry;
		if (has_ended && (function->is_optimized ||
		                  row->source.line >= function->rows.items->source.line))
			return row->at.address;
	}
	/* Unoptimised, GCC starts a second row where the parameters have been stored. */
	for_each (row, &function->rows)
		if (!function->is_optimized && row->at.address > entry &&
		    !function_is_entry(function, row->at.address))
			return row->at.address;
	return run_end(function, entry);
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
	*from_stack_pointer = base->value == function->arch->stack_pointer;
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
	       from_stack_pointer && offset >= function->arch->return_address_size;
}

const struct scope *parameter_scope(const struct function *function,
                                    const struct variable *variable)
{
	for_each (scope, &function->scopes)
		for_each (candidate, &scope->variables)
			if (candidate == variable)
				return variable->is_parameter ? scope : NULL;
	return NULL;
}

/*
 * Unless its address escapes, GCC may drop a struct's stores and go on describing its slot. clang
 * copies it in after an inlined function's entry, perhaps by a call.
 */
static bool may_be_uncopied(struct function *function, const struct variable *variable,
                            const struct scope *scope, uint64_t address)
{
	struct type type;

	return (function->marks_statements ||
	        (scope->kind == SCOPE_INLINED &&
	         address <= run_end(function, scope->entry.address))) &&
	       type_resolve(function->source, variable->type, &type) && type_is_record(&type);
}

/* One location for a whole scope names the variable's home, and not when it moves in. */
static bool is_awaited(struct function *function, const struct variable *variable,
                       const struct spans *spans, uint64_t address)
{
	const struct scope *scope = parameter_scope(function, variable);
	uint64_t entry = (scope ? scope : function->scopes.items)->entry.address;

	if (scope && is_in_callers_frame(function, spans))
		return false;
	if (function_is_entry(function, address) ||
	    (scope && may_be_uncopied(function, variable, scope, address)))
		return true;
	if (address < entry)
		return false;
	if (scope && function->is_optimized && address < run_end(function, entry))
		return true;
	return !function->marks_statements && address < function_prologue_end(function);
}

/* What lies below the stack pointer is overwritten by the probe's own trap. */
static bool reads_below_stack(const struct function *function, const struct expr *expr,
                              bool is_address)
{
	const struct image *image = function->image;
	int64_t offset, lowest = image->kind == IMAGE_PROGRAM ? -(int64_t)image->arch->red_zone : 0;

	if (!expr)
		return false;
	const struct expr *base = expr_split(expr, &offset);

	return (is_address && base->op == EXPR_REGISTER &&
	        base->value == image->arch->stack_pointer && offset < lowest) ||
	       reads_below_stack(function, expr->left, expr->op == EXPR_LOAD) ||
	       reads_below_stack(function, expr->right, false);
}

static struct location above_stack(struct function *function, struct location location)
{
	struct piece *pieces =
	        arena_copy(&function->arena, location.items, location.count * sizeof(*pieces));

	for (struct piece *piece = pieces; piece < pieces + location.count; piece++)
		if (reads_below_stack(function, piece->expr, piece->in_memory))
			*piece = (struct piece){.bits = piece->bits, .loss = LOSS_NOT_STORED};
	return (struct location){pieces, location.count};
}

static bool is_argument_register(const struct arch *arch, const struct expr *leaf)
{
	return memchr(arch->convention->arguments, (int)leaf->value,
	              arch->convention->argument_count);
}

/* Go has a convention of its own, and on i386 compilers make one up for local functions. */
static bool may_hold_argument(const struct function *function, const struct expr *leaf)
{
	const struct image *image = function->image;

	return image->is_go || !image->arch->convention->argument_count ||
	       is_argument_register(image->arch, leaf);
}

/*
 * One location for a whole function cannot be an argument's register once unoptimised code has
 * run, nor any other register before it has.
 */
static bool is_in_wrong_register(struct function *function, const struct piece *piece,
                                 uint64_t address)
{
	int64_t offset;
	const struct expr *base = piece->loss ? NULL : expr_split(piece->expr, &offset);

	if (!base || base->op != EXPR_REGISTER)
		return false;
	if (function_is_entry(function, address))
		return !piece->in_memory && !may_hold_argument(function, base);
	return !function->is_optimized && is_argument_register(function->arch, base);
}

static struct location trusted_location(struct function *function, const struct variable *variable,
                                        const struct spans *spans, struct moment at)
{
	const struct span *span = spans_at(spans, at);
	int64_t offset;
	bool from_stack_pointer;

	if (!span)
		return location_lost(&function->arena, LOSS_OPTIMIZED_OUT);
	for_each (piece, &span->location) {
		if (!span->is_blanket)
			break;
		if (is_in_frame(function, piece, &offset, &from_stack_pointer) &&
		    is_awaited(function, variable, spans, at.address))
			return location_lost(&function->arena, LOSS_NOT_STORED);
		if (is_in_wrong_register(function, piece, at.address))
			return location_lost(&function->arena, LOSS_MISDESCRIBED);
	}
	return above_stack(function, span->location);
}

static bool uses(const struct expr *expr, const struct expr *leaf)
{
	return expr &&
	       (expr_equal(expr, leaf) || uses(expr->left, leaf) || uses(expr->right, leaf));
}

static bool is_taken_from(const struct piece *piece, struct location passed)
{
	int64_t offset;

	for_each (part, &passed)
		if (!part->loss && uses(piece->expr, expr_split(part->expr, &offset)))
			return true;
	return false;
}

/* Whether a statement may be over before the first instruction: beyond the heading, two start
 * there. */
static bool has_codeless_statement(const struct function *function)
{
	const struct scope *own = function->scopes.items;
	unsigned count = 0;

	for_each (row, &function->rows)
		count += row->is_statement && row->at.address == own->entry.address;
	return !function->marks_statements || count > 2;
}

/* Where no convention is known: whether a piece can be an argument that no statement has changed.
 */
static bool is_as_it_arrives(const struct function *function, const struct piece *piece,
                             bool is_blanket)
{
	const struct expr *expr = piece->expr;

	while (expr->op == EXPR_CAST || expr->op == EXPR_AND)
		expr = expr->left;
	if (expr->op == EXPR_REGISTER && !piece->in_memory)
		return may_hold_argument(function, expr);
	return piece->in_memory || is_blanket || !has_codeless_statement(function);
}

/*
 * Chooses between what the debug information says of a parameter at the entry, and where the
 * convention puts it. GCC's callers pass every argument; clang's pass anything for one that is
 * unused.
 */
static struct location entry_location(struct function *function, const struct spans *spans,
                                      struct location described, struct location passed)
{
	const struct piece *piece = described.items;
	bool is_blanket = spans->count && spans->items->is_blanket;
	bool is_vouched = passed.items->loss != LOSS_UNVOUCHED;

	for_each (part, &described)
		if (is_vouched &&
		    (part->loss == LOSS_NOT_STORED || part->loss == LOSS_MISDESCRIBED ||
		     part->loss == LOSS_UNTRACKED ||
		     (part->loss == LOSS_OPTIMIZED_OUT &&
		      (function->marks_statements || is_blanket))))
			return passed;
	if (function->has_views || (piece->loss && described.count == 1))
		return described;
	/* With no views, the description is of the state after any statement that needs no code. */
	if (is_vouched && function->marks_statements)
		return passed;
	/* clang may also describe the entry as it is after the prologue. */
	for_each (part, &described)
		if (!part->loss && !(is_vouched ? is_taken_from(part, passed)
		                                : is_as_it_arrives(function, part, is_blanket)))
			return location_lost(&function->arena, LOSS_OPTIMIZED_OUT);
	return is_vouched && !piece->bits ? passed : described;
}

bool function_locate(struct function *function, const struct variable *variable, struct moment at,
                     struct location *location)
{
	const struct scope *own = function->scopes.items;
	const struct scope *scope = parameter_scope(function, variable);
	bool is_own_parameter = scope && scope == own;
	struct spans spans = {0};
	struct location passed;

	/* Nothing moves within the entry pad, where locations have often not begun. */
	if (at.address >= function->symbol.address && at.address < own->entry.address)
		at = own->entry;
	bool succeeded =
	        function->source->ops->locate(function->source, function, variable, &spans);

	/* GCC often binds an inlined copy's arguments just after its entry, at its first statement.
	 */
	struct moment next = {at.address, at.view + 1};

	if (scope && scope != own && function->has_views && !moment_compare(at, scope->entry) &&
	    spans_at(&spans, next))
		at = next;
	*location = trusted_location(function, variable, &spans, at);
	/* Past view 0, a statement may already have changed the parameter. */
	bool is_as_passed = at.view == 0 || !spans.count || spans.items->is_blanket;

	if (succeeded && is_own_parameter && function->rows.count && is_as_passed &&
	    function_is_entry(function, at.address) &&
	    (succeeded = convention_parameter(function, (size_t)(variable - own->variables.items),
	                                      &passed)))
		*location = entry_location(function, &spans, *location, passed);
	if (is_own_parameter && location->items->loss == LOSS_OPTIMIZED_OUT &&
	    location->count == 1 && (!spans.count || function_is_entry(function, at.address)) &&
	    function_is_clone(function))
		*location = location_lost(&function->arena, LOSS_NOT_PASSED);
	vector_free(&spans);
	return succeeded;
}
