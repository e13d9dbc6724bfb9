#include <elf.h>

#include "core/arch/convention.h"
#include "core/arch/effect.h"
#include "core/arch/names.h"

static const char registers[][REGISTER_FETCH_SIZE] = {
        "%r0", "%r1", "%r2",  "%r3", "%r4", "%r5", "%r6", "%r7",
        "%r8", "%r9", "%r10", "%fp", "%ip", "%sp", "%lr", "%pc",
};

/*
 * SMP_ON_UP and the physical-address stubs need no table: they are patched before any probe exists,
 * and never into an instruction that is harder to step.
 */
static const struct patch_table patch_tables[] = {
        {&jump_table, PATCH_JUMP_LABEL, 12, .is_absolute = true},
        {&exception_table, PATCH_FIX_UP, 8, .is_absolute = true},
        {0},
};

const struct arch arch_arm = {
        .name = "arm",
        .machine = EM_ARM,
        .word_size = 4,
        .stack_pointer = 13,
        .has_thumb = true,
        .has_fixed_width = true,
        .link = "%lr",
        .pc = "pc",
        .registers = registers,
        .register_count = COUNT_OF(registers),
        .first_float_register = 16,
        .convention = &arm_convention,
        .relocations = HAS_RELOCATIONS ? arm_relocations : NULL,
        .register_named = HAS_REGISTER_NAMES ? arm_register : NULL,
        .ftrace_stub = CONFIG_DECODE ? "__gnu_mcount_nc" : NULL,
        .stub_is_pad = true,
        .decode = CONFIG_DECODE ? arm_decode : NULL,
        .patch_tables = CONFIG_DECODE ? patch_tables : NULL,
        .effects = CONFIG_WHERE ? &arm_effects : NULL,
};
