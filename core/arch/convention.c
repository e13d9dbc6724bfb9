#include "core/arch/convention.h"

#include "core/arch/arch.h"

unsigned shape_uniform_floats(const struct shape *shape)
{
	for (unsigned count = 1; count <= 4 && shape->float_size; count++)
		if (shape->size == count * shape->float_size)
			return count;
	return 0;
}

bool passing_has_room(const struct passing *passing, uint64_t bytes)
{
	unsigned room =
	        (passing->register_count - passing->next_register) * passing->arch->word_size;

	return bytes <= room;
}

static struct piece *add_piece(struct passing *passing, uint64_t size, const struct expr *expr)
{
	struct piece *piece = &passing->pieces[passing->piece_count++];

	*piece = (struct piece){.bits = size * 8, .expr = expr};
	return piece;
}

void pass_in_register(struct passing *passing, uint64_t size)
{
	struct arena *arena = passing->arena;
	unsigned spare = passing->arch->word_size - (unsigned)size;
	const struct expr *value =
	        expr_leaf(arena, EXPR_REGISTER, passing->registers[passing->next_register++]);

	/* A record is loaded by whole words, which leaves a big-endian tail at the top. */
	if (passing->big_endian && passing->shape.is_record && spare)
		value = expr_binary(arena, EXPR_SHIFT_RIGHT, value,
		                    expr_leaf(arena, EXPR_CONSTANT, spare * 8));
	add_piece(passing, size, value);
}

void pass_in_float_register(struct passing *passing, uint64_t size)
{
	if (size)
		add_piece(passing, size, NULL)->loss = LOSS_FLOAT;
}

void pass_on_stack(struct passing *passing, uint64_t size)
{
	const struct arch *arch = passing->arch;
	uint64_t slot = align_up(passing->next_stack, passing->shape.alignment);
	const struct expr *stack = expr_leaf(passing->arena, EXPR_REGISTER, arch->stack_pointer);

	passing->next_stack = align_up(slot + size, arch->word_size);
	/* A narrow scalar is widened to its slot. */
	if (passing->big_endian && !passing->shape.is_record)
		slot = passing->next_stack - size;
	stack = expr_offset(passing->arena, stack, (int64_t)(slot + arch->return_address_size));
	add_piece(passing, size, stack)->in_memory = true;
}

void pass_in_words(struct passing *passing)
{
	uint64_t left = passing->shape.size;

	while (left && passing_has_room(passing, 1)) {
		uint64_t size = left < passing->arch->word_size ? left : passing->arch->word_size;

		pass_in_register(passing, size);
		left -= size;
	}
	if (left)
		pass_on_stack(passing, left);
}

void pass_by_reference(struct passing *passing)
{
	uint8_t word = passing->arch->word_size;
	struct piece *piece = passing->pieces;

	passing->shape = (struct shape){.size = word, .alignment = word};
	pass_in_words(passing);
	if (piece->in_memory)
		piece->expr = expr_unary(passing->arena, EXPR_LOAD, word, piece->expr);
	piece->in_memory = true;
}
