#include "core/source/convention.h"

#include "core/arch/convention.h"
#include "core/source/source.h"

enum {
	/* Past this many elements an array is too large for any rule to look inside it. */
	MAX_ELEMENTS = 17,
	MAX_VISITS = 4096,
	MAX_SIZE = 1 << 24,
};

/* Finding a type's shape. */
struct survey {
	struct source *source;
	struct shape *shape;
	unsigned visits, depth;
	bool has_oddity; /* a bitfield or an empty array: compilers differ on these beside floats */
	bool is_unsure;  /* packed, over-aligned, or of a kind that has rules of its own */
};

static void add_scalar(struct survey *survey, const struct type *type, uint32_t offset)
{
	struct shape *shape = survey->shape;
	uint32_t size = (uint32_t)type->size;
	bool is_float = type->kind == TYPE_FLOAT;

	/* Half, quad and complex floats, and integers of odd sizes, have rules of their own. */
	if (!size || size > 16 ||
	    (is_float && size != 4 && size != 8 && !same(type->name, "long double"))) {
		survey->is_unsure = true;
		return;
	}
	shape->has_pointer |= type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE;
	if (is_float) {
		shape->float_count++;
		if (size > shape->largest_float)
			shape->largest_float = size;
	} else if (offset < 16) {
		shape->integer_bytes |= ((1U << size) - 1) << offset;
	}
	bool is_uniform = !shape->scalar_count || shape->float_size == size;

	shape->float_size = is_float && is_uniform ? size : 0;
	if (shape->scalar_count < COUNT_OF(shape->first))
		shape->first[shape->scalar_count] = (struct scalar){offset, size, is_float};
	shape->scalar_count++;
}

static bool survey_type(struct survey *survey, struct type *type, uint32_t offset);

/* Debug information does not say "packed", so a layout that is not natural gives it away. */
static bool survey_record(struct survey *survey, struct type *record, uint32_t offset,
                          uint32_t *alignment)
{
	struct members members = {0};
	struct type type;
	uint32_t end = 0;
	bool succeeded = type_members(survey->source, record, &members);

	survey->shape->has_union |= record->kind == TYPE_UNION;
	for_each (member, &members) {
		succeeded = succeeded && type_resolve(survey->source, member->type, &type);
		if (!succeeded)
			break;
		uint32_t first_bit = (uint32_t)member->bit_offset, size = (uint32_t)type.size;
		uint32_t start = member->bit_size ? first_bit / 8 & ~(size - 1) : first_bit / 8;
		uint32_t member_end = start + size;

		succeeded = survey_type(survey, &type, offset + start);
		if (member->bit_size) {
			member_end = (first_bit + member->bit_size + 7) / 8;
			survey->has_oddity = true;
			survey->is_unsure |= member_end > start + size;
		} else if (record->kind != TYPE_UNION) {
			survey->is_unsure |= start & (type.alignment - 1) || start >= end + 8;
		}
		if (member_end > end)
			end = member_end;
		if (type.alignment > *alignment)
			*alignment = type.alignment;
	}
	survey->is_unsure |= record->size != ((end + *alignment - 1) & -*alignment);
	vector_free(&members);
	return succeeded;
}

static bool survey_array(struct survey *survey, const struct type *array, uint32_t offset,
                         uint32_t *alignment)
{
	struct shape before = *survey->shape;
	uint32_t length = (uint32_t)array->length;
	struct type element;

	/* An empty array adds no scalars, but has its elements' alignment. */
	for (uint32_t index = 0; !index || (index < length && index < MAX_ELEMENTS); index++)
		if (!type_resolve(survey->source, array->target, &element) ||
		    !survey_type(survey, &element, offset + index * (uint32_t)element.size))
			return false;
	*alignment = element.alignment;
	if (!length) {
		*survey->shape = before;
		survey->has_oddity = true;
	}
	return true;
}

