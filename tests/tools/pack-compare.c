/*
 * pack-compare -k|-m|-x FILE PACK [SAMPLE]
 *
 * Asks a pack and the file that it was made from the same questions, about every function and
 * symbol of the pack or a seeded sample of so many. Prints each difference, and then the counts.
 */
#include "core/image/lookup.h"
#include "core/pack/set.h"
#include "core/target/target.h"
#include "tests/lib/check.h"

static struct source *truth, *pack;
static size_t sample_size;
static const char *subject;
static struct {
	size_t functions, variables, types, symbols, undefined, differences;
} counts;

#define SAME(left, right, member) agree((left)->member == (right)->member, #member)
#define SAME_TEXT(left, right, member) agree(same((left)->member, (right)->member), #member)
#define BOTH_HAVE(left, right, count, index) \
	(SAME(left, right, count) && (index) < (left)->count && (index) < (right)->count)

static bool agree(bool holds, const char *what)
{
	if (!holds && counts.differences++ < 50)
		printf("%s: %s differs\n", subject, what);
	return holds;
}

static void must(bool succeeded)
{
	if (succeeded)
		return;
	printf("%s: %s\n", subject, failure());
	exit(EXIT_FAILURE);
}

static bool is_sampled(size_t total)
{
	return !sample_size || random_below(total) < sample_size;
}

static bool is_new(struct set *seen, uint64_t left, uint64_t right)
{
	const uint64_t pair[] = {left, right};
	size_t known = seen->count;

	return set_add(seen, pair, sizeof(pair)) > known;
}

/* A pack numbers views afresh. Those of one function are gathered, to see that their order holds.
 */
struct renumbering {
	struct moment truth;
	uint32_t view;
};

static struct {
	VECTOR_OF(struct renumbering);
} views;

static void compare_moments(struct moment left, struct moment right, const char *what)
{
	agree(left.address == right.address && !left.view == !right.view, what);
	*vector_add(&views) = (struct renumbering){left, right.view};
}

static int compare_renumberings(const void *left, const void *right)
{
	return moment_compare(*(const struct moment *)left, *(const struct moment *)right);
}

static void compare_views(void)
{
	vector_sort(&views, compare_renumberings);
	for_each (each, &views)
		if (each != views.items && each[-1].truth.address == each->truth.address)
			agree(each[-1].truth.view == each->truth.view ? each[-1].view == each->view
			                                              : each[-1].view < each->view,
			      "the order of views");
	views.count = 0;
}

static void compare_types(type_id left_id, type_id right_id, unsigned depth);

static void compare_members(struct type *left, struct type *right, unsigned depth)
{
	struct members lefts = {0}, rights = {0};

	must(truth->ops->members(truth, left, &lefts) && pack->ops->members(pack, right, &rights));
	for (size_t index = 0; BOTH_HAVE(&lefts, &rights, count, index); index++) {
		const struct member *first = &lefts.items[index], *second = &rights.items[index];

		SAME_TEXT(first, second, name);
		SAME(first, second, value);
		SAME(first, second, bit_offset);
		SAME(first, second, bit_size);
		compare_types(first->type, second->type, depth);
	}
	vector_free(&lefts);
	vector_free(&rights);
}

/* A pack completes declarations as it is made, where DWARF searches for each when asked. */
static bool complete(struct type *left, const struct type *right)
{
	static struct set seen;

	if (!left->is_declaration)
		return true;
	if (!is_new(&seen, right->id, 0) || !is_sampled(40 * sample_size))
		return false;
	type_complete(truth, left);
	/* A pack has only the definitions that some variable's type leads to. */
	counts.undefined += right->is_declaration && !left->is_declaration;
	return left->is_declaration || !right->is_declaration;
}

