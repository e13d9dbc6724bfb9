#include <elf.h>

#include "core/arch/convention.h"
#include "core/arch/effect.h"
#include "core/arch/names.h"

static const char registers_64[][REGISTER_FETCH_SIZE] = {
        "%ax", "%dx", "%cx",  "%bx",  "%si",  "%di",  "%bp",  "%sp",
        "%r8", "%r9", "%r10", "%r11", "%r12", "%r13", "%r14", "%r15",
};

/* Older i386 kernels save no sp when they trap from kernel mode, so it is fetched as $stack. */
static const char registers_32[][REGISTER_FETCH_SIZE] = {"%ax", "%cx", "%dx", "%bx",
                                                         "",    "%bp", "%si", "%di"};

static const struct table_names static_calls = {".static_call_sites", "__start_static_call_sites",
                                                "__stop_static_call_sites"};

static const struct patch_table patch_tables[] = {
        {&jump_table, PATCH_JUMP_LABEL, .stride = 16},
        {&jump_table, PATCH_JUMP_LABEL, .stride = 12},
        {&exception_table, PATCH_PLAIN_FIX_UP, .stride = 12},
        {&static_calls, PATCH_STATIC_CALL, .stride = 8},
        {&alternatives_table, PATCH_ALTERNATIVE, 14, .length_offset = 12},
        {&alternatives_table, PATCH_ALTERNATIVE, 12, .length_offset = 10},
        {&alternatives_table, PATCH_ALTERNATIVE, 13, .length_offset = 10},
        {0},
};

const struct arch arch_x86_64 = {
        .name = "x86_64",
        .machine = EM_X86_64,
        .word_size = 8,
        .stack_pointer = 7,
        .return_address_size = 8,
        .red_zone = 128,
        .kprobe_pc_skew = 1,
        .link = "$stack0",
        .pc = "ip",
        .registers = registers_64,
        .register_count = COUNT_OF(registers_64),
        .first_float_register = 17,
        .convention = &x86_64_convention,
        .relocations = HAS_RELOCATIONS ? x86_64_relocations : NULL,
        .register_named = HAS_REGISTER_NAMES ? x86_register : NULL,
        .ftrace_stub = "__fentry__",
        .return_thunk = "__x86_return_thunk",
        .stub_is_pad = true,
        .stub_takes_probe = true,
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
        .link = "$stack0",
        .pc = "ip",
        .registers = registers_32,
        .register_count = COUNT_OF(registers_32),
        .first_float_register = 11,
        .convention = &i386_convention,
        .relocations = HAS_RELOCATIONS ? i386_relocations : NULL,
        .register_named = HAS_REGISTER_NAMES ? x86_register : NULL,
        .ftrace_stub = "__fentry__",
        .return_thunk = "__x86_return_thunk",
        .stub_is_pad = true,
        .stub_takes_probe = true,
        .decode = CONFIG_DECODE ? x86_decode : NULL,
        .patch_tables = CONFIG_DECODE ? patch_tables : NULL,
};
