#include "core/where/track.h"

#include "core/arch/convention.h"
#include "core/where/holder.h"

enum {
	MAX_DEPTH = 32,
	MAX_VISITS = 50000, /* instructions walked over for one question */
};

/* A register or a word on the stack, just before an instruction. */
struct goal {
	struct instruction *at;
	int32_t wanted;  /* the offset that it will be used with, which picks among variables */
	unsigned number; /* REGISTER_NONE for the slot */
	struct slot slot;
	int32_t size; /* the slot's */

	/* While it is sought: what a loop that leads back to it is taken to bring. */
	struct goal *outer;
	bool is_assumed;
	struct value assumed;
};

enum aim {
	AIM_STACK,   /* no types are read, and nothing is followed through memory */
	AIM_POINTER, /* only a variable that fits the use ends a walk */
	AIM_NAME,    /* any variable does */
};

struct tracker {
	struct routine *routine;
	enum aim aim;
	const struct scope *scope; /* of the access that is being named */
	struct goal *goals;
	unsigned depth, visits;
};

static void seek(struct tracker *tracker, struct goal *goal, struct value *value);

/* A unit that reads only the stack canary from `current` does not describe it. */
static type_id task_type(struct routine *routine)
{
	struct source *source = routine->source;
	type_id *type = routine_declared(routine, DECLARED_STRUCT, "task_struct");
	struct variables found = {0};

	if (!*type && source->ops->globals &&
	    source->ops->globals(source, NULL, "init_task", &found) && found.count)
		*type = found.items->type;
	vector_free(&found);
	return *type;
}

static void special_value(struct tracker *tracker, unsigned number, struct value *value)
{
	struct image *image = tracker->routine->image;
	bool in_kernel = image->kind != IMAGE_PROGRAM;
	struct symbol symbol;

	value_set(value, VALUE_NUMBER, 0);
	if (number == REGISTER_IMAGE) {
		value->kind = VALUE_ADDRESS;
	} else if (number == REGISTER_PER_CPU && in_kernel) {
		value->kind = VALUE_PER_CPU;
	} else if (number == REGISTER_THREAD && !in_kernel) {
		value->kind = VALUE_THREAD;
	} else if (number == REGISTER_THREAD && tracker->aim != AIM_STACK) {
		value->kind = VALUE_POINTER;
		value->name = "current";
		value->type = task_type(tracker->routine);
	} else if (number == REGISTER_GLOBAL && image_symbol(image, "__global_pointer$", &symbol)) {
		value->kind = VALUE_ADDRESS;
		value->offset = symbol.address;
	} else if (number != REGISTER_NONE) {
		value_set_unknown(value, REASON_COMPUTED);
	}
}

static void stack_value(struct slot slot, struct value *value)
{
	value_set(value, VALUE_STACK, (uint64_t)slot.offset);
	value->origin = slot.frame;
}

static void register_value(struct tracker *tracker, struct instruction *at, unsigned number,
                           int32_t wanted, struct value *value)
{
	if (number >= GENERAL_REGISTERS) {
		special_value(tracker, number, value);
	} else if (number == tracker->routine->arch->stack_pointer && at->sp.frame) {
		stack_value(at->sp, value);
	} else {
		seek(tracker, &(struct goal){at, wanted, .number = number}, value);
	}
}

static void add_register(struct tracker *tracker, struct instruction *at, unsigned number,
                         int32_t wanted, struct value *sum)
{
	struct value term;

	register_value(tracker, at, number, wanted, &term);
	value_add(sum, &term);
}

static void add_index(struct tracker *tracker, struct instruction *at, int32_t wanted,
                      struct value *sum)
{
	const struct effect *effect = &at->effect;
	struct value first, second, *index = &first;
	uint64_t scale = (uint64_t)effect->scale;

	register_value(tracker, at, effect->index, wanted, index);
	if (effect->factor != REGISTER_NONE) {
		register_value(tracker, at, effect->factor, 0, &second);
		if (value_is_constant(&second)) {
			scale *= second.offset;
		} else if (value_is_constant(&first)) {
			scale *= first.offset;
			index = &second;
		} else {
			value_set_unknown(index, REASON_COMPUTED);
		}
	}
	value_scale(index, scale, effect->shift);
	value_add(sum, index);
}

