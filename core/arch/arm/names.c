#include "core/arch/names.h"

int arm_register(const struct arch *arch, char *name, struct named_register *part)
{
	int number = register_numbered(name, "r");

	(void)part;
	if (register_numbered(name, "sdq") >= 0)
		return NAMED_FLOAT;
	if (number >= 0)
		return number < 15 ? number : NAMED_UNKNOWN;
	return same(name, "sb") ? 9 : same(name, "sl") ? 10 : register_by_kernel_name(arch, name);
}
