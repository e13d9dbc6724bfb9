#include "core/arch/arch.h"

#include <sys/utsname.h>

#include <elf.h>

const struct arch *arch_find(uint16_t machine, unsigned word_size)
{
	bool is_wide = word_size == 8;

	if (CONFIG_ARCH_ARM && machine == EM_ARM && !is_wide)
		return &arch_arm;
	if (CONFIG_ARCH_ARM64 && machine == EM_AARCH64 && is_wide)
		return &arch_arm64;
	if (CONFIG_ARCH_RISCV && machine == EM_RISCV)
		return is_wide ? &arch_riscv64 : &arch_riscv32;
	if (CONFIG_ARCH_X86 && machine == (is_wide ? EM_X86_64 : EM_386))
		return is_wide ? &arch_x86_64 : &arch_i386;
	record_failure("this build does not know the architecture (%u-bit, ELF machine %u); the "
	               "full one knows arm, arm64, riscv and x86",
	               word_size * 8, machine);
	return NULL;
}

const struct arch *arch_of_running_kernel(void)
{
	static const struct {
		char prefix[8];
		uint8_t machine, word_size;
	} names[] = {
	        {"aarch64", EM_AARCH64, 8}, {"armv8", EM_AARCH64, 8}, /* as arm64 calls itself under
	                                                                 linux32 */
	        {"arm", EM_ARM, 4},         {"riscv64", EM_RISCV, 8}, {"riscv32", EM_RISCV, 4},
	        {"x86_64", EM_X86_64, 8},   {"i", EM_386, 4},
	};
	struct utsname system = {0};

	uname(&system);
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (after_prefix(system.machine, names[i].prefix))
			return arch_find(names[i].machine, names[i].word_size);
	record_failure("%s kernels are not supported", system.machine);
	return NULL;
}

const char *arch_register(const struct arch *arch, uint64_t number)
{
	if (number >= arch->register_count)
		return NULL;
	if (*arch->registers[number])
		return arch->registers[number];
	return CONFIG_ARCH_X86 && number == arch->stack_pointer ? "$stack" : NULL;
}

bool arch_is_float_register(const struct arch *arch, uint64_t number)
{
	return number >= arch->first_float_register;
}
