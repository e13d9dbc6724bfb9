#include "core/where/object.h"

#include "core/where/track.h"

static uint64_t as_address(const struct routine *routine, const struct value *value)
{
	return zero_extend(value->offset, 8U * routine->arch->word_size);
}

bool value_symbol(const struct routine *routine, const struct value *value, struct symbol *symbol)
{
	enum {
		LOWEST_ADDRESS = 0x10000 /* a smaller number is an offset, whatever lies there */
	};
	struct image *image = routine->image;
	uint64_t address = as_address(routine, value);
	bool may_be_absolute = image->is_fixed || image->kind != IMAGE_PROGRAM;

	return (value->kind == VALUE_ADDRESS ||
	        (value->kind == VALUE_NUMBER && may_be_absolute &&
	         address >= (image->kind == IMAGE_MODULE ? 4096 : LOWEST_ADDRESS))) &&
	       image->ops->symbol_at(image, address, symbol);
}

static void spell_pointer(const struct routine *routine, const struct value *value,
                          struct text *text)
{
	if (value->name) {
		text_append(text, value->name);
		return;
	}
	text_append(text, "(");
	type_spell(routine->source, value->type, text);
	text_append(text, "*)");
}

void value_spell(const struct routine *routine, const struct value *value, struct text *text)
{
	uint64_t offset = value->offset;
	struct symbol symbol;

	if (value->kind == VALUE_POINTER || value->name) {
		spell_pointer(routine, value, text);
	} else if (value_symbol(routine, value, &symbol)) {
		text_add(text, "&%s", symbol.name);
		offset = routine_word(routine, offset - symbol.address);
	} else if (value->kind > VALUE_ADDRESS) {
		text_append(text, value->kind == VALUE_STACK    ? "stack"
		                  : value->kind == VALUE_THREAD ? "thread pointer"
		                                                : "per-cpu offset");
	} else {
		if (value->stride)
			text_add(text, "unknown (%s)", reason_text(value->reason));
		else
			text_add(text, "%#" PRIx64, as_address(routine, value));
		return;
	}
	if (offset)
		text_add(text, "%+" PRId64, (int64_t)offset);
	if (value->stride && value->kind != VALUE_NUMBER)
		text_add(text, "+%" PRIu64 "*n", magnitude(value->stride));
}

/* Completes an object whose type and extent are set. It is called `name`, or `name` points to it.
 */
static void name_member(struct routine *routine, const char *name, bool is_pointer,
                        struct object *object)
{
	struct text text = {0};
	bool is_found =
	        member_path(routine->source, object->type, &object->extent, &text, &object->exact);
	const char *path = routine_keep(routine, &text);
	bool is_member = *path == '.';

	object->reason = is_found                ? REASON_NONE
	                 : object->extent.stride ? REASON_INDEX
	                                         : REASON_OUTSIDE;
	if (*path)
		object->member = path + is_member;
	text_add(&text, "%s%s%s", name,
	         !is_pointer ? ""
	         : is_member ? "->"
	                     : "[0]",
	         path + (is_pointer && is_member));
	object->expression = routine_keep(routine, &text);
}

static void pointed_object(struct routine *routine, const struct value *pointer,
                           struct object *object)
{
	struct extent *extent = &object->extent;
	struct text text = {0};
	struct type type;

	object->type = pointer->type;
	object->root = pointer->root;
	object->reason = REASON_NO_TYPE;
	if (!type_resolve(routine->source, pointer->type, &type) ||
	    (!type.size && !type_is_record(&type)))
		return;
	spell_pointer(routine, pointer, &text);

	/*
	 * What follows a scalar is more of them. What follows a record is as often something else,
	 * so only an index that steps by its size makes it an array.
	 */
	int32_t size = extent_field(type.size);
	int32_t index = extent_index(extent->offset, size);
	bool is_scalar = !type_is_record(&type) && type.kind != TYPE_ARRAY;
	bool is_indexed =
	        extent->stride && size &&
	        (is_multiple(extent->stride, size) || (is_scalar && extent->size == size));
	bool is_element = type_is_record(&type) ? is_indexed && (!index || pointer->is_looped)
	                                        : is_indexed || index;

	if (is_scalar && is_indexed)
		index = extent->offset = 0;
	if (is_element) {
		text_add(&text, is_indexed ? "[]" : "[%d]", index);
		extent->offset -= index * size;
		extent->stride = is_indexed ? 0 : extent->stride;
	}
	name_member(routine, routine_keep(routine, &text), !is_element, object);
}

void object_in_variable(struct routine *routine, const struct binding *binding,
                        struct object *object)
{
	object->extent.offset = extent_field((uint64_t)object->extent.offset + binding->start);
	object->root = binding->variable;
	object->type = binding->variable->type;
	name_member(routine, binding->variable->name, false, object);
}

