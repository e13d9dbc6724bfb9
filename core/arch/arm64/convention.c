/* The AAPCS64. A result's address travels in x8, and so moves no argument. */
#include "core/arch/convention.h"

enum {
	FLOAT_ARGUMENTS = 8
};

static void place(struct passing *passing)
{
	const struct shape *shape = &passing->shape;
	unsigned floats = shape_uniform_floats(shape);

	if (floats) {
		passing->next_float += floats;
		if (passing->next_float <= FLOAT_ARGUMENTS)
			pass_in_float_register(passing, shape->size);
		else
			pass_on_stack(passing, shape->size);
	} else if (shape->size > 16) {
		pass_by_reference(passing);
	} else {
		if (shape->alignment == 16)
			passing->next_register += passing->next_register & 1;
		/* Nothing is split, and nothing later takes the register that is left. */
		if (!passing_has_room(passing, shape->size))
			passing->next_register = passing->register_count;
		pass_in_words(passing);
	}
}

const struct convention arm64_convention = {
        .arguments = {0, 1, 2, 3, 4, 5, 6, 7},
        .argument_count = 8,
        .results = {0, 1},
        .place = HAS_TYPES ? place : NULL,
};
