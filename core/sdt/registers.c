/* Assemblers have several names for each register; the kernel, whose names core/arch knows, has
 * one. */
#include <elf.h>

#include "core/sdt/operand.h"

enum {
	REGISTER_COUNT = 32,
	NAME_SIZE = 8,
};

/* The number after a one-letter prefix, if that is the whole name; else REGISTER_UNKNOWN. */
static int numbered(const char *name, const char *prefixes)
{
	uint64_t number;

	if (strchr(prefixes, *name) && parse_number(name + 1, &number) && number < REGISTER_COUNT)
		return (int)number;
	return REGISTER_UNKNOWN;
}

static int by_kernel_name(const struct arch *arch, const char *name)
{
	if (same(name, "sp"))
		return arch->stack_pointer;
	for (int number = 0; number < REGISTER_COUNT; number++) {
		const char *fetch = arch_register(arch, (uint64_t)number);

		if (fetch && same(fetch + 1, name) && !same(name, arch->pc))
			return number;
	}
	return REGISTER_UNKNOWN;
}

static int arm_register(const struct arch *arch, const char *name)
{
	int number = numbered(name, "r");

	if (numbered(name, "sdq") >= 0)
		return REGISTER_FLOAT;
	if (number >= 0)
		return number < 15 ? number : REGISTER_UNKNOWN;
	return same(name, "sb") ? 9 : same(name, "sl") ? 10 : by_kernel_name(arch, name);
}

static int arm64_register(const struct arch *arch, const char *name)
{
	int number = numbered(name, "xw");

	if (numbered(name, "bhsdqv") >= 0)
		return REGISTER_FLOAT;
	if (same(name + 1, "zr"))
		return REGISTER_ZERO;
	return number >= 0 ? number : by_kernel_name(arch, name + (*name == 'w'));
}

static int riscv_register(const struct arch *arch, const char *name)
{
	if (same(name, "zero"))
		return REGISTER_ZERO;
	if (same(name, "fp"))
		return by_kernel_name(arch, "s0");
	return *name == 'f' && numbered(name + 1, "ast") >= 0 ? REGISTER_FLOAT
	                                                      : by_kernel_name(arch, name);
}

/* Cuts rax, eax, al and ah to ax; sil to si; and r8d, r8w and r8b to r8. */
static struct named_register x86_register(const struct arch *arch, char *name)
{
	struct named_register found = {.bits = 16};
	char *last = name + strlen(name) - 1;

	if (after_prefix(name + 1, "mm") || same(name, "st"))
		return (struct named_register){.number = REGISTER_FLOAT};
	if (*name == 'r' && is_digit(name[1])) {
		found.bits = *last == 'd' ? 32 : *last == 'w' ? 16 : *last == 'b' ? 8 : 64;
		if (found.bits < 64)
			*last = '\0';
	} else if (*name == 'r' || *name == 'e') {
		found.bits = *name++ == 'r' ? 64 : 32;
	} else if (*last == 'l' || *last == 'h') {
		found.bits = 8;
		found.shift = *last == 'h' ? 8 : 0;
		*last = last == name + 1 ? 'x' : '\0';
	}
	found.number = by_kernel_name(arch, name);
	return found;
}

struct named_register register_named(const struct arch *arch, const char *name)
{
	struct named_register found = {REGISTER_UNKNOWN, (uint8_t)(8 * arch->word_size), 0};
	char copy[NAME_SIZE];

	if (!*name || strlen(name) >= sizeof(copy))
		return found;
	if (CONFIG_ARCH_ARM && arch->machine == EM_ARM) {
		found.number = arm_register(arch, name);
	} else if (CONFIG_ARCH_ARM64 && arch->machine == EM_AARCH64) {
		found.number = arm64_register(arch, name);
		found.bits = *name == 'w' ? 32 : 64;
	} else if (CONFIG_ARCH_RISCV && arch->machine == EM_RISCV) {
		found.number = riscv_register(arch, name);
	} else if (CONFIG_ARCH_X86) {
		found = x86_register(arch, memcpy(copy, name, strlen(name) + 1));
	}
	return found;
}
