/* What an instruction does to general registers and memory, in one form for every CPU. */
#ifndef CORE_ARCH_EFFECT_H
#define CORE_ARCH_EFFECT_H

#include "core/arch/decode.h"

/* Registers have DWARF's numbers. These stand for values that no general register holds. */
enum {
	GENERAL_REGISTERS = 32,
	REGISTER_NONE = GENERAL_REGISTERS, /* reads as zero */
	REGISTER_IMAGE,   /* zero too, but a sum with it is an address in the image */
	REGISTER_PER_CPU, /* from a per-cpu variable to this CPU's copy */
	REGISTER_THREAD,  /* a program's thread pointer; `current` in a kernel */
	REGISTER_GLOBAL,  /* riscv's gp */
	REGISTER_UNKNOWN,
};

enum effect_kind {
	EFFECT_NONE,
	EFFECT_SUM,    /* moved[0] = the sum */
	EFFECT_INSERT, /* moved[0] = base, with `offset` as its 16 bits from bit `shift` */
	EFFECT_CHOICE, /* moved[0] = base or index */
	EFFECT_OPAQUE, /* touches memory, in a way that is not decoded */
	EFFECT_LOAD,   /* these three touch `size` bytes at the sum */
	EFFECT_STORE,
	EFFECT_UPDATE,
};

/* The sum is segment + base + (index * factor * scale >> shift) + offset. */
struct effect {
	uint8_t kind; /* enum effect_kind */
	uint8_t segment, base, index;
	uint8_t factor; /* REGISTER_NONE counts as 1 */
	uint8_t shift;
	uint8_t pushed;    /* taken from sp, to store what was read */
	uint8_t condition; /* 0 if it always runs; opposite ones differ in bit 0 */
	bool is_narrow;    /* the result is cut to 32 bits of 64 */
	/* Where `clobbers` has registers, these may tell more. */
	uint8_t accumulator; /* what is loaded is added to it */
	uint8_t repeats;     /* counts the times that the access is made, at rising addresses */
	/* The registers that are set or stored. In memory they take equal parts, in this order. */
	uint8_t count, moved[16];
	int16_t advance; /* added to the base afterwards */
	uint16_t size;
	uint32_t clobbers; /* registers left with values that are not described */
	int64_t offset, scale;
};

enum {
	CONDITION_UNKNOWN = 1,
	CONDITION_FIRST = 2, /* arm's codes count from here */
};

struct effect_rules {
	void (*decode)(const struct decoder *decoder, const struct step *step, const uint8_t *bytes,
	               struct effect *effect);
	uint32_t preserved; /* the registers that a call leaves alone */
	uint32_t
	        returned; /* those that may bring something back, also from a helper in assembler */
	uint8_t canary;   /* the stack canary's offset in a segment, on a CPU that has those */
	bool warns_by_call; /* the kernel's WARN() calls a function, where others trap */
};

extern const struct effect_rules arm_effects, arm64_effects, riscv_effects, x86_64_effects;

/* NULL for a CPU whose effects are not known. */
static inline const struct effect_rules *effect_rules_of(const struct arch *arch)
{
	return arch->effects;
}

/* `decoder` is as decode_step() left it, and `bytes` are padded likewise. */
void effect_decode(const struct effect_rules *rules, const struct decoder *decoder,
                   const struct step *step, const uint8_t *bytes, struct effect *effect);
/* Every register that may have another value afterwards. */
uint32_t effect_writes(const struct effect *effect);

/* For the decoders. */

void effect_clobber(struct effect *effect, unsigned number);
void effect_move(struct effect *effect, unsigned number);
void effect_sum(struct effect *effect, unsigned target, unsigned base, int32_t offset);
/* moved[0] = index << shift */
void effect_shift(struct effect *effect, unsigned target, unsigned index, unsigned shift);
/* moved[0] = base + index * factor */
void effect_product(struct effect *effect, unsigned target, unsigned base, unsigned index,
                    unsigned factor);
/* Sets a constant or an address that may need 64 bits. */
void effect_constant(struct effect *effect, unsigned target, unsigned base, uint64_t value);
void effect_index(struct effect *effect, unsigned index, int32_t scale);
void effect_access(struct effect *effect, bool is_load, unsigned size, unsigned base,
                   int32_t offset);

#endif
