/* Follows plain moves forwards, to find the registers that keep a value from the entry. */
#include "core/source/graph.h"

struct copies {
	struct copies *next;
	unsigned number;
	bool is_narrow;
	uint32_t holders[]; /* before each instruction */
};

/* The register that an instruction copies to moved[0], or REGISTER_NONE. */
static unsigned copied_register(const struct effect *effect, bool is_narrow)
{
	if (effect->kind != EFFECT_SUM || effect->offset || effect->condition ||
	    effect->segment != REGISTER_NONE || (effect->is_narrow && !is_narrow))
		return REGISTER_NONE;
	if (effect->index == REGISTER_NONE)
		return effect->base;
	return effect->base == REGISTER_NONE && effect->scale == 1 && !effect->shift &&
	                       effect->factor == REGISTER_NONE
	               ? effect->index
	               : REGISTER_NONE;
}

static uint32_t holders_after(const struct image *image, const struct instruction *instruction,
                              uint32_t before, bool is_narrow)
{
	const struct effect *effect = &instruction->effect;
	const struct step *step = instruction->step;
	unsigned source = copied_register(effect, is_narrow);
	uint32_t after = before & ~instruction->writes;

	/* Padding never runs. */
	if (instruction->is_nop && !instruction->sp.frame && !step->is_case)
		return UINT32_MAX;
	/* A kernel may put anything in place of a nop. What replaces a jump is a jump or a nop. */
	if (effect->kind == EFFECT_OPAQUE ||
	    (instruction->is_nop && image->kind != IMAGE_PROGRAM && step->flow == FLOW_NEXT) ||
	    (step->obstacle == OBSTACLE_PATCHED && step->flow == FLOW_NEXT))
		return 0;
	if (source < GENERAL_REGISTERS && before >> source & 1 &&
	    arch_register(image->arch, effect->moved[0]))
		after |= 1U << effect->moved[0];
	return after;
}

/* Starts from all registers everywhere, and strikes them out until every path agrees. */
static void follow_copies(const struct image *image, const struct graph *graph,
                          struct copies *copies)
{
	uint32_t *holders = memset(copies->holders, 0xff, graph->count * sizeof(*holders));

	for (bool has_changed = true; has_changed;) {
		has_changed = false;
		for (size_t i = 0; i < graph->count; i++) {
			const struct instruction *at = &graph->items[i];
			uint32_t kept = holders[i];

			if (at->is_entry)
				kept &= 1U << copies->number;
			/* Control may arrive in a way that the code does not show. */
			if (!at->sp.frame || at->step->is_case)
				kept = 0;
			for (const struct edge *edge = at->edges; edge; edge = edge->next)
				kept &= holders_after(image, edge->from,
				                      holders[edge->from - graph->items],
				                      copies->is_narrow);
			has_changed |= kept != holders[i];
			holders[i] = kept;
		}
	}
}

static const uint32_t *holders_of(struct function *function, unsigned number, bool is_narrow)
{
	struct graph *graph = function->graph;
	struct copies *copies = graph->copies;

	while (copies && (copies->number != number || copies->is_narrow != is_narrow))
		copies = copies->next;
	if (!copies) {
		copies = arena_allocate(&function->arena,
		                        sizeof(*copies) + graph->count * sizeof(*copies->holders));
		copies->next = graph->copies;
		copies->number = number;
		copies->is_narrow = is_narrow;
		graph->copies = copies;
		if (!outline_hides_cases(graph->outline))
			follow_copies(function->image, graph, copies);
	}
	return copies->holders;
}

uint32_t entry_value_holders(struct function *function, unsigned number, bool is_narrow,
                             uint64_t address, uint64_t *until)
{
	/* A landing pad may be any instruction, and Go's calls preserve no register. */
	const struct graph *graph =
	        number < GENERAL_REGISTERS && !function->is_cplusplus && !function->image->is_go
	                ? function_graph(function)
	                : NULL;
	const struct instruction *at = graph ? graph_at(graph, address) : NULL;

	*until = graph ? address + 1 : UINT64_MAX;
	if (!at)
		return 0;
	const uint32_t *holders = holders_of(function, number, is_narrow) + (at - graph->items);

	for (const uint32_t *next = holders; *next == *holders; next++, at++) {
		*until = at->step->address + at->step->length;
		if (at == vector_last(graph) || at[1].step->address != *until)
			break;
	}
	return *holders;
}
