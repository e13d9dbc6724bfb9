#include "core/arch/names.h"

int riscv_register(const struct arch *arch, char *name, struct named_register *part)
{
	(void)part;
	if (same(name, "zero"))
		return NAMED_ZERO;
	if (same(name, "fp"))
		return register_by_kernel_name(arch, "s0");
	return *name == 'f' && register_numbered(name + 1, "ast") >= 0
	               ? NAMED_FLOAT
	               : register_by_kernel_name(arch, name);
}