void object_contents(struct source *source, const struct object *object, struct value *value)
{
	if (object->reason) {
		value_set_unknown(value, object->reason);
		return;
	}
	value_set_typed(source, value, object->exact, object->expression);
	value->root = object->root;
	if (!object->exact && strchr(object->expression, '|'))
		value->reason = REASON_UNION;
}

static int32_t offset_from(const struct routine *routine, uint64_t start, const struct value *value)
{
	return extent_field(routine_word(routine, value->offset - start));
}

static void global_object(struct routine *routine, const struct value *address,
                          const struct symbol *symbol, struct object *object)
{
	/* x86's pcpu_hot has a constant alias, and a unit may declare only one of the two. */
	bool is_hot = has_suffix(symbol->name, "pcpu_hot");
	const char *name = is_hot ? "pcpu_hot" : symbol->name;

	object->storage = STORAGE_GLOBAL;
	object->extent.offset = offset_from(routine, symbol->address, address);
	for_each (binding, &routine->bindings) {
		if (binding->number == REGISTER_IMAGE && binding->offset == symbol->address) {
			object_in_variable(routine, binding, object);
			return;
		}
	}
	object->type = *routine_declared(routine, DECLARED_VARIABLE, name);
	if (!object->type && is_hot)
		object->type = *routine_declared(routine, DECLARED_VARIABLE, "const_pcpu_hot");
	object->reason = REASON_NO_TYPE;
	if (object->type) {
		name_member(routine, name, false, object);
	} else if (!object->extent.stride && !object->extent.offset && symbol->size <= 8) {
		object->expression = name; /* the stack canary, or an alias such as jiffies_64 */
		object->reason = REASON_NONE;
	}
}

/* 0 if it is not known. */
static int32_t binding_size(const struct routine *routine, const struct binding *binding)
{
	struct type type;

	if (binding->size)
		return extent_field(binding->size);
	return type_resolve(routine->source, binding->variable->type, &type)
	               ? extent_field(type.size)
	               : 0;
}

/* Of the variables at a place on the stack, one that lives there wins, and then the innermost. */
static void stack_object(struct routine *routine, struct instruction *instruction,
                         const struct value *address, struct object *object)
{
	/* A slot that is written belongs to whatever is there next. */
	struct instruction *after = instruction->effect.kind == EFFECT_STORE
	                                    ? graph_after(routine->graph, instruction)
	                                    : NULL;
	const struct binding *best = NULL;

	for_each (binding, &routine->bindings) {
		struct instruction *at = after && !binding->is_blanket ? after : instruction;

		if (!binding->in_memory || binding->number == REGISTER_IMAGE ||
		    !binding_holds(binding, at->step->address))
			continue;
		struct slot base = track_frame_register(routine, at, binding->number);
		int32_t offset =
		        offset_from(routine, (uint64_t)base.offset + binding->offset, address);

		if (base.frame != address->origin || offset < 0 ||
		    offset >= binding_size(routine, binding))
			continue;
		if (!best || binding->is_blanket ||
		    (!best->is_blanket && scope_holds(binding->scope, at->step->address))) {
			best = binding;
			object->extent.offset = offset;
		}
	}
	object->storage = best && !best->is_blanket ? STORAGE_SPILL : STORAGE_STACK;
	if (best)
		object_in_variable(routine, best, object);
}

void object_at(struct routine *routine, struct instruction *instruction,
               const struct value *address, unsigned size, struct object *object)
{
	struct symbol symbol;

	*object = (struct object){
	        .reason = REASON_NO_VARIABLE,
	        .extent = {extent_field(address->offset), extent_field(size),
	                   extent_field(magnitude(address->stride))},
	};
	if (address->kind == VALUE_POINTER) {
		pointed_object(routine, address, object);
	} else if (address->kind == VALUE_STACK) {
		stack_object(routine, instruction, address, object);
	} else if (instruction->effect.segment != REGISTER_NONE && !address->stride &&
	           address->offset == routine->graph->rules->canary) {
		object->reason = REASON_NONE;
		object->storage = STORAGE_GLOBAL;
		object->expression = "the stack canary";
		object->extent.offset = 0;
	} else if (value_symbol(routine, address, &symbol) && !symbol.is_function) {
		global_object(routine, address, &symbol, object);
	} else if (address->kind == VALUE_ADDRESS && !address->stride) {
		object->storage = STORAGE_LITERAL;
	} else if (address->kind == VALUE_NUMBER && address->reason > REASON_REGISTER_SAVE) {
		object->reason = address->reason;
	}
}
