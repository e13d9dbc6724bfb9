#include "core/where/track.h"

#include "core/where/holder.h"

enum {
	MAX_DEPTH = 32,
	MAX_VISITS = 50000, /* instructions walked over for one question */
};

/* A register or a word on the stack, just before an instruction. */
struct goal {
	struct instruction *at;
	unsigned number; /* REGISTER_NONE for the slot */
	struct slot slot;
	unsigned size;  /* the slot's */
	int64_t wanted; /* the offset that it will be used with, which picks among variables */

	/* While it is sought: what a loop that leads back to it is taken to bring. */
	struct goal *outer;
	struct value assumed;
	bool is_assumed;
};

struct tracker {
	struct routine *routine;
	struct source *source;
	const struct scope *scope; /* of the access that is being named */
	struct goal *goals;
	unsigned depth, visits;
	bool wants_stack_only; /* no types are read, and nothing is followed through memory */
};

static void seek(struct tracker *tracker, struct goal goal, struct value *value);

static void special_value(struct tracker *tracker, unsigned number, struct value *value)
{
	struct image *image = tracker->source->image;
	bool in_kernel = image->kind != IMAGE_PROGRAM;
	struct symbol symbol;

	*value = (struct value){0};
	if (number == REGISTER_IMAGE) {
		value->kind = VALUE_ADDRESS;
	} else if (number == REGISTER_PER_CPU && in_kernel) {
		value->kind = VALUE_PER_CPU;
	} else if (number == REGISTER_THREAD && !in_kernel) {
		value->kind = VALUE_THREAD;
	} else if (number == REGISTER_THREAD && !tracker->wants_stack_only) {
		value->kind = VALUE_POINTER;
		value->name = "current";
		value->type = routine_declared(tracker->routine, DECLARED_STRUCT, "task_struct");
	} else if (number == REGISTER_GLOBAL && image_symbol(image, "__global_pointer$", &symbol)) {
		value->kind = VALUE_ADDRESS;
		value->offset = (int64_t)symbol.address;
	} else if (number != REGISTER_NONE) {
		value_set_unknown(value, REASON_COMPUTED);
	}
}

static void register_value(struct tracker *tracker, struct instruction *at, unsigned number,
                           int64_t wanted, struct value *value)
{
	if (number >= GENERAL_REGISTERS)
		special_value(tracker, number, value);
	else if (number == tracker->source->image->arch->stack_pointer && at->sp.frame)
		*value = (struct value){
		        .kind = VALUE_STACK, .offset = at->sp.offset, .origin = at->sp.frame};
	else
		seek(tracker, (struct goal){.at = at, .number = number, .wanted = wanted}, value);
}

static void index_value(struct tracker *tracker, struct instruction *at, int64_t wanted,
                        struct value *index)
{
	const struct effect *effect = &at->effect;
	struct value factor;

	register_value(tracker, at, effect->index, wanted, index);
	if (effect->factor != REGISTER_NONE) {
		register_value(tracker, at, effect->factor, 0, &factor);
		if (value_is_constant(&factor)) {
			value_scale(index, factor.offset, 0);
		} else if (value_is_constant(index)) {
			value_scale(&factor, index->offset, 0);
			*index = factor;
		} else {
			value_set_unknown(index, REASON_COMPUTED);
		}
	}
	value_scale(index, effect->scale, effect->shift);
}

static void sum_value(struct tracker *tracker, struct instruction *at, int64_t wanted,
                      struct value *sum)
{
	const struct effect *effect = &at->effect;
	struct value term = {.offset = effect->offset};

	wanted = (int64_t)((uint64_t)wanted + (uint64_t)effect->offset);
	register_value(tracker, at, effect->base, wanted, sum);
	value_add(sum, &term);
	if (effect->index != REGISTER_NONE) {
		index_value(tracker, at, wanted, &term);
		value_add(sum, &term);
	}
	special_value(tracker, effect->segment, &term);
	value_add(sum, &term);
	if (effect->is_narrow && sum->kind != VALUE_NUMBER && sum->kind != VALUE_PENDING)
		value_set_unknown(sum, REASON_COMPUTED);
	sum->offset = sign_extend((uint64_t)sum->offset,
	                          effect->is_narrow ? 32 : 8U * tracker->routine->rules->word_size);
}

