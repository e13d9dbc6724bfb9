#include <elf.h>

#include "core/arch/convention.h"
#include "core/arch/effect.h"
#include "core/arch/names.h"

static const char registers[][REGISTER_FETCH_SIZE] = {
        "%x0",  "%x1",  "%x2",  "%x3",  "%x4",  "%x5",  "%x6",  "%x7",  "%x8",  "%x9",  "%x10",
        "%x11", "%x12", "%x13", "%x14", "%x15", "%x16", "%x17", "%x18", "%x19", "%x20", "%x21",
        "%x22", "%x23", "%x24", "%x25", "%x26", "%x27", "%x28", "%x29", "%x30", "%sp",
};

static const struct patch_table patch_tables[] = {
        {&jump_table, PATCH_JUMP_LABEL, .stride = 16},
        {&exception_table, PATCH_FIX_UP, .stride = 12},
        {&exception_table, PATCH_FIX_UP, .stride = 8},
        {&alternatives_table, PATCH_ALTERNATIVE, 12, .length_offset = 10},
        {0},
};

const struct arch arch_arm64 = {
        .name = "arm64",
        .machine = EM_AARCH64,
        .word_size = 8,
        .stack_pointer = 31,
        .has_fixed_width = true,
        .link = "%lr",
        .pc = "pc",
        .registers = registers,
        .register_count = COUNT_OF(registers),
        .first_float_register = 64,
        .pad_size = 8,
        .pad_patched = 4,
        .convention = &arm64_convention,
        .relocations = HAS_RELOCATIONS ? arm64_relocations : NULL,
        .register_named = HAS_REGISTER_NAMES ? arm64_register : NULL,
        .ftrace_stub = "_mcount",
        .decode = CONFIG_DECODE ? arm64_decode : NULL,
        .patch_tables = CONFIG_DECODE ? patch_tables : NULL,
        .effects = CONFIG_WHERE ? &arm64_effects : NULL,
};
