/* What the decoders of arm's two instruction sets share. */
#ifndef CORE_ARCH_ARM_ARM_H
#define CORE_ARCH_ARM_ARM_H

#include "core/arch/decode.h"

enum {
	ARM_SP = 13,
	ARM_LR,
	ARM_PC,
	CONDITION_HIGHER = 8,
	CONDITION_ALWAYS = 14,
};

/* The kinds in both pattern tables. Those up to ARM_LAST_ROLE are values of enum role. */
enum arm_kind {
	ARM_LAST_ROLE = ROLE_TABLE,
	ARM_REFUSED,
	ARM_REFUSED_INERT,
	ARM_STACK_STORE, /* kprobes cannot tell that it spares their own frame */
	ARM_BRANCH,      /* from here to ARM_CALL_OTHER_SET, the instruction holds its target */
	ARM_SHORT_BRANCH,
	ARM_CONDITIONAL_BRANCH,
	ARM_SHORT_CONDITIONAL_BRANCH,
	ARM_BRANCH_ON_ZERO,
	ARM_CALL,
	ARM_CALL_OTHER_SET,
	ARM_CALL_REGISTER,
	ARM_JUMP_REGISTER,
	ARM_RETURN,
	ARM_EXCEPTION_RETURN,
	ARM_POP_PC,
	ARM_POP_LIST,
	ARM_COMPARE_CONSTANT,
	ARM_IF_THEN,
	ARM_ADDRESS,
	ARM_SHORT_ADDRESS,
	ARM_LITERAL,
	ARM_SHORT_LITERAL,
	ARM_LITERAL_PAIR,
	ARM_FLOAT_LITERAL,
	ARM_LOAD_CASE,
	ARM_ADD_CASE,
	ARM_ADD_TO_TABLE,
	ARM_TABLE_BRANCH,
};

extern const struct field arm_branch, thumb_branch, thumb_conditional;

/* The constant of a data-processing instruction. Thumb's is not expanded yet. */
uint32_t arm_constant(uint32_t word);
uint32_t thumb_constant(uint32_t word);

void thumb_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step);

/* Applies a kind whose fields lie alike in both sets. `pc` is as the instruction reads it. */
void arm_apply_kind(struct decoder *decoder, unsigned kind, uint32_t word, uint32_t pc,
                    struct step *step);
void arm_use_literal(struct decoder *decoder, unsigned destination, uint32_t address,
                     unsigned size);
void arm_use_table(struct decoder *decoder, struct jump_table table, struct step *step);
/* Ends the decoding of any instruction. */
void arm_apply_condition(struct decoder *decoder, unsigned condition, struct step *step);

#endif
