/* Finding what an argument names at a site. */
#include "core/definition/event.h"
#include "core/sdt/sdt.h"
#include "core/source/convention.h"
#include "core/value/object.h"

/* $params and $vars leave out anything bigger, so that one buffer does not use up the event. */
enum {
	MAX_WILDCARD_SCALARS = 16
};

static bool is_return(const struct site *site)
{
	return site->kind >= SITE_RETURN_PROBE;
}

static void add_visible(const struct site *site, const struct scope *scope, struct visible *visible)
{
	if (scope->kind == SCOPE_BLOCK)
		add_visible(site, scope_parent(site->function, scope), visible);
	for_each (variable, &scope->variables) {
		const struct variable **slot = NULL;

		for_each (outer, visible)
			if (same((*outer)->name, variable->name))
				slot = outer;
		if (variable->name)
			*(slot ? slot : vector_add(visible)) = variable;
	}
}

void site_variables(const struct site *site, struct visible *visible)
{
	add_visible(site, site->scope ? site->scope : site->owner, visible);
}

const struct variable *site_variable(const struct site *site, const char *name)
{
	struct visible visible = {0};
	const struct variable *found = NULL;

	site_variables(site, &visible);
	for_each (variable, &visible)
		if (same((*variable)->name, name))
			found = *variable;
	vector_free(&visible);
	return found;
}

bool site_globals(const struct site *site, const char *pattern, struct variables *globals)
{
	struct source *source = site->function->source;

	return !source->ops->globals || site->function->lacks_variables ||
	       source->ops->globals(source, site->function, pattern, globals);
}

static bool is_constant(struct location location)
{
	const struct piece *piece = location.items;

	return location.count == 1 && !piece->loss && !piece->in_memory &&
	       (piece->expr->op == EXPR_CONSTANT || piece->expr->op == EXPR_ADDRESS);
}

static bool variable_object(const struct site *site, const struct variable *variable,
                            struct object *object)
{
	struct function *function = site->function;
	struct location location = location_lost(&function->arena, LOSS_OPTIMIZED_OUT);

	/* A constant is the same wherever the probe has been moved to. */
	if (site->scope && site->wanted.address &&
	    !function_locate(function, variable, site->wanted, &location))
		return false;
	return (!site->scope || is_constant(location) ||
	        function_locate(function, variable, site->at, &location)) &&
	       object_start(function, location, variable->type, object);
}

bool variable_scalars(const struct site *site, const struct variable *variable, size_t limit,
                      struct scalars *scalars)
{
	struct expansion expansion = {site->function, .limit = limit, .scalars = scalars};
	struct object object;

	return variable_object(site, variable, &object) &&
	       object_expand(&expansion, &object, variable->name, variable->name);
}

static bool wildcard_scalars(const struct site *site, bool with_locals, struct scalars *scalars)
{
	struct visible visible = {0};
	bool succeeded = true;

	site_variables(site, &visible);
	for_each (item, &visible) {
		const struct variable *variable = *item;
		size_t before = scalars->count, limit = before + MAX_WILDCARD_SCALARS + 1;

		/* Those that start with __ are macros' and the compiler's, such as __func__. */
		if (!variable->is_parameter && (!with_locals || site->kind == SITE_PAIRED_ENTRY ||
		                                after_prefix(variable->name, "__")))
			continue;
		succeeded = succeeded && variable_scalars(site, variable, limit, scalars);
		if (scalars->count == limit) {
			scalars->count = before;
			*vector_add(scalars) = (struct scalar){variable->name, variable->name,
			                                       .loss = LOSS_TOO_MANY};
		}
	}
	vector_free(&visible);
	return succeeded;
}

/* Follows the argument's chain from its base. */
static bool chain_scalars(const struct site *site, const struct argument *argument,
                          struct object *object, struct scalars *scalars)
{
	const char *name = argument->base,
	           *label = copy_string(argument->text, strcspn(argument->text, ":@"));
	size_t before = scalars->count;
	struct expansion expansion = {site->function,
	                              argument->cast,
	                              argument->is_user,
	                              argument->kind == ARGUMENT_RESULT && !argument->chain.count,
	                              before + MAX_FIELDS + 1,
	                              scalars};

	for_each (accessor, &argument->chain) {
		if (!object_follow(site->function, accessor, object))
			return false;
		if (accessor->member)
			name = accessor->member;
	}
	if (!object_expand(&expansion, object, argument->name ? argument->name : name,
	                   argument->name ? strchr(label, '=') + 1 : label))
		return false;
	if (scalars->count == expansion.limit)
		return fail("it has more members than the kernel's limit of %d; name some, or cast "
		            "it as in "
		            ":string or :x8[16]",
		            MAX_FIELDS);
	return scalars->count > before ||
	       fail("it has no known members; give an index, or cast it as in :string or :x8[16]");
}

/* With no type, the result is one word, as the kernel gives it. */
static bool untyped_result(const struct site *site, const struct argument *argument,
                           struct scalars *scalars)
{
	const struct arch *arch = site->function->arch;
	const char *word = site->kind == SITE_RETURN_PROBE || !CONFIG_DECODE
	                           ? "$retval"
	                           : arch_register(arch, convention_result_register(arch));
	bool is_text = argument->cast && has_suffix(argument->cast, "string");

	bool may_be_error = !argument->cast && site->function->image->kind != IMAGE_PROGRAM;

