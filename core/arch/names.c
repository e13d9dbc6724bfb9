#include "core/arch/names.h"

enum {
	REGISTER_COUNT = 32,
	NAME_SIZE = 8,
};

int register_numbered(const char *name, const char *prefixes)
{
	uint64_t number;

	if (strchr(prefixes, *name) && parse_number(name + 1, &number) && number < REGISTER_COUNT)
		return (int)number;
	return NAMED_UNKNOWN;
}

int register_by_kernel_name(const struct arch *arch, const char *name)
{
	if (same(name, "sp"))
		return arch->stack_pointer;
	for (int number = 0; number < REGISTER_COUNT; number++) {
		const char *fetch = arch_register(arch, (uint64_t)number);

		if (fetch && same(fetch + 1, name) && !same(name, arch->pc))
			return number;
	}
	return NAMED_UNKNOWN;
}

struct named_register register_named(const struct arch *arch, const char *name)
{
	struct named_register found = {NAMED_UNKNOWN, (uint8_t)(8 * arch->word_size), 0};
	size_t length = strlen(name);
	char copy[NAME_SIZE];

	if (length && length < sizeof(copy))
		found.number =
		        (int8_t)arch->register_named(arch, memcpy(copy, name, length + 1), &found);
	return found;
}
