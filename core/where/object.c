#include "core/where/object.h"

#include "core/where/member.h"
#include "core/where/track.h"

const char *routine_keep(const struct routine *routine, struct text *text)
{
	const char *kept =
	        arena_copy(&routine->function->arena, text_string(text), text->count + 1);

	vector_free(text);
	return kept;
}

type_id routine_declared(struct routine *routine, enum declared_kind kind, const char *symbol)
{
	struct source *source = routine->function->source;

	for_each (known, &routine->declarations)
		if (known->kind == kind && same(known->name, symbol))
			return known->type;
	type_id type = source->ops->declared
	                       ? source->ops->declared(source, routine->function, kind, symbol)
	                       : VOID_TYPE;

	*vector_add(&routine->declarations) = (struct declaration){symbol, kind, type};
	return type;
}

bool value_symbol(const struct routine *routine, const struct value *value, struct symbol *symbol)
{
	enum {
		LOWEST_ADDRESS = 0x10000 /* a smaller number is an offset, whatever lies there */
	};
	struct image *image = routine->function->source->image;
	uint64_t address = zero_extend((uint64_t)value->offset, 8U * image->arch->word_size);
	bool may_be_absolute = image->is_fixed || image->kind != IMAGE_PROGRAM;

	return (value->kind == VALUE_ADDRESS ||
	        (value->kind == VALUE_NUMBER && may_be_absolute &&
	         address >= (image->kind == IMAGE_MODULE ? 4096 : LOWEST_ADDRESS))) &&
	       image->ops->symbol_at(image, address, symbol);
}

/* From a symbol or a frame to a value, at the target's word size. */
static int64_t distance(const struct routine *routine, uint64_t start, const struct value *value)
{
	return sign_extend((uint64_t)value->offset - start, 8U * routine->rules->word_size);
}

static void spell_pointer(const struct routine *routine, const struct value *value,
                          struct text *text)
{
	if (value->name) {
		text_add(text, "%s", value->name);
		return;
	}
	text_add(text, "(");
	type_spell(routine->function->source, value->type, text);
	text_add(text, "*)");
}

void value_spell(const struct routine *routine, const struct value *value, struct text *text)
{
	int64_t offset = value->offset;
	struct symbol symbol;

	if (value->kind == VALUE_POINTER || value->name) {
		spell_pointer(routine, value, text);
	} else if (value_symbol(routine, value, &symbol)) {
		text_add(text, "&%s", symbol.name);
		offset = distance(routine, symbol.address, value);
	} else if (value->kind > VALUE_ADDRESS) {
		text_add(text, value->kind == VALUE_STACK    ? "stack"
		               : value->kind == VALUE_THREAD ? "thread pointer"
		                                             : "per-cpu offset");
	} else {
		if (value->stride)
			text_add(text, "unknown (%s)", reason_text(value->reason));
		else
			text_add(text, "%#" PRIx64,
			         zero_extend((uint64_t)offset, 8U * routine->rules->word_size));
		return;
	}
	if (offset)
		text_add(text, "%+" PRId64, offset);
	if (value->stride && value->kind != VALUE_NUMBER)
		text_add(text, "+%" PRId64 "*n", value->stride);
}

/* Completes an object whose type is set. `text` holds its name, or that of a pointer to it. */
static void name_member(struct routine *routine, struct extent extent, struct text *text,
                        bool is_pointer, struct object *object)
{
	struct source *source = routine->function->source;
	struct text path = {0};

	object->offset = extent.offset;
	if (member_path(source, object->type, extent, &path, &object->exact)) {
		object->reason = REASON_NONE;
		const char *member = routine_keep(routine, &path);

		if (*member)
			object->member = member + (*member == '.');
		if (is_pointer && *member == '.')
			text_add(text, "->%s", member + 1);
		else
			text_add(text, "%s%s", is_pointer ? "[0]" : "", member);
	} else {
		object->reason = extent.stride ? REASON_INDEX : REASON_OUTSIDE;
	}
	object->expression = routine_keep(routine, text);
	vector_free(&path);
}

static void pointed_object(struct routine *routine, const struct value *pointer,
                           struct extent extent, struct object *object)
{
	struct text text = {0};
	struct type type;

	object->type = pointer->type;
	object->root = pointer->root;
	object->reason = REASON_NO_TYPE;
	if (!type_resolve(routine->function->source, pointer->type, &type) ||
	    (!type.size && !type_is_record(&type)))
		return;
	spell_pointer(routine, pointer, &text);

	/*
	 * What follows a scalar is more of them. What follows a record is as often something else,
	 * so only an index that steps by its size makes it an array.
	 */
	uint64_t index = type.size && extent.offset > 0 ? (uint64_t)extent.offset / type.size : 0;
	bool is_indexed = extent.stride && type.size && extent.stride % type.size == 0;
	bool is_element = type_is_record(&type) ? is_indexed && (!index || pointer->is_looped)
	                                        : is_indexed || index;

	if (is_element) {
		text_add(&text, is_indexed ? "[]" : "[%" PRIu64 "]", index);
		extent.offset -= (int64_t)(index * type.size);
		extent.stride = is_indexed ? 0 : extent.stride;
	}
	name_member(routine, extent, &text, !is_element, object);
}

