#include <elf.h>

#include "core/arch/field.h"

/* Newer than some C libraries' headers, or spelt differently among them. */
enum {
	AARCH64_TLS_DTPREL64 = 1029
};

static const struct field branch_26 = {4, 0, {{2, 26, 0}, {0}}};
static const struct field branch_19 = {4, 0, {{2, 19, 5}, {0}}};
static const struct field branch_14 = {4, 0, {{2, 14, 5}, {0}}};
static const struct field adr = {4, 0, {{0, 2, 29}, {2, 19, 5}, {0}}};
static const struct field adrp = {4, 0, {{12, 2, 29}, {14, 19, 5}, {0}}};
static const struct field low_8 = {4, 0, {{0, 12, 10}, {0}}};
static const struct field low_16 = {4, 0, {{1, 11, 10}, {0}}};
static const struct field low_32 = {4, 0, {{2, 10, 10}, {0}}};
static const struct field low_64 = {4, 0, {{3, 9, 10}, {0}}};
static const struct field low_128 = {4, 0, {{4, 8, 10}, {0}}};

const struct relocation_kind arm64_relocations[] = {
        {R_AARCH64_ABS32, FORMULA_TARGET, &data_32},
        {R_AARCH64_ABS64, FORMULA_TARGET, &data_64},
        {AARCH64_TLS_DTPREL64, FORMULA_TARGET, &data_64},
        {R_AARCH64_RELATIVE, FORMULA_LOADED, &data_64},
        {R_AARCH64_PREL32, FORMULA_DISTANCE, &data_32},
        {R_AARCH64_PREL64, FORMULA_DISTANCE, &data_64},
        {R_AARCH64_CALL26, FORMULA_DISTANCE, &branch_26},
        {R_AARCH64_JUMP26, FORMULA_DISTANCE, &branch_26},
        {R_AARCH64_CONDBR19, FORMULA_DISTANCE, &branch_19},
        {R_AARCH64_LD_PREL_LO19, FORMULA_DISTANCE, &branch_19},
        {R_AARCH64_TSTBR14, FORMULA_DISTANCE, &branch_14},
        {R_AARCH64_ADR_PREL_LO21, FORMULA_DISTANCE, &adr},
        {R_AARCH64_ADR_PREL_PG_HI21, FORMULA_PAGES, &adrp},
        {R_AARCH64_ADD_ABS_LO12_NC, FORMULA_TARGET, &low_8},
        {R_AARCH64_LDST8_ABS_LO12_NC, FORMULA_TARGET, &low_8},
        {R_AARCH64_LDST16_ABS_LO12_NC, FORMULA_TARGET, &low_16},
        {R_AARCH64_LDST32_ABS_LO12_NC, FORMULA_TARGET, &low_32},
        {R_AARCH64_LDST64_ABS_LO12_NC, FORMULA_TARGET, &low_64},
        {R_AARCH64_LDST128_ABS_LO12_NC, FORMULA_TARGET, &low_128},
        {0},
};
