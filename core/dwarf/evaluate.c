/* Reducing a whole location expression, at one address, to pieces or to the reason for its loss. */
#include "core/dwarf/machine.h"
#include "core/source/graph.h"

enum {
	MAX_STEPS = 400, /* for one piece, over all its branches */
	MAX_PIECES = 1024,
};

struct pieces {
	VECTOR_OF(struct piece);
};

static void run(struct machine *machine);

static struct dwarf *dwarf_of_machine(const struct machine *machine)
{
	return dwarf_of(machine->viewpoint->function->source);
}

static void start(struct machine *machine, struct viewpoint *viewpoint, struct dw_unit *unit,
                  struct dw_cursor code)
{
	machine->viewpoint = viewpoint;
	machine->arena = &viewpoint->function->arena;
	machine->unit = unit;
	machine->code = code;
	machine->code_start = code.at;
	machine->loss = LOSS_NONE;
	machine->is_value = false;
	machine->depth = 0;
}

static void hold_until(struct machine *machine, uint64_t limit)
{
	if (limit > machine->viewpoint->address && limit < machine->viewpoint->limit)
		machine->viewpoint->limit = limit;
}

/* Pushes the result of another expression. True if that is a value and not an address. */
static bool push_result(struct machine *machine, struct dw_cursor code)
{
	struct machine inner;

	start(&inner, machine->viewpoint, machine->unit, code);
	run(&inner);
	machine_push(machine, machine_pop(&inner));
	machine_lose(machine, inner.loss);
	return inner.is_value;
}

static void add_offset(struct machine *machine, uint64_t offset)
{
	if (offset)
		machine_compute(machine,
		                &(struct dw_operation){DW_OP_plus_uconst, .first = offset});
}

static void push_register(struct machine *machine, uint64_t number, uint64_t offset)
{
	machine->viewpoint->reads_registers = true;
	if (arch_is_float_register(dwarf_of_machine(machine)->source.image->arch, number))
		machine_lose(machine, LOSS_FLOAT);
	machine_push(machine, machine_leaf(machine, EXPR_REGISTER, number));
	add_offset(machine, offset);
}

static const struct frame_rule *frame_rule(struct machine *machine)
{
	const struct frame_rule *rule =
	        dwarf_frame_rule(dwarf_of_machine(machine), machine->viewpoint->function,
	                         machine->viewpoint->address);

	if (rule)
		hold_until(machine, rule->range.end);
	return rule;
}

static void push_cfa(struct machine *machine)
{
	const struct frame_rule *rule = frame_rule(machine);

	machine->viewpoint->reads_registers = true;
	if (!rule)
		machine_lose(machine, LOSS_NO_FRAME);
	else if (rule->cfa.expression.section)
		push_result(machine, rule->cfa.expression);
	else
		push_register(machine, rule->cfa.base_register, (uint64_t)rule->cfa.offset);
}

static void push_frame_base(struct machine *machine)
{
	struct viewpoint *viewpoint = machine->viewpoint;
	struct dwarf *dwarf = dwarf_of_machine(machine);
	struct dw_entry function;
	struct dw_list list;

	viewpoint->reads_registers = true;
	for (bool has_base = viewpoint->function->id &&
	                     entry_of_id(dwarf, viewpoint->function->id, &function) &&
	                     dw_locations(&function, DW_AT_frame_base, &list);
	     has_base && dw_list_next(&list);) {
		hold_until(machine, list.start);
		if (viewpoint->address < list.start || viewpoint->address >= list.end)
			continue;
		hold_until(machine, list.end);
		/* One register for the whole function is right only while the frame is complete. */
		if (push_result(machine, list.expression) && list.is_single) {
			const struct frame_rule *rule = frame_rule(machine);

			viewpoint->is_outside_frame |= rule && !dwarf_is_body_rule(dwarf, rule);
		}
		return;
	}
	machine_lose(machine, LOSS_NO_FRAME);
}

static void push_slot(struct machine *machine, int64_t offset)
{
	struct function *function = machine->viewpoint->function;
	/* Only tracking computes with a slot, even if the result holds for the whole function. */
	bool is_tracked = machine->viewpoint->is_tracked ||
	                  (function->is_optimized && dw_more(&machine->code));

	if (is_tracked && !dwarf_mend_slot(function, machine->unit, &offset))
		machine_lose(machine, LOSS_MISDESCRIBED);
	push_frame_base(machine);
	add_offset(machine, (uint64_t)offset);
}

/* The addresses at which no instruction but the entry pad has run, on any path. */
static struct range untouched_range(struct function *function)
{
	struct range range = {function->symbol.address, function_pad_end(function) + 1};
	const struct outline *outline = function_outline(function);

