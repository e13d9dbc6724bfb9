/* Which compiler wrote a unit, and what it is known to get wrong. */
#include <elf.h>

#include "core/dwarf/dwarf.h"
#include "core/source/convention.h"

/* "GNU C17 12.2.0 -O2 ..." or "Debian clang version 14.0.6". */
struct compiler read_compiler(struct dw_unit *unit)
{
	struct compiler compiler = {0};
	struct dw_entry root;
	const char *text = dw_root(unit, &root) ? dw_text(&root, DW_AT_producer) : NULL;

	compiler.is_gcc = text && after_prefix(text, "GNU ");
	for (; text; text = strchr(text, ' ')) {
		text += *text == ' ';
		compiler.is_clang |= after_prefix(text, "clang ") != NULL;
		if (!compiler.version)
			scan_number(text, 10, &compiler.version);
		const char *tracking = after_prefix(text, "-fno-var-tracking");

		compiler.skips_tracking |= tracking && *tracking != '-';
		compiler.skips_assignments |= tracking || after_prefix(text, "GIMPLE ");
		if (after_prefix(text, "-O")) {
			compiler.states_level = true;
			compiler.optimizes = text[2] != '0';
		}
	}
	return compiler;
}

/* A number that fits a register, or a struct that only wraps one, is never put together in memory.
 */
static bool is_one_word(struct source *source, struct type type)
{
	struct members members = {0};
	bool is_plain = type.size <= source->image->arch->word_size &&
	                (!type_is_record(&type) ||
	                 (type_members(source, &type, &members) && members.count <= 1 &&
	                  (!members.count || (type_resolve(source, members.items->type, &type) &&
	                                      type.kind != TYPE_ARRAY))));

	vector_free(&members);
	return is_plain;
}

/*
 * Whether the prologue may copy arguments from registers to memory. GCC can drop those stores and
 * still describe their slots, and it miscounts the registers that it joins to the caller's stack.
 */
static bool may_store_arguments(struct function *function)
{
	const struct arch *arch = function->arch;
	const struct variables *variables = &function->scopes.items->variables;
	struct location passed;
	struct type type;

	for_each (variable, variables) {
		if (!variable->is_parameter ||
		    !type_resolve(function->source, variable->type, &type) ||
		    is_one_word(function->source, type))
			continue;
		if (!convention_parameter(function, (size_t)(variable - variables->items), &passed))
			return true;
		bool may_be_split = passed.items->loss == LOSS_UNVOUCHED ||
		                    passed.items[passed.count - 1].in_memory;

		if (!passed.items->in_memory &&
		    (type_is_record(&type) || (arch->machine == EM_RISCV && may_be_split)))
			return true;
	}
	return function->is_variadic && arch->machine == EM_ARM;
}

static bool has_frame_pointer(struct function *function)
{
	struct dwarf *dwarf = dwarf_of(function->source);

	dwarf_frame_rule(dwarf, function, function->scopes.items->entry.address);
	for_each (rule, &dwarf->frame_rules)
		if (rule->cfa.base_register != function->arch->stack_pointer)
			return true;
	return false;
}

/*
 * When GCC tracks a variable to sp plus an offset, it restates that from its argument pointer, and
 * applies the distance from there to the CFA with the wrong sign. The distance is 4 in ARM code and
 * 0 elsewhere, plus any argument registers that the prologue pushes.
 */
bool dwarf_mend_slot(struct function *function, struct dw_unit *unit, int64_t *offset)
{
	enum {
		ARM_ERROR = 2 * 4,
		LAST_GCC_CHECKED = 14
	};
	struct compiler compiler = read_compiler(unit);

	if (!compiler.is_gcc)
		return true;
	if (may_store_arguments(function))
		return false;
	if (function->arch->machine != EM_ARM || function->symbol.is_thumb ||
	    has_frame_pointer(function))
		return true;
	/* Among the caller's slots, those that came from the parameters' own locations are right.
	 */
	if (*offset >= 0 || !function->symbol.name || compiler.version > LAST_GCC_CHECKED)
		return false;
	*offset += ARM_ERROR;
	return true;
}

/* clang narrows bitwise operations to the bits that are used, and leaves their descriptions be. */
static bool has_bitwise_logic(const struct expr *expr)
{
	if (!expr)
		return false;
	uint64_t mask = expr->op == EXPR_AND && expr->right->op == EXPR_CONSTANT
	                        ? (uint64_t)expr->right->value
	                        : 0;
	bool is_subregister = mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX;

	return expr->op == EXPR_SHIFT_RIGHT ||
	       (expr->op >= EXPR_AND && expr->op <= EXPR_OR && !is_subregister) ||
	       has_bitwise_logic(expr->left) || has_bitwise_logic(expr->right);
}

/* Whether a value is the same number if taken to be 32 bits wide, or else cannot be. */
static bool is_extended(const struct expr *expr)
{
	while (expr->op == EXPR_CAST && llabs(expr->value) == 64)
		expr = expr->left;
	if (expr->op == EXPR_SHIFT_RIGHT)
		return expr->left->op == EXPR_CAST && expr->left->value > 0;
	if (expr->op == EXPR_AND)
		expr = expr->right;
	return expr->op == EXPR_LOAD
	               ? expr->value == 8
	               : (expr->op == EXPR_CAST || expr->op == EXPR_CONSTANT) && expr->value >= 0;
}

