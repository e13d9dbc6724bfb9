#include <elf.h>

#include "core/arch/convention.h"
#include "core/arch/effect.h"

static const char registers_64[][7] = {
        "%ax", "%dx", "%cx",  "%bx",  "%si",  "%di",  "%bp",  "%sp",
        "%r8", "%r9", "%r10", "%r11", "%r12", "%r13", "%r14", "%r15",
};

/* Older i386 kernels save no sp when they trap from kernel mode. */
static const char registers_32[][7] = {"%ax", "%cx", "%dx", "%bx", "$stack", "%bp", "%si", "%di"};

static const struct patch_table patch_tables[] = {
        {.kind = PATCH_JUMP_LABEL, .stride = 16},     {.kind = PATCH_JUMP_LABEL, .stride = 12},
        {.kind = PATCH_PLAIN_FIX_UP, .stride = 12},   {.kind = PATCH_STATIC_CALL, .stride = 8},
        {PATCH_ALTERNATIVE, 14, .length_offset = 12}, {PATCH_ALTERNATIVE, 12, .length_offset = 10},
        {PATCH_ALTERNATIVE, 13, .length_offset = 10}, {0},
};

const struct arch arch_x86_64 = {
        .name = "x86_64",
        .machine = EM_X86_64,
        .word_size = 8,
        .stack_pointer = 7,
        .return_address_size = 8,
        .red_zone = 128,
        .kprobe_pc_skew = 1,
        .pc = "ip",
        .registers = registers_64,
        .register_count = COUNT_OF(registers_64),
        .first_float_register = 17,
        .convention = &x86_64_convention,
        .decode = CONFIG_DECODE ? x86_decode : NULL,
        .patch_tables = CONFIG_DECODE ? patch_tables : NULL,
        .effects = CONFIG_WHERE ? &x86_64_effects : NULL,
};

const struct arch arch_i386 = {
        .name = "i386",
        .machine = EM_386,
        .word_size = 4,
        .stack_pointer = 4,
        .return_address_size = 4,
        .kprobe_pc_skew = 1,
        .pc = "ip",
        .registers = registers_32,
        .register_count = COUNT_OF(registers_32),
        .first_float_register = 11,
        .convention = &i386_convention,
        .decode = CONFIG_DECODE ? x86_decode : NULL,
        .patch_tables = CONFIG_DECODE ? patch_tables : NULL,
};
