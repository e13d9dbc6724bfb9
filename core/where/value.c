#include "core/where/value.h"

const char *reason_text(enum reason reason)
{
	static const char *const texts[] = {
	        [REASON_NONE] = "a counter",
	        [REASON_NO_ACCESS] = "no memory access",
	        [REASON_REGISTER_SAVE] = "register save or restore",
	        [REASON_NO_CODE] = "no code",
	        [REASON_NOT_DECODED] = "instruction not decoded",
	        [REASON_NO_VARIABLE] = "no variable",
	        [REASON_NO_TYPE] = "no type",
	        [REASON_NOT_POINTER] = "not a pointer",
	        [REASON_OUTSIDE] = "offset past the end",
	        [REASON_INDEX] = "index fits no array",
	        [REASON_COMPUTED] = "computed address",
	        [REASON_UNION] = "pointer from a union",
	        [REASON_CAST] = "variables disagree",
	        [REASON_DISAGREE] = "paths disagree",
	        [REASON_TOO_LONG] = "too many paths",
	};

	return texts[reason];
}

void value_set(struct value *value, enum value_kind kind, uint64_t offset)
{
	*value = (struct value){.kind = (uint8_t)kind, .offset = offset};
}

void value_set_unknown(struct value *value, enum reason reason)
{
	const struct clue *clue = value->clue;

	value_set(value, VALUE_NUMBER, 0);
	value->stride = 1;
	value->reason = (uint8_t)reason;
	value->clue = clue;
}

void value_set_typed(struct source *source, struct value *value, type_id id, const char *name)
{
	struct type type;

	value_set_unknown(value, REASON_NO_TYPE);
	value->name = name;
	if (!type_resolve(source, id, &type) || type.kind == TYPE_VOID)
		return;
	value->reason = REASON_NOT_POINTER;
	if (type.kind == TYPE_POINTER || type.kind == TYPE_REFERENCE) {
		value->kind = VALUE_POINTER;
		value->type = type.target;
		value->stride = 0;
	}
}

bool value_is_constant(const struct value *value)
{
	return value->kind == VALUE_NUMBER && !value->stride;
}

bool value_is_placeholder(const struct value *value)
{
	return value_is_constant(value) && magnitude(value->offset) < 4096;
}

uint64_t magnitude(uint64_t number)
{
	return (int64_t)number < 0 ? -number : number;
}

static uint64_t common_divisor(uint64_t left, uint64_t right)
{
	return right ? common_divisor(right, magnitude(left) % magnitude(right)) : magnitude(left);
}

static void swap(struct value *left, struct value *right)
{
	struct value kept = *left;

	*left = *right;
	*right = kept;
}

void value_add(struct value *value, struct value *other)
{
	/* The more telling of the two goes first. */
	if (value->kind == VALUE_PER_CPU ||
	    (other->kind != VALUE_PER_CPU &&
	     (other->kind > value->kind || value_is_constant(value))))
		swap(value, other);
	if (value->kind == VALUE_PENDING)
		return;
	if (other->kind == VALUE_PER_CPU) {
		if (value->kind == VALUE_NUMBER && !value->name && value->offset)
			value->kind = VALUE_ADDRESS;
	} else if (other->kind != VALUE_NUMBER) {
		value_set_unknown(value, REASON_COMPUTED);
		return;
	}
	value->offset += other->offset;
	value->is_looped |= other->is_looped;
	if (!other->stride)
		return;
	if (value->kind == VALUE_NUMBER) {
		value->name = NULL;
		if (value->origin && value->origin == other->origin) {
			value->stride += other->stride; /* i * 2 + i */
			return;
		}
		value->origin = 0;
	}
	value->stride = common_divisor(value->stride, other->stride);
}

void value_scale(struct value *value, uint64_t scale, unsigned shift)
{
	if ((scale == 1 && !shift) || value->kind == VALUE_PENDING)
		return;
	if (value->kind != VALUE_NUMBER || (shift && zero_extend(value->stride, shift)))
		value_set_unknown(value, REASON_COMPUTED);
	else
		value->stride = (uint64_t)((int64_t)value->stride >> shift);
	value->offset = (uint64_t)((int64_t)(value->offset * scale) >> shift);
	value->stride *= scale;
	value->name = NULL;
	value->reason = REASON_COMPUTED;
}

static bool same_type(struct source *source, type_id left, type_id right)
{
	struct type first, second;

	return left == right ||
	       (type_resolve(source, left, &first) && type_resolve(source, right, &second) &&
	        first.name && same(first.name, second.name) && first.size == second.size);
}

void value_merge(struct source *source, struct value *value, struct value *other)
{
	if (other->kind != VALUE_PENDING &&
	    (value->kind == VALUE_PENDING || (value->is_looped && !other->is_looped) ||
	     (value_is_placeholder(value) && other->kind == VALUE_POINTER)))
		swap(value, other);
	if (other->kind == VALUE_PENDING)
		return;
	if (!same(value->name, other->name)) {
		value->name = NULL;
		value->root = NULL;
	}
	if (value->kind == VALUE_POINTER && value_is_placeholder(other))
		return;
	if (value->kind == VALUE_NUMBER && value->origin != other->origin)
		value->origin = other->origin = 0;

	/* Only a loop makes a difference a stride: else it may lie between two members. */
	uint64_t difference = value->offset - other->offset;
	uint64_t step = common_divisor(other->stride, difference);
	bool is_in_step = other->is_looped && (!other->stride || step == magnitude(other->stride));

	if (value->kind == other->kind && value->origin == other->origin &&
	    (!difference || is_in_step) && same_type(source, value->type, other->type)) {
		value->stride = common_divisor(value->stride, step);
		if (difference && value->kind == VALUE_NUMBER)
			value->name = NULL;
		if (value->reason == REASON_REGISTER_SAVE)
			value->reason = other->reason;
		return;
	}
	/* A path that is unknown by itself explains more than the disagreement does. */
	const struct value *lost = value->kind == VALUE_NUMBER ? value : other;

	value_set_unknown(value, lost->kind == VALUE_NUMBER && lost->reason > REASON_REGISTER_SAVE
	                                 ? lost->reason
	                                 : REASON_DISAGREE);
}
