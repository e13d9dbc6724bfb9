/* The stack machine's operations on its stack alone, exact at the target's width. */
#include "core/dwarf/machine.h"

enum {
	OPERATION_WEIGHT = 3 /* an operator and two casts */
};

void machine_lose(struct machine *machine, enum loss loss)
{
	if (!machine->loss)
		machine->loss = loss;
}

struct term_type machine_generic_type(const struct machine *machine)
{
	return (struct term_type){(uint8_t)(8 * machine->unit->format.address_size), TERM_GENERIC};
}

void machine_push(struct machine *machine, struct term term)
{
	if (machine->depth == MACHINE_DEPTH || term.weight > EXPR_MAX_NODES / 2)
		machine_lose(machine, LOSS_UNSUPPORTED);
	else
		machine->stack[machine->depth++] = term;
}

struct term machine_leaf(struct machine *machine, enum expr_op op, uint64_t value)
{
	return (struct term){expr_leaf(machine->arena, op, (int64_t)value),
	                     machine_generic_type(machine), 1};
}

struct term machine_pop(struct machine *machine)
{
	if (machine->depth)
		return machine->stack[--machine->depth];
	machine_lose(machine, LOSS_UNSUPPORTED);
	return machine_leaf(machine, EXPR_CONSTANT, 0);
}

const struct expr *machine_widen(struct machine *machine, struct term term, bool is_signed)
{
	const struct expr *expr = term.expr;
	int64_t bits = term.type.bits, used = 64;

	if (expr->op == EXPR_LOAD)
		used = 8 * expr->value;
	else if (expr->op == EXPR_REGISTER)
		used = machine_generic_type(machine).bits;
	else if (expr->op == EXPR_CONSTANT && expr->value >= 0)
		used = 63;
	if (used < bits || (used == bits && bits < 64 && !is_signed))
		return expr;
	return expr_unary(machine->arena, EXPR_CAST, is_signed ? -bits : bits, expr);
}

struct term machine_choose(struct machine *machine, struct term condition, struct term if_true,
                           struct term if_false)
{
	const struct expr *alternatives =
	        expr_binary(machine->arena, EXPR_ALTERNATIVES, if_true.expr, if_false.expr);

	if_true.expr = expr_binary(machine->arena, EXPR_CHOICE,
	                           machine_widen(machine, condition, false), alternatives);
	if_true.weight += condition.weight + if_false.weight + OPERATION_WEIGHT;
	return if_true;
}

/* What an operator needs of its operands' high bits. */
enum widening {
	LOW_BITS_ONLY,
	ALWAYS_UNSIGNED,
	ALWAYS_SIGNED,
	UNSIGNED_IF_GENERIC,
	SIGNED_IF_GENERIC,
};

static const struct operator
{
	uint8_t code, op, widening;
}
operators[] = {
        {DW_OP_plus, EXPR_ADD, LOW_BITS_ONLY},
        {DW_OP_minus, EXPR_SUBTRACT, LOW_BITS_ONLY},
        {DW_OP_mul, EXPR_MULTIPLY, LOW_BITS_ONLY},
        {DW_OP_and, EXPR_AND, LOW_BITS_ONLY},
        {DW_OP_or, EXPR_OR, LOW_BITS_ONLY},
        {DW_OP_xor, EXPR_XOR, LOW_BITS_ONLY},
        {DW_OP_shl, EXPR_SHIFT_LEFT, LOW_BITS_ONLY},
        {DW_OP_shr, EXPR_SHIFT_RIGHT, ALWAYS_UNSIGNED},
        {DW_OP_shra, EXPR_SHIFT_RIGHT, ALWAYS_SIGNED},
        {DW_OP_div, EXPR_DIVIDE, SIGNED_IF_GENERIC},
        {DW_OP_mod, EXPR_MODULO, UNSIGNED_IF_GENERIC},
        {DW_OP_eq, EXPR_EQUAL, ALWAYS_UNSIGNED},
        {DW_OP_ne, EXPR_NOT_EQUAL, ALWAYS_UNSIGNED},
        {DW_OP_lt, EXPR_LESS, SIGNED_IF_GENERIC},
        {DW_OP_le, EXPR_LESS_EQUAL, SIGNED_IF_GENERIC},
        {DW_OP_gt, EXPR_GREATER, SIGNED_IF_GENERIC},
        {DW_OP_ge, EXPR_GREATER_EQUAL, SIGNED_IF_GENERIC},
};