static void compare_types(type_id left_id, type_id right_id, unsigned depth)
{
	static struct set seen;
	struct type left = {.id = left_id}, right = {.id = right_id};

	if (!agree(!left_id == !right_id, "void") || !left_id || !depth-- ||
	    !is_new(&seen, left_id, right_id))
		return;
	must(truth->ops->type(truth, left_id, &left) && pack->ops->type(pack, right_id, &right));
	if (!SAME_TEXT(&left, &right, name) || !complete(&left, &right) ||
	    !agree(left.is_declaration == right.is_declaration,
	           format("the completion of %s", left.name ? left.name : "")))
		return;
	counts.types++;
	SAME(&left, &right, kind);
	SAME(&left, &right, size);
	SAME(&left, &right, length);
	SAME(&left, &right, alignment);
	SAME(&left, &right, is_signed);
	compare_types(left.target, right.target, depth);
	if (!left.is_declaration && (type_is_record(&left) || left.kind == TYPE_ENUM))
		compare_members(&left, &right, depth);
}

static void compare_locations(struct location left, struct location right)
{
	for (size_t index = 0; BOTH_HAVE(&left, &right, count, index); index++) {
		const struct piece *first = &left.items[index], *second = &right.items[index];

		SAME(first, second, bits);
		SAME(first, second, in_memory);
		if (SAME(first, second, loss) && !first->loss)
			agree(expr_equal(first->expr, second->expr), "an expression");
	}
}

static void compare_variables(struct function *left, const struct variables *lefts,
                              struct function *right, const struct variables *rights,
                              bool are_global)
{
	const unsigned type_depth = 8;

	for (size_t index = 0; BOTH_HAVE(lefts, rights, count, index); index++) {
		const struct variable *first = &lefts->items[index],
		                      *second = &rights->items[index];
		struct spans spans[2] = {0};

		counts.variables++;
		SAME_TEXT(first, second, name);
		SAME(first, second, is_parameter);
		compare_types(first->type, second->type, type_depth);
		must(truth->ops->locate(truth, left, first, &spans[0]) &&
		     pack->ops->locate(pack, right, second, &spans[1]));
		/* DWARF gives a global register variable for each range of the function. */
		if (are_global && spans->count && spans->items->is_blanket) {
			spans->count = 1;
			*spans->items = (struct span){.end = {UINT64_MAX, LAST_VIEW},
			                              .location = spans->items->location};
		}
		for (size_t each = 0; BOTH_HAVE(&spans[0], &spans[1], count, each); each++) {
			const struct span *one = &spans[0].items[each],
			                  *other = &spans[1].items[each];

			compare_moments(one->start, other->start, "a span");
			compare_moments(one->end, other->end, "a span");
			SAME(one, other, is_blanket);
			compare_locations(one->location, other->location);
		}
		vector_free(&spans[0]);
		vector_free(&spans[1]);
	}
}

static void compare_lines(struct source_line left, struct source_line right)
{
	SAME_TEXT(&left, &right, file);
	SAME(&left, &right, line);
}

static void expect_found(struct query query, uint64_t id)
{
	struct function_ids found = {0};
	bool has_it = false;

	must(pack->ops->search(pack, &query, &found));
	for_each (each, &found)
		has_it |= *each == id;
	agree(has_it, "a search");
	vector_free(&found);
}

static void compare_scopes(struct function *left, struct function *right)
{
	for (size_t index = 0; BOTH_HAVE(left, right, scopes.count, index); index++) {
		const struct scope *first = &left->scopes.items[index],
		                   *second = &right->scopes.items[index];

		SAME(first, second, kind);
		SAME(first, second, parent);
		if (SAME(first, second, ranges.count) && first->ranges.count)
			agree(!memcmp(first->ranges.items, second->ranges.items,
			              first->ranges.count * sizeof(struct range)),
			      "a range");
		compare_variables(left, &first->variables, right, &second->variables, false);
		if (first->kind == SCOPE_BLOCK)
			continue;
		SAME_TEXT(first, second, name);
		compare_lines(first->declared, second->declared);
		compare_lines(first->called, second->called);
		compare_moments(first->entry, second->entry, "an entry");
		compare_types(first->result, second->result, 2);
		if (first->name && !is_glob(first->name) &&
		    (!index || random_below(left->scopes.count) < 2))
			expect_found((struct query){.name = first->name}, right->id);
	}
}