static void literal_value(struct tracker *tracker, const struct value *address, unsigned size,
                          struct value *value)
{
	struct image *image = tracker->source->image;
	unsigned width = 8U * image->arch->word_size;
	uint8_t bytes[8];

	if (image->ops->read(image, zero_extend((uint64_t)address->offset, width), bytes, size))
		*value = (struct value){
		        .offset = sign_extend(load_integer(bytes, size, image->big_endian), width)};
}

/* The kernel's variables that mean more than their types say. */
static void kernel_global_value(struct tracker *tracker, const char *name, struct value *value)
{
	if (after_prefix(name, "__per_cpu_offset") || same(name, "this_cpu_off"))
		*value = (struct value){.kind = VALUE_PER_CPU, .name = name};
	else if (strstr(name, "pcpu_hot.{current_task") || same(name, "current_task"))
		special_value(tracker, REGISTER_THREAD, value);
}

static void loaded_value(struct tracker *tracker, struct instruction *at, unsigned part,
                         int64_t wanted, struct value *value)
{
	unsigned size = at->effect.count ? at->effect.size / at->effect.count : at->effect.size;
	struct value address, spilled;
	struct object object;

	sum_value(tracker, at, (int64_t)part * size, &address);
	*value = address;
	if (address.kind == VALUE_PENDING)
		return;
	address.offset = (int64_t)((uint64_t)address.offset + (uint64_t)part * size);
	object_at(tracker->routine, at, &address, size, &object);
	object_contents(tracker->source, &object, value);

	if (object.storage == STORAGE_LITERAL && size == tracker->routine->rules->word_size)
		literal_value(tracker, &address, size, value);
	if (object.storage == STORAGE_GLOBAL && !object.reason &&
	    tracker->source->image->kind != IMAGE_PROGRAM)
		kernel_global_value(tracker, object.expression, value);

	/* A variable that lives on the stack may change through a pointer; a spill cannot. */
	if (address.kind != VALUE_STACK || address.stride ||
	    (object.expression && object.storage != STORAGE_SPILL) ||
	    value_fits(tracker->source, value, wanted))
		return;
	seek(tracker,
	     (struct goal){
	             at, REGISTER_NONE, {address.offset, address.origin}, size, .wanted = wanted},
	     &spilled);
	if (spilled.kind == VALUE_NUMBER ? !object.expression
	                                 : size == tracker->routine->rules->word_size)
		*value = spilled;
}

static void call_result(struct tracker *tracker, struct instruction *call, int64_t wanted,
                        struct value *value)
{
	struct image *image = tracker->source->image;
	struct text name = {0};
	struct symbol callee;

	if (!call->step->target || !image->ops->symbol_at(image, call->step->target, &callee))
		return;
	/* Compilers rely on these to give back their first argument. */
	const char *plain = callee.name + strspn(callee.name, "_");

	if (same(plain, "memset") || same(plain, "memcpy")) {
		register_value(tracker, call, tracker->routine->rules->argument, wanted, value);
		return;
	}
	text_add(&name, "%s()", callee.name);
	value_set_typed(tracker->source, value,
	                routine_declared(tracker->routine, DECLARED_FUNCTION, callee.name),
	                routine_keep(tracker->routine, &name));
}

