/* The debug source that reads DWARF. */
#include "core/dwarf/dwarf.h"

static const struct source_ops operations = {
        .expect = dwarf_expect,
        .search = dwarf_search,
        .search_address = dwarf_search_address,
        .load = dwarf_load,
        .suggest = dwarf_suggest,
        .locate = dwarf_locate,
        .globals = dwarf_globals,
        .declared = CONFIG_WHERE ? dwarf_declared : NULL,
        .type = dwarf_type,
        .members = dwarf_members,
        .complete = dwarf_complete,
};

struct source *dwarf_source_open(struct image *image, struct elf *debug_file, const char *symfs)
{
	struct dwarf *dwarf = allocate(sizeof(*dwarf));
	struct elf *supplement;

	dwarf->source =
	        (struct source){.ops = &operations, .image = image, .path = debug_file->path};
	dwarf->symfs = symfs;

	dwarf->reader = dw_reader_new(dwarf_read_section);
	if (!dwarf->reader) {
		record_failure("%s", dw_no_memory);
		return NULL;
	}
	if (!elf_open_supplement(debug_file, symfs, &supplement))
		return NULL;
	dwarf->main = dwarf_add_file(dwarf, debug_file, false);
	if (supplement)
		dwarf->main->contents.supplement =
		        &dwarf_add_file(dwarf, supplement, false)->contents;
	return &dwarf->source;
}
