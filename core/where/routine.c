#include "core/where/routine.h"

static void note_binding(const struct graph *graph, const struct binding *binding)
{
	struct instruction *at = graph_at(graph, binding->range.start);
	uint32_t bit = 1U << binding->number;
	bool follows_constant = false;

	for (at = at ? at : graph->items;
	     at <= vector_last(graph) && at->step->address < binding->range.end; at++) {
		bool is_stale = follows_constant;

		/* To a compiler, auipc or movw is one instruction with the next, and ranges span
		 * both. */
		follows_constant = at->writes & bit && at->effect.kind == EFFECT_SUM &&
		                   at->effect.base >= GENERAL_REGISTERS &&
		                   at->effect.index == REGISTER_NONE;
		if (is_stale)
			continue;
		at->note.bound |= bit;
		if (binding->is_blanket || at->step->flow > FLOW_CALL ||
		    at->step->address + at->step->length >= binding->range.end)
			at->note.last_bound |= bit;
	}
}

/* The number for a binding, or REGISTER_NONE if a piece is in no general register or static. */
static unsigned base_number(const struct piece *piece, const struct expr *base)
{
	if (base && base->op == EXPR_REGISTER && (uint64_t)base->value < GENERAL_REGISTERS)
		return (unsigned)base->value;
	return base && base->op == EXPR_ADDRESS && piece->in_memory ? REGISTER_IMAGE
	                                                            : REGISTER_NONE;
}

static void bind_span(struct routine *routine, const struct scope *scope,
                      const struct variable *variable, const struct span *span)
{
	uint32_t end = 0;

	for_each (piece, &span->location) {
		int64_t offset = 0;
		const struct expr *base = piece->expr ? expr_split(piece->expr, &offset) : NULL;
		unsigned number = base_number(piece, base);
		uint32_t size = (uint32_t)(piece->bits / 8);

		if (piece->bits % 8)
			return;
		end += size;
		if (number == REGISTER_NONE)
			continue;
		struct binding *binding = vector_add(&routine->bindings);

		binding->number = (uint8_t)number;
		binding->in_memory = piece->in_memory;
		binding->is_blanket = span->is_blanket;
		binding->start = end - size;
		binding->size = size;
		binding->variable = variable;
		binding->scope = scope;
		binding->range = (struct range){span->start.address, span->end.address};
		binding->offset = (uint64_t)offset;
		if (number == REGISTER_IMAGE)
			binding->offset += (uint64_t)base->value;
		if (routine->graph && !piece->in_memory)
			note_binding(routine->graph, binding);
	}
}

struct graph *routine_open(struct routine *routine)
{
	routine->source = routine->function.source;
	routine->image = routine->source->image;
	routine->arch = routine->image->arch;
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
	for_each (scope, &function->scopes) {
		for_each (variable, &scope->variables) {
			spans.count = 0;
			if (variable->name && routine->source->ops->locate(
			                              routine->source, function, variable, &spans))
				for_each (span, &spans)
					bind_span(routine, scope, variable, span);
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
	return (uint64_t)sign_extend(number, 8U * routine->arch->word_size);
}
