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

/* The kinds in all pattern tables. Those up to ARM_LAST_ROLE are values of enum role. */
enum arm_kind {
	ARM_EXCEPTION_RETURN = ROLE_TRAP,
	ARM_LAST_ROLE = ROLE_TABLE,
	ARM_REFUSED,
	ARM_REFUSED_INERT,
	ARM_STACK_STORE, /* kprobes cannot tell that it spares their own frame */
	ARM_CALL_REGISTER,
	ARM_JUMP_REGISTER,
	ARM_RETURN,
	ARM_POP_PC,
	ARM_POP_LIST,
	ARM_COMPARE_CONSTANT,
	ARM_IF_THEN,

	/* These hold their targets. */
	ARM_FIRST_BRANCH,
	ARM_SHORT_BRANCH = ARM_FIRST_BRANCH,
	ARM_SHORT_CONDITIONAL_BRANCH,
	ARM_CONDITIONAL_BRANCH,
	ARM_BRANCH_ON_ZERO,
	ARM_BRANCH,
	ARM_CALL,
	ARM_CALL_OTHER_SET,

	/* These use data among the code. From ARM_LITERAL on, it may lie behind. */
	ARM_FIRST_LITERAL,
	ARM_ADDRESS = ARM_FIRST_LITERAL,
	ARM_SHORT_ADDRESS,
	ARM_SHORT_LITERAL,
	ARM_LITERAL,
	ARM_LITERAL_PAIR,
	ARM_FLOAT_LITERAL,

	/* These are switches. */
	ARM_FIRST_SWITCH,
	ARM_LOAD_CASE = ARM_FIRST_SWITCH,
	ARM_ADD_CASE,
	ARM_ADD_TO_TABLE,
	ARM_TABLE_BRANCH,
};

extern const struct field arm_branch, thumb_branch, thumb_conditional;

/* As an instruction reads it. */
static inline uint32_t arm_pc(const struct decoder *decoder, const struct step *step)
{
	return (uint32_t)step->address + (decoder->is_thumb ? 4 : 8);
}

/* The constant of a data-processing instruction. Thumb's is not expanded yet. */
uint32_t arm_constant(uint32_t word);
uint32_t thumb_constant(uint32_t word);

/* Reads an instruction, sets its length and its condition, and gives its kind. */
unsigned thumb_classify(struct decoder *decoder, const uint8_t *bytes, struct step *step,
                        uint32_t *word);
/* Where a kind of branch has its offset. */
const struct field *thumb_offset_field(unsigned kind);

#endif
