#include <elf.h>

#include "core/arch/convention.h"
#include "core/arch/effect.h"
#include "core/arch/names.h"

static const char registers[][REGISTER_FETCH_SIZE] = {
        "",    "%ra", "%sp", "%gp", "%tp",  "%t0",  "%t1", "%t2", "%s0", "%s1", "%a0",
        "%a1", "%a2", "%a3", "%a4", "%a5",  "%a6",  "%a7", "%s2", "%s3", "%s4", "%s5",
        "%s6", "%s7", "%s8", "%s9", "%s10", "%s11", "%t3", "%t4", "%t5", "%t6",
};

static const struct table_names alternatives = {".alternative", "__alt_start", "__alt_end"};

static const struct patch_table patch_tables[] = {
        {&jump_table, PATCH_JUMP_LABEL, .stride = 16},
        {&jump_table, PATCH_JUMP_LABEL, .stride = 12},
        {&exception_table, PATCH_PLAIN_FIX_UP, .stride = 12},
        {&alternatives, PATCH_ALTERNATIVE, 16, .length_offset = 10},
        {0},
};

#define RISCV(bits)                                                                         \
	{                                                                                   \
		.name = "riscv" #bits, .machine = EM_RISCV, .word_size = (bits) / 8,        \
		.stack_pointer = 2, .has_probe_quirks = true, .link = "%ra", .pc = "epc",   \
		.registers = registers, .register_count = COUNT_OF(registers),              \
		.first_float_register = 32, .pad_size = 8, .convention = &riscv_convention, \
		.relocations = HAS_RELOCATIONS ? riscv_relocations : NULL,                  \
		.register_named = HAS_REGISTER_NAMES ? riscv_register : NULL,               \
		.decode = CONFIG_DECODE ? riscv_decode : NULL,                              \
		.patch_tables = CONFIG_DECODE ? patch_tables : NULL,                        \
		.effects = CONFIG_WHERE ? &riscv_effects : NULL,                            \
	}

const struct arch arch_riscv32 = RISCV(32);
const struct arch arch_riscv64 = RISCV(64);
