#include "core/where/access.h"

#include "core/where/track.h"

enum {
	LOOK_AHEAD = 64 /* instructions from a store to the use that explains it */
};

static bool is_pop(const struct routine *routine, const struct effect *effect)
{
	return effect->kind == EFFECT_LOAD && effect->advance > 0 &&
	       effect->base == routine->arch->stack_pointer;
}

/* Names a stack slot or a literal that is no variable by the values that pass through it. */
static void name_by_contents(struct routine *routine, struct instruction *instruction,
                             struct object *object)
{
	const struct effect *effect = &instruction->effect;
	enum reason reason = REASON_NONE;
	struct text text = {0};
	unsigned part = 0;

	/* x86 also computes with a slot, and moves no register then. */
	do {
		struct value value;
		struct symbol symbol;

		track_moved(routine, instruction, part, &value);
		if (value.reason == REASON_REGISTER_SAVE && !value.offset)
			reason = REASON_REGISTER_SAVE;
		if (!reason && !value.name && value.kind == VALUE_NUMBER &&
		    (value.stride || object->storage != STORAGE_LITERAL) &&
		    !value_symbol(routine, &value, &symbol))
			reason = REASON_NO_VARIABLE;
		text_append(&text, part ? ", " : "");
		value_spell(routine, &value, &text);
	} while (++part < effect->count);
	object->expression = routine_keep(routine, &text);
	object->reason = reason;
	if (object->storage == STORAGE_STACK)
		object->storage = STORAGE_SPILL;
}

/* Whether the function reads the stack at or below a slot, or takes the address of that. */
static bool may_read(struct routine *routine, struct slot slot)
{
	unsigned sp = routine->arch->stack_pointer;

	for_each (other, routine->graph) {
		const struct effect *effect = &other->effect;

		/* What is not based on sp lies above an address that is, or else below fp. */
		if (!effect->kind || effect->kind == EFFECT_STORE || other->writes >> sp & 1 ||
		    (effect->base != sp && effect->index != sp && effect->offset >= 0))
			continue;
		struct slot touched = track_touched(routine, other);

		if (touched.frame ? touched.frame == slot.frame && touched.offset <= slot.offset
		                  : effect->base == sp)
			return true;
	}
	return false;
}

/* What is stored at the bottom of the stack, and never read back, is for the next call. */
static void name_argument(struct routine *routine, struct instruction *store, struct object *object)
{
	struct instruction *call = store;
	struct text text = {0};
	type_id result;

	while (call != vector_last(routine->graph) && call->step->flow == FLOW_NEXT)
		call++;
	if (call->step->flow != FLOW_CALL || call->step->obstacle == OBSTACLE_PATCHED ||
	    store->effect.base != routine->arch->stack_pointer ||
	    may_read(routine, track_touched(routine, store)))
		return;
	const char *callee = track_callee(routine, call, &result);

	text_add(&text, "an argument of %s", callee ? callee : "the next call");
	object->expression = routine_keep(routine, &text);
	object->storage = STORAGE_ARGUMENT;
	object->reason = REASON_NONE;
}

/* A slot that is written may get its name only on the way to its use. */
static void name_by_use(struct routine *routine, struct instruction *at, struct access *access)
{
	struct slot slot = track_touched(routine, at);
	unsigned size = access->size;
	struct object object;

	for (unsigned left = LOOK_AHEAD; left; left--) {
		const struct step *step = at->step;

		at = graph_at(routine->graph, step->flow == FLOW_JUMP && !step->falls_through
		                                      ? step->target
		                                      : step->address + step->length);
		if (!at || (step->flow > FLOW_JUMP && !step->falls_through))
			return;
		struct slot touched = at->effect.kind >= EFFECT_LOAD ? track_touched(routine, at)
		                                                     : (struct slot){0};
		bool is_same = touched.frame == slot.frame && touched.offset == slot.offset &&
		               at->effect.size == size;

		if (at->effect.kind == EFFECT_STORE) {
			if (touched.frame == slot.frame &&
			    touched.offset < slot.offset + (int)size &&
			    slot.offset < touched.offset + at->effect.size)
				return;
			continue;
		}
		object_at(routine, at, &access->address, size, &object);
		if (object.reason && is_same && at->effect.kind == EFFECT_LOAD)
			name_by_contents(routine, at, &object);
		if (!object.reason)
			access->object = object;
		if (!object.reason || is_same)
			return;
	}
}

void access_at(struct routine *routine, uint64_t address, struct access *access)
{
	struct object *object = &access->object;

	object->reason = REASON_NO_CODE;
	if (!routine_open(routine))
		return;
	struct instruction *instruction = graph_at(routine->graph, address);

	if (!instruction) {
		record_failure("no instruction starts there");
		return;
	}
	const struct effect *effect = &instruction->effect;

	object->reason = effect->kind < EFFECT_OPAQUE ? REASON_NO_ACCESS : REASON_NOT_DECODED;
	if (effect->kind < EFFECT_LOAD)
		return;
	routine_bind(routine);
	access->size = track_address(routine, instruction, &access->address);
	if (!access->size)
		return;
	access->effect = effect;
	object->reason = REASON_REGISTER_SAVE;
	if (is_pop(routine, effect))
		return;
	object_at(routine, instruction, &access->address, access->size, object);
	if (object->reason != REASON_NO_VARIABLE || object->storage < STORAGE_LITERAL ||
	    access->address.stride)
		return;
	name_by_contents(routine, instruction, object);
	if (effect->kind == EFFECT_STORE && object->storage == STORAGE_SPILL &&
	    object->reason != REASON_REGISTER_SAVE) {
		name_argument(routine, instruction, object);
		if (object->reason)
			name_by_use(routine, instruction, access);
	}
}
