/* What the instruction decoders share. They see bytes only; core/code adds what an image knows. */
#ifndef CORE_ARCH_DECODE_H
#define CORE_ARCH_DECODE_H

#include "core/arch/arch.h"
#include "core/arch/field.h"
#include "core/arch/step.h"

enum {
	/* Decoders read this far without checking: callers pad their bytes with zeros. */
	DECODE_WINDOW = 32
};

/* What an instruction means for those around it. */
enum role {
	ROLE_NONE,
	ROLE_NOP,
	ROLE_COMPARE, /* changes no general register, and no memory */
	ROLE_LANDING, /* endbr or bti */
	ROLE_TRAP,
	ROLE_LOAD_EXCLUSIVE,
	ROLE_STORE_EXCLUSIVE,
	ROLE_SAVE_LINK,  /* prepares ftrace's call */
	ROLE_FREE_STACK, /* as an epilogue does */
	ROLE_LITERAL,    /* uses the decoder's `literal` */
	ROLE_TABLE,      /* a switch through the decoder's `table` */
};

/* A switch's cases are at base + (entry << shift). */
struct jump_table {
	uint64_t address, base;
	uint32_t count; /* 0 if no comparison tells */
	uint8_t entry_size, shift;
	bool is_signed;
	bool is_elsewhere; /* not among the code: `address` is that of a pointer to it */
};

/* A run of instructions. Set the first group and zero the rest. */
struct decoder {
	const struct arch *arch;
	bool is_kernel; /* obstacles are a kprobe's, not a uprobe's */
	bool is_thumb;
	bool big_endian; /* of the instructions: only arm's ever are */

	/* About the latest instruction. */
	enum role role;
	uint8_t condition; /* arm's code for it */
	struct range literal;
	struct jump_table table;

	/* What earlier instructions leave for later ones. */
	uint32_t previous;      /* the latest, where that fits a word */
	uint32_t sums;          /* registers last set as a switch computes its destination */
	uint32_t compared;      /* arm: one more than the constant of the latest cmp, or 0 */
	uint32_t bound;         /* arm: the same, once a branch has left if higher */
	uint32_t literals[16];  /* arm: the literal that each register was last set from, or to */
	uint8_t if_then_state;  /* Thumb's ITSTATE */
	uint8_t exclusive_left; /* arm64: instructions that the kernel still takes for a sequence */
};

/* Fills a step. Its length is at least 1, and may pass the code's end. */
void decode_step(struct decoder *decoder, uint64_t address, const uint8_t *bytes,
                 struct step *step);

/* The descriptors' own, for decode_step() to call. */
void arm_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step);
void arm64_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step);
void riscv_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step);
void x86_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step);

/* Bits `high` down to `low`, as manuals number them; at most 31 of them. */
static inline uint32_t bits(uint32_t word, unsigned high, unsigned low)
{
	return word >> low & ((1U << (high - low + 1)) - 1);
}

static inline int32_t signed_bits(uint32_t word, unsigned high, unsigned low)
{
	return (int32_t)(word << (31 - high)) >> (31 - high + low);
}

/* A class of instructions. A table of them ends with a mask of 0, which matches anything. */
struct __attribute__((packed)) pattern {
	uint32_t mask, value;
	uint8_t kind; /* the table's own */
};

/* The same for 16 bits. */
struct short_pattern {
	uint16_t mask, value, kind;
};

/* The kind of the first pattern that matches. */
unsigned pattern_find(const struct pattern *table, uint32_t word);
unsigned short_pattern_find(const struct short_pattern *table, uint32_t half);

/* Makes the step a jump or call to `offset` bytes from its own address. */
void step_branch(struct step *step, enum flow flow, int32_t offset);

/* The kernel's lists of places that it patches, or resumes at. */
enum patch_kind {
	PATCH_JUMP_LABEL,
	PATCH_FIX_UP,
	PATCH_PLAIN_FIX_UP, /* the same, where kprobes are allowed on it */
	PATCH_STATIC_CALL,
	PATCH_ALTERNATIVE,
};

/* A table is a module's section, or what lies between two of a kernel's symbols. */
struct table_names {
	const char *section, *start, *end;
};

extern const struct table_names jump_table, exception_table, alternatives_table;

/*
 * An entry starts with two 32-bit fields: the place, and where control or the replacement is. Where
 * kernels differ in a kind's layout, the newest comes first. A stride of 0 ends the list.
 */
struct patch_table {
	const struct table_names *names;
	uint8_t kind; /* enum patch_kind */
	uint8_t stride;
	uint8_t length_offset; /* of an alternative's length */
	bool is_absolute;      /* else each field counts from itself */
};

#endif