/* The instruction's sum, plus `extra`. */
static void sum_value(struct tracker *tracker, struct instruction *at, int32_t extra,
                      int32_t wanted, struct value *sum)
{
	const struct effect *effect = &at->effect;

	value_set(sum, VALUE_NUMBER, (uint64_t)effect->offset + (uint64_t)extra);
	uint32_t reach = (uint32_t)wanted + (uint32_t)sum->offset;

	if (effect->index != REGISTER_NONE)
		add_index(tracker, at, (int32_t)reach, sum);
	if (value_is_constant(sum))
		reach = (uint32_t)wanted + (uint32_t)sum->offset;
	add_register(tracker, at, effect->base, (int32_t)reach, sum);
	add_register(tracker, at, effect->segment, 0, sum);
	if (effect->is_narrow && sum->kind != VALUE_NUMBER && sum->kind != VALUE_PENDING)
		value_set_unknown(sum, REASON_COMPUTED);
	sum->offset = effect->is_narrow ? (uint64_t)(int32_t)sum->offset
	                                : routine_word(tracker->routine, sum->offset);
}

static void literal_value(const struct routine *routine, const struct value *address, unsigned size,
                          struct value *value)
{
	struct image *image = routine->image;
	uint8_t bytes[8];

	if (size <= sizeof(bytes) &&
	    image->ops->read(image, zero_extend(address->offset, 8U * image->arch->word_size),
	                     bytes, size))
		value_set(value, VALUE_NUMBER,
		          routine_word(routine, load_integer(bytes, size, image->big_endian)));
}

/* The kernel's variables that mean more than their types say. */
static void kernel_global_value(struct tracker *tracker, const char *name, struct value *value)
{
	if (after_prefix(name, "__per_cpu_offset") || same(name, "this_cpu_off")) {
		value_set(value, VALUE_PER_CPU, 0);
		value->name = name;
	} else if (strstr(name, "pcpu_hot.{current_task") || same(name, "current_task")) {
		special_value(tracker, REGISTER_THREAD, value);
	}
}

static struct slot slot_of(const struct value *value)
{
	return (struct slot){extent_field(value->offset),
	                     value->kind == VALUE_STACK && !value->stride ? value->origin : 0};
}

/* The bytes that each register takes in memory. */
static unsigned part_size(const struct effect *effect)
{
	unsigned size = effect->size;

	return effect->count ? size / effect->count : size;
}

static void loaded_value(struct tracker *tracker, struct instruction *at, unsigned part,
                         int32_t wanted, struct value *value)
{
	struct routine *routine = tracker->routine;
	unsigned size = part_size(&at->effect);
	bool is_word = size == routine->arch->word_size;
	enum aim aim = tracker->aim;
	struct value address, spilled;
	struct object object;

	tracker->aim = AIM_POINTER;
	sum_value(tracker, at, (int32_t)(part * size), 0, &address);
	tracker->aim = aim;
	*value = address;
	if (address.kind == VALUE_PENDING)
		return;
	object_at(routine, at, &address, size, &object);
	object_contents(routine->source, &object, value);

	if (object.storage == STORAGE_LITERAL)
		literal_value(routine, &address, size, value);
	if (object.storage == STORAGE_GLOBAL && !object.reason &&
	    routine->image->kind != IMAGE_PROGRAM)
		kernel_global_value(tracker, object.expression, value);

	struct goal goal = {at, wanted, REGISTER_NONE, slot_of(&address), .size = (int32_t)size};

	/* A variable that lives on the stack may change through a pointer; a spill cannot. */
	if (!goal.slot.frame || (object.expression && object.storage != STORAGE_SPILL) ||
	    value_fits(routine->source, value, wanted))
		return;
	seek(tracker, &goal, &spilled);
	if (spilled.kind == VALUE_NUMBER ? !object.expression : is_word)
		*value = spilled;
}

