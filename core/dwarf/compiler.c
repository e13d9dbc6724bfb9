/* Which compiler wrote a unit, and what it is known to get wrong. */
#include <elf.h>

#include "core/dwarf/dwarf.h"
#include "core/source/convention.h"

/* "GNU C17 12.2.0 -O2 ..." or "Debian clang version 14.0.6". */
struct compiler read_compiler(struct dw_unit *unit)
{
	struct compiler compiler = {0};
	struct dw_entry root;
	const char *text = dw_root(unit, &root) ? dw_text(&root, DW_AT_producer) : NULL;

	compiler.is_gcc = text && after_prefix(text, "GNU ");
	for (; text; text = strchr(text, ' ')) {
		text += *text == ' ';
		compiler.is_clang |= after_prefix(text, "clang ") != NULL;
		if (!compiler.version)
			scan_number(text, 10, &compiler.version);
		if (after_prefix(text, "-O")) {
			compiler.states_level = true;
			compiler.optimizes = text[2] != '0';
		}
	}
	return compiler;
}

/* Whether the prologue may push argument registers, to join them to those on the stack. */
static bool may_push_arguments(struct function *function)
{
	const struct arch *arch = function->source->image->arch;
	const struct variables *variables = &function->scopes.items->variables;
	struct location passed;
	struct type type;

	for_each (variable, variables) {
		if (!variable->is_parameter ||
		    !type_resolve(function->source, variable->type, &type) ||
		    type.size <= arch->word_size ||
		    (arch->machine == EM_ARM && !type_is_record(&type)))
			continue;
		if (!convention_parameter(function, (size_t)(variable - variables->items),
		                          &passed) ||
		    passed.items->loss == LOSS_UNVOUCHED ||
		    passed.items->in_memory != passed.items[passed.count - 1].in_memory)
			return true;
	}
	return function->is_variadic && arch->machine == EM_ARM;
}

static bool has_frame_pointer(struct function *function)
{
	struct dwarf *dwarf = dwarf_of(function->source);

	dwarf_frame_rule(dwarf, function, function->scopes.items->entry.address);
	for_each (rule, &dwarf->frame_rules)
		if (rule->cfa.base_register != function->source->image->arch->stack_pointer)
			return true;
	return false;
}

/*
 * When GCC tracks a variable to sp plus an offset, it restates that from its argument pointer, and
 * applies the distance from there to the CFA with the wrong sign. The distance is 4 in ARM code and
 * 0 elsewhere, plus any argument registers that the prologue pushes.
 */
bool dwarf_mend_slot(struct function *function, struct dw_unit *unit, int64_t *offset)
{
	enum {
		ARM_ERROR = 2 * 4,
		LAST_GCC_CHECKED = 14
	};
	uint16_t machine = function->source->image->arch->machine;

	if (machine != EM_ARM && machine != EM_RISCV)
		return true;
	struct compiler compiler = read_compiler(unit);

	if (!compiler.is_gcc)
		return true;
	if (may_push_arguments(function))
		return false;
	if (machine == EM_RISCV || function->symbol.is_thumb || has_frame_pointer(function))
		return true;
	/* Among the caller's slots, those that came from the parameters' own locations are right.
	 */
	if (*offset >= 0 || !function->symbol.name || compiler.version > LAST_GCC_CHECKED)
		return false;
	*offset += ARM_ERROR;
	return true;
}
