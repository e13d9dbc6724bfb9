#include "core/image/abilities.h"

#include "core/image/image.h"

static const struct {
	uint16_t ability;
	const char *sign;
} readme_signs[] = {
        {CAN_HEX_TYPES, "x8/16/32/64"},     {CAN_COMM, "$comm"},
        {CAN_MAX_ACTIVE, "r[maxactive]"},   {CAN_RETURN_AT_OFFSET, "place (kretprobe)"},
        {CAN_SEMAPHORES, "ref_ctr_offset"}, {CAN_ARRAYS, "<array-size>"},
        {CAN_USER_ACCESS, "ustring"},       {CAN_MULTI_SITE, "Create/append/"},
        {CAN_CONSTANTS, "imm-value"},       {CAN_RETURN_SUFFIX, "%return"},
};

uint32_t abilities_in_readme(const char *readme)
{
	uint32_t can = 0;

	for (size_t i = 0; i < COUNT_OF(readme_signs); i++)
		if (strstr(readme, readme_signs[i].sign))
			can |= readme_signs[i].ability;
	return can;
}

/* `doubt` is the answer when the symbols cannot be read. */
static bool has_function(struct image *kernel, const char *name, bool doubt)
{
	struct symbols found = {0};
	bool has = kernel->ops->find(kernel, name, false, &found) ? found.count > 0 : doubt;

	vector_free(&found);
	return has;
}

uint32_t kernel_quirks(struct image *kernel)
{
	uint32_t can = CAN_QUIRKS;

	if (!CONFIG_ARCH_RISCV || !kernel->arch->has_probe_quirks)
		return can;
	/* A function's first bytes are ftrace's, and only KPROBES_ON_FTRACE can share them. */
	if (has_function(kernel, "ftrace_make_nop", true) &&
	    !has_function(kernel, "kprobe_ftrace_handler", false))
		can &= ~(uint32_t)CAN_KRETPROBE;
	/* Generic entry code treats a breakpoint as an NMI, where the ring buffer drops writes. */
	if (has_function(kernel, "irqentry_nmi_enter", true))
		can &= ~(uint32_t)CAN_BUFFER_KPROBES;
	return can;
}