static void compare_rows(const struct function *left, const struct function *right)
{
	for (size_t index = 0; BOTH_HAVE(left, right, rows.count, index); index++) {
		const struct row *first = &left->rows.items[index],
		                 *second = &right->rows.items[index];
		struct source_line line = first->source;

		compare_moments(first->at, second->at, "a row");
		compare_lines(line, second->source);
		SAME(first, second, is_statement);
		SAME(first, second, ends_prologue);
		if (line.file && !random_below(left->rows.count * (sample_size ? 1 : 8)))
			expect_found((struct query){NULL, line.file, line.line, line.line},
			             right->id);
	}
}

static void compare_outlines(struct function *left, struct function *right)
{
	function_outline(left);
	function_outline(right);
	for (size_t index = 0; BOTH_HAVE(left, right, outline.count, index); index++) {
		const struct step *first = &left->outline.items[index],
		                  *second = &right->outline.items[index];

		SAME(first, second, address);
		SAME(first, second, length);
		SAME(first, second, obstacle);
		SAME(first, second, pops);
		SAME(first, second, reach);
		SAME(first, second, is_inert);
		SAME(first, second, falls_through);
		SAME(first, second, is_joined);
		if (SAME(first, second, flow) && first->flow == FLOW_JUMP)
			SAME(first, second, target);
	}
}

static void compare_symbols(const struct symbol *left, const struct symbol *right)
{
	struct image *first = truth->image, *second = pack->image;
	uint64_t places[2] = {0};
	const char *sections[2] = {0};

	SAME_TEXT(left, right, name);
	SAME_TEXT(left, right, version);
	SAME(left, right, address);
	SAME(left, right, size);
	SAME(left, right, is_function);
	SAME(left, right, is_global);
	SAME(left, right, is_ifunc);
	SAME(left, right, is_thumb);
	if (left->is_function)
		agree(first->ops->barrier(first, left) == second->ops->barrier(second, right),
		      "the barrier");
	if (first->kind == IMAGE_MODULE &&
	    first->ops->section_at(first, left->address, &sections[0], &places[0])) {
		must(second->ops->section_at(second, left->address, &sections[1], &places[1]));
		agree(places[0] == places[1] && same(sections[0], sections[1]), "the section");
	}
	if (first->kind == IMAGE_PROGRAM &&
	    first->ops->file_offset(first, left->address, &places[0])) {
		uint64_t address;

		must(second->ops->file_offset(second, left->address, &places[1]) &&
		     second->ops->address_of(second, places[1], &address));
		agree(places[0] == places[1] && (address == left->address || !left->is_function),
		      "the file offset");
	}
}

static void compare_globals(struct function *left, struct function *right, const char *pattern)
{
	struct variables lefts = {0}, rights = {0};

	must(truth->ops->globals(truth, left, pattern, &lefts) &&
	     pack->ops->globals(pack, right, pattern, &rights));
	size_t kept = 0;

	for_each (global, &lefts)
		if (!after_prefix(global->name, "__UNIQUE_ID_"))
			lefts.items[kept++] = *global;
	lefts.count = kept;
	compare_variables(left, &lefts, right, &rights, true);
	/* A plain name can take DWARF a search of the whole file. */
	if (is_glob(pattern) && lefts.count && !random_below(8))
		compare_globals(left, right, subject = lefts.items[random_below(lefts.count)].name);
	vector_free(&lefts);
	vector_free(&rights);
}