/* What an instruction that writes a register leaves in it. */
static void written_value(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                          struct value *value)
{
	const struct effect *effect = &at->effect;
	const uint8_t *moved = memchr(effect->moved, (int)goal->number, effect->count);
	struct value other = {.offset = effect->advance};

	value_set_unknown(value, at->step->flow == FLOW_CALL ? REASON_NO_TYPE : REASON_COMPUTED);
	if (at->step->flow == FLOW_CALL) {
		if (goal->number == tracker->routine->rules->result && !tracker->wants_stack_only)
			call_result(tracker, at, goal->wanted, value);
	} else if (effect->clobbers >> goal->number & 1) {
		return;
	} else if (effect->advance && goal->number == effect->base) {
		register_value(tracker, at, effect->base, goal->wanted, value);
		value_add(value, &other);
	} else if (effect->kind == EFFECT_SUM) {
		sum_value(tracker, at, goal->wanted, value);
	} else if (effect->kind == EFFECT_CHOICE && !effect->is_narrow) {
		register_value(tracker, at, effect->base, goal->wanted, value);
		register_value(tracker, at, effect->index, goal->wanted, &other);
		value_merge(tracker->source, value, &other);
	} else if (effect->kind == EFFECT_INSERT) {
		register_value(tracker, at, effect->base, 0, &other);
		if (value_is_constant(&other))
			*value = (struct value){
			        .offset = sign_extend(((uint64_t)other.offset &
			                               ~((uint64_t)0xffff << effect->shift)) |
			                                      (uint64_t)effect->offset
			                                              << effect->shift,
			                              8U * tracker->routine->rules->word_size)};
	} else if (effect->kind >= EFFECT_LOAD && moved && !tracker->wants_stack_only) {
		loaded_value(tracker, at, (unsigned)(moved - effect->moved), goal->wanted, value);
	}
}

static struct slot slot_of(const struct value *value)
{
	return (struct slot){value->offset,
	                     value->kind == VALUE_STACK && !value->stride ? value->origin : 0};
}

/* Whether an instruction writes to the goal's slot, and if so what. */
static bool stored_value(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                         struct value *value)
{
	const struct effect *effect = &at->effect;
	int64_t size = goal->size;

	if (effect->kind < EFFECT_STORE)
		return false;
	if (!at->is_stored_known) {
		struct tracker plain = {tracker->routine, tracker->source,
		                        .wants_stack_only = true};

		sum_value(&plain, at, 0, value);
		at->stored = slot_of(value);
		at->is_stored_known = true;
	}
	int64_t inside = (int64_t)((uint64_t)goal->slot.offset - (uint64_t)at->stored.offset);

	if (at->stored.frame != goal->slot.frame || inside <= -size || inside >= effect->size)
		return false;
	value_set_unknown(value, REASON_NO_VARIABLE);
	if (effect->kind == EFFECT_STORE && effect->size == effect->count * size && inside >= 0 &&
	    !(inside & (size - 1)))
		register_value(tracker, at, effect->moved[(unsigned)inside / goal->size],
		               goal->wanted, value);
	/* A small constant may only have initialised something whose address was then passed on. */
	if (value_is_constant(value) && (uint64_t)value->offset < 4096)
		value_set_unknown(value, REASON_NO_VARIABLE);
	return true;
}

static void leave_clue(struct tracker *tracker, const struct instruction *at, unsigned number,
                       bool is_declared, struct value *value)
{
	if (verbosity < VERBOSE || tracker->wants_stack_only)
		return;
	struct clue clue = {at->step->address, number, is_declared, *value};

	value->clue = arena_copy(&tracker->routine->function->arena, &clue, sizeof(clue));
}

/* Whether an instruction sets the goal; if so, merges what it sets into `value`. */
static bool merge_setter(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                         struct value *value)
{
	struct value found = {0};

	if (goal->number == REGISTER_NONE) {
		if (!stored_value(tracker, at, goal, &found))
			return false;
	} else {
		if (!(at->writes >> goal->number & 1))
			return false;
		written_value(tracker, at, goal, &found);
		if (found.kind == VALUE_NUMBER && !found.origin)
			found.origin =
			        (uint32_t)(at->step->address * GENERAL_REGISTERS + goal->number);
		leave_clue(tracker, at, goal->number, false, &found);
	}
	value_merge(tracker->source, value, &found);
	return true;
}

