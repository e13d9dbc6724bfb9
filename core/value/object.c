#include "core/value/object.h"

/* Longer lists of enumerators would not fit a saved definition's line. */
enum {
	MAX_ENUM_STYLE = 2000
};

static unsigned word_bits(const struct function *function)
{
	return function->arch->word_size * 8U;
}

static const char *spelling(struct function *function, const struct type *type)
{
	struct text text = {0};

	type_spell(function->source, type->id, &text);
	return text_finish(&text);
}

/* Moves from a pointer to its element `index`. A lost pointer gives a lost object of that type. */
static bool dereference(struct function *function, struct object *object, int64_t index)
{
	struct piece pointer = object_value(function, object, word_bits(function));
	struct type element;

	if (!type_resolve(function->source, object->type.target, &element) ||
	    (index && !type_complete(function->source, &element)))
		return false;
	if (element.kind == TYPE_VOID || element.kind == TYPE_FUNCTION ||
	    element.kind == TYPE_REFERENCE || (index && !element.size))
		return fail("%s points at no known data; cast it, as in :x8[4] or :string",
		            spelling(function, &object->type));
	int64_t offset = (int64_t)((uint64_t)index * element.size);

	*object = (struct object){.type = element};
	object->location =
	        pointer.loss ? location_lost(&function->arena, pointer.loss)
	                     : location_whole(&function->arena, true,
	                                      expr_offset(&function->arena, pointer.expr, offset));
	return true;
}

static bool retype(struct function *function, struct object *object, type_id type)
{
	if (!type_resolve(function->source, type, &object->type))
		return false;
	if (!object->whole_bits)
		object->whole_bits = object->type.size * 8;
	return !CONFIG_CXX || object->type.kind != TYPE_REFERENCE ||
	       dereference(function, object, 0);
}

bool object_start(struct function *function, struct location location, type_id type,
                  struct object *object)
{
	*object = (struct object){.location = location};
	return retype(function, object, type);
}

static bool enter_member(struct function *function, struct object *object,
                         const struct member *member)
{
	object->bit_offset += member->bit_offset;
	object->bit_size = member->bit_size;
	return retype(function, object, member->type);
}

static bool enter_element(struct function *function, struct object *object, int64_t index)
{
	struct type element;

	if (index < 0 || (object->type.length && (uint64_t)index >= object->type.length))
		return fail("index %" PRId64 " is outside an array of %" PRIu64, index,
		            object->type.length);
	if (!type_resolve(function->source, object->type.target, &element))
		return false;
	if (index && !element.size)
		return fail("the size of its elements is known only at run time");
	return enter_member(function, object,
	                    &(struct member){.type = object->type.target,
	                                     .bit_offset = (uint64_t)index * element.size * 8});
}

bool object_follow(struct function *function, const struct accessor *accessor,
                   struct object *object)
{
	struct type *type = &object->type;
	struct member member;

	if (!accessor->member || accessor->through_pointer) {
		if (type->kind != TYPE_ARRAY && type->kind != TYPE_POINTER)
			return fail("%s is not a pointer or an array%s", spelling(function, type),
			            accessor->member && type_is_record(type)
			                    ? format("; write .%s", accessor->member)
			                    : "");
		if (!(type->kind == TYPE_ARRAY ? enter_element : dereference)(function, object,
		                                                              accessor->index))
			return false;
	}
	if (!accessor->member)
		return true;
	if (!type_is_record(type))
		return fail("%s has no members%s", spelling(function, type),
		            type->kind == TYPE_POINTER && !accessor->through_pointer
		                    ? format("; write ->%s", accessor->member)
		                    : "");
	return type_find_member(function->source, type, accessor->member, &member) &&
	       enter_member(function, object, &member);
}

/* NULL where the number alone must do. */
static const char *enum_style(struct function *function, struct type type)
{
	struct members enumerators = {0};
	struct text style = {0};

	if (type_members(function->source, &type, &enumerators))
		for_each (enumerator, &enumerators)
			if (enumerator->name && is_identifier(enumerator->name))
				text_add(&style, "%s%s=%" PRId64, style.count ? "," : "",
				         enumerator->name, enumerator->value);
	const char *text = style.count && style.count < MAX_ENUM_STYLE
	                           ? format("enum(%s)", style.items)
	                           : NULL;

	vector_free(&enumerators);
	vector_free(&style);
	return text;
}

