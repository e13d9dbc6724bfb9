#include "core/arch/names.h"

int arm64_register(const struct arch *arch, char *name, struct named_register *part)
{
	int number = register_numbered(name, "xw");

	part->bits = *name == 'w' ? 32 : 64;
	if (register_numbered(name, "bhsdqv") >= 0)
		return NAMED_FLOAT;
	if (same(name + 1, "zr"))
		return NAMED_ZERO;
	return number >= 0 ? number : register_by_kernel_name(arch, name + (*name == 'w'));
}
