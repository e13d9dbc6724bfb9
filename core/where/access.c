#include "core/where/access.h"

#include "core/where/track.h"

/* Names a stack slot or a literal that is no variable by the values that pass through it. */
static void name_by_contents(struct routine *routine, struct instruction *instruction,
                             struct object *object)
{
	const struct effect *effect = &instruction->effect;
	struct text text = {0};
	/* x86 also computes with a slot, and moves no register then. */
	unsigned parts = effect->count ? effect->count : effect->kind != EFFECT_STORE;
	bool is_named = parts;

	for (unsigned part = 0; part < parts; part++) {
		struct value value;

		track_moved(routine, instruction, part, &value);
		if (value.reason == REASON_REGISTER_SAVE && !value.offset)
			object->reason = REASON_REGISTER_SAVE;
		if (!value.name && value.kind == VALUE_NUMBER &&
		    (value.stride || object->storage != STORAGE_LITERAL))
			is_named &= value_symbol(routine, &value, &(struct symbol){0});
		text_add(&text, part ? ", " : "");
		value_spell(routine, &value, &text);
	}
	object->expression = routine_keep(routine, &text);
	if (is_named && object->reason != REASON_REGISTER_SAVE) {
		object->reason = REASON_NONE;
		if (object->storage == STORAGE_STACK)
			object->storage = STORAGE_SPILL;
	}
}

void access_at(struct routine *routine, uint64_t address, struct access *access)
{
	struct instruction *instruction = routine_instruction(routine, address);
	struct object *object = &access->object;

	*access = (struct access){.object.reason = REASON_NO_CODE};
	if (!instruction)
		return;
	const struct effect *effect = access->effect = &instruction->effect;
	bool is_pop = effect->kind == EFFECT_LOAD && effect->advance > 0 &&
	              effect->base == routine->function->source->image->arch->stack_pointer;

	if (effect->kind < EFFECT_LOAD || !effect->size) {
		object->reason =
		        effect->kind < EFFECT_OPAQUE ? REASON_NO_ACCESS : REASON_NOT_DECODED;
	} else if (is_pop) {
		object->reason = REASON_REGISTER_SAVE;
	} else if (routine_bind(routine)) {
		track_address(routine, instruction, &access->address);
		object_at(routine, instruction, &access->address, effect->size, object);
		if (object->reason == REASON_NO_VARIABLE &&
		    (object->storage == STORAGE_STACK || object->storage == STORAGE_LITERAL))
			name_by_contents(routine, instruction, object);
	}
}
