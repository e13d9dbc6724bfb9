#include "core/where/routine.h"

static struct instruction *instruction_at(const struct routine *routine, uint64_t address)
{
	const struct outline *outline = &routine->function->outline;
	const struct step *step = outline_step(outline, address);

	return step ? &routine->code.items[step - outline->items] : NULL;
}

/* Reads the instructions that follow one another from `first` on. */
static bool read_run(struct function *function, const struct step *first, struct text *bytes)
{
	struct image *image = function->source->image;
	size_t size = 0;

	for (const struct step *step = first;
	     step <= vector_last(&function->outline) && step->address == first->address + size;
	     step++)
		size += step->length;
	text_cut(bytes, 0);
	char *room = memset(text_reserve(bytes, size + DECODE_WINDOW), 0, size + DECODE_WINDOW);

	bytes->count = size;
	return image->ops->read(image, first->address, room, size);
}

static void decode(struct routine *routine, struct decoder *decoder, const uint8_t *bytes,
                   struct instruction *instruction)
{
	const struct step *step = instruction->step;
	struct effect *effect = &instruction->effect;

	struct step again;

	if (step->obstacle == OBSTACLE_DATA || step->flow == FLOW_PAD)
		return;
	effect_decode(routine->rules, decoder, step, bytes, effect);
	decode_step(decoder, step->address, bytes, &again);
	/* What a conditional return restores never reaches the next instruction. */
	if (step->flow != FLOW_RETURN)
		instruction->writes = effect_writes(effect);
	if (step->flow == FLOW_CALL)
		instruction->writes |= ~routine->rules->preserved;
}

static void link_to(struct routine *routine, struct instruction *from, struct instruction *to)
{
	struct edge edge = {from, to->edges};

	to->edges = arena_copy(&routine->function->arena, &edge, sizeof(edge));
}

/* An edge too many can only make a value unknown, so a trap goes on, as a kernel's WARN does. */
static bool goes_on(const struct step *step)
{
	if (step->flow == FLOW_STOP)
		return step->obstacle != OBSTACLE_DATA;
	return step->flow <= FLOW_CALL || step->falls_through;
}

static void link_onwards(struct routine *routine, struct instruction *from)
{
	const struct step *step = from->step;
	struct instruction *to = instruction_at(routine, step->address + step->length);

	if (to && goes_on(step))
		link_to(routine, from, to);
	to = step->target && step->flow != FLOW_CALL ? instruction_at(routine, step->target) : NULL;
	if (to)
		link_to(routine, from, to);
	if (step->flow == FLOW_JUMP_INDIRECT && step->reach != REACH_OUTSIDE)
		for_each (other, &routine->code)
			if (other->step->is_joined)
				link_to(routine, from, other);
}

static struct slot sp_after(const struct routine *routine, const struct instruction *instruction)
{
	unsigned sp = routine->function->source->image->arch->stack_pointer;
	const struct effect *effect = &instruction->effect;
	struct slot slot = instruction->sp;

	slot.offset -= effect->pushed;
	if (!(instruction->writes >> sp & 1))
		return slot;
	if (effect->base == sp && effect->index == REGISTER_NONE && !effect->condition &&
	    (effect->advance || effect->kind == EFFECT_SUM)) {
		slot.offset += effect->advance ? effect->advance : effect->offset;
		return slot;
	}
	return (struct slot){.frame = 2 + (uint32_t)(instruction - routine->code.items)};
}

/*
 * Compilers keep sp the same on all paths to an instruction, so any one will do. The exception is
 * the false path out of a call that never returns, so calls give way to jumps.
 */
static void follow_sp(struct routine *routine)
{
	for (bool has_changed = true; has_changed;) {
		has_changed = false;
		for_each (instruction, &routine->code) {
			if (instruction->sp.frame)
				continue;
			for (const struct edge *edge = instruction->edges; edge;
			     edge = edge->next) {
				if (!edge->from->sp.frame)
					continue;
				instruction->sp = sp_after(routine, edge->from);
				has_changed = true;
				if (edge->from->step->flow == FLOW_JUMP)
					break;
			}
		}
	}
}

