#include "core/where/holder.h"

/* Appends the path to the byte that a use of a value reaches. */
static bool path_to_use(struct source *source, const struct value *value, int32_t wanted,
                        struct text *path)
{
	struct extent extent = {extent_field(value->offset + (uint64_t)wanted), 1, 0};
	struct type type;
	type_id exact;

	/* Completing a type that is only declared would search the whole file. */
	return value->kind == VALUE_POINTER && type_resolve(source, value->type, &type) &&
	       !type.is_declaration && member_path(source, value->type, &extent, path, &exact);
}

bool value_fits(struct source *source, const struct value *value, int32_t wanted)
{
	struct text path = {0};
	bool fits = path_to_use(source, value, wanted, &path);

	vector_free(&path);
	return fits;
}

struct candidate {
	struct value value;
	struct text path;
	enum hold hold;
	bool is_local; /* of the function, perhaps inlined, that the use is in */
	unsigned rank;
	unsigned trust; /* decides between those that conflict */
};

static void weigh(struct routine *routine, const struct binding *binding, int32_t wanted,
                  struct candidate *candidate)
{
	struct source *source = routine->source;
	struct value *value = &candidate->value;
	struct type type;

	value_set_typed(source, value, binding->variable->type, binding->variable->name);
	value->root = binding->variable;
	if (type_resolve(source, binding->variable->type, &type) && type_is_record(&type)) {
		struct object object = {
		        .extent.size = extent_field(binding->size ? binding->size : type.size)};

		object_in_variable(routine, binding, &object);
		object_contents(source, &object, value);
	}
	value->offset = -binding->offset;
	value->origin =
	        value->kind == VALUE_NUMBER ? (uint32_t)(binding - routine->bindings.items) + 1 : 0;
	if (binding->offset && value->kind == VALUE_NUMBER)
		value->name = NULL;

	candidate->hold = HOLD_OPAQUE;
	if (path_to_use(source, value, wanted, &candidate->path))
		candidate->hold = HOLD_FITTING;
	else if (value->kind == VALUE_POINTER && !binding->offset && wanted > 0 &&
	         type_resolve(source, value->type, &type) && type.size && !type_is_record(&type))
		candidate->hold = HOLD_ARRAY;
	/* An array that another pointer gives members to, as skb->cb, is only their storage. */
	candidate->trust =
	        (strchr(text_string(&candidate->path), '[') ? 0 : 2U) | candidate->is_local;
	/* After the fit: a pointer to a record, the register's own value, and the scope. */
	candidate->rank = candidate->hold << 3 | (candidate->path.count ? 4U : 0) |
	                  (binding->offset ? 0 : 2U) | candidate->is_local;
}

/* Whether a path has the other in it, as ".lock.{val | tail}" has ".val". */
static bool includes(const char *path, const char *part)
{
	if (!*part++)
		return true;
	size_t length = strlen(part);

	while (*path && (path = strstr(path + 1, part)))
		if (!is_name_character(path[-1]) && !is_name_character(path[length]))
			return true;
	return false;
}

/* Two pointers to records agree if one record is a part of the other; else one is a cast. */
static bool conflict(const struct candidate *left, const struct candidate *right)
{
	const char *first = text_string(&left->path), *second = text_string(&right->path);

	return left->hold == HOLD_FITTING && right->hold == HOLD_FITTING &&
	       !includes(first, second) && !includes(second, first);
}

enum hold holder_value(struct routine *routine, const struct instruction *at,
                       const struct scope *scope, unsigned number, int32_t wanted,
                       struct value *value)
{
	struct candidate best = {0};
	bool is_disputed = false;

	if (!(at->note.bound >> number & 1))
		return HOLD_NONE;
	for_each (binding, &routine->bindings) {
		if (binding->number != number || binding->in_memory ||
		    !binding_holds(binding, at->step->address))
			continue;
		struct candidate next = {
		        .is_local = scope_owner(&routine->function, binding->scope) == scope};

		weigh(routine, binding, wanted, &next);
		bool is_better = next.rank > best.rank;

		if (conflict(&best, &next)) {
			is_better = next.trust > best.trust;
			is_disputed = !is_better && (is_disputed || next.trust == best.trust);
		}
		if (is_better) {
			vector_free(&best.path);
			best = next;
		} else {
			vector_free(&next.path);
		}
	}
	vector_free(&best.path);
	*value = best.value;
	if (is_disputed)
		value_set_unknown(value, REASON_CAST);
	return best.hold;
}