const char *track_callee(struct routine *routine, const struct instruction *call, type_id *result)
{
	struct image *image = routine->image;
	struct text name = {0};
	struct symbol callee;

	if (!call->step->target || !image->ops->symbol_at(image, call->step->target, &callee) ||
	    strstr(callee.name, "_thunk_"))
		return NULL;
	/* A clone that returns anything returns what its function does. */
	text_add(&name, "%.*s", (int)strcspn(callee.name, "."), callee.name);
	const char *plain = routine_keep(routine, &name);

	*result = *routine_declared(routine, DECLARED_FUNCTION, plain);
	text_add(&name, "%s()", plain);
	return routine_keep(routine, &name);
}

static void call_result(struct tracker *tracker, struct instruction *call, int32_t wanted,
                        struct value *value)
{
	struct routine *routine = tracker->routine;
	type_id type;
	const char *name = track_callee(routine, call, &type);

	if (!name)
		return;
	/* Compilers rely on these to give back their first argument. */
	const char *plain = name + strspn(name, "_");

	if (same(plain, "memset()") || same(plain, "memcpy()"))
		register_value(tracker, call, routine->arch->convention->arguments[0], wanted,
		               value);
	else
		value_set_typed(routine->source, value, type, name);
}

/* What an instruction that writes a register leaves in it. */
static void written_value(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                          struct value *value)
{
	struct routine *routine = tracker->routine;
	const struct effect *effect = &at->effect;
	const uint8_t *moved = memchr(effect->moved, (int)goal->number, effect->count);
	bool reads_types = tracker->aim != AIM_STACK;
	struct value other;

	value_set_unknown(value, REASON_COMPUTED);
	if (at->step->flow == FLOW_CALL) {
		value->reason = REASON_NO_TYPE;
		if (goal->number == routine->arch->convention->results[0] && reads_types)
			call_result(tracker, at, goal->wanted, value);
	} else if (goal->number == effect->accumulator && reads_types) {
		loaded_value(tracker, at, 0, goal->wanted, value);
		add_register(tracker, at, goal->number, goal->wanted, value);
	} else if (effect->clobbers >> goal->number & 1) {
		return;
	} else if (effect->advance && goal->number == effect->base) {
		register_value(tracker, at, effect->base, goal->wanted, value);
		value->offset += (uint64_t)effect->advance;
	} else if (effect->kind == EFFECT_SUM) {
		sum_value(tracker, at, 0, goal->wanted, value);
	} else if (effect->kind == EFFECT_CHOICE && !effect->is_narrow) {
		register_value(tracker, at, effect->base, goal->wanted, value);
		register_value(tracker, at, effect->index, goal->wanted, &other);
		value_merge(routine->source, value, &other);
	} else if (effect->kind == EFFECT_INSERT) {
		register_value(tracker, at, effect->base, 0, &other);
		uint64_t change =
		        (uint16_t)(other.offset >> effect->shift ^ (uint64_t)effect->offset);

		if (value_is_constant(&other))
			value_set(value, VALUE_NUMBER,
			          routine_word(routine, other.offset ^ change << effect->shift));
	} else if (effect->kind >= EFFECT_LOAD && moved && reads_types) {
		loaded_value(tracker, at, (unsigned)(moved - effect->moved), goal->wanted, value);
	}
}

/* Whether an instruction writes to the goal's slot, and if so what. */
static bool stored_value(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                         struct value *value)
{
	const struct effect *effect = &at->effect;

	if (effect->kind < EFFECT_STORE)
		return false;
	struct slot slot = track_touched(tracker->routine, at);
	int32_t size = goal->size, inside = goal->slot.offset - slot.offset;

	if (slot.frame != goal->slot.frame || inside <= -size || inside >= effect->size)
		return false;
	value_set_unknown(value, REASON_NO_VARIABLE);
	if (effect->kind == EFFECT_STORE && effect->size == effect->count * size)
		for (int part = 0; part < effect->count; part++)
			if (inside == part * size)
				register_value(tracker, at, effect->moved[part], goal->wanted,
				               value);
	/* A small constant may only have initialised something whose address was then passed on. */
	if (value_is_placeholder(value))
		value_set_unknown(value, REASON_NO_VARIABLE);
	return true;
}