static const struct expr *as_operand(struct machine *machine, struct term term, unsigned widening)
{
	/* A constant is given its sign, so that adding 0xfffffff0 reads as subtracting 16. */
	if (widening == LOW_BITS_ONLY)
		return term.expr->op == EXPR_CONSTANT ? machine_widen(machine, term, true)
		                                      : term.expr;
	if (widening >= UNSIGNED_IF_GENERIC && term.type.sign != TERM_GENERIC)
		return machine_widen(machine, term, term.type.sign == TERM_SIGNED);
	return machine_widen(machine, term,
	                     widening == ALWAYS_SIGNED || widening == SIGNED_IF_GENERIC);
}

static struct term apply(struct machine *machine, unsigned code, struct term left,
                         struct term right)
{
	const struct operator* known = operators;

	while (known->code != code)
		known++;

	bool is_shift = known->op == EXPR_SHIFT_LEFT || known->op == EXPR_SHIFT_RIGHT;

	/* GCC gets some bitfields' shifts negative. */
	if (is_shift && machine->viewpoint->function->marks_statements &&
	    right.expr->op == EXPR_CONSTANT && (uint64_t)right.expr->value >= 64)
		machine_lose(machine, LOSS_MISDESCRIBED);
	left.expr = expr_binary(
	        machine->arena, known->op, as_operand(machine, left, known->widening),
	        as_operand(machine, right, is_shift ? ALWAYS_UNSIGNED : known->widening));
	left.weight += right.weight + OPERATION_WEIGHT;
	if (code >= DW_OP_eq)
		left.type = machine_generic_type(machine);
	return left;
}

static struct term apply_unary(struct machine *machine, enum expr_op op, struct term term)
{
	term.expr = expr_unary(machine->arena, op, 0, term.expr);
	term.weight++;
	return term;
}

/* Moves the top of the stack down by `places`. */
static void sink(struct machine *machine, size_t places)
{
	if (machine->depth <= places) {
		machine_lose(machine, LOSS_UNSUPPORTED);
		return;
	}

	struct term *bottom = &machine->stack[machine->depth - 1 - places], top = bottom[places];

	memmove(bottom + 1, bottom, places * sizeof(top));
	*bottom = top;
}

static void pick(struct machine *machine, size_t index)
{
	if (index < machine->depth)
		machine_push(machine, machine->stack[machine->depth - 1 - index]);
	else
		machine_lose(machine, LOSS_UNSUPPORTED);
}

static struct term compute(struct machine *machine, const struct dw_operation *operation)
{
	struct term top = machine_pop(machine);

	switch (operation->code) {
	case DW_OP_neg:
		return apply_unary(machine, EXPR_NEGATE, top);
	case DW_OP_not:
		return apply_unary(machine, EXPR_COMPLEMENT, top);
	case DW_OP_abs:
		return machine_choose(
		        machine,
		        apply(machine, DW_OP_lt, top, machine_leaf(machine, EXPR_CONSTANT, 0)),
		        apply_unary(machine, EXPR_NEGATE, top), top);
	case DW_OP_plus_uconst: {
		struct term addend = machine_leaf(machine, EXPR_CONSTANT, operation->first);

		addend.type = top.type;
		return apply(machine, DW_OP_plus, top, addend);
	}
	default:
		return apply(machine, operation->code, machine_pop(machine), top);
	}
}

bool machine_compute(struct machine *machine, const struct dw_operation *operation)
{
	unsigned code = operation->code;

	if (code == DW_OP_dup || code == DW_OP_over || code == DW_OP_pick)
		pick(machine, code == DW_OP_over ? 1 : (size_t)operation->first);
	else if (code == DW_OP_drop)
		machine_pop(machine);
	else if (code == DW_OP_swap || code == DW_OP_rot)
		sink(machine, code == DW_OP_swap ? 1 : 2);
	else if (code >= DW_OP_abs && code <= DW_OP_ne && code != DW_OP_bra)
		machine_push(machine, compute(machine, operation));
	else
		return false;
	return true;
}
