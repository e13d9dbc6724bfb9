#include <elf.h>

#include "core/arch/arm/arm.h"

/* Newer than some C libraries' headers, or spelt differently among them. */
enum {
	ARM_THM_CALL = 10
};

static const struct field data_31 = {4, FIELD_IN_DATA, {{0, 31, 0}, {0}}};
const struct field arm_branch = {4, 0, {{2, 24, 0}, {0}}};
static const struct field arm_move = {4, 0, {{0, 12, 0}, {12, 4, 16}, {0}}};
const struct field thumb_branch = {
        4,
        FIELD_IN_HALVES | FIELD_FLIPS,
        {{1, 11, 0}, {12, 10, 16}, {22, 1, 11}, {23, 1, 13}, {24, 1, 26}, {0}}};
const struct field thumb_conditional = {
        4, FIELD_IN_HALVES, {{1, 11, 0}, {12, 6, 16}, {18, 1, 13}, {19, 1, 11}, {20, 1, 26}, {0}}};
static const struct field thumb_move = {
        4, FIELD_IN_HALVES, {{0, 8, 0}, {8, 3, 12}, {11, 1, 26}, {12, 4, 16}, {0}}};

const struct relocation_kind arm_relocations[] = {
        {R_ARM_ABS32, FORMULA_TARGET, &data_32},
        {R_ARM_TARGET1, FORMULA_TARGET, &data_32},
        {R_ARM_TLS_LDO32, FORMULA_TARGET, &data_32},
        {R_ARM_REL32, FORMULA_DISTANCE, &data_32},
        {R_ARM_PREL31, FORMULA_DISTANCE, &data_31},
        {R_ARM_PC24, FORMULA_DISTANCE, &arm_branch},
        {R_ARM_CALL, FORMULA_DISTANCE, &arm_branch},
        {R_ARM_JUMP24, FORMULA_DISTANCE, &arm_branch},
        {R_ARM_MOVW_ABS_NC, FORMULA_TARGET, &arm_move},
        {R_ARM_MOVT_ABS, FORMULA_HIGH_HALF, &arm_move},
        {ARM_THM_CALL, FORMULA_DISTANCE, &thumb_branch},
        {R_ARM_THM_JUMP24, FORMULA_DISTANCE, &thumb_branch},
        {R_ARM_THM_JUMP19, FORMULA_DISTANCE, &thumb_conditional},
        {R_ARM_THM_MOVW_ABS_NC, FORMULA_TARGET, &thumb_move},
        {R_ARM_THM_MOVT_ABS, FORMULA_HIGH_HALF, &thumb_move},
        {0},
};
