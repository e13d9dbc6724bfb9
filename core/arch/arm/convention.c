/* The AAPCS, with its VFP variant. */
#include <elf.h>

#include "core/arch/convention.h"

enum {
	FLOAT_ARGUMENT_BYTES = 64
};

static void place(struct passing *passing)
{
	const struct shape *shape = &passing->shape;

	if (passing->abi_flags & EF_ARM_ABI_FLOAT_HARD && !passing->is_variadic &&
	    shape_uniform_floats(shape)) {
		/* Later floats may fill the gaps, so this is the most that can be in use. */
		passing->next_float =
		        (unsigned)(align_up(passing->next_float, shape->alignment) + shape->size);
		passing->is_lost = passing->next_float > FLOAT_ARGUMENT_BYTES;
		pass_in_float_register(passing, shape->size);
	} else if (passing->is_result && shape->is_record && shape->size > 4) {
		pass_by_reference(passing);
	} else {
		if (shape->alignment == 8)
			passing->next_register += passing->next_register & 1;
		pass_in_words(passing);
	}
}

const struct convention arm_convention = {
        .arguments = {0, 1, 2, 3},
        .argument_count = 4,
        .results = {0, 1},
        .passes_result_address = true,
        .place = HAS_TYPES ? place : NULL,
};
