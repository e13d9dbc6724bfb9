/* What the running kernel's probe events can do. */
#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"

bool documented_abilities(struct abilities *abilities)
{
	const char *readme = tracefs_text("README");

	if (readme)
		abilities->can = abilities_in_readme(readme) | CAN_QUIRKS;
	return readme;
}

uint32_t running_quirks(void)
{
	const struct arch *arch = CONFIG_ARCH_RISCV ? arch_of_running_kernel() : NULL;

	if (!arch || !arch->has_probe_quirks)
		return CAN_QUIRKS;
	struct image *kernel = running_image_open(NULL);

	return kernel ? kernel_quirks(kernel) : 0;
}

bool running_abilities(struct abilities *abilities)
{
	if (!documented_abilities(abilities))
		return false;
	abilities->can &= running_quirks() | ~(uint32_t)CAN_QUIRKS;
	return true;
}