static void leave_clue(struct tracker *tracker, const struct instruction *at, unsigned number,
                       bool is_declared, struct value *value)
{
	if (tracker->aim != AIM_POINTER || (verbosity < VERBOSE && !is_declared))
		return;
	struct clue *clue = arena_allocate(&tracker->routine->function.arena, sizeof(*clue));

	clue->step = at->step;
	clue->number = (uint8_t)number;
	clue->is_declared = is_declared;
	clue->value = *value;
	value->clue = clue;
}

/* A compiler uses another register after a call only where it knows that the callee spares it. */
static uint32_t set_by(const struct routine *routine, const struct instruction *at)
{
	return at->step->flow == FLOW_CALL && !routine->image->is_go
	               ? at->writes & routine->graph->rules->returned
	               : at->writes;
}

/* Whether an instruction sets the goal; if so, merges what it sets into `value`. */
static bool merge_setter(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                         struct value *value)
{
	struct value found;

	found.clue = NULL;
	if (goal->number == REGISTER_NONE) {
		if (!stored_value(tracker, at, goal, &found))
			return false;
	} else {
		if (!(set_by(tracker->routine, at) >> goal->number & 1))
			return false;
		written_value(tracker, at, goal, &found);
		if (found.kind == VALUE_NUMBER && !found.origin)
			found.origin =
			        (uint32_t)at->step->address * GENERAL_REGISTERS + goal->number;
		leave_clue(tracker, at, goal->number, false, &found);
	}
	value_merge(tracker->routine->source, value, &found);
	return true;
}

/* Whether a variable explains the goal before an instruction at least as well as `least`. */
static bool is_held(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                    enum hold least, struct value *value)
{
	if (goal->number == REGISTER_NONE || tracker->aim == AIM_STACK ||
	    holder_value(tracker->routine, at, tracker->scope, goal->number, goal->wanted, value) <
	            least)
		return false;
	leave_clue(tracker, at, goal->number, true, value);
	return true;
}

/* Whether the goal is known just before an instruction with no further walking. */
static bool merge_holder(struct tracker *tracker, struct instruction *at, const struct goal *goal,
                         struct value *value)
{
	const struct note *note = &at->note;
	bool may_be_new = at == goal->at || at->is_entry ||
	                  (goal->number != REGISTER_NONE && note->last_bound >> goal->number & 1);
	enum hold least = at->is_entry || tracker->aim == AIM_NAME ? HOLD_OPAQUE : HOLD_FITTING;
	struct value found;

	found.clue = NULL;
	if (tracker->aim == AIM_STACK && note->pointer == goal->number + 1 && note->pointed.frame) {
		stack_value(note->pointed, &found);
	} else if (!may_be_new || !is_held(tracker, at, goal, least, &found)) {
		/* Where no edge leads, control comes unseen, or else it is padding. */
		if (!at->is_entry && (at->edges || at->is_nop))
			return false;
		value_set_unknown(&found, at->is_entry && goal->number != REGISTER_NONE
		                                  ? REASON_REGISTER_SAVE
		                                  : REASON_NO_VARIABLE);
	}
	value_merge(tracker->routine->source, value, &found);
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
	const struct graph *graph = tracker->routine->graph;
	bool *is_seen = memset(resize(NULL, graph->count, sizeof(bool)), 0, graph->count);
	struct {
		VECTOR_OF(struct instruction *);
	} pending = {0};

