/* Which function's source a line-table row belongs to. */
#include "core/source/function.h"

static bool is_declared_before(const struct scope *scope, struct source_line line)
{
	return scope->kind != SCOPE_BLOCK && scope->declared.line &&
	       scope->declared.line <= line.line && same(scope->declared.file, line.file);
}

enum nearness {
	FAR,
	ENDS_THERE,
	HOLDS,
	STARTS_THERE
};

static enum nearness nearness(const struct function *function, const struct scope *scope,
                              struct moment at)
{
	bool is_at_entry = scope->entry.address == at.address;

	if (is_at_entry && function->has_views)
		/* Before its entry view, the statements are those of the copy before. */
		return scope->entry.view <= at.view ? STARTS_THERE : FAR;
	if (is_at_entry || scope_holds(scope, at.address))
		return HOLDS;
	return scope_holds(scope, at.address - 1) ? ENDS_THERE : FAR;
}

/*
 * DWARF gives no last line. A row past every line that the function's own instructions and calls
 * have is from an inlined function that left no other trace.
 */
static bool reaches_line(const struct function *function, struct source_line line)
{
	const struct scope *own = function->scopes.items;

	for_each (scope, &function->scopes)
		if (scope->kind == SCOPE_INLINED && scope->called.line >= line.line &&
		    same(scope->called.file, line.file) &&
		    scope_owner(function, scope_parent(function, scope)) == own)
			return true;
	for (size_t i = function->rows.count; i--;) {
		const struct row *row = &function->rows.items[i];

		if (row->source.line >= line.line && same(row->source.file, line.file) &&
		    row == function_row_at(function, row->at.address) &&
		    scope_owner(function, function_scope_at(function, row->at.address)) == own)
			return true;
	}
	return line.line == own->declared.line;
}

const struct scope *row_owner(const struct function *function, const struct row *row,
                              bool *is_certain)
{
	const struct scope *owner = NULL;
	enum nearness best = FAR;
	unsigned copies = 0;

	/* It is the function that was declared last before the line, and its nearest copy. */
	for_each (scope, &function->scopes) {
		if (!is_declared_before(scope, row->source) ||
		    (owner && scope->declared.line < owner->declared.line))
			continue;
		if (owner && scope->declared.line > owner->declared.line)
			copies = 0;
		enum nearness near = nearness(function, scope, row->at);

		if (copies++ == 0 || near > best ||
		    (near == best &&
		     (near != STARTS_THERE || scope->entry.view >= owner->entry.view))) {
			owner = scope;
			best = near;
		}
	}
	*is_certain = copies == 1 || best != FAR;
	if (owner && owner == function->scopes.items && !reaches_line(function, row->source))
		return NULL;
	return owner;
}
