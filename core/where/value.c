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

void value_set_unknown(struct value *value, enum reason reason)
{
	*value = (struct value){.stride = 1, .reason = (uint8_t)reason, .clue = value->clue};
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

static int64_t wrapping_sum(int64_t left, int64_t right)
{
	return (int64_t)((uint64_t)left + (uint64_t)right);
}

static int64_t common_divisor(int64_t left, int64_t right)
{
	uint64_t first = left < 0 ? -(uint64_t)left : (uint64_t)left;
	uint64_t second = right < 0 ? -(uint64_t)right : (uint64_t)right;

	while (second) {
		uint64_t rest = first % second;

		first = second;
		second = rest;
	}
	return (int64_t)first;
}

void value_add(struct value *value, const struct value *addend)
{
	struct value other = *addend;

	/* The more telling of the two goes first. */
	if (value->kind == VALUE_PER_CPU ||
	    (other.kind != VALUE_PER_CPU &&
	     (other.kind > value->kind || value_is_constant(value)))) {
		other = *value;
		*value = *addend;
	}
	if (value->kind == VALUE_PENDING || (value_is_constant(&other) && !other.offset))
		return;
	if (other.kind == VALUE_PER_CPU && value_is_constant(value))
		value->kind = VALUE_ADDRESS;
	if (other.kind != VALUE_NUMBER && other.kind != VALUE_PER_CPU) {
		value_set_unknown(value, REASON_COMPUTED);
		return;
	}
	value->offset = wrapping_sum(value->offset, other.offset);
	value->is_looped |= other.is_looped;
	if (value->kind != VALUE_NUMBER) {
		value->stride = common_divisor(value->stride, other.stride);
		return;
	}
	if (other.stride)
		value->name = NULL;
	if (value->origin && value->origin == other.origin) {
		value->stride = wrapping_sum(value->stride, other.stride); /* i * 2 + i */
	} else if (other.stride) {
		value->stride = common_divisor(value->stride, other.stride);
		value->origin = 0;
	}
}

void value_scale(struct value *value, int64_t scale, unsigned shift)
{
	if ((scale == 1 && !shift) || value->kind == VALUE_PENDING)
		return;
	if (value->kind != VALUE_NUMBER || (shift && zero_extend((uint64_t)value->stride, shift)))
		value_set_unknown(value, REASON_COMPUTED);
	else if (shift)
		value->stride >>= shift;
	value->offset = (int64_t)((uint64_t)value->offset * (uint64_t)scale) >> shift;
	value->stride = (int64_t)((uint64_t)value->stride * (uint64_t)scale);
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

/* NULL and the kernel's error pointers, which stand in for a pointer of any type. */
static bool is_placeholder(const struct value *value)
{
	return value_is_constant(value) && value->offset > -4096 && value->offset < 4096;
}

void value_merge(struct source *source, struct value *value, const struct value *next)
{
	struct value other = *next;

	if (other.kind == VALUE_PENDING)
		return;
	if (value->kind == VALUE_PENDING || (value->is_looped && !other.is_looped) ||
	    (is_placeholder(value) && other.kind == VALUE_POINTER)) {
		other = *value;
		*value = *next;
		if (other.kind == VALUE_PENDING)
			return;
	}
	if (!same(value->name, other.name)) {
		value->name = NULL;
		value->root = NULL;
	}
	if (value->kind == VALUE_POINTER && is_placeholder(&other))
		return;
	if (value->kind == VALUE_NUMBER && value->origin != other.origin)
		value->origin = other.origin = 0;

	/* Only a loop makes a difference of offsets a stride: else it may be between two members.
	 */
	int64_t difference = (int64_t)((uint64_t)value->offset - (uint64_t)other.offset);
	int64_t step = common_divisor(other.stride, difference);
	bool is_in_step =
	        other.is_looped && (!other.stride || step == common_divisor(other.stride, 0));

	if (value->kind == other.kind && value->origin == other.origin &&
	    (!difference || is_in_step) && same_type(source, value->type, other.type)) {
		value->stride = common_divisor(value->stride, step);
		if (difference && value->kind == VALUE_NUMBER)
			value->name = NULL;
		if (value->reason == REASON_REGISTER_SAVE)
			value->reason = other.reason;
		return;
	}
	/* A path that is unknown by itself explains more than the disagreement does. */
	const struct value *lost = value->kind == VALUE_NUMBER ? value : &other;

	value_set_unknown(value, lost->kind == VALUE_NUMBER && lost->reason > REASON_REGISTER_SAVE
	                                 ? lost->reason
	                                 : REASON_DISAGREE);
}
