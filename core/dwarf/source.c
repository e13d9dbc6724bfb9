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
        .line_at = CONFIG_WHERE ? dwarf_line_at : NULL,
        .type = dwarf_type,
        .members = dwarf_members,
        .complete = dwarf_complete,
};

struct source *dwarf_source_open(struct image *image, struct elf *debug_file, const char *symfs)
{
	struct arena arena = {0};
	struct dwarf *dwarf = arena_allocate(&arena, sizeof(*dwarf));
	struct elf *supplement;

	dwarf->source =
	        (struct source){.ops = &operations, .image = image, .path = debug_file->path};
	dwarf->arena = arena;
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

void dwarf_source_close(struct source *source)
{
	struct dwarf *dwarf = dwarf_of(source);
	struct arena arena = dwarf->arena;

	for_each (answer, &dwarf->answers)
		vector_free(&answer->found);
	for (size_t i = 0; i < PATH_TABLES; i++) {
		vector_free(&dwarf->path_tables[i].directories);
		vector_free(&dwarf->path_tables[i].files);
	}
	vector_free(&dwarf->answers);
	vector_free(&dwarf->unit_ranges);
	vector_free(&dwarf->row_runs);
	vector_free(&dwarf->frame_runs);
	vector_free(&dwarf->frame_rules);
	vector_free(&dwarf->completions);
	dwarf_release_names(dwarf);
	dw_reader_free(dwarf->reader);
	arena_release(&arena);
}
