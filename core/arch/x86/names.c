#include "core/arch/names.h"

/* Cuts rax, eax, al and ah to ax; sil to si; and r8d, r8w, r8b and a dump's r08 to r8. */
int x86_register(const struct arch *arch, char *name, struct named_register *part)
{
	char *last = name + strlen(name) - 1;

	if (after_prefix(name + 1, "mm") || same(name, "st"))
		return NAMED_FLOAT;
	part->bits = 16;
	if (*name == 'r' && is_digit(name[1])) {
		part->bits = *last == 'd' ? 32 : *last == 'w' ? 16 : *last == 'b' ? 8 : 64;
		if (part->bits < 64)
			*last = '\0';
		if (name[1] == '0')
			*++name = 'r';
	} else if (*name == 'r' || *name == 'e') {
		part->bits = *name++ == 'r' ? 64 : 32;
	} else if (*last == 'l' || *last == 'h') {
		part->bits = 8;
		part->shift = *last == 'h' ? 8 : 0;
		*last = last == name + 1 ? 'x' : '\0';
	}
	return register_by_kernel_name(arch, name);
}
