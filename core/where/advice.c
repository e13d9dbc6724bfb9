#include "core/where/advice.h"

/* Whether the name means this variable at the address, and a probe there can fetch it. */
static bool is_readable(struct function *function, const struct variable *wanted, uint64_t address)
{
	const struct scope *scope = function_scope_at(function, address);
	struct location location;

	for (; scope; scope = scope->kind == SCOPE_BLOCK ? scope_parent(function, scope) : NULL)
		for_each (variable, &scope->variables)
			if (same(variable->name, wanted->name))
				return variable == wanted &&
				       function_locate(function, variable,
				                       (struct moment){address, LAST_VIEW},
				                       &location) &&
				       location.count == 1 && !location.items->loss;
	return false;
}

bool advise_probe(struct place *place, const struct variable *variable, struct text *spec)
{
	struct function *function = &place->function;
	struct image *image = place->source->image;
	const struct outline *outline = place->has_function ? function_outline(function) : NULL;
	const struct step *step = outline ? outline_place(outline, place->address) : NULL;

	/* A probe that is moved past a faulting instruction would never fire. */
	if (!step || step->address > place->address || !function->symbol.name ||
	    step->address < function->symbol.address ||
	    (image->kind != IMAGE_PROGRAM && image->ops->barrier(image, &function->symbol)))
		return false;
	text_add(spec, "%s+0x%" PRIx64, function->symbol.name,
	         step->address - function->symbol.address);
	if (variable && is_readable(function, variable, step->address))
		text_add(spec, " %s", variable->name);
	return true;
}