/* Takes a resolved type, and gives it its natural alignment. */
static bool survey_type(struct survey *survey, struct type *type, uint32_t offset)
{
	uint32_t alignment = 1;
	bool succeeded = true;

	if (++survey->depth > TYPE_MAX_DEPTH || ++survey->visits > MAX_VISITS ||
	    type->is_declaration || type->kind == TYPE_OTHER || type->size > MAX_SIZE) {
		survey->is_unsure = true;
	} else if (type_is_record(type)) {
		succeeded = survey_record(survey, type, offset, &alignment);
	} else if (type->kind == TYPE_ARRAY) {
		succeeded = survey_array(survey, type, offset, &alignment);
	} else {
		add_scalar(survey, type, offset);
		alignment = (uint32_t)type->size;
	}
	survey->depth--;
	survey->is_unsure |= type->alignment && type->alignment != alignment;
	type->alignment = alignment;
	return succeeded;
}

static bool place(struct function *function, struct passing *passing, type_id id)
{
	struct survey survey = {.source = function->source, .shape = &passing->shape};
	struct type type;

	passing->piece_count = 0;
	if (!type_resolve(function->source, id, &type))
		return false;
	if (type.kind == TYPE_VOID && passing->is_result)
		return true;
	passing->shape = (struct shape){0};
	if (!survey_type(&survey, &type, 0))
		return false;
	passing->shape.size = (uint32_t)type.size;
	passing->shape.alignment = type.alignment;
	passing->shape.is_record = type_is_record(&type);

	passing->is_lost |= survey.is_unsure || type.kind == TYPE_ARRAY ||
	                    (survey.has_oddity && passing->shape.float_count);
	if (!passing->is_lost && type.size)
		passing->arch->convention->place(passing);
	return true;
}

static bool place_result(struct function *function, struct passing *passing)
{
	const struct image *image = function->image;
	const struct convention *convention = image->arch->convention;

	*passing = (struct passing){
	        .arena = &function->arena,
	        .arch = image->arch,
	        .abi_flags = image->abi_flags,
	        .big_endian = image->big_endian,
	        .is_variadic = function->is_variadic,
	        .is_result = true,
	        .registers = convention->results,
	        .register_count = COUNT_OF(convention->results),
	        .is_lost = !function->is_conventional,
	};
	return place(function, passing, function->scopes.items->result);
}

static struct location location_of(struct passing *passing)
{
	size_t count = passing->piece_count;

	if (passing->is_lost || !count)
		return location_lost(passing->arena,
		                     passing->is_lost ? LOSS_UNVOUCHED : LOSS_OPTIMIZED_OUT);
	if (count == 1)
		passing->pieces->bits = 0;
	return (struct location){
	        arena_copy(passing->arena, passing->pieces, count * sizeof(struct piece)), count};
}

bool convention_parameter(struct function *function, size_t index, struct location *location)
{
	const struct convention *convention = function->arch->convention;
	const struct variable *parameters = function->scopes.items->variables.items;
	struct passing passing;

	if (!place_result(function, &passing))
		return false;
	passing.is_result = false;
	passing.registers = convention->arguments;
	passing.register_count = convention->argument_count;
	passing.next_register = passing.pieces->in_memory && convention->passes_result_address;
	if (!convention->passes_result_address)
		passing.is_lost = !function->is_conventional;
	passing.next_float = 0;
	passing.next_stack = 0;
	for (size_t each = 0; each <= index; each++)
		if (!place(function, &passing, parameters[each].type))
			return false;
	*location = location_of(&passing);
	return true;
}

bool convention_result(struct function *function, struct location *location)
{
	const struct arch *arch = function->arch;
	struct passing passing;
	struct piece *first = passing.pieces;

	if (!place_result(function, &passing))
		return false;
	if (first->in_memory && arch->convention->returns_result_address)
		first->expr =
		        expr_leaf(passing.arena, EXPR_REGISTER, convention_result_register(arch));
	else if (first->in_memory)
		*first = (struct piece){.loss = LOSS_ENTRY_VALUE};
	*location = location_of(&passing);
	return true;
}

unsigned convention_result_register(const struct arch *arch)
{
	return arch->convention->results[0];
}