static bool decode_all(struct routine *routine, const struct outline *outline)
{
	struct function *function = routine->function;
	struct decoder decoder = {.arch = function->source->image->arch,
	                          .is_thumb = outline->is_thumb,
	                          .big_endian = outline->big_endian};
	struct text bytes = {0};
	size_t used = 0;

	routine->code.items =
	        arena_allocate(&function->arena, outline->count * sizeof(*routine->code.items));
	for_each (step, outline) {
		if (used == bytes.count) {
			used = 0;
			if (!read_run(function, step, &bytes)) {
				routine->code.count = 0;
				break;
			}
		}
		struct instruction *instruction = &routine->code.items[routine->code.count++];

		instruction->step = step;
		instruction->is_entry = step->address == function->symbol.address;
		instruction->sp.frame = instruction->is_entry;
		decode(routine, &decoder, (uint8_t *)bytes.items + used, instruction);
		used += step->length;
	}
	vector_free(&bytes);
	return routine->code.count;
}

static bool read_code(struct routine *routine)
{
	struct function *function = routine->function;
	struct image *image = function->source->image;

	routine->rules = effect_rules_of(image->arch);
	if (!routine->rules)
		return fail("the accesses of %s code are not decoded", image->arch->name);
	if (!image->ops->read)
		return fail("%s holds no code; name the %s itself to see the access", image->path,
		            image->kind == IMAGE_KERNEL ? "vmlinux" : "ELF file");
	const struct outline *outline = function_outline(function);

	if (!outline || !decode_all(routine, outline))
		return false;
	routine->bindings.count = 0; /* so that they are read again, and mark the instructions */
	for_each (from, &routine->code)
		link_onwards(routine, from);
	follow_sp(routine);
	return true;
}

struct instruction *routine_instruction(struct routine *routine, uint64_t address)
{
	if (!routine->code.count && !read_code(routine))
		return NULL;
	struct instruction *instruction = instruction_at(routine, address);

	if (!instruction)
		record_failure("no instruction starts there");
	return instruction;
}

struct instruction *instruction_after(const struct routine *routine,
                                      struct instruction *instruction)
{
	struct instruction *next = instruction + 1;

	return instruction != vector_last(&routine->code) && !instruction->effect.condition &&
	                       next->edges && next->edges->from == instruction && !next->edges->next
	               ? next
	               : NULL;
}

/* Keeps the pieces that are a general register or a static address, plus a constant. */
static void bind_span(struct routine *routine, struct binding binding, const struct span *span)
{
	binding.range = (struct range){span->start.address, span->end.address};
	binding.is_blanket = span->is_blanket;
	for_each (piece, &span->location) {
		const struct expr *base =
		        piece->expr ? expr_split(piece->expr, &binding.offset) : NULL;

		if (piece->bits % 8)
			return;
		binding.size = (uint32_t)(piece->bits / 8);
		binding.in_memory = piece->in_memory;
		if (base && base->op == EXPR_REGISTER &&
		    (uint64_t)base->value < GENERAL_REGISTERS) {
			binding.number = (uint8_t)base->value;
			*vector_add(&routine->bindings) = binding;
			for_each (instruction, &routine->code)
				if (range_holds(binding.range, instruction->step->address))
					instruction->bound |= 1U << binding.number;
		} else if (base && base->op == EXPR_ADDRESS && piece->in_memory) {
			binding.number = REGISTER_IMAGE;
			binding.offset =
			        (int64_t)((uint64_t)binding.offset + (uint64_t)base->value);
			*vector_add(&routine->bindings) = binding;
		}
		binding.start += binding.size;
	}
}

bool routine_bind(struct routine *routine)
{
	struct function *function = routine->function;
	struct source *source = function->source;
	struct spans spans = {0};
	bool succeeded = true;

	if (routine->bindings.count)
		return true;
	for_each (scope, &function->scopes) {
		for_each (variable, &scope->variables) {
			spans.count = 0;
			if (variable->name && succeeded)
				succeeded = source->ops->locate(source, function, variable, &spans);
			for_each (span, &spans)
				bind_span(routine,
				          (struct binding){.variable = variable, .scope = scope},
				          span);
		}
	}
	vector_free(&spans);
	return succeeded;
}

bool binding_holds(const struct binding *binding, uint64_t address)
{
	return range_holds(binding->range, address) &&
	       (!binding->is_blanket || scope_holds(binding->scope, address));
}

void routine_release(struct routine *routine)
{
	function_release(routine->function);
	vector_free(&routine->bindings);
	vector_free(&routine->declarations);
	*routine = (struct routine){.function = routine->function};
}
