/* The System V ABIs. */
#include "core/arch/convention.h"

enum {
	FLOAT_ARGUMENTS = 8,
	LONG_DOUBLE_SIZE = 16,
};

static bool holds_integer(const struct shape *shape, unsigned offset)
{
	return shape->integer_bytes >> offset & 0xff;
}

static void place_x86_64(struct passing *passing)
{
	const struct shape *shape = &passing->shape;
	unsigned integers = (unsigned)holds_integer(shape, 0) + holds_integer(shape, 8);
	unsigned floats = (shape->size > 8 ? 2 : 1) - integers;
	bool has_long_double = shape->largest_float == LONG_DOUBLE_SIZE;

	if (has_long_double && shape->size == LONG_DOUBLE_SIZE) {
		passing->is_lost = shape->has_union;
		if (passing->is_result) {
			pass_in_float_register(passing, shape->size);
			return;
		}
	}
	if (shape->size > 16 || has_long_double || !passing_has_room(passing, integers * 8ULL) ||
	    passing->next_float + floats > FLOAT_ARGUMENTS) {
		pass_on_stack(passing, shape->size);
		return;
	}
	passing->next_float += floats;
	for (unsigned offset = 0; offset < shape->size; offset += 8) {
		uint64_t size = shape->size - offset < 8 ? shape->size - offset : 8;

		if (holds_integer(shape, offset))
			pass_in_register(passing, size);
		else
			pass_in_float_register(passing, size);
	}
}

/* Kernels and static functions take arguments in registers, and nothing records which do. */
static void place_i386(struct passing *passing)
{
	if (!passing->is_result || passing->shape.is_record)
		passing->is_lost = true;
	else if (passing->shape.float_count)
		pass_in_float_register(passing, passing->shape.size);
	else
		pass_in_words(passing);
}

const struct convention x86_64_convention = {
        .arguments = {5, 4, 1, 2, 8, 9},
        .argument_count = 6,
        .results = {0, 1},
        .passes_result_address = true,
        .returns_result_address = true,
        .place = HAS_TYPES ? place_x86_64 : NULL,
};

const struct convention i386_convention = {
        .results = {0, 2},
        .place = HAS_TYPES ? place_i386 : NULL,
};