/* Whether the goal is known just before an instruction with no further walking. */
static bool merge_holder(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                         struct value *value)
{
	const struct effect_rules *rules = tracker->routine->rules;
	bool is_register = goal->number != REGISTER_NONE;
	struct value found = {0};

	if (is_register && !tracker->wants_stack_only &&
	    holder_value(tracker->routine, at, tracker->scope, goal->number, goal->wanted,
	                 &found) >= HOLD_FITTING) {
		leave_clue(tracker, at, goal->number, true, &found);
	} else if (at->is_entry) {
		bool is_callers = is_register && (rules->preserved >> goal->number & 1 ||
		                                  goal->number == rules->link);

		if (!found.name)
			value_set_unknown(&found,
			                  is_callers ? REASON_REGISTER_SAVE : REASON_NO_VARIABLE);
	} else if (!at->edges && (at->effect.kind || at->writes || at->step->flow != FLOW_NEXT)) {
		/* Control gets here in a way that the code does not show; padding is never run. */
		value_set_unknown(&found, REASON_NO_VARIABLE);
	} else {
		return false;
	}
	value_merge(tracker->source, value, &found);
	return true;
}

/*
 * Whether an instruction runs whenever the goal's does (1), never does (-1), or may (0). Conditions
 * are compared only within a run of conditional instructions that leave the flags alone.
 */
static int runs_with(const struct instruction *at, const struct goal *goal)
{
	unsigned condition = at->effect.condition, wanted = goal->at->effect.condition;

	if (!condition)
		return 1;
	if (condition == CONDITION_UNKNOWN || at >= goal->at)
		return 0;
	for (const struct instruction *next = at + 1; next <= goal->at; next++)
		if (next->step->is_joined || !next->effect.condition || !next->effect.kind)
			return 0;
	return condition == wanted ? 1 : (condition ^ 1) == wanted ? -1 : 0;
}

/* Whether the instruction before sets the goal on the opposite condition: movne, then moveq. */
static bool has_opposite(const struct instruction *at, const struct goal *goal)
{
	return at->effect.condition >= CONDITION_FIRST && !at->step->is_joined && !at->is_entry &&
	       at->edges && at->edges->from->effect.condition == (at->effect.condition ^ 1) &&
	       goal->number != REGISTER_NONE && at->edges->from->writes >> goal->number & 1;
}

/* No further path can add to what is known of such a value. */
static bool is_hopeless(const struct value *value)
{
	return value->kind == VALUE_NUMBER && value->stride == 1 && !value->offset &&
	       !value->name && value->reason && value->reason != REASON_REGISTER_SAVE;
}

static void walk(struct tracker *tracker, const struct goal *goal, struct value *value)
{
	const struct routine *routine = tracker->routine;
	bool *is_seen =
	        memset(resize(NULL, routine->code.count, sizeof(bool)), 0, routine->code.count);
	struct {
		VECTOR_OF(struct instruction *);
	} pending = {0};

	*value = (struct value){.kind = VALUE_PENDING};
	*vector_add(&pending) = goal->at;
	while (pending.count && !is_hopeless(value) && ++tracker->visits < MAX_VISITS) {
		struct instruction *at = pending.items[--pending.count];

		if (merge_holder(tracker, at, goal, value))
			continue;
		for (const struct edge *edge = at->edges; edge; edge = edge->next) {
			struct instruction *from = edge->from;
			int runs = runs_with(from, goal);

			if (is_seen[from - routine->code.items])
				continue;
			is_seen[from - routine->code.items] = true;
			if (runs < 0 || !merge_setter(tracker, from, goal, value))
				*vector_add(&pending) = from;
			else if (!runs && has_opposite(from, goal))
				merge_setter(tracker, from->edges->from, goal, value);
			else if (!runs)
				*vector_add(&pending) = from;
		}
	}
	if (pending.count)
		value->origin = 0;
	free(is_seen);
	vector_free(&pending);
}