static void compare_function(uint64_t id)
{
	static uint64_t last_unit;
	struct function left, right;
	struct function_ids again = {0};

	must(function_load(pack, id, &right));
	uint64_t entry = right.scopes.items->entry.address;

	subject = format("%s at %#" PRIx64, right.symbol.name ? right.symbol.name : "", entry);
	must(function_load_at(truth, entry, &left) &&
	     pack->ops->search_address(pack, right.symbol.address, &again));
	counts.functions++;
	agree(again.count == 1 && *again.items == id, "the function at its address");
	SAME_TEXT(&left, &right, directory);
	SAME(&left, &right, is_optimized);
	SAME(&left, &right, has_views);
	SAME(&left, &right, marks_statements);
	SAME(&left, &right, is_conventional);
	SAME(&left, &right, is_variadic);
	SAME(&left, &right, is_cplusplus);
	compare_symbols(&left.symbol, &right.symbol);
	compare_scopes(&left, &right);
	compare_rows(&left, &right);
	compare_views();
	compare_outlines(&left, &right);
	if (right.unit != last_unit)
		compare_globals(&left, &right, "*");
	last_unit = right.unit;
	function_release(&left);
	function_release(&right);
	vector_free(&again);
}

static void compare_symbol(const struct symbol *symbol)
{
	struct image *first = truth->image, *second = pack->image;
	uint64_t address =
	        symbol->address + (symbol->size ? random_below((size_t)symbol->size) : 0);
	struct symbols lefts = {0}, rights = {0};
	struct symbol left, right;
	static struct set stems;
	size_t known = stems.count;

	subject = symbol->name;
	counts.symbols++;
	/* Thousands share a stem such as __func__, and each search for one reads them all. */
	if (set_add(&stems, subject, strcspn(subject, ".")) > known) {
		must(first->ops->find(first, subject, true, &lefts) &&
		     second->ops->find(second, subject, true, &rights));
		SAME(&lefts, &rights, count);
	}
	if (first->ops->symbol_at(first, address, &left) &&
	    agree(second->ops->symbol_at(second, address, &right), "symbol_at"))
		compare_symbols(&left, &right);
	vector_free(&lefts);
	vector_free(&rights);
}

static void compare_images(struct image *left, struct image *right)
{
	struct abilities first, second;
	struct symbols symbols = {0};

	SAME(left, right, kind);
	SAME(left, right, arch);
	SAME(left, right, abi_flags);
	SAME(left, right, big_endian);
	SAME(left, right, is_fixed);
	SAME(left, right, is_go);
	SAME_TEXT(left, right, name);
	SAME_TEXT(left, right, identity);
	must(image_abilities(left, &first) && image_abilities(right, &second));
	SAME(&first, &second, can);
	must(pack->part || left->ops->find(left, "*", true, &symbols));
	for_each (symbol, &symbols)
		if (is_sampled(symbols.count))
			compare_symbol(symbol);
}

int main(int count, char **arguments)
{
	const char *seed = getenv("SEED");
	struct target_request request = {0};
	struct function_ids all = {0}, ids = {0};

	check_state.random = seed ? strtoull(seed, NULL, 0) : 1;
	sample_size = count > 4 ? strtoul(arguments[4], NULL, 0) : 0;
	subject = arguments[2];
	*(same(arguments[1], "-k")   ? &request.kernel
	  : same(arguments[1], "-m") ? &request.module
	                             : &request.program) = subject;
	must((truth = target_open(&request)) &&
	     (pack = pack_source_open(arguments[3], request.module ? truth->image->name : NULL)));
	must(truth->ops->search(truth, &(struct query){0}, &all) &&
	     pack->ops->search(pack, &(struct query){0}, &ids));
	agree(pack->part || all.count == ids.count, "the number of functions");
	compare_images(truth->image, pack->image);
	for_each (id, &ids)
		if (is_sampled(ids.count))
			compare_function(*id);
	agree(counts.undefined <= counts.types / 10000, "the number of definitions");
	printf("%zu functions, %zu variables, %zu types (%zu left undefined), %zu symbols: %zu "
	       "differences\n",
	       counts.functions, counts.variables, counts.types, counts.undefined, counts.symbols,
	       counts.differences);
	return counts.functions && !counts.differences ? EXIT_SUCCESS : EXIT_FAILURE;
}
