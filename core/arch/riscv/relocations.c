#include <elf.h>

#include "core/arch/riscv/fields.h"

/* Newer than some C libraries' headers, or spelt differently among them. */
enum {
	RISCV_32_PCREL = 57,
	RISCV_PLT32 = 59,
	RISCV_SET_ULEB128 = 60,
	RISCV_SUB_ULEB128 = 61,
};

static const struct field data_6 = {1, FIELD_IN_DATA, {{0, 6, 0}, {0}}};
static const struct field data_uleb128 = {0, FIELD_IN_DATA, {{0}}};
const struct field riscv_branch = {4, 0, {{1, 4, 8}, {5, 6, 25}, {11, 1, 7}, {12, 1, 31}, {0}}};
const struct field riscv_jump = {4, 0, {{1, 10, 21}, {11, 1, 20}, {12, 8, 12}, {20, 1, 31}, {0}}};
const struct field riscv_short_branch = {
        2, 0, {{1, 2, 3}, {3, 2, 10}, {5, 1, 2}, {6, 2, 5}, {8, 1, 12}, {0}}};
const struct field riscv_short_jump = {2,
                                       0,
                                       {{1, 3, 3},
                                        {4, 1, 11},
                                        {5, 1, 2},
                                        {6, 1, 7},
                                        {7, 1, 6},
                                        {8, 2, 9},
                                        {10, 1, 8},
                                        {11, 1, 12},
                                        {0}}};
static const struct field riscv_load = {4, 0, {{0, 12, 20}, {0}}};
const struct field riscv_store = {4, 0, {{0, 5, 7}, {5, 7, 25}, {0}}};
static const struct field riscv_upper = {4, FIELD_ROUNDS, {{12, 20, 12}, {0}}};
/* auipc and jalr */
static const struct field riscv_call = {8, FIELD_ROUNDS, {{0, 12, 52}, {12, 20, 12}, {0}}};

const struct relocation_kind riscv_relocations[] = {
        {R_RISCV_32, FORMULA_TARGET, &data_32},
        {R_RISCV_64, FORMULA_TARGET, &data_64},
        {R_RISCV_ADD8, FORMULA_ADD, &data_8},
        {R_RISCV_ADD16, FORMULA_ADD, &data_16},
        {R_RISCV_ADD32, FORMULA_ADD, &data_32},
        {R_RISCV_ADD64, FORMULA_ADD, &data_64},
        {R_RISCV_SUB6, FORMULA_SUBTRACT, &data_6},
        {R_RISCV_SUB8, FORMULA_SUBTRACT, &data_8},
        {R_RISCV_SUB16, FORMULA_SUBTRACT, &data_16},
        {R_RISCV_SUB32, FORMULA_SUBTRACT, &data_32},
        {R_RISCV_SUB64, FORMULA_SUBTRACT, &data_64},
        {RISCV_SUB_ULEB128, FORMULA_SUBTRACT, &data_uleb128},
        {R_RISCV_SET6, FORMULA_TARGET, &data_6},
        {R_RISCV_SET8, FORMULA_TARGET, &data_8},
        {R_RISCV_SET16, FORMULA_TARGET, &data_16},
        {R_RISCV_SET32, FORMULA_TARGET, &data_32},
        {RISCV_SET_ULEB128, FORMULA_TARGET, &data_uleb128},
        {R_RISCV_TLS_DTPREL32, FORMULA_TARGET, &data_32},
        {R_RISCV_TLS_DTPREL64, FORMULA_TARGET, &data_64},
        {R_RISCV_RELATIVE, FORMULA_LOADED, &data_64},
        {RISCV_32_PCREL, FORMULA_DISTANCE, &data_32},
        {RISCV_PLT32, FORMULA_DISTANCE, &data_32},
        {R_RISCV_BRANCH, FORMULA_DISTANCE, &riscv_branch},
        {R_RISCV_JAL, FORMULA_DISTANCE, &riscv_jump},
        {R_RISCV_RVC_BRANCH, FORMULA_DISTANCE, &riscv_short_branch},
        {R_RISCV_RVC_JUMP, FORMULA_DISTANCE, &riscv_short_jump},
        {R_RISCV_CALL, FORMULA_DISTANCE, &riscv_call},
        {R_RISCV_CALL_PLT, FORMULA_DISTANCE, &riscv_call},
        {R_RISCV_PCREL_HI20, FORMULA_DISTANCE, &riscv_upper},
        {R_RISCV_PCREL_LO12_I, FORMULA_PAIRED, &riscv_load},
        {R_RISCV_PCREL_LO12_S, FORMULA_PAIRED, &riscv_store},
        {R_RISCV_HI20, FORMULA_TARGET, &riscv_upper},
        {R_RISCV_LO12_I, FORMULA_TARGET, &riscv_load},
        {R_RISCV_LO12_S, FORMULA_TARGET, &riscv_store},
        {R_RISCV_RELAX, FORMULA_NONE, &data_8},
        {0},
};