	value_set(value, VALUE_PENDING, 0);
	*vector_add(&pending) = goal->at;
	while (pending.count && !is_hopeless(value) && ++tracker->visits < MAX_VISITS) {
		struct instruction *at = pending.items[--pending.count];

		if (merge_holder(tracker, at, goal, value))
			continue;
		for (const struct edge *edge = at->edges; edge; edge = edge->next) {
			struct instruction *from = edge->from;
			int runs = runs_with(from, goal);

			if (is_seen[from - graph->items])
				continue;
			is_seen[from - graph->items] = true;
			bool is_set = runs >= 0 && merge_setter(tracker, from, goal, value);

			if (is_set && !runs && has_opposite(from, goal))
				merge_setter(tracker, from->edges->from, goal, value);
			else if (!is_set || !runs)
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
static void seek(struct tracker *tracker, struct goal *goal, struct value *value)
{
	for (struct goal *outer = tracker->goals; outer; outer = outer->outer) {
		if (outer->at == goal->at && outer->number == goal->number &&
		    outer->slot.offset == goal->slot.offset) {
			outer->is_assumed = true;
			*value = outer->assumed;
			return;
		}
	}
	goal->outer = tracker->goals;
	goal->assumed.kind = VALUE_PENDING;
	tracker->goals = goal;
	value->clue = NULL;
	if (++tracker->depth <= MAX_DEPTH) {
		walk(tracker, goal, value);
		if (goal->is_assumed && value->kind != VALUE_PENDING) {
			goal->assumed = *value;
			goal->assumed.is_looped = true;
			walk(tracker, goal, value);
			value->is_looped = value->stride;
		}
	}
	if (tracker->depth-- > MAX_DEPTH || tracker->visits >= MAX_VISITS)
		value_set_unknown(value, REASON_TOO_LONG);
	tracker->goals = goal->outer;

	/* A variable that does not fit the use still tells more than nothing does. */
	struct value held;
	struct symbol symbol;
	bool is_unknown = value->kind == VALUE_NUMBER && value->stride &&
	                  !value_symbol(tracker->routine, value, &symbol);

	if ((is_unknown || (value->kind == VALUE_POINTER &&
	                    !value_fits(tracker->routine->source, value, goal->wanted))) &&
	    is_held(tracker, goal->at, goal, is_unknown ? HOLD_OPAQUE : HOLD_ARRAY, &held))
		*value = held;
}

static void start(struct tracker *tracker, struct routine *routine, enum aim aim,
                  const struct instruction *instruction)
{
	const struct function *function = &routine->function;

	*tracker = (struct tracker){
	        routine, aim,
	        .scope = scope_owner(function,
	                             function_scope_at(function, instruction->step->address))};
}

static void settle(struct value *value)
{
	if (value->kind == VALUE_PENDING)
		value_set_unknown(value, REASON_NO_VARIABLE);
}

unsigned track_address(struct routine *routine, struct instruction *instruction,
                       struct value *address)
{
	const struct effect *effect = &instruction->effect;
	struct tracker tracker;
	struct value times;

	start(&tracker, routine, AIM_POINTER, instruction);
	sum_value(&tracker, instruction, 0, 0, address);
	settle(address);
	if (effect->repeats == REGISTER_NONE)
		return effect->size;
	register_value(&tracker, instruction, effect->repeats, 0, &times);
	return value_is_constant(&times) && times.offset <= UINT16_MAX
	               ? effect->size * (unsigned)times.offset
	               : 0;
}

void track_moved(struct routine *routine, struct instruction *instruction, unsigned part,
                 struct value *value)
{
	const struct effect *effect = &instruction->effect;
	unsigned number = effect->count ? effect->moved[part] : REGISTER_UNKNOWN;
	struct instruction *after = graph_after(routine->graph, instruction);
	struct tracker tracker;

	start(&tracker, routine, AIM_NAME, instruction);
	if (effect->kind == EFFECT_STORE)
		register_value(&tracker, instruction, number, 0, value);
	else if (after && number < GENERAL_REGISTERS) /* a variable may name it by then */
		register_value(&tracker, after, number, 0, value);
	else
		loaded_value(&tracker, instruction, part, 0, value);
	settle(value);
}

struct slot track_frame_register(struct routine *routine, struct instruction *instruction,
                                 unsigned number)
{
	struct note *note = &instruction->note;
	struct value value;

	if (note->pointer != number + 1) {
		register_value(&(struct tracker){routine, .aim = AIM_STACK}, instruction, number, 0,
		               &value);
		note->pointed = slot_of(&value);
		note->pointer = (uint8_t)(number + 1);
	}
	return note->pointed;
}

struct slot track_touched(struct routine *routine, struct instruction *instruction)
{
	struct note *note = &instruction->note;
	struct value value;

	if (!note->knows_touched) {
		sum_value(&(struct tracker){routine, .aim = AIM_STACK}, instruction, 0, 0, &value);
		note->touched = slot_of(&value);
		note->knows_touched = true;
	}
	return note->touched;
}
