/* What the effects of ARM and Thumb instructions share. */
#ifndef CORE_ARCH_ARM_EFFECT_H
#define CORE_ARCH_ARM_EFFECT_H

#include "core/arch/arm/arm.h"
#include "core/arch/effect.h"

enum arm_operation {
	ARM_OTHER,
	ARM_ADD,
	ARM_SUBTRACT,
	ARM_REVERSE_SUBTRACT,
	ARM_MOVE,
	ARM_MOVE_NOT,
};

/* Completes an effect whose index or offset already holds the second operand. */
void arm_operate(struct effect *effect, enum arm_operation operation, unsigned target,
                 unsigned first);
/* movw, or movt if `is_high`. */
void arm_move_half(struct effect *effect, bool is_high, unsigned target, uint32_t half);
/* Applies the P, U and W bits, in that order from bit 2, to an access with a positive offset. */
void arm_addressing(struct effect *effect, unsigned mode);
/* Both sets encode these alike. */
void arm_multiple(struct effect *effect, uint32_t word);
void arm_coprocessor(struct effect *effect, uint32_t word);

enum {
	ARM_WRITES_BACK = 1,
	ARM_UPWARDS = 2,
	ARM_BEFORE = 4,
};

/* P, U and W, where most 32-bit encodings have them. */
static inline unsigned arm_mode(uint32_t word)
{
	return bits(word, 24, 23) << 1 | bits(word, 21, 21);
}

void thumb_narrow_effect(struct effect *effect, uint32_t half);
/* The first halfword is the high one. */
void thumb_wide_effect(struct effect *effect, uint32_t word);

#endif
