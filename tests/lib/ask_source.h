/* For fuzzers: asks a debug source about its functions, their variables and their types. */
#ifndef TESTS_LIB_ASK_SOURCE_H
#define TESTS_LIB_ASK_SOURCE_H

#include "core/source/convention.h"
#include "core/source/source.h"

static inline void ask_type(struct source *source, type_id id, unsigned depth)
{
	struct members members = {0};
	struct text text = {0};
	struct type type;

	if (type_spell(source, id, &text) && type_resolve(source, id, &type) && depth) {
		if (type_is_record(&type) || type.kind == TYPE_ENUM)
			type_members(source, &type, &members);
		ask_type(source, type.target, depth - 1);
	}
	for (size_t index = 0; index < members.count && index < 8; index++)
		ask_type(source, members.items[index].type, depth - 1);
	vector_free(&members);
	vector_free(&text);
}

static inline void ask_variables(struct function *function, const struct variables *variables,
                                 struct moment at)
{
	struct location location;

	for (size_t index = 0; index < variables->count && index < 16; index++) {
		ask_type(function->source, variables->items[index].type, 2);
		function_locate(function, &variables->items[index], at, &location);
	}
}

static inline void ask_function(struct source *source, uint64_t id)
{
	struct variables globals = {0};
	struct function function;
	struct location location;
	bool is_certain;

	if (function_load(source, id, &function)) {
		for_each (scope, &function.scopes)
			ask_variables(&function, &scope->variables, scope->entry);
		for_each (row, &function.rows)
			row_owner(&function, row, &is_certain);
		if (source->ops->globals &&
		    source->ops->globals(source, &function, "*", &globals) &&
		    source->ops->globals(source, &function, "finished", &globals))
			ask_variables(&function, &globals, function.scopes.items->entry);
		convention_result(&function, &location);
		function_outline(&function);
	}
	function_release(&function);
	vector_free(&globals);
}

static inline void ask_source(struct source *source)
{
	static const struct query queries[] = {
	        {.name = "*"}, {.name = "cost"}, {NULL, "*.c", 1, 40}};

	for (size_t query = 0; query < COUNT_OF(queries); query++) {
		struct function_ids ids = {0};

		source->ops->search(source, &queries[query], &ids);
		for (size_t index = 0; index < ids.count && index < (query ? 1 : 8); index++)
			ask_function(source, ids.items[index]);
		vector_free(&ids);
	}
}

#endif
