#include <elf.h>

#include "core/arch/field.h"

const struct relocation_kind x86_64_relocations[] = {
        {R_X86_64_32, FORMULA_TARGET, &data_32},
        {R_X86_64_32S, FORMULA_TARGET, &data_32},
        {R_X86_64_64, FORMULA_TARGET, &data_64},
        {R_X86_64_DTPOFF32, FORMULA_TARGET, &data_32},
        {R_X86_64_DTPOFF64, FORMULA_TARGET, &data_64},
        {R_X86_64_RELATIVE, FORMULA_LOADED, &data_64},
        {R_X86_64_PC32, FORMULA_DISTANCE, &data_32},
        {R_X86_64_PLT32, FORMULA_DISTANCE, &data_32},
        {R_X86_64_PC64, FORMULA_DISTANCE, &data_64},
        {0},
};

const struct relocation_kind i386_relocations[] = {
        {R_386_32, FORMULA_TARGET, &data_32},
        {R_386_TLS_LDO_32, FORMULA_TARGET, &data_32},
        {R_386_PC32, FORMULA_DISTANCE, &data_32},
        {R_386_PLT32, FORMULA_DISTANCE, &data_32},
        {0},
};
