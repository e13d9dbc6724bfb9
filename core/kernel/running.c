/* The running kernel, or a loaded module, as an image. */
#include "core/kernel/running.h"

#include <unistd.h>

#include "core/code/code.h"
#include "core/kernel/probes.h"
#include "core/kernel/tracefs.h"

/* 32-bit arm kernels cannot be built with it. */
#define HAS_KCORE (CONFIG_ARCH_ARM64 || CONFIG_ARCH_RISCV || CONFIG_ARCH_X86)

struct running_image {
	struct image image;
	struct code code;
};

static bool site_is_within(const struct definition *site, const struct ranges *ranges)
{
	uint64_t address = site->symbol ? running_address(site->symbol) + site->offset : 0;

	for_each (range, ranges)
		if (range_holds(*range, address))
			return true;
	return false;
}

/* An enabled probe has put a breakpoint in the place of an instruction, perhaps of a return. */
static bool is_untouched(const struct ranges *ranges)
{
	static struct events enabled;
	static bool is_read;
	struct events all = {0};

	if (!is_read && tracefs_find() && probes_read(&all))
		for_each (event, &all)
			if (probe_is_enabled(event))
				*vector_add(&enabled) = *event;
	is_read = true;
	for_each (event, &enabled)
		for_each (site, &event->definitions)
			if (site_is_within(site, ranges))
				return fail("%s:%s is enabled there and hides an instruction; "
				            "disable it, or give the vmlinux (-k)",
				            event->group, event->name);
	return true;
}

static bool running_outline(struct image *image, const struct ranges *ranges,
                            struct outline *outline)
{
	return is_untouched(ranges) &&
	       code_outline(&((struct running_image *)image)->code, ranges, outline);
}

static bool tell_abilities(struct image *image, struct abilities *abilities)
{
	(void)image;
	if (tracefs_find())
		return running_abilities(abilities);
	/* Nothing is mounted for a mere question: adding adapts the events anyway. */
	abilities->can = (CAN_ALL & ~(uint32_t)CAN_QUIRKS) | running_quirks();
	return true;
}

static struct image_ops running_ops = {
        .find = running_find,
        .next_function = running_next_function,
        .symbol_at = running_symbol_at,
        .barrier = running_barrier,
        .abilities = tell_abilities,
};

struct image *running_image_open(const char *module)
{
	static struct image *kernel;
	const struct arch *arch = arch_of_running_kernel();

	if (!module && kernel)
		return kernel;
	if (!arch || !proc_is_mounted())
		return NULL;
	if (access(KALLSYMS, F_OK) != 0) {
		record_failure("this kernel has no " KALLSYMS "; build it with CONFIG_KALLSYMS");
		return NULL;
	}
	if (module && !(sys_is_mounted() && (module_is_loaded(module) ||
	                                     fail("module %s is not loaded; load it, or give the "
	                                          "path of its file",
	                                          module))))
		return NULL;
	if (CONFIG_DECODE && HAS_KCORE && access(KCORE, R_OK) == 0) {
		running_ops.read = running_read;
		running_ops.outline = running_outline;
	}
	struct running_image *running = allocate(sizeof(*running));

	running->image = (struct image){.ops = &running_ops,
	                                .kind = module ? IMAGE_MODULE : IMAGE_KERNEL,
	                                .path = KALLSYMS,
	                                .name = module,
	                                .arch = arch,
	                                .big_endian = HOST_IS_BIG_ENDIAN,
	                                .identity = running_identity(module)};
	running->code.image = &running->image;
	if (!module)
		kernel = &running->image;
	return &running->image;
}
