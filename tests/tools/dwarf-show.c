/*
 * Shows what the DWARF source answers, with nothing above it. Usage: dwarf-show FILE COMMAND ...
 *
 *   search GLOB...          the functions that hold each name, as "GLOB: SYMBOL"
 *   line FILE FIRST LAST    the functions that hold those lines
 *   at ADDRESS...           the function at each address
 *   show GLOB               those functions' flags, scopes and variables with their spans
 *   rows GLOB               their rows
 *   global FUNCTION GLOB    the globals that a function sees
 *   type FUNCTION VARIABLE  a variable's type, behind its pointers, with its members
 *   suggest NAME
 *   load-all                loads and locates everything, and counts the pieces by their losses
 *   check-search COUNT      checks searches for a seeded sample of names against a full walk
 *
 * FILE.debug, if it exists, holds the debug information.
 */
#include <stdio.h>

#include "core/binary/elf_image.h"
#include "core/source/source.h"
#include "tests/lib/check.h"
#include "tests/lib/expr_text.h"

static struct source *source;

static void must(bool succeeded)
{
	if (succeeded)
		return;
	report_failure();
	exit(EXIT_FAILURE);
}

static struct function_ids search(struct query query)
{
	struct function_ids ids = {0};

	must(source->ops->search(source, &query, &ids));
	return ids;
}

static void print_symbols(const char *label, struct function_ids ids)
{
	struct function function;

	for_each (id, &ids) {
		must(function_load(source, *id, &function));
		printf("%s: %s\n", label, function.symbol.name ? function.symbol.name : "?");
		function_release(&function);
	}
	vector_free(&ids);
}

static void print_variable(struct function *function, const struct variable *variable)
{
	uint64_t base = function->symbol.address;
	struct spans spans = {0};
	struct text text = {0};

	must(type_spell(source, variable->type, &text));
	printf("  %s %s %s\n", variable->is_parameter ? "parameter" : "variable", text.items,
	       variable->name ? variable->name : "-");
	must(source->ops->locate(source, function, variable, &spans));
	for_each (span, &spans) {
		text_cut(&text, 0);
		spell_location(&text, span->location);
		printf("    %s: ", variable->name ? variable->name : "-");
		if (span->end.address == UINT64_MAX)
			printf("always");
		else
			printf("%+" PRId64 ".%u %+" PRId64 ".%u",
			       (int64_t)(span->start.address - base), span->start.view,
			       (int64_t)(span->end.address - base), span->end.view);
		printf(" %s%s\n", text.items, span->is_blanket ? " blanket" : "");
	}
	vector_free(&spans);
	vector_free(&text);
}

static void print_line(const struct function *function, const char *label, struct source_line line)
{
	if (line.file)
		printf(" %s%s:%u", label, function_file_name(function, line.file), line.line);
}

static void print_function(struct function *function)
{
	static const char *const kinds[] = {"function", "inlined", "block"};

	printf("symbol %s%s%s%s%s%s\n", function->symbol.name ? function->symbol.name : "?",
	       function->is_optimized ? " optimized" : "", function->has_views ? " views" : "",
	       function->marks_statements ? " statements" : "",
	       function->is_conventional ? " conventional" : "",
	       function->is_variadic ? " variadic" : "");
	for_each (scope, &function->scopes) {
		printf("%s", kinds[scope->kind]);
		if (scope->kind != SCOPE_BLOCK)
			printf(" %s entry=%+" PRId64 ".%u", scope->name,
			       (int64_t)(scope->entry.address - function->symbol.address),
			       scope->entry.view);
		print_line(function, "declared=", scope->declared);
		print_line(function, "called=", scope->called);
		printf(" ranges=%zu\n", scope->ranges.count);
		for_each (variable, &scope->variables)
			print_variable(function, variable);
	}
}

static void print_rows(const struct function *function)
{
	for_each (row, &function->rows) {
		printf("%#" PRIx64 " %u", row->at.address, row->at.view);
		print_line(function, "", row->source);
		printf("%s\n", row->is_statement ? " statement" : "");
	}
}

