/*
 * conventions KERNEL|PROGRAM [BTF] < NAMES
 *
 * Compares where the calling convention puts each parameter of the named functions with where the
 * file's DWARF has it at entry. With BTF, the file is a kernel, and the prototypes and the choice
 * of what to vouch for are the BTF source's. Prints each disagreement, and then the counts.
 */
#include <stdio.h>

#include "core/base/file.h"
#include "core/source/convention.h"
#include "core/target/target.h"

static struct {
	size_t functions, agreed, disagreed, refused, unconfirmed, renamed;
} counts;

/* Where one byte of a variable is: in a register's lane, or in memory at base + offset. */
struct byte_place {
	enum loss loss;
	bool in_memory;
	const struct expr *base;
	int64_t offset;
	bool is_whole;
};

static struct byte_place place_of_byte(struct location location, uint64_t byte)
{
	for_each (piece, &location) {
		struct byte_place place = {piece->loss, piece->in_memory, piece->expr, 0,
		                           !piece->bits};

		if (piece->bits && byte >= piece->bits / 8) {
			byte -= piece->bits / 8;
			continue;
		}
		if (!piece->loss && piece->in_memory)
			place.base = expr_split(piece->expr, &place.offset);
		place.offset += (int64_t)byte;
		return place;
	}
	return (struct byte_place){.loss = LOSS_OPTIMIZED_OUT};
}

/*
 * Whether DWARF names a place where a caller could have left the byte. It may instead give a
 * constant that all callers pass, or a home that the prologue has yet to fill.
 */
static bool is_passed_there(const struct arch *arch, struct byte_place place, bool is_blanket)
{
	if (place.loss)
		return place.loss == LOSS_FLOAT;
	if (place.base->op == EXPR_LOAD)
		return place.in_memory && !is_blanket;
	if (place.base->op != EXPR_REGISTER)
		return false;
	if (!place.in_memory)
		return !is_blanket || place.is_whole;
	return place.base->value == arch->stack_pointer ? place.offset >= arch->return_address_size
	                                                : !is_blanket;
}

static void disagree(const struct function *function, const char *name, const char *what)
{
	printf("%s at %#" PRIx64 ", %s: %s\n", function->symbol.name, function->symbol.address,
	       name, what);
	counts.disagreed++;
}

static const char *spell_place(struct byte_place place)
{
	return place.loss ? loss_text(place.loss)
	                  : format("%s %" PRId64 "%+" PRId64,
	                           place.in_memory ? "memory at" : "register", place.base->value,
	                           place.offset);
}

static bool compare_places(struct function *truth, const struct variable *variable,
                           struct location claimed)
{
	struct source *dwarf = truth->source;
	struct spans spans = {0};
	struct type type;
	bool is_confirmed = false;

	if (!dwarf->ops->locate(dwarf, truth, variable, &spans) ||
	    !type_resolve(dwarf, variable->type, &type))
		return false;
	const struct span *span =
	        spans_at(&spans, (struct moment){truth->scopes.items->entry.address, 0});

	for (uint64_t byte = 0; span && byte < type.size; byte++) {
		struct byte_place real = place_of_byte(span->location, byte);
		struct byte_place ours = place_of_byte(claimed, byte);
		bool is_passed = is_passed_there(dwarf->image->arch, real, span->is_blanket);

		/* A home in the function's own frame can reach up into the caller's. */
		if (!is_passed && real.is_whole)
			break;
		if (!is_passed)
			continue;
		if (real.loss != ours.loss || (!real.loss && (real.in_memory != ours.in_memory ||
		                                              real.offset != ours.offset ||
		                                              !expr_equal(real.base, ours.base)))) {
			disagree(truth, variable->name,
			         format("byte %" PRIu64 " is %s, not %s", byte, spell_place(real),
			                spell_place(ours)));
			return true;
		}
		is_confirmed = true;
	}
	*(is_confirmed ? &counts.agreed : &counts.unconfirmed) += 1;
	vector_free(&spans);
	return true;
}

