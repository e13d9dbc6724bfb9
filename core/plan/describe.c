#include "core/plan/describe.h"

#include "core/plan/anchor.h"

static void describe_line(const struct function *function, const struct scope *owner,
                          struct source_line line, struct description *description)
{
	if (!owner->name || !line.file || !same(line.file, owner->declared.file) ||
	    line.line < owner->declared.line)
		return;
	*description = (struct description){owner->name, 0, line, line.line - owner->declared.line,
	                                    function_file_name(function, line.file)};
}

/* Several entries and statements can share an address; a default event name tells which was meant.
 */
static bool describe_by_name(const struct function *function, uint64_t address, const char *name,
                             struct description *description)
{
	bool is_certain;

	for_each (row, &function->rows) {
		const struct scope *owner = row->at.address == address && row->is_statement
		                                    ? row_owner(function, row, &is_certain)
		                                    : NULL;

		if (owner && owner->name &&
		    same(name, format("%s_L%" PRIu32, owner->name,
		                      row->source.line - owner->declared.line)))
			describe_line(function, owner, row->source, description);
	}
	return description->file;
}

static const struct scope *inlined_entry_at(const struct function *function, uint64_t address,
                                            const char *name)
{
	for_each (scope, &function->scopes)
		if (scope->kind == SCOPE_INLINED && scope->entry.address == address &&
		    (!name || same(scope->name, name)))
			return scope;
	return NULL;
}

static void describe_address(struct function *function, uint64_t address, const char *event_name,
                             struct description *description)
{
	const struct scope *own = function->scopes.items;
	const struct scope *inlined = inlined_entry_at(function, address, event_name);
	const struct row *row = function_row_at(function, address);
	bool is_certain;

	if (describe_by_name(function, address, event_name, description))
		return;
	if (!inlined && function_is_entry(function, address)) {
		describe_line(function, own, own->declared, description);
	} else if (inlined || (inlined = inlined_entry_at(function, address, NULL))) {
		describe_line(function, scope_owner(function, scope_parent(function, inlined)),
		              inlined->called, description);
	} else if (row) {
		/* A probe was more likely set for the statement that starts there than for the
		 * instruction. */
		for (const struct row *earlier = row; !row->is_statement &&
		                                      earlier > function->rows.items &&
		                                      (--earlier)->at.address == address;)
			if (earlier->is_statement)
				row = earlier;
		const struct scope *owner = row_owner(function, row, &is_certain);

		if (owner)
			describe_line(function, owner, row->source, description);
	}
}

/* Opening a target is tried once: hundreds of events may share one that is gone. */
static struct source *source_of(const struct target_request *given,
                                const struct definition *definition)
{
	static struct strings unopened;
	struct target_request target = *given;
	const char *key = definition->path ? definition->path : definition->module;
	if (strings_have(&unopened, key))
		return NULL;
	target.program = definition->path;

	struct source *source = target_open_module(&target, definition->module);
	if (!source) {
		detail("%s", failure());
		strings_add(&unopened, key);
	}
	return source;
}

void describe_definition(const struct target_request *target, const struct event *event,
                         const struct definition *definition, struct description *description)
{
	struct source *source = source_of(target, definition);
	struct function function = {0};
	struct symbol symbol;
	uint64_t address;

	*description = (struct description){definition->symbol, .offset = definition->offset};
	if (!source || !anchored_address(source->image, definition, &address))
		return;
	if (source->image->ops->symbol_at(source->image, address, &symbol))
		*description =
		        (struct description){symbol.name, .offset = address - symbol.address};
	if (HAS_DEBUG_SOURCE && !source->lacks_lines &&
	    function_load_at(source, address, &function))
		describe_address(&function, address, event->name, description);
	function_release(&function);
}
