#include "core/source/graph.h"

struct instruction *graph_at(const struct graph *graph, uint64_t address)
{
	const struct step *step = outline_step(graph->outline, address);

	return step ? &graph->items[step - graph->outline->items] : NULL;
}

struct instruction *graph_after(const struct graph *graph, struct instruction *instruction)
{
	struct instruction *next = instruction + 1;

	return instruction != vector_last(graph) && !instruction->effect.condition && next->edges &&
	                       next->edges->from == instruction && !next->edges->next
	               ? next
	               : NULL;
}

/* Reads the instructions that follow one another from `first` on. */
static bool read_run(struct function *function, const struct step *first, struct text *bytes)
{
	struct image *image = function->image;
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

static void decode(const struct effect_rules *rules, struct decoder *decoder, const uint8_t *bytes,
                   struct instruction *instruction)
{
	const struct step *step = instruction->step;
	struct step again;

	if (step->obstacle == OBSTACLE_DATA || step->flow == FLOW_PAD)
		return;
	decode_step(decoder, step->address, bytes, &again);
	effect_decode(rules, decoder, step, bytes, &instruction->effect);
	instruction->is_nop = decoder->role == ROLE_NOP;
	/* What a conditional return restores never reaches the next instruction. */
	if (step->flow != FLOW_RETURN)
		instruction->writes = effect_writes(&instruction->effect);
	if (step->flow == FLOW_CALL)
		instruction->writes |= ~rules->preserved;
}

static bool decode_all(struct function *function, struct graph *graph)
{
	const struct outline *outline = graph->outline;
	struct decoder decoder = {.arch = function->arch,
	                          .is_thumb = outline->is_thumb,
	                          .big_endian = outline->big_endian};
	struct text bytes = {0};
	size_t used = 0;

	graph->items = arena_allocate(&function->arena, outline->count * sizeof(*graph->items));
	for_each (step, outline) {
		if (used == bytes.count) {
			used = 0;
			if (!read_run(function, step, &bytes))
				break;
		}
		struct instruction *instruction = &graph->items[graph->count++];

		instruction->step = step;
		instruction->is_entry = step->address == function->symbol.address;
		instruction->sp.frame = instruction->is_entry ? ENTRY_FRAME : 0;
		decode(graph->rules, &decoder, (uint8_t *)bytes.items + used, instruction);
		used += step->length;
	}
	vector_free(&bytes);
	return graph->count == outline->count;
}

static void link_to(struct arena *arena, struct instruction *from, struct instruction *to)
{
	if (to)
		to->edges = arena_copy(arena, &(struct edge){from, to->edges}, sizeof(struct edge));
}

/* An edge too many can only make a value unknown, so a trap goes on, as a kernel's WARN does. */
static bool goes_on(const struct step *step)
{
	if (step->flow == FLOW_STOP)
		return step->obstacle != OBSTACLE_DATA;
	return step->flow <= FLOW_CALL || step->falls_through;
}

static void link_onwards(struct arena *arena, const struct graph *graph, struct instruction *from)
{
	const struct step *step = from->step;

	if (goes_on(step) && from != vector_last(graph) &&
	    step[1].address == step->address + step->length)
		link_to(arena, from, from + 1);
	if (step->flow == FLOW_JUMP)
		link_to(arena, from, graph_at(graph, step->target));
	if (step->flow == FLOW_JUMP_INDIRECT && step->reach != REACH_OUTSIDE)
		for_each (other, graph)
			if (other->step->is_joined)
				link_to(arena, from, other);
}

static struct slot sp_after(const struct graph *graph, unsigned sp,
                            const struct instruction *instruction)
{
	const struct effect *effect = &instruction->effect;
	int64_t change = -effect->pushed;

	if (instruction->writes >> sp & 1) {
		if (effect->base != sp || effect->index != REGISTER_NONE || effect->condition ||
		    !(effect->advance || effect->kind == EFFECT_SUM))
			return (struct slot){0, ENTRY_FRAME + 1 +
			                                (uint32_t)(instruction - graph->items)};
		change = effect->advance ? effect->advance : effect->offset;
	}
	return (struct slot){(int32_t)((uint32_t)instruction->sp.offset + (uint32_t)change),
	                     instruction->sp.frame};
}

/*
 * Compilers keep sp the same on all paths to an instruction, so any one will do. The exception is
 * the false path out of a call that never returns, so calls give way to jumps.
 */
static void follow_sp(const struct graph *graph, unsigned sp)
{
	for (bool has_changed = true; has_changed;) {
		has_changed = false;
		for_each (instruction, graph) {
			if (instruction->sp.frame)
				continue;
			for (const struct edge *edge = instruction->edges; edge;
			     edge = edge->next) {
				if (!edge->from->sp.frame)
					continue;
				instruction->sp = sp_after(graph, sp, edge->from);
				has_changed = true;
				if (edge->from->step->flow == FLOW_JUMP)
					break;
			}
		}
	}
}

static bool build(struct function *function, struct graph *graph)
{
	struct image *image = function->image;

	graph->rules = effect_rules_of(image->arch);
	if (!graph->rules)
		return fail("the accesses of %s code are not decoded", image->arch->name);
	if (!image->ops->read)
		return fail("%s holds no code; name the %s itself to see the access", image->path,
		            image->kind == IMAGE_KERNEL ? "vmlinux" : "ELF file");
	graph->outline = function_outline(function);
	if (!graph->outline || !decode_all(function, graph))
		return false;
	for_each (from, graph)
		link_onwards(&function->arena, graph, from);
	follow_sp(graph, image->arch->stack_pointer);
	return true;
}

struct graph *function_graph(struct function *function)
{
	struct graph graph = {0};

	if (!function->graph && build(function, &graph))
		function->graph = arena_copy(&function->arena, &graph, sizeof(graph));
	return function->graph;
}
