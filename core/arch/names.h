/* Assemblers and register dumps have several names for each register; the kernel has one. */
#ifndef CORE_ARCH_NAMES_H
#define CORE_ARCH_NAMES_H

#include "core/arch/arch.h"

#define HAS_REGISTER_NAMES (CONFIG_SDT || CONFIG_WHERE)

struct named_register {
	int8_t number; /* DWARF's, or one of those below */
	uint8_t bits, shift;
};

enum {
	NAMED_UNKNOWN = -1,
	NAMED_FLOAT = -2,
	NAMED_ZERO = -3,
};

/* Names are in lower case. */
struct named_register register_named(const struct arch *arch, const char *name);

/* For the descriptors. These give numbers, and may change the name and what part of it is meant. */

int arm_register(const struct arch *arch, char *name, struct named_register *part);
int arm64_register(const struct arch *arch, char *name, struct named_register *part);
int riscv_register(const struct arch *arch, char *name, struct named_register *part);
int x86_register(const struct arch *arch, char *name, struct named_register *part);

/* The number after a one-letter prefix, if that is the whole name. */
int register_numbered(const char *name, const char *prefixes);
int register_by_kernel_name(const struct arch *arch, const char *name);

#endif
