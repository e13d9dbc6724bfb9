/*
 * Searching for a name is mostly the kernel's copying of .debug_info, and two CPUs do that twice as
 * fast. The scout only spares work: nothing waits for it, and a unit that it has not ruled out in
 * time is searched as if there were no scout.
 */
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/dwarf/dwarf.h"

enum {
	SMALLEST_SCOUTED = 32 << 20,
	SLOTS = 1 << 15,
};

static _Noreturn void search_later_half(struct name_filter *filter, volatile size_t *ruled_out)
{
	struct dw_section *info = main_section(filter->dwarf, DW_INFO);

	for (struct dw_unit *unit = dw_unit_holding(info, info->size / 2); unit;
	     unit = dw_unit_at(info, unit->end))
		if (!name_filter_passes_unit(filter, unit) &&
		    !dw_error(filter->dwarf->reader)->what)
			ruled_out[unit->number % SLOTS] = unit->end;
	_exit(0);
}

void scout_send(struct name_filter *filter)
{
	const struct section *info =
	        elf_section(filter->dwarf->main->elf, dw_section_name(DW_INFO));
	cpu_set_t cpus;

	/* The later half of a compressed section is reached only through the earlier. */
	if (!info || info->size < SMALLEST_SCOUTED || info->compression ||
	    sched_getaffinity(0, sizeof(cpus), &cpus) != 0 || CPU_COUNT(&cpus) < 2)
		return;

	size_t *shared = mmap(NULL, SLOTS * sizeof(*shared), PROT_READ | PROT_WRITE,
	                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (shared == MAP_FAILED)
		return;

	pid_t process = fork();

	if (!process)
		search_later_half(filter, shared);
	filter->scout = (struct scout){process, shared};
}

bool scout_rules_out(const struct name_filter *filter, const struct dw_unit *unit)
{
	return filter->scout.ruled_out && unit->section == main_section(filter->dwarf, DW_INFO) &&
	       filter->scout.ruled_out[unit->number % SLOTS] == unit->end;
}

void scout_recall(struct scout *scout)
{
	if (scout->process > 0) {
		kill(scout->process, SIGKILL);
		waitpid(scout->process, NULL, 0);
	}
	if (scout->ruled_out)
		munmap((void *)scout->ruled_out, SLOTS * sizeof(*scout->ruled_out));
}