static void print_type(type_id id)
{
	struct members members = {0};
	struct type type, inner;

	for (must(type_resolve(source, id, &type));
	     type.kind == TYPE_POINTER || type.kind == TYPE_REFERENCE;)
		must(type_resolve(source, type.target, &type));
	must(type_members(source, &type, &members));
	printf("size=%" PRIu64 "%s\n", type.size, type.is_signed ? " signed" : "");
	for_each (member, &members) {
		must(type_resolve(source, member->type, &inner));
		printf("%s", member->name ? member->name : "-");
		if (type.kind == TYPE_ENUM)
			printf("=%" PRId64, member->value);
		else
			printf(" bit=%" PRIu64 " bits=%u size=%" PRIu64, member->bit_offset,
			       member->bit_size, inner.size);
		for (; inner.kind == TYPE_ARRAY; must(type_resolve(source, inner.target, &inner)))
			printf(" [%" PRIu64 "]", inner.length);
		printf("%s\n", inner.is_signed ? " signed" : "");
	}
	vector_free(&members);
}

static void describe(const char *command, struct function *function, const char *argument)
{
	struct variables globals = {0};

	if (same(command, "show"))
		print_function(function);
	if (same(command, "rows"))
		print_rows(function);
	if (same(command, "global"))
		must(source->ops->globals(source, function, argument, &globals));
	for_each (global, &globals)
		print_variable(function, global);
	for_each (variable, &function->scopes.items->variables)
		if (same(command, "type") && same(variable->name, argument))
			print_type(variable->type);
	vector_free(&globals);
}

static void count_losses(struct function *function, const struct variable *variable, size_t *losses)
{
	struct spans spans = {0};
	struct type type;

	must(type_resolve(source, variable->type, &type));
	must(source->ops->locate(source, function, variable, &spans));
	for_each (span, &spans)
		for_each (piece, &span->location)
			losses[piece->loss]++;
	vector_free(&spans);
}

static void load_all(void)
{
	struct function_ids ids = search((struct query){0});
	size_t losses[UINT8_MAX] = {0};
	struct function function;

	for_each (id, &ids) {
		must(function_load(source, *id, &function));
		for_each (scope, &function.scopes)
			for_each (variable, &scope->variables)
				count_losses(&function, variable, losses);
		function_release(&function);
	}
	printf("%zu functions\n", ids.count);
	for (size_t loss = 0; loss < COUNT_OF(losses); loss++)
		if (losses[loss])
			printf("%zu %s\n", losses[loss],
			       loss ? loss_text((enum loss)loss) : "found");
	vector_free(&ids);
}

struct holding {
	const char *name;
	uint64_t function, entry;
	struct source_line line; /* one of its rows' */
};

/* The plain walk: every function is loaded, and says which names it holds. */
static struct {
	VECTOR_OF(struct holding);
} holdings;
static size_t sample_size;

static void walk_everything(void)
{
	struct function_ids ids = search((struct query){0});
	struct function function;

	for_each (id, &ids) {
		function_start(source, &function);
		function.id = *id;
		must(source->ops->load(source, *id, &function));
		for_each (scope, &function.scopes) {
			struct holding holding = {scope->name, *id,
			                          .entry = function.scopes.items->entry.address};

			if (function.rows.count)
				holding.line =
				        function.rows.items[random_below(function.rows.count)]
				                .source;
			if (scope->kind != SCOPE_BLOCK)
				*vector_add(&holdings) = holding;
		}
		function_release(&function);
	}
	vector_free(&ids);
	CHECK(holdings.count > 0);
}

static bool has_id(const struct function_ids *ids, uint64_t wanted)
{
	for_each (id, ids)
		if (*id == wanted)
			return true;
	return false;
}

static void check_name(const char *pattern)
{
	struct function_ids ids = search((struct query){.name = pattern});
	size_t count = 0;
	uint64_t last = 0;

	for_each (holding, &holdings) {
		if (holding->function == last || !name_matches(pattern, holding->name))
			continue;
		last = holding->function;
		count++;
		if (!CHECK(has_id(&ids, last)))
			printf("# %s loses the function at %#" PRIx64 "\n", pattern,
			       holding->entry);
	}
	CHECK_EQ(ids.count, count);
	vector_free(&ids);
}

/* Of a few draws the shortest, for one in three: short names are the ones stored in odd ways. */
static const char *draw_name(size_t number)
{
	const char *name = NULL;

	for (int draws = number % 3 ? 1 : 1 << random_below(16); draws; draws--) {
		const char *other = holdings.items[random_below(holdings.count)].name;

		if (!name || strlen(other) < strlen(name))
			name = other;
	}
	return is_glob(name) ? "main" : name;
}