	if (!outline)
		return range;
	/* A loop may come back to the first instruction with other values. */
	for_each (step, outline)
		if (step->flow == FLOW_JUMP && range_holds(range, step->target))
			range.end = step->target;
	return range;
}

/* Compilers lose track of some registers that still hold what another one held at entry. */
static bool push_kept_copy(struct machine *machine, struct dw_cursor code)
{
	struct viewpoint *viewpoint = machine->viewpoint;
	struct dw_cursor rest = machine->code;
	struct dw_operation operation, next;
	struct type type;
	uint64_t until = UINT64_MAX;

	if (!dw_next_operation(machine->unit, &code, &operation) || operation.code != DW_OP_regx ||
	    operation.first >= GENERAL_REGISTERS)
		return false;
	bool is_narrow =
	        dw_next_operation(machine->unit, &rest, &next) && next.code == DW_OP_stack_value &&
	        type_resolve(viewpoint->function->source, viewpoint->variable->type, &type) &&
	        type.size <= 4;
	uint32_t holders = entry_value_holders(viewpoint->function, (unsigned)operation.first,
	                                       is_narrow, viewpoint->address, &until);

	hold_until(machine, until);
	if (holders)
		push_register(machine, (unsigned)__builtin_ctz(holders), 0);
	return holders;
}

static void push_entry_value(struct machine *machine, struct dw_cursor code)
{
	struct viewpoint *viewpoint = machine->viewpoint;
	struct function *function = viewpoint->function;
	struct range range = {0};

	viewpoint->reads_registers = true;
	hold_until(machine, function->symbol.address);
	if (function->scopes.count && viewpoint->address - function->symbol.address < MAX_ENTRY_PAD)
		range = untouched_range(function);
	if (range_holds(range, viewpoint->address)) {
		hold_until(machine, range.end);
		push_result(machine, code);
	} else if (!CONFIG_WHERE || !function->scopes.count || !push_kept_copy(machine, code)) {
		machine_lose(machine, LOSS_ENTRY_VALUE);
	}
}

/* The base type at an offset in the unit; 0 is the generic one. */
static struct term_type read_type(struct machine *machine, uint64_t offset)
{
	struct dw_entry entry;

	if (!offset || !dw_entry_at(machine->unit, offset, &entry))
		return machine_generic_type(machine);

	uint64_t encoding = dw_number(&entry, DW_AT_encoding);
	uint64_t size = dw_number(&entry, DW_AT_byte_size),
	         bits = dw_number(&entry, DW_AT_bit_size);
	bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;

	if (!is_signed && encoding != DW_ATE_unsigned && encoding != DW_ATE_unsigned_char &&
	    encoding != DW_ATE_boolean)
		machine_lose(machine, LOSS_FLOAT);
	if (!bits && size <= 8)
		bits = 8 * size;
	if (bits && bits <= 64)
		return (struct term_type){(uint8_t)bits, is_signed ? TERM_SIGNED : TERM_UNSIGNED};
	machine_lose(machine, LOSS_UNSUPPORTED);
	return machine_generic_type(machine);
}

static void convert(struct machine *machine, uint64_t type_offset)
{
	struct term_type type = read_type(machine, type_offset);
	struct term term = machine_pop(machine);

	if (type.bits > term.type.bits) {
		term.expr = machine_widen(machine, term, term.type.sign == TERM_SIGNED);
		term.weight++;
	}
	term.type = type;
	machine_push(machine, term);
}

static void load(struct machine *machine, uint64_t size, uint64_t type_offset)
{
	struct term_type type = read_type(machine, type_offset);
	struct term term = machine_pop(machine);

	if (size != 1 && size != 2 && size != 4 && size != 8)
		machine_lose(machine, LOSS_UNSUPPORTED);
	machine_push(machine,
	             (struct term){expr_unary(machine->arena, EXPR_LOAD, (int64_t)size, term.expr),
	                           type, term.weight + 1});
}

static void push_typed_constant(struct machine *machine, struct dw_operation *operation)
{
	struct term_type type = read_type(machine, operation->first);
	size_t size = operation->second <= 8 ? (size_t)operation->second : 0;
	struct term term = machine_leaf(machine, EXPR_CONSTANT, dw_fixed(&operation->block, size));

	term.type = type;
	machine_push(machine, term);
}

static void push_typed_register(struct machine *machine, const struct dw_operation *operation)
{
	push_register(machine, operation->first, 0);
	/* A type wider than the register spans others, and nothing says which. */
	if (read_type(machine, operation->second).bits > machine_generic_type(machine).bits)
		machine_lose(machine, LOSS_UNSUPPORTED);
	convert(machine, operation->second);
}