/*
 * A walk that comes round a loop to its own goal first ignores that path. It is then made again,
 * with the first answer as what the loop brings, which shows what a turn does to it.
 */
static void seek(struct tracker *tracker, struct goal goal, struct value *value)
{
	for (struct goal *outer = tracker->goals; outer; outer = outer->outer) {
		if (outer->at == goal.at && outer->number == goal.number &&
		    outer->slot.offset == goal.slot.offset) {
			outer->is_assumed = true;
			*value = outer->assumed;
			return;
		}
	}
	goal.outer = tracker->goals;
	goal.assumed.kind = VALUE_PENDING;
	tracker->goals = &goal;
	*value = (struct value){0};
	if (++tracker->depth <= MAX_DEPTH) {
		walk(tracker, &goal, value);
		if (goal.is_assumed && value->kind != VALUE_PENDING) {
			goal.assumed = *value;
			goal.assumed.is_looped = true;
			walk(tracker, &goal, value);
			value->is_looped = value->stride;
		}
	}
	if (tracker->depth-- > MAX_DEPTH || tracker->visits >= MAX_VISITS)
		value_set_unknown(value, REASON_TOO_LONG);
	tracker->goals = goal.outer;

	/* A variable that does not fit the use still tells more than nothing does. */
	struct value held = {0};
	bool is_unknown = value->kind == VALUE_NUMBER && value->stride &&
	                  value->reason != REASON_REGISTER_SAVE &&
	                  !value_symbol(tracker->routine, value, &(struct symbol){0});

	if (goal.number != REGISTER_NONE && !tracker->wants_stack_only &&
	    (is_unknown ||
	     (value->kind == VALUE_POINTER && !value_fits(tracker->source, value, goal.wanted))) &&
	    holder_value(tracker->routine, goal.at, tracker->scope, goal.number, goal.wanted,
	                 &held) > (is_unknown ? HOLD_NONE : HOLD_OPAQUE)) {
		*value = held;
		leave_clue(tracker, goal.at, goal.number, true, value);
	}
}

static struct tracker tracker_for(struct routine *routine, const struct instruction *instruction)
{
	const struct function *function = routine->function;

	return (struct tracker){
	        routine, function->source,
	        .scope = scope_owner(function,
	                             function_scope_at(function, instruction->step->address))};
}

static void settle(struct value *value)
{
	if (value->kind == VALUE_PENDING)
		value_set_unknown(value, REASON_NO_VARIABLE);
}

void track_address(struct routine *routine, struct instruction *instruction, struct value *address)
{
	struct tracker tracker = tracker_for(routine, instruction);

	sum_value(&tracker, instruction, 0, address);
	settle(address);
}

void track_moved(struct routine *routine, struct instruction *instruction, unsigned part,
                 struct value *value)
{
	struct tracker tracker = tracker_for(routine, instruction);

	unsigned number =
	        instruction->effect.count ? instruction->effect.moved[part] : REGISTER_NONE;
	struct instruction *after = instruction_after(routine, instruction);

	if (instruction->effect.kind == EFFECT_STORE)
		register_value(&tracker, instruction, number, 0, value);
	else if (after && number < GENERAL_REGISTERS)
		register_value(&tracker, after, number, 0,
		               value); /* a variable may name it by then */
	else
		loaded_value(&tracker, instruction, part, 0, value);
	settle(value);
}

struct slot frame_register(struct routine *routine, struct instruction *instruction,
                           unsigned number)
{
	struct tracker tracker = {routine, routine->function->source, .wants_stack_only = true};
	struct value value;

	if (instruction->pointer != number + 1) {
		register_value(&tracker, instruction, number, 0, &value);
		instruction->pointed = slot_of(&value);
		instruction->pointer = (uint8_t)(number + 1);
	}
	return instruction->pointed;
}