static void variable_object(struct routine *routine, const char *name, type_id type,
                            struct extent extent, struct object *object)
{
	struct text text = {0};

	text_add(&text, "%s", name);
	object->type = type;
	name_member(routine, extent, &text, false, object);
}

static void bound_object(struct routine *routine, const struct binding *binding,
                         struct extent extent, struct object *object)
{
	extent.offset += binding->start;
	object->root = binding->variable;
	variable_object(routine, binding->variable->name, binding->variable->type, extent, object);
}

void object_in_variable(struct routine *routine, const struct binding *binding, int64_t offset,
                        unsigned size, struct object *object)
{
	*object = (struct object){.storage = STORAGE_STACK};
	bound_object(routine, binding, (struct extent){offset, size, 0}, object);
}

/* Whether the byte at `offset` from a binding's address belongs to it. */
static bool binding_covers(const struct routine *routine, const struct binding *binding,
                           int64_t offset)
{
	struct type type = {.size = binding->size};

	return offset >= 0 &&
	       (type.size ||
	        type_resolve(routine->function->source, binding->variable->type, &type)) &&
	       (uint64_t)offset < type.size;
}

static void global_object(struct routine *routine, const struct value *address,
                          const struct symbol *symbol, struct extent extent, struct object *object)
{
	object->storage = STORAGE_GLOBAL;
	extent.offset = distance(routine, symbol->address, address);
	for_each (binding, &routine->bindings) {
		if (binding->number == REGISTER_IMAGE &&
		    (uint64_t)binding->offset == symbol->address) {
			bound_object(routine, binding, extent, object);
			return;
		}
	}
	/* x86's pcpu_hot has a constant alias, and a unit may declare only one of the two. */
	const char *name = has_suffix(symbol->name, "pcpu_hot") ? "pcpu_hot" : symbol->name;
	type_id type = routine_declared(routine, DECLARED_VARIABLE, name);

	if (!type && same(name, "pcpu_hot"))
		type = routine_declared(routine, DECLARED_VARIABLE, "const_pcpu_hot");
	if (type) {
		variable_object(routine, name, type, extent, object);
	} else if (!extent.stride && !extent.offset && symbol->size <= 8) {
		object->expression =
		        symbol->name; /* the stack canary, or an alias such as jiffies_64 */
		object->reason = REASON_NONE;
	} else {
		object->reason = REASON_NO_TYPE;
	}
}

/* Of the variables at a place on the stack, one that lives there wins, and then the innermost. */
static void stack_object(struct routine *routine, struct instruction *instruction,
                         const struct value *address, struct extent extent, struct object *object)
{
	/* A slot that is written belongs to whatever is there next. */
	struct instruction *after = instruction->effect.kind == EFFECT_STORE
	                                    ? instruction_after(routine, instruction)
	                                    : NULL;
	const struct binding *best = NULL;

	object->storage = STORAGE_STACK;
	for_each (binding, &routine->bindings) {
		struct instruction *at = after && !binding->is_blanket ? after : instruction;

		if (!binding->in_memory || binding->number == REGISTER_IMAGE ||
		    !binding_holds(binding, at->step->address))
			continue;
		struct slot base = frame_register(routine, at, binding->number);
		int64_t offset = distance(
		        routine, (uint64_t)base.offset + (uint64_t)binding->offset, address);

		if (base.frame != address->origin || !binding_covers(routine, binding, offset))
			continue;
		if (!best || binding->is_blanket ||
		    (!best->is_blanket && scope_holds(binding->scope, at->step->address))) {
			best = binding;
			extent.offset = offset;
		}
	}
	if (best) {
		bound_object(routine, best, extent, object);
		if (!best->is_blanket)
			object->storage = STORAGE_SPILL;
	}
}

void object_at(struct routine *routine, struct instruction *instruction,
               const struct value *address, unsigned size, struct object *object)
{
	enum {
		X86_CANARY = 40 /* from the thread pointer, or in a kernel from the per-cpu area */
	};
	struct extent extent = {address->offset, size,
	                        address->stride < 0 ? -(uint64_t)address->stride
	                                            : (uint64_t)address->stride};
	struct symbol symbol = {.is_function = true};

	*object = (struct object){.reason = REASON_NO_VARIABLE};
	if (address->kind == VALUE_POINTER) {
		pointed_object(routine, address, extent, object);
	} else if (address->kind == VALUE_STACK) {
		stack_object(routine, instruction, address, extent, object);
	} else if (instruction->effect.segment != REGISTER_NONE && address->offset == X86_CANARY &&
	           !address->stride) {
		*object = (struct object){.storage = STORAGE_GLOBAL,
		                          .expression = "the stack canary"};
	} else if (value_symbol(routine, address, &symbol) && !symbol.is_function) {
		global_object(routine, address, &symbol, extent, object);
	} else if (address->kind == VALUE_ADDRESS && !address->stride) {
		object->storage = STORAGE_LITERAL;
	} else if (address->kind == VALUE_NUMBER && address->reason) {
		object->reason = address->reason == REASON_REGISTER_SAVE ? REASON_NO_VARIABLE
		                                                         : address->reason;
	}
}