	if (argument->chain.count)
		return fail("%s; fetch by offset, as in +8($retval)",
		            site->function->lacks_variables);
	if (argument->cast && has_suffix(argument->cast, "64") && arch->word_size < 8)
		return fail("$retval is only half of a 64-bit result, and %s",
		            site->function->lacks_variables);
	*vector_add(scalars) =
	        (struct scalar){argument->name ? argument->name : argument->base,
	                        "$retval",
	                        may_be_error ? "errptr" : "field",
	                        argument->cast,
	                        .loss = site->kind == SITE_TAIL_CALL ? LOSS_TAIL_CALL : LOSS_NONE,
	                        .raw = is_text ? format("+0(%s)", word) : word};
	return true;
}

static bool result_scalars(const struct site *site, const struct argument *argument,
                           struct scalars *scalars)
{
	struct function *function = site->function;
	struct location location = location_lost(&function->arena, LOSS_TAIL_CALL);
	struct object object;

	if (function->image->is_go)
		return fail("Go does not say where its results are; fetch the register or the "
		            "stack slot");
	if (!HAS_DEBUG_SOURCE || function->lacks_variables)
		return untyped_result(site, argument, scalars);
	if (!object_start(function, location, site->owner->result, &object))
		return false;
	if (object.type.kind == TYPE_VOID) {
		*vector_add(scalars) =
		        (struct scalar){argument->base, "$retval", .loss = LOSS_VOID};
		return true;
	}
	return (site->kind == SITE_TAIL_CALL || convention_result(function, &location)) &&
	       object_start(function, location, site->owner->result, &object) &&
	       chain_scalars(site, argument, &object, scalars);
}

/* At a return instruction there is no $retval, so a raw fetch gets the register. */
static void raw_scalar(const struct site *site, const struct argument *argument,
                       struct scalars *scalars)
{
	const struct arch *arch = site->function->arch;
	const char *fetch = argument->base, *result = strstr(fetch, "$retval");
	struct scalar *scalar = vector_add(scalars);

	if (CONFIG_DECODE && result && site->kind > SITE_RETURN_PROBE)
		fetch = format("%.*s%s%s", (int)(result - fetch), fetch,
		               arch_register(arch, convention_result_register(arch)),
		               result + strlen("$retval"));
	*scalar = (struct scalar){argument->name, argument->text, "field", argument->cast,
	                          .raw = fetch};
	if (result && site->kind == SITE_TAIL_CALL)
		scalar->loss = LOSS_TAIL_CALL;
}

static bool named_scalars(const struct site *site, const struct argument *argument,
                          struct scalars *scalars)
{
	struct variables globals = {0};
	const struct variable *variable = site_variable(site, argument->base);
	struct object object;
	bool succeeded = true;

	/* A return's parameters are read at its entry, and all else at the return. */
	if (variable && variable->is_parameter ? is_return(site) : site->kind == SITE_PAIRED_ENTRY)
		return true;
	if (!variable && (succeeded = site_globals(site, argument->base, &globals)) &&
	    globals.count)
		variable = globals.items;
	if (variable)
		succeeded = variable_object(site, variable, &object) &&
		            chain_scalars(site, argument, &object, scalars);
	else
		*vector_add(scalars) =
		        (struct scalar){argument->base, argument->base, .loss = LOSS_NOT_IN_SCOPE};
	vector_free(&globals);
	return succeeded;
}

/* A marker's parameters are arg1, arg2 and so on. They have sizes, and no types. */
static bool marker_scalars(const struct site *site, const struct argument *argument,
                           struct scalars *scalars)
{
	struct function *function = site->function;
	struct image *image = function->image;
	struct marker_arguments operands = {0};
	bool succeeded = marker_arguments(image, site->marker, &function->arena, &operands);

	for_each (operand, &operands) {
		struct argument named = *argument;
		struct object object = {
		        operand->location, operand->size * 8U,
		        .type = {.kind = operand->is_float ? TYPE_FLOAT : TYPE_INTEGER,
		                 .size = operand->size,
		                 .is_signed = operand->is_signed}};

		named.base = format("arg%zu", (size_t)(operand - operands.items) + 1);
		if (argument->kind != ARGUMENT_VARIABLE)
			named.text = named.base;
		else if (!same(argument->base, named.base))
			continue;
		if (argument->cast && is_read_in_place(argument->cast) &&
		    operand->size == image->arch->word_size)
			object.type = (struct type){.kind = TYPE_POINTER, .size = operand->size};
		succeeded = succeeded && chain_scalars(site, &named, &object, scalars);
	}
	vector_free(&operands);
	return succeeded;
}

bool argument_scalars(const struct site *site, const struct argument *argument,
                      struct scalars *scalars)
{
	bool is_entry_half = site->kind == SITE_PAIRED_ENTRY;
	size_t before = scalars->count;

	if (CONFIG_SDT && site->marker && argument->kind != ARGUMENT_RAW) {
		if (!marker_scalars(site, argument, scalars))
			return false;
		if (scalars->count > before || argument->kind == ARGUMENT_PARAMETERS)
			return true;
	}
	switch (argument->kind) {
	case ARGUMENT_RAW:
		if (!is_entry_half)
			raw_scalar(site, argument, scalars);
		return true;
	case ARGUMENT_RESULT:
		return is_entry_half || result_scalars(site, argument, scalars);
	case ARGUMENT_VARIABLE:
		return !HAS_DEBUG_SOURCE || named_scalars(site, argument, scalars);
	default:
		return !HAS_DEBUG_SOURCE || is_return(site) ||
		       wildcard_scalars(site, argument->kind == ARGUMENT_VARIABLES, scalars);
	}
}