static void jump(struct machine *machine, uint64_t distance)
{
	uint64_t target = machine->code.at + distance;

	if (target < machine->code_start || target > machine->code.end)
		machine_lose(machine, LOSS_UNSUPPORTED);
	else
		machine->code.at = (size_t)target;
}

/* A condition that is not known yet runs both ways to the end, and chooses between the results. */
static void branch(struct machine *machine, uint64_t distance)
{
	struct term condition = machine_pop(machine);
	const struct expr *test = machine_widen(machine, condition, true);

	if (test->op == EXPR_CONSTANT) {
		jump(machine, test->value ? distance : 0);
		return;
	}

	struct machine taken = *machine;

	jump(&taken, distance);
	run(&taken);
	run(machine);

	struct term if_taken = machine_pop(&taken);

	machine_lose(machine, taken.is_value == machine->is_value ? taken.loss : LOSS_UNSUPPORTED);
	machine_push(machine, machine_choose(machine, condition, if_taken, machine_pop(machine)));
}

static enum loss loss_by(unsigned code)
{
	switch (code) {
	case DW_OP_nop:
	case DW_OP_GNU_uninit:
		return LOSS_NONE;
	case DW_OP_implicit_pointer:
		return LOSS_IMPLICIT_POINTER;
	case DW_OP_GNU_parameter_ref:
		return LOSS_NOT_PASSED;
	case DW_OP_form_tls_address:
		return LOSS_THREAD_LOCAL;
	default:
		return LOSS_UNSUPPORTED;
	}
}

/* Runs an operation that puts something new on the stack. False if it is another kind. */
static bool push_operand(struct machine *machine, struct dw_operation *operation)
{
	switch (operation->code) {
	case DW_OP_addr:
		/* Linkers leave 0 or -1 for what they discarded. */
		if (!elf_section_at(dwarf_of_machine(machine)->main->elf, operation->first) &&
		    (operation->first == 0 || (uint32_t)operation->first == UINT32_MAX))
			machine_lose(machine, LOSS_OPTIMIZED_OUT);
		machine_push(machine, machine_leaf(machine, EXPR_ADDRESS, operation->first));
		break;
	case DW_OP_consts:
		machine_push(machine, machine_leaf(machine, EXPR_CONSTANT, operation->first));
		break;
	case DW_OP_const_type:
		push_typed_constant(machine, operation);
		break;
	case DW_OP_regx:
	case DW_OP_bregx:
		machine->is_value = operation->code == DW_OP_regx;
		push_register(machine, operation->first, operation->second);
		break;
	case DW_OP_regval_type:
		push_typed_register(machine, operation);
		break;
	case DW_OP_fbreg:
		push_slot(machine, (int64_t)operation->first);
		break;
	case DW_OP_call_frame_cfa:
		push_cfa(machine);
		break;
	case DW_OP_entry_value:
		push_entry_value(machine, operation->block);
		break;
	default:
		return false;
	}
	return true;
}

static void execute(struct machine *machine, struct dw_operation *operation)
{
	switch (operation->code) {
	case DW_OP_stack_value:
		machine->is_value = true;
		break;
	case DW_OP_deref:
		load(machine, machine->unit->format.address_size, 0);
		break;
	case DW_OP_deref_size:
	case DW_OP_deref_type:
		load(machine, operation->first, operation->second);
		break;
	case DW_OP_convert:
	case DW_OP_reinterpret:
		convert(machine, operation->first);
		break;
	case DW_OP_skip:
		jump(machine, operation->first);
		break;
	case DW_OP_bra:
		branch(machine, operation->first);
		break;
	default:
		if (!push_operand(machine, operation) && !machine_compute(machine, operation))
			machine_lose(machine, loss_by(operation->code));
	}
}

static void run(struct machine *machine)
{
	struct dw_operation operation;

	while (!machine->loss && dw_next_operation(machine->unit, &machine->code, &operation)) {
		/* Nothing but a remark may follow a register or a value. */
		if (++machine->viewpoint->steps > MAX_STEPS ||
		    (machine->is_value && operation.code != DW_OP_GNU_uninit))
			machine_lose(machine, LOSS_UNSUPPORTED);
		else
			execute(machine, &operation);
	}
}

/* `offset` counts bits from the low end of a value, or from the start of memory. */
static struct piece reduce_piece(struct viewpoint *viewpoint, struct dw_unit *unit,
                                 struct dw_cursor code, uint64_t offset)
{
	struct machine machine;

