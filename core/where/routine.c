#include "core/where/routine.h"

struct note *note_of(const struct routine *routine, const struct instruction *instruction)
{
	return &routine->notes[instruction - routine->graph->items];
}

static void note_binding(const struct routine *routine, const struct binding *binding)
{
	const struct graph *graph = routine->graph;
	const struct instruction *at = graph_at(graph, binding->range.start);
	uint32_t bit = 1U << binding->number;
	bool follows_constant = false;

	for (at = at ? at : graph->items;
	     at <= vector_last(graph) && at->step->address < binding->range.end; at++) {
		struct note *note = note_of(routine, at);
		bool is_stale = follows_constant;

		/* To a compiler, auipc or movw is one instruction with the next, and ranges span
		 * both. */
		follows_constant = at->writes & bit && at->effect.kind == EFFECT_SUM &&
		                   at->effect.base >= GENERAL_REGISTERS &&
		                   at->effect.index == REGISTER_NONE;
		if (is_stale)
			continue;
		note->bound |= bit;
		if (binding->is_blanket || at->step->flow > FLOW_CALL ||
		    at->step->address + at->step->length >= binding->range.end)
			note->last_bound |= bit;
	}
}

/* Keeps the pieces that are a general register or a static address, plus a constant. */
static void bind_span(struct routine *routine, struct binding *binding, const struct span *span)
{
	binding->range = (struct range){span->start.address, span->end.address};
	binding->is_blanket = span->is_blanket;
	binding->start = 0;
	for_each (piece, &span->location) {
		int64_t offset = 0;
		const struct expr *base = piece->expr ? expr_split(piece->expr, &offset) : NULL;

		if (piece->bits % 8)
			return;
		binding->offset = (uint64_t)offset;
		binding->size = (uint32_t)(piece->bits / 8);
		binding->in_memory = piece->in_memory;
		binding->number = REGISTER_NONE;
		if (base && base->op == EXPR_REGISTER &&
		    (uint64_t)base->value < GENERAL_REGISTERS) {
			binding->number = (uint8_t)base->value;
			if (routine->graph && !piece->in_memory)
				note_binding(routine, binding);
		} else if (base && base->op == EXPR_ADDRESS && piece->in_memory) {
			binding->number = REGISTER_IMAGE;
			binding->offset += (uint64_t)base->value;
		}
		if (binding->number != REGISTER_NONE)
			*vector_add(&routine->bindings) = *binding;
		binding->start += binding->size;
	}
}

struct graph *routine_open(struct routine *routine)
{
	routine->source = routine->function.source;
	routine->image = routine->source->image;
	routine->graph = function_graph(&routine->function);
	return routine->graph;
}

void routine_bind(struct routine *routine)
{
	struct function *function = &routine->function;
	struct spans spans = {0};

	if (routine->is_bound)
		return;
	routine->is_bound = true;
	if (routine->graph)
		routine->notes = arena_allocate(&function->arena,
		                                routine->graph->count * sizeof(struct note));
	for_each (scope, &function->scopes) {
		for_each (variable, &scope->variables) {
			struct binding binding = {.variable = variable, .scope = scope};

			spans.count = 0;
			if (variable->name && routine->source->ops->locate(
			                              routine->source, function, variable, &spans))
				for_each (span, &spans)
					bind_span(routine, &binding, span);
		}
	}
	vector_free(&spans);
}

void routine_release(struct routine *routine)
{
	function_release(&routine->function);
	vector_free(&routine->bindings);
	vector_free(&routine->declarations);
	*routine = (struct routine){0};
}

bool binding_holds(const struct binding *binding, uint64_t address)
{
	return range_holds(binding->range, address) &&
	       (!binding->is_blanket || scope_holds(binding->scope, address));
}

type_id *routine_declared(struct routine *routine, enum declared_kind kind, const char *name)
{
	struct source *source = routine->source;

	for_each (known, &routine->declarations)
		if (known->kind == kind && same(known->name, name))
			return &known->type;
	type_id type = source->ops->declared && !routine->function.lacks_variables
	                       ? source->ops->declared(source, &routine->function, kind, name)
	                       : VOID_TYPE;

	*vector_add(&routine->declarations) = (struct declaration){name, kind, type};
	return &vector_last(&routine->declarations)->type;
}

const char *routine_keep(struct routine *routine, struct text *text)
{
	const char *kept = arena_copy(&routine->function.arena, text_string(text), text->count + 1);

	vector_free(text);
	return kept;
}

uint64_t routine_word(const struct routine *routine, uint64_t number)
{
	return (uint64_t)sign_extend(number, 8U * routine->image->arch->word_size);
}
