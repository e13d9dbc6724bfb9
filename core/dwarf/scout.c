/*
 * Searching for a name is mostly the kernel's copying of .debug_info, which a second CPU can share.
 * The scout only spares work: the search never waits for it, and a unit that it has not ruled out
 * in time is searched as if there were no scout.
 */
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/dwarf/dwarf.h"

enum {
	SMALLEST_SCOUTED = 32 << 20,
	SLOTS = 1 << 15,
};

/* The memory that the two processes share. */
struct noticeboard {
	bool is_recalled;
	size_t ruled_out[SLOTS]; /* the ends of units, by their numbers */
};

/* What is to be undone or flushed at exit is the parent's, also when memory runs out here. */
static _Noreturn void vanish(void)
{
	_exit(0);
}

static _Noreturn void search_later_half(struct name_filter *filter,
                                        volatile struct noticeboard *board)
{
	struct dw_section *info = main_section(filter->dwarf, DW_INFO);

	atexit(vanish);
	for (struct dw_unit *unit = dw_unit_holding(info, info->size / 2);
	     unit && !board->is_recalled; unit = dw_unit_at(info, unit->end))
		if (!name_filter_passes_unit(filter, unit) &&
		    !dw_error(filter->dwarf->reader)->what)
			board->ruled_out[unit->number % SLOTS] = unit->end;
	vanish();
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

	struct noticeboard *board = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE,
	                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (board == MAP_FAILED)
		return;

	pid_t process = fork();

	if (!process)
		search_later_half(filter, board);
	filter->scout = (struct scout){process, board};
}

bool scout_rules_out(const struct name_filter *filter, const struct dw_unit *unit)
{
	return filter->scout.board && unit->section == main_section(filter->dwarf, DW_INFO) &&
	       filter->scout.board->ruled_out[unit->number % SLOTS] == unit->end;
}

void scout_recall(struct scout *scout)
{
	if (!scout->board)
		return;
	scout->board->is_recalled = true;
	if (scout->process > 0)
		waitpid(scout->process, NULL, 0);
	munmap((void *)scout->board, sizeof(*scout->board));
}
