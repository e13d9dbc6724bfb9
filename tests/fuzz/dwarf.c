/* Every section that the DWARF source reads, through all of its operations. */
#include "core/dwarf/dwarf.h"
#include "core/binary/elf_image.h"
#include "tests/lib/fuzz_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
	MOST_FUNCTIONS = 20,
	MOST_VARIABLES = 100,
};

static void read_type(struct source *source, type_id id)
{
	struct members members = {0};
	struct type type;

	if (type_resolve(source, id, &type) &&
	    (type.kind != TYPE_POINTER || type_resolve(source, type.target, &type)))
		type_members(source, &type, &members);
	for_each (member, &members)
		type_resolve(source, member->type, &type);
	vector_free(&members);
}

static void read_variables(struct function *function, const struct variables *variables,
                           int *budget)
{
	for_each (variable, variables) {
		struct spans spans = {0};

		if (--*budget < 0)
			return;
		function->source->ops->locate(function->source, function, variable, &spans);
		for_each (span, &spans)
			for_each (piece, &span->location)
				if (!piece->loss == !piece->expr)
					abort();
		vector_free(&spans);
		read_type(function->source, variable->type);
	}
}

static void read_function(struct source *source, uint64_t id, int *budget)
{
	struct function_ids ids = {0};
	struct variables globals = {0};
	struct function function;

	if (function_load(source, id, &function)) {
		for_each (scope, &function.scopes)
			read_variables(&function, &scope->variables, budget);
		source->ops->globals(source, &function, id % 2 ? "*" : "counter", &globals);
		read_variables(&function, &globals, budget);
		dwarf_declared(source, &function, DECLARED_STRUCT, "packet");
		source->ops->search_address(source, function.symbol.address, &ids);
	}
	function_release(&function);
	vector_free(&globals);
	vector_free(&ids);
}

static void read_source(struct source *source)
{
	static const struct query queries[] = {
	        {.name = "note"}, {.name = "*ei*"}, {.file = "shared.h", .last_line = 100}, {0}};
	struct function_ids ids = {0};
	struct near near = {.wanted = "a name that nothing is near"};
	int budget = MOST_VARIABLES;

	for (size_t i = 0; i < COUNT_OF(queries); i++) {
		ids.count = 0;
		source->ops->search(source, &queries[i], &ids);
	}
	for (size_t i = 0; i < ids.count && i < MOST_FUNCTIONS; i++)
		read_function(source, ids.items[i], &budget);
	source->ops->suggest(source, &near);
	vector_free(&ids);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < SELFMAG || memcmp(data, ELFMAG, SELFMAG) != 0)
		return 0;

	const char *path = fuzz_file(data, size);
	struct elf *elf = elf_open(path);
	struct image *image = elf ? elf_image_open(elf, NULL, IMAGE_PROGRAM) : NULL;
	struct source *source = image ? dwarf_source_open(image, elf, NULL) : NULL;

	if (source) {
		struct dwarf *dwarf = dwarf_of(source);

		/* A seed carries its split units itself, so it is its own package. */
		dwarf->package = dwarf_add_file(dwarf, elf, true);
		read_source(source);
		dwarf_source_close(source);
	}
	if (image)
		elf_image_close(image);
	if (elf)
		elf_close(elf);
	return 0;
}