	if (!dw_more(&code))
		return (struct piece){.loss = LOSS_OPTIMIZED_OUT};
	viewpoint->steps = 0;
	start(&machine, viewpoint, unit, code);
	run(&machine);
	if (offset && machine.is_value) {
		machine_push(&machine, machine_leaf(&machine, EXPR_CONSTANT, offset));
		machine_compute(&machine, &(struct dw_operation){.code = DW_OP_shr});
	} else if (offset % 8) {
		machine_lose(&machine, LOSS_UNSUPPORTED);
	} else {
		add_offset(&machine, offset / 8);
	}

	struct term result = machine_pop(&machine);

	if (machine.loss)
		return (struct piece){.loss = machine.loss};
	if (result.type.sign != TERM_GENERIC &&
	    result.type.bits < machine_generic_type(&machine).bits)
		result.expr = machine_widen(&machine, result, result.type.sign == TERM_SIGNED);
	return (struct piece){.in_memory = !machine.is_value, .expr = result.expr};
}

/* Bytes as they would lie in memory, in pieces that a constant can hold. */
static void add_bytes(struct arena *arena, struct dw_cursor bytes, struct pieces *pieces)
{
	while (dw_more(&bytes) && pieces->count <= MAX_PIECES) {
		size_t size = bytes.end - bytes.at < 8 ? bytes.end - bytes.at : 8;

		*vector_add(pieces) = (struct piece){
		        8 * size,
		        .expr = expr_leaf(arena, EXPR_CONSTANT, (int64_t)dw_fixed(&bytes, size))};
	}
}

static struct location finish(struct arena *arena, struct pieces *pieces)
{
	struct location location = {.count = pieces->count};

	if (pieces->count && pieces->count <= MAX_PIECES)
		location.items =
		        arena_copy(arena, pieces->items, pieces->count * sizeof(*pieces->items));
	else
		location =
		        location_lost(arena, pieces->count ? LOSS_UNSUPPORTED : LOSS_OPTIMIZED_OUT);
	vector_free(pieces);
	return location;
}

struct location dwarf_constant_bytes(struct arena *arena, struct dw_cursor bytes)
{
	struct pieces pieces = {0};

	add_bytes(arena, bytes, &pieces);
	if (pieces.count == 1)
		pieces.items->bits = 0;
	return finish(arena, &pieces);
}

/* The operations of one piece, with the one that ends it. */
struct part {
	struct dw_cursor code;
	struct dw_cursor bytes; /* if it is nothing but DW_OP_implicit_value */
	uint64_t bits, offset;  /* no bits: it is the whole variable */
	bool is_thread_local, is_unknown;
};

static struct part next_part(struct dw_unit *unit, struct dw_cursor *expression)
{
	struct part part = {.code = {expression->section, expression->at, expression->at}};
	struct dw_operation operation;

	while (dw_next_operation(unit, expression, &operation)) {
		if (operation.code == DW_OP_piece || operation.code == DW_OP_bit_piece) {
			part.bits = operation.first * (operation.code == DW_OP_piece ? 8 : 1);
			part.offset = operation.second;
			part.is_unknown = !part.bits;
			break;
		}
		part.bytes = operation.block;
		if (operation.code != DW_OP_implicit_value || part.code.end != part.code.at)
			part.bytes.section = NULL;
		part.is_thread_local |= operation.code == DW_OP_form_tls_address;
		part.is_unknown = operation.is_unknown;
		part.code.end = expression->at;
	}
	return part;
}

struct location dwarf_reduce(struct viewpoint *viewpoint, struct dw_unit *unit,
                             struct dw_cursor expression)
{
	struct arena *arena = &viewpoint->function->arena;
	struct pieces pieces = {0};

	viewpoint->limit = UINT64_MAX;
	while (dw_more(&expression) && pieces.count <= MAX_PIECES) {
		struct part part = next_part(unit, &expression);
		struct piece piece = {.loss = LOSS_THREAD_LOCAL};

		if (part.is_unknown || (!part.bits && pieces.count)) {
			vector_free(&pieces);
			return location_lost(arena, LOSS_UNSUPPORTED);
		}
		if (part.bytes.section && !part.bits)
			return dwarf_constant_bytes(arena, part.bytes);
		if (part.bytes.section && !part.offset &&
		    part.bits == (uint64_t)8 * (part.bytes.end - part.bytes.at)) {
			add_bytes(arena, part.bytes, &pieces);
			continue;
		}
		if (!part.is_thread_local)
			piece = reduce_piece(viewpoint, unit, part.code, part.offset);
		if (!piece.loss && dwarf_is_misdescribed(viewpoint, unit, &piece, !part.bits))
			piece = (struct piece){.loss = LOSS_MISDESCRIBED};
		if (!part.bits)
			return (struct location){arena_copy(arena, &piece, sizeof(piece)), 1};
		piece.bits = part.bits;
		*vector_add(&pieces) = piece;
	}
	return finish(arena, &pieces);
}
