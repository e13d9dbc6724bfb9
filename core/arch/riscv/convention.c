/* The RISC-V psABI, for both word sizes and every floating-point ABI. */
#include "core/arch/convention.h"

#include "core/arch/arch.h"

enum {
	FLOAT_ARGUMENTS = 8,
	/* In e_flags. */
	FLOAT_ABI = 0x6,
	EMBEDDED_ABI = 0x8,
};

/* A float, a struct of one or two, or a struct of a float and an integer, member by member. */
static bool place_flattened(struct passing *passing)
{
	const struct shape *shape = &passing->shape;
	unsigned abi = (passing->abi_flags & FLOAT_ABI) >> 1;
	const struct scalar *integer = &shape->first[shape->first[0].is_float];

	if (!abi || !shape->float_count || shape->scalar_count > 2 || shape->has_union ||
	    shape->has_pointer || shape->largest_float > 2U << abi ||
	    passing->next_float + shape->float_count > FLOAT_ARGUMENTS)
		return false;
	if (shape->float_count == shape->scalar_count) {
		pass_in_float_register(passing, shape->size);
	} else {
		if (integer->size > passing->arch->word_size || !passing_has_room(passing, 1))
			return false;
		pass_in_float_register(passing, integer->offset);
		pass_in_register(passing, integer->size);
		pass_in_float_register(passing, shape->size - integer->offset - integer->size);
	}
	passing->next_float += shape->float_count;
	return true;
}

static void place(struct passing *passing)
{
	passing->is_lost = passing->abi_flags & EMBEDDED_ABI;
	if (place_flattened(passing))
		return;
	if (passing->shape.size > 2ULL * passing->arch->word_size)
		pass_by_reference(passing);
	else
		pass_in_words(passing);
}

const struct convention riscv_convention = {
        .arguments = {10, 11, 12, 13, 14, 15, 16, 17},
        .argument_count = 8,
        .results = {10, 11},
        .passes_result_address = true,
        .place = HAS_TYPES ? place : NULL,
};