/* How trace should show a value of the type; NULL for a plain number. */
static const char *special_style(const struct expansion *expansion, const struct type *type,
                                 unsigned bits)
{
	struct function *function = expansion->function;
	bool may_be_error = expansion->is_result && function->image->kind != IMAGE_PROGRAM;
	struct type target;

	switch (type->kind) {
	case TYPE_BOOL:
		return "bool";
	case TYPE_FLOAT:
		return bits >= 32 ? format("f%u", bits) : format("x%u", bits);
	case TYPE_ENUM:
		return enum_style(function, *type);
	case TYPE_INTEGER:
		return may_be_error && type->is_signed ? format("errno%u", bits) : NULL;
	case TYPE_POINTER:
		if (type_resolve(function->source, type->target, &target) &&
		    target.kind == TYPE_FUNCTION)
			return "symbol";
		return may_be_error ? "errptr" : format("x%u", bits);
	default:
		return format("x%u", bits);
	}
}

static bool read_in_place(const struct expansion *expansion, const struct object *object,
                          struct scalar *scalar)
{
	struct function *function = expansion->function;
	const struct type *type = &object->type;
	bool is_text = !strchr(expansion->cast, '[');
	/* A system call takes its pointers as longs. */
	bool is_address = type->kind == TYPE_POINTER ||
	                  (is_text && type->kind == TYPE_INTEGER && !object->bit_size &&
	                   type->size * 8 == word_bits(function) &&
	                   strstr(type->name ? type->name : "", "long"));
	struct type element = {0};

	if ((type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) &&
	    !type_resolve(function->source, type->target, &element))
		return false;
	if (is_text && ((!is_address && type->kind != TYPE_ARRAY) || element.size > 1 ||
	                type_is_record(&element)))
		return fail("%s is not a string; :%s takes a pointer to char, or an array of it",
		            spelling(function, type), expansion->cast);
	struct piece address = is_address ? object_value(function, object, word_bits(function))
	                                  : object_address(function, object);

	scalar->type = expansion->cast;
	scalar->style = is_text ? "string" : "field";
	scalar->bits = scalar->used_bits = 8;
	scalar->loss = address.loss;
	if (!address.loss)
		scalar->expr = expr_unary(&function->arena, EXPR_LOAD, 1, address.expr);
	return true;
}

/* bWIDTH@SHIFT/SIZE */
static bool cast_to_bitfield(struct function *function, const char *cast, struct scalar *scalar)
{
	uint64_t width, shift, size;
	const char *rest = scan_number(cast + 1, 0, &width);

	rest = rest && *rest == '@' ? scan_number(rest + 1, 0, &shift) : NULL;
	if (!rest || *rest != '/' || !parse_number(rest + 1, &size) || size > 64 ||
	    !is_whole_size((unsigned)size) || !width || width > size || shift > size - width)
		return fail("%s is no bitfield; write bWIDTH@SHIFT/SIZE, within a SIZE of 8, 16, "
		            "32 or 64",
		            cast);
	if (scalar->expr)
		scalar->expr = slice_bits(function, scalar->expr, (unsigned)shift, (unsigned)width);
	scalar->letter = 'u';
	scalar->bits = (uint8_t)size;
	scalar->used_bits = (uint8_t)width;
	return true;
}

/* A cast converts as C does, so a narrow variable is extended and never read past its end. */
static bool apply_cast(struct function *function, const char *cast, struct scalar *scalar)
{
	uint64_t bits = scalar->bits;

	if (scalar->expr)
		scalar->expr = expr_unary(
		        &function->arena, EXPR_CAST,
		        scalar->is_signed ? -scalar->used_bits : scalar->used_bits, scalar->expr);
	scalar->style = NULL;
	scalar->is_signed = false;
	if (cast[0] == 'b' && is_digit(cast[1]))
		return cast_to_bitfield(function, cast, scalar);
	if (same(cast, "symbol") || same(cast, "symstr") || same(cast, "char") ||
	    same(cast, "%pd") || same(cast, "%pD")) {
		scalar->type = cast;
		scalar->style = same(cast, "symbol") ? cast : "field";
		bits = same(cast, "char") ? 8 : word_bits(function);
	} else if (strchr("sux", cast[0]) &&
	           (!cast[1] || (parse_number(cast + 1, &bits) && bits <= 64 &&
	                         is_whole_size((unsigned)bits)))) {
		scalar->letter = cast[0];
		scalar->is_signed = cast[0] == 's';
		scalar->style = format("%c%u", cast[0], (unsigned)bits);
	} else {
		return fail("%s is no type; use s, u or x with 8 to 64, string, ustring, char, "
		            "symbol, TYPE[N] or bW@S/N",
		            cast);
	}
	/* An unsigned bitfield that is merely shown differently stays one. */
	if (scalar->used_bits >= bits || !scalar->expr || scalar->expr->op != EXPR_CAST ||
	    scalar->expr->value < 0 || is_whole_size(scalar->used_bits) || scalar->letter != 'u')
		scalar->used_bits = (uint8_t)bits;
	scalar->bits = (uint8_t)bits;
	return true;
}

