#include "core/source/source.h"

void function_start(struct source *source, struct function *function)
{
	*function = (struct function){source, source->image, source->image->arch,
	                              .lacks_variables = source->lacks_variables};
}

static bool load(struct source *source, uint64_t id, bool is_only_named, struct function *function)
{
	struct image *image = source->image;

	function_start(source, function);
	function->id = id;
	function->is_only_named = is_only_named;
	if (!source->ops->load(source, id, function))
		return false;
	if (is_only_named)
		return true;
	if (!function->symbol.name &&
	    !image->ops->symbol_at(image, function->scopes.items->entry.address, &function->symbol))
		function->symbol =
		        (struct symbol){.address = function->scopes.items->entry.address};
	if (function_is_clone(function) || image->is_go)
		function->is_conventional = false;
	/* Go and assemblers may not say where a function is declared. */
	if (!function->scopes.items->declared.line && function->rows.count)
		function->scopes.items->declared = function->rows.items->source;
	return true;
}

bool function_load(struct source *source, uint64_t id, struct function *function)
{
	return load(source, id, false, function);
}

bool function_load_name(struct source *source, uint64_t id, struct function *function)
{
	return load(source, id, true, function);
}

bool function_load_at(struct source *source, uint64_t address, struct function *function)
{
	struct function_ids ids = {0};
	struct symbol symbol;

	*function = (struct function){0};
	bool succeeded = source->ops->search_address(source, address, &ids);

	if (HAS_DEBUG_SOURCE && succeeded && ids.count)
		succeeded = function_load(source, ids.items[0], function);
	else if (succeeded && source->image->ops->symbol_at(source->image, address, &symbol) &&
	         symbol.is_function)
		function_from_symbol(source, &symbol, function);
	else if (succeeded)
		succeeded = fail("%s has no function at %#" PRIx64, source->path, address);
	vector_free(&ids);
	return succeeded;
}

void function_release(struct function *function)
{
	/* A source may lend ranges and variables from the arena; those have no capacity. */
	for_each (scope, &function->scopes) {
		if (scope->ranges.capacity)
			vector_free(&scope->ranges);
		if (scope->variables.capacity)
			vector_free(&scope->variables);
	}
	vector_free(&function->scopes);
	vector_free(&function->rows);
	vector_free(&function->outline);
	arena_release(&function->arena);
}

bool is_clone_name(const char *symbol)
{
	/* Link-time optimisation renames statics, and may then call them as it likes. */
	return strchr(symbol, '.') != NULL;
}

bool function_is_clone(const struct function *function)
{
	return function->symbol.name && !function->image->is_go &&
	       is_clone_name(function->symbol.name);
}

const struct outline *function_outline(struct function *function)
{
	struct image *image = function->image;
	const struct scope *own = function->scopes.items;
	struct ranges ranges = {0};

	if (function->outline.count)
		return &function->outline;
	if (!CONFIG_DECODE || !image->ops->outline) {
		if (CONFIG_DECODE)
			record_failure("%s has no instructions; give -k the vmlinux or a pack",
			               image->path);
		else
			record_failure("this build cannot read instructions");
		return NULL;
	}
	for_each (range, &own->ranges) {
		*vector_add(&ranges) = *range;
		if (range->start == own->entry.address)
			vector_last(&ranges)->start = function->symbol.address;
	}
	vector_sort(&ranges, by_leading_64);
	bool succeeded = image->ops->outline(image, &ranges, &function->outline);

	vector_free(&ranges);
	if (!succeeded)
		vector_free(&function->outline);
	return succeeded ? &function->outline : NULL;
}

bool scope_holds(const struct scope *scope, uint64_t address)
{
	for_each (range, &scope->ranges)
		if (range_holds(*range, address))
			return true;
	return false;
}

const struct scope *scope_parent(const struct function *function, const struct scope *scope)
{
	return scope == function->scopes.items ? NULL : &function->scopes.items[scope->parent];
}

const struct scope *scope_owner(const struct function *function, const struct scope *scope)
{
	while (scope->kind == SCOPE_BLOCK)
		scope = scope_parent(function, scope);
	return scope;
}

bool scope_is_within(const struct function *function, const struct scope *scope,
                     const struct scope *outer)
{
	while (scope > outer)
		scope = scope_parent(function, scope);
	return scope == outer;
}

const struct scope *function_scope_at(const struct function *function, uint64_t address)
{
	const struct scope *innermost = function->scopes.items;

	for_each (scope, &function->scopes)
		if (scope_holds(scope, address) && scope_is_within(function, scope, innermost))
			innermost = scope;
	return innermost;
}

bool name_matches(const char *pattern, const char *name)
{
	while (!glob_matches(pattern, name)) {
		name = CONFIG_CXX ? strchr(name, ':') : NULL;
		if (!name)
			return false;
		name += strspn(name, ":");
	}
	return true;
}

const struct row *function_row_at(const struct function *function, uint64_t address)
{
	size_t count = vector_count_up_to(&function->rows, &address, by_leading_64);

	return count ? &function->rows.items[count - 1] : NULL;
}

const char *function_file_name(const struct function *function, const char *file)
{
	const char *rest = function->directory ? after_prefix(file, function->directory) : NULL;

	return rest && *rest == '/' ? rest + 1 : file;
}