/* GCC writes a 32-bit division or right shift as a 64-bit one, whatever the high bits hold. */
static bool needs_high_bits(const struct expr *expr)
{
	if (!expr)
		return false;
	bool is_short_shift = expr->op == EXPR_SHIFT_RIGHT &&
	                      (expr->right->op != EXPR_CONSTANT || expr->right->value < 32);

	return ((is_short_shift || expr->op == EXPR_DIVIDE || expr->op == EXPR_MODULO) &&
	        !is_extended(expr->left)) ||
	       needs_high_bits(expr->left) || needs_high_bits(expr->right);
}

static bool is_in_frame(const struct viewpoint *viewpoint, const struct expr *address)
{
	struct function *function = viewpoint->function;
	int64_t offset;
	const struct expr *base = expr_split(address, &offset);

	if (base->op != EXPR_REGISTER)
		return false;
	if (base->value == function->arch->stack_pointer)
		return true;
	const struct frame_rule *rule =
	        dwarf_frame_rule(dwarf_of(function->source), function, viewpoint->address);

	/* A frame that was realigned has its CFA in an expression, and its slots at the frame
	 * pointer. */
	return rule && (rule->cfa.expression.section || base->value == rule->cfa.base_register);
}

enum reading {
	READS_SLOT = 1,
	READS_ELSEWHERE = 2,
};

/* What the outermost loads of an expression read, or the expression itself if it is an address. */
static unsigned reading_of(const struct viewpoint *viewpoint, const struct expr *expr,
                           bool is_address)
{
	if (!expr)
		return 0;
	if (is_address)
		return is_in_frame(viewpoint, expr) ? READS_SLOT : READS_ELSEWHERE;
	return reading_of(viewpoint, expr->left, expr->op == EXPR_LOAD) |
	       reading_of(viewpoint, expr->right, false);
}

/* When clang spills an operand, it may go on to compute with the slot's address. */
static bool uses_slot_address(const struct viewpoint *viewpoint, const struct expr *expr)
{
	return expr && expr->op != EXPR_LOAD &&
	       (is_in_frame(viewpoint, expr) || uses_slot_address(viewpoint, expr->left) ||
	        uses_slot_address(viewpoint, expr->right));
}

static bool is_own_parameter(const struct function *function, const struct variable *variable)
{
	return parameter_scope(function, variable) == function->scopes.items;
}

static bool resolve_type(const struct viewpoint *viewpoint, struct type *type)
{
	return type_resolve(viewpoint->function->source, viewpoint->variable->type, type);
}

static bool clang_misdescribes(const struct viewpoint *viewpoint, const struct piece *piece)
{
	struct type type;

	bool is_computed_here = !is_own_parameter(viewpoint->function, viewpoint->variable);

	/* It computes zero for a value that it has narrowed and lost; true constants are
	 * attributes. */
	if (piece->expr->op == EXPR_CONSTANT && !piece->expr->value)
		return true;
	if (!viewpoint->reads_registers || !resolve_type(viewpoint, &type))
		return false;
	/* It spills a value that is still to be widened, and describes the slot as the whole. */
	if (piece->in_memory)
		return is_computed_here && viewpoint->is_tracked && type.kind == TYPE_INTEGER;
	/* It inverts a comparison where that suits its users, and loads only a member's used half.
	 */
	if (is_computed_here && (type.kind == TYPE_BOOL || type_is_record(&type)))
		return true;
	return has_bitwise_logic(piece->expr) || (type.kind != TYPE_POINTER && piece->expr->left &&
	                                          uses_slot_address(viewpoint, piece->expr));
}

bool dwarf_is_misdescribed(const struct viewpoint *viewpoint, struct dw_unit *unit,
                           const struct piece *piece, bool is_whole)
{
	const struct function *function = viewpoint->function;
	const struct expr *expr = piece->expr;
	struct type type;

	if (!function->is_optimized)
		return false;
	if (!function->marks_statements && read_compiler(unit).is_clang)
		return clang_misdescribes(viewpoint, piece);

	/* Unless it tracks assignments, GCC misses a write to the second register of a pair. */
	if (!is_whole && expr->op == EXPR_REGISTER && !piece->in_memory &&
	    read_compiler(unit).skips_assignments)
		return true;

	unsigned reading =
	        viewpoint->is_tracked ? reading_of(viewpoint, expr, piece->in_memory) : 0;

	if ((reading & READS_SLOT) && may_store_arguments(viewpoint->function))
		return true;
	/* GCC leaves out the mask of a bitfield that starts on a byte, and nothing marks those. */
	if (reading & READS_ELSEWHERE)
		return resolve_type(viewpoint, &type) && type.kind != TYPE_POINTER &&
		       !(piece->in_memory && type_is_record(&type));
	if (function->arch->word_size < 8 || !needs_high_bits(expr) ||
	    !resolve_type(viewpoint, &type) || type.kind == TYPE_POINTER)
		return false;
	/* An operation whose result is 64 bits wide as it stands was a 64-bit one. */
	return !is_whole || type.size < 8 || needs_high_bits(expr->left) ||
	       needs_high_bits(expr->right);
}

bool dwarf_is_untracked(struct function *function, struct dw_unit *unit,
                        const struct variable *variable, struct location location)
{
	if (!function->is_optimized)
		return false;
	struct compiler compiler = read_compiler(unit);

	/* GCC also gives up tracking by itself, with no trace, in a function that is too large. */
	return compiler.skips_tracking ||
	       (compiler.is_gcc && !is_own_parameter(function, variable) && !location.items->loss &&
	        !location.items->in_memory && location.items->expr->op == EXPR_REGISTER);
}