static bool read_number(const struct expansion *expansion, const struct object *object,
                        struct scalar *scalar)
{
	struct function *function = expansion->function;
	const struct type *type = &object->type;
	uint64_t size = type->kind == TYPE_POINTER ? word_bits(function) : type->size * 8;
	uint64_t used = object->bit_size ? object->bit_size : size;

	if (!used || used > 64) {
		scalar->loss = LOSS_TOO_WIDE;
		return true;
	}
	struct piece value = object_value(function, object, (unsigned)used);

	for (scalar->bits = 8; scalar->bits < size && scalar->bits < 64;)
		scalar->bits *= 2;
	scalar->used_bits = (uint8_t)used;
	scalar->is_signed =
	        type->is_signed && (type->kind == TYPE_INTEGER || type->kind == TYPE_ENUM);
	scalar->letter = scalar->is_signed ? 's' : 'x';
	scalar->style = special_style(expansion, type, scalar->bits);
	scalar->loss = value.loss;
	scalar->expr = value.expr;
	if (expansion->cast && !apply_cast(function, expansion->cast, scalar))
		return false;
	if (!scalar->style)
		scalar->style = format("%c%u", scalar->is_signed ? 's' : 'u', scalar->bits);
	return true;
}

static bool expand(const struct expansion *expansion, const struct object *object, const char *name,
                   const char *label, unsigned depth);

static bool expand_array(const struct expansion *expansion, const struct object *array,
                         const char *name, const char *label, unsigned depth)
{
	for (uint32_t i = 0; i < array->type.length && expansion->scalars->count < expansion->limit;
	     i++) {
		struct object element = *array;
		size_t before = expansion->scalars->count;

		if (!enter_element(expansion->function, &element, i) ||
		    !expand(expansion, &element, format("%s_%" PRIu32, name, i),
		            format("%s[%" PRIu32 "]", label, i), depth))
			return false;
		if (expansion->scalars->count == before)
			break;
	}
	return true;
}

static bool expand_record(const struct expansion *expansion, struct object record, const char *name,
                          const char *label, unsigned depth)
{
	struct members members = {0};
	bool succeeded = type_members(expansion->function->source, &record.type, &members);

	for_each (member, &members) {
		struct object part = record;

		if (!succeeded || expansion->scalars->count >= expansion->limit)
			break;
		succeeded = enter_member(expansion->function, &part, member);
		if (succeeded && member->name)
			succeeded = expand(expansion, &part, format("%s_%s", name, member->name),
			                   format("%s.%s", label, member->name), depth);
		else if (succeeded && type_is_record(&part.type))
			succeeded = expand(expansion, &part, name, label, depth);
	}
	vector_free(&members);
	return succeeded;
}

static bool expand(const struct expansion *expansion, const struct object *object, const char *name,
                   const char *label, unsigned depth)
{
	const char *cast = expansion->cast;
	struct scalar scalar = {name, label, .is_user = expansion->is_user};
	bool is_in_place = cast && is_read_in_place(cast);
	/* A cast with a size reads a small struct or array as one number. */
	bool is_one_number = cast && cast[1] && object->type.size && object->type.size <= 8;

	if (++depth > TYPE_MAX_DEPTH)
		return fail("its type nests more than %d deep", TYPE_MAX_DEPTH);
	if (!is_in_place && !is_one_number && object->type.kind == TYPE_ARRAY)
		return expand_array(expansion, object, name, label, depth);
	if (!is_in_place && !is_one_number && type_is_record(&object->type))
		return expand_record(expansion, *object, name, label, depth);
	if (!(is_in_place ? read_in_place : read_number)(expansion, object, &scalar))
		return false;
	*vector_add(expansion->scalars) = scalar;
	return true;
}

bool object_expand(const struct expansion *expansion, const struct object *object, const char *name,
                   const char *label)
{
	return expand(expansion, object, name, label, 0);
}