static bool compare_sizes(struct function *truth, type_id real, struct function *claim,
                          type_id claimed, const char *name)
{
	struct type first, second;

	if (!type_resolve(truth->source, real, &first) ||
	    !type_resolve(claim->source, claimed, &second))
		return false;
	if (first.size != second.size || first.kind != second.kind)
		disagree(truth, name, "another type");
	return true;
}

/* BTF may have the names of a weak default, an inline wrapper or an alias, whose types are the
 * same. */
static bool is_renamed(struct function *truth, size_t index, struct function *claim)
{
	const struct variables *real = &truth->scopes.items->variables;
	const struct variable *claimed = &claim->scopes.items->variables.items[index];
	struct text texts[2] = {0};
	struct type types[2];

	for_each (other, real)
		if (other->is_parameter && same(other->name, claimed->name))
			return false;
	counts.renamed++;
	return type_resolve(truth->source, real->items[index].type, &types[0]) &&
	       type_resolve(claim->source, claimed->type, &types[1]) &&
	       type_spell(truth->source, types[0].id, &texts[0]) &&
	       type_spell(claim->source, types[1].id, &texts[1]) &&
	       same(texts[0].items, texts[1].items);
}

static bool compare_function(struct function *truth, struct function *claim)
{
	const struct scope *real = truth->scopes.items, *claimed = claim->scopes.items;
	struct location location;

	counts.functions++;
	if (claim->is_conventional &&
	    !compare_sizes(truth, real->result, claim, claimed->result, "the result"))
		return false;
	for (size_t index = 0;
	     index < claimed->variables.count && claimed->variables.items[index].is_parameter;
	     index++) {
		const struct variable *parameter = &claimed->variables.items[index];

		if (!convention_parameter(claim, index, &location))
			return false;
		if (location.items->loss == LOSS_UNVOUCHED) {
			counts.refused++;
			continue;
		}
		if (index >= real->variables.count ||
		    !(same(real->variables.items[index].name, parameter->name) ||
		      is_renamed(truth, index, claim))) {
			disagree(truth, parameter->name, "another name");
			continue;
		}
		if (!compare_sizes(truth, real->variables.items[index].type, claim, parameter->type,
		                   parameter->name) ||
		    !compare_places(truth, &real->variables.items[index], location))
			return false;
	}
	return true;
}

static bool compare_named(struct source *dwarf, struct source *claims, const char *name)
{
	struct symbols symbols = {0};

	if (!dwarf->image->ops->find(dwarf->image, name, false, &symbols))
		return false;
	for_each (symbol, &symbols) {
		struct function truth, claim;

		if (!same(symbol->name, name))
			continue;
		if (!function_load_at(dwarf, symbol->address, &truth) ||
		    !function_load_at(claims, symbol->address, &claim))
			return false;
		if (!truth.lacks_variables && !claim.lacks_variables &&
		    !compare_function(&truth, &claim))
			return false;
		function_release(&truth);
		function_release(&claim);
	}
	vector_free(&symbols);
	return true;
}

int main(int count, char **arguments)
{
	struct target_request request = {0};
	struct text names = {0};

	*(count > 2 ? &request.kernel : &request.program) = arguments[1];
	struct source *dwarf = target_open(&request);
	struct source *claims =
	        dwarf && count > 2 ? btf_source_open(dwarf->image, arguments[2], NULL) : dwarf;
	bool succeeded = claims && read_text("-", &names);

	for (char *cursor = names.items, *name; succeeded && (name = next_line(&cursor));)
		succeeded = compare_named(dwarf, claims, name);
	if (!succeeded)
		report_failure();
	printf("%zu functions: %zu parameters agree, %zu disagree, %zu refused, %zu unconfirmed, "
	       "%zu renamed\n",
	       counts.functions, counts.agreed, counts.disagreed, counts.refused,
	       counts.unconfirmed, counts.renamed);
	return succeeded && counts.agreed && !counts.disagreed ? EXIT_SUCCESS : EXIT_FAILURE;
}