static void names_lose_no_function(void)
{
	for (size_t i = 0; i < sample_size; i++)
		check_name(draw_name(i));
}

static void globs_lose_no_function(void)
{
	for (size_t i = 0; i <= sample_size / 10; i++) {
		const char *name = draw_name(1);
		int half = (int)strlen(name) / 2;

		check_name(i % 2 ? format("%.*s*", half, name) : format("*%s", name + half));
	}
}

static void shared_passes_lose_no_function(void)
{
	struct query queries[20] = {0};

	for (size_t i = 0; i < COUNT_OF(queries); i++)
		queries[i].name = draw_name(i + 1);
	must(source->ops->expect(source, queries, COUNT_OF(queries)));
	for (size_t i = 0; i < COUNT_OF(queries); i++)
		check_name(queries[i].name);
}

static void lines_and_addresses_find_their_function(void)
{
	for (size_t i = 0; i < sample_size; i++) {
		const struct holding *holding = &holdings.items[random_below(holdings.count)];
		struct source_line line = holding->line;
		struct function_ids ids = {0};
		struct function function;

		/* Copies that the linker folded into one share an address. */
		must(source->ops->search_address(source, holding->entry, &ids));
		if (CHECK_EQ(ids.count, 1) &&
		    CHECK(function_load(source, ids.items[0], &function))) {
			CHECK_EQ(function.scopes.items->entry.address, holding->entry);
			function_release(&function);
		}
		vector_free(&ids);
		if (i % 10 || !line.file)
			continue;
		ids = search((struct query){NULL, base_name(line.file), line.line, line.line});
		CHECK(has_id(&ids, holding->function));
		vector_free(&ids);
	}
}

static int check_search(const char *count)
{
	sample_size = strtoul(count, NULL, 10);
	RUN(walk_everything);
	if (holdings.count) {
		RUN(names_lose_no_function);
		RUN(globs_lose_no_function);
		RUN(shared_passes_lose_no_function);
		RUN(lines_and_addresses_find_their_function);
	}
	return check_status();
}

static void run_command(const char *command, char **words, int count)
{
	struct function_ids ids = {0};
	struct function function;

	if (same(command, "search")) {
		for (int i = 0; i < count; i++)
			print_symbols(words[i], search((struct query){.name = words[i]}));
	} else if (same(command, "at")) {
		for (int i = 0; i < count; i++, ids = (struct function_ids){0}) {
			must(source->ops->search_address(source, strtoull(words[i], NULL, 16),
			                                 &ids));
			print_symbols(words[i], ids);
		}
	} else if (same(command, "line") && count == 3) {
		print_symbols(
		        words[0],
		        search((struct query){NULL, words[0], (uint32_t)strtoul(words[1], NULL, 10),
		                              (uint32_t)strtoul(words[2], NULL, 10)}));
	} else if (same(command, "suggest")) {
		struct near near = {.wanted = words[0]};

		source->ops->suggest(source, &near);
		printf("%s%s\n", words[0], near_advice(&near));
	} else {
		ids = search((struct query){.name = words[0]});
		for_each (id, &ids) {
			must(function_load(source, *id, &function));
			describe(command, &function, words[1]);
			function_release(&function);
		}
		vector_free(&ids);
	}
}

int main(int count, char **arguments)
{
	must((count > 3 || (count == 3 && same(arguments[2], "load-all"))) ||
	     fail("usage: dwarf-show FILE COMMAND ..."));

	struct elf *elf = elf_open(arguments[1]);
	const char *debug_path = format("%s.debug", arguments[1]);
	struct elf *debug = is_regular_file(debug_path) ? elf_open(debug_path) : elf;

	must(elf && debug);

	struct image *image = elf_image_open(
	        elf, debug, elf_section(elf, "__ksymtab") ? IMAGE_KERNEL : IMAGE_PROGRAM);

	source = image ? dwarf_source_open(image, debug, NULL) : NULL;
	must(source != NULL);
	if (same(arguments[2], "check-search"))
		return check_search(arguments[3]);
	if (same(arguments[2], "load-all"))
		load_all();
	else
		run_command(arguments[2], arguments + 3, count - 3);
	return EXIT_SUCCESS;
}
