/* The fields that both relocations and decoders read. */
#ifndef CORE_ARCH_RISCV_FIELDS_H
#define CORE_ARCH_RISCV_FIELDS_H

#include "core/arch/field.h"

extern const struct field riscv_branch, riscv_jump, riscv_short_branch, riscv_short_jump,
        riscv_store;

#endif
