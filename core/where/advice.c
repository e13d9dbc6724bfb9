#include "core/where/advice.h"

/* Whether the name means this variable at the step, and a probe there can fetch it. */
static bool is_readable(struct function *function, const struct variable *wanted,
                        const struct step *step)
{
	if (!wanted || !step)
		return false;
	uint64_t address = step->address;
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

/* NULL if the probe would have to move forwards: past a faulting instruction it never fires. */
static const struct step *place_by(const struct outline *outline, uint64_t address)
{
	const struct step *step = outline_place(outline, address);

	return step && step->address <= address ? step : NULL;
}

bool advise_probe(struct routine *routine, uint64_t address, const struct access *access,
                  struct text *spec)
{
	struct function *function = &routine->function;
	struct image *image = routine->image;
	const struct outline *outline = function_outline(function);
	const struct variable *root =
	        access->object.storage == STORAGE_POINTED ? access->object.root : NULL;
	const struct clue *clue = access->address.clue;
	struct symbol symbol;

	if (!outline || !function->symbol.name ||
	    (image->kind != IMAGE_PROGRAM && image->ops->barrier(image, &function->symbol)))
		return false;
	const struct step *step = place_by(outline, address);

	/* Where the variable is gone by then, the probe goes back to where it was last seen. */
	if (!is_readable(function, root, step)) {
		while (clue && !clue->is_declared)
			clue = clue->value.clue;
		const struct step *earlier = clue ? place_by(outline, clue->step->address) : NULL;

		if (is_readable(function, root, earlier))
			step = earlier;
		else
			root = NULL;
	}
	if (!step || !image->ops->symbol_at(image, step->address, &symbol))
		return false;
	uint32_t offset = (uint32_t)(step->address - symbol.address);

	text_add(spec, offset || root ? "%s+0x%" PRIx32 : "%s", symbol.name, offset);
	if (root)
		text_add(spec, " %s", root->name);
	return true;
}
