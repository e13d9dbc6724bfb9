/* The calling conventions: each CPU's rules, and the steps that they are made of. */
#ifndef CORE_ARCH_CONVENTION_H
#define CORE_ARCH_CONVENTION_H

#include "core/expr/location.h"

/* A build with no source of types has nothing to place. */
#define HAS_TYPES (CONFIG_DWARF || CONFIG_BTF || CONFIG_PACK)

struct scalar {
	uint64_t offset, size;
	bool is_float;
};

/* All that the conventions ask about a type. Its scalars are those of its members and elements. */
struct shape {
	uint64_t size, alignment;
	bool is_record;
	bool has_union, has_pointer;
	unsigned scalar_count, float_count;
	struct scalar first[2];
	uint64_t float_size;    /* 0 unless every scalar is a float of this one size */
	uint64_t largest_float; /* in bytes */
	uint32_t integer_bytes; /* a bit for each of the first 16 bytes that holds no float */
};

/* A call's arguments being placed one after the other, or its result. */
struct passing {
	struct arena *arena;
	const struct arch *arch;
	uint32_t abi_flags; /* ELF's e_flags */
	bool big_endian, is_variadic, is_result;

	const uint8_t *registers; /* DWARF's numbers for the integer ones */
	unsigned register_count, next_register;
	unsigned next_float;
	uint64_t next_stack;
	bool is_lost; /* the rules give no sure answer from here on */

	/* The value being placed. */
	struct shape shape;
	struct piece pieces[5];
	size_t piece_count;
};

struct convention {
	uint8_t arguments[8], argument_count;
	uint8_t results[2];
	/* A result in memory: whether its address is the first argument, and is returned. */
	bool passes_result_address, returns_result_address;
	/* Appends the value's pieces. A result that goes to memory is placed as an argument is. */
	void (*place)(struct passing *passing);
};

extern const struct convention arm_convention, arm64_convention, riscv_convention,
        x86_64_convention, i386_convention;

/* The members of a float, or of a record of at most four floats of one size; otherwise 0. */
unsigned shape_uniform_floats(const struct shape *shape);
bool passing_has_room(const struct passing *passing, uint64_t bytes);

/* Each places the next `size` bytes of the value. */
void pass_in_register(struct passing *passing, uint64_t size);
void pass_in_float_register(struct passing *passing, uint64_t size);
void pass_on_stack(struct passing *passing, uint64_t size);

/* Each places the whole value. */
void pass_in_words(struct passing *passing); /* in registers while they last, then on the stack */
void pass_by_reference(struct passing *passing);

#endif
