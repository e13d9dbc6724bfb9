/* The files behind the source: the main one, dwz's supplement, and split DWARF's .dwo and .dwp. */
#include <stdio.h>

#include "core/dwarf/dwarf.h"

static struct debug_file *file_of(const struct dw_section *section)
{
	return (struct debug_file *)((char *)section->file - offsetof(struct debug_file, contents));
}

static struct section *find_section(const struct debug_file *file, enum dw_section_kind kind)
{
	const char *name = dw_section_name(kind);
	char split_name[32];

	if (CONFIG_SPLIT_DWARF && file->contents.is_split && kind < DW_CU_INDEX) {
		snprintf(split_name, sizeof(split_name), "%s.dwo", name);
		name = split_name;
	}
	return elf_section(file->elf, name);
}

/* A program can have more .dwo files than a process has descriptors, so only one stays open. */
static void take_turn(struct debug_file *file)
{
	struct debug_file *previous = file->dwarf->open_split;

	if (previous && previous != file->dwarf->package && previous->elf) {
		elf_close(previous->elf);
		previous->elf = NULL;
	}
	file->dwarf->open_split = file;
}

/* Sections that share a name are read as one, the way that a linker would join them. */
static bool read_joined(struct debug_file *file, enum dw_section_kind kind, size_t offset,
                        uint8_t *bytes, size_t size)
{
	if (CONFIG_SPLIT_DWARF && !file->elf) {
		take_turn(file);
		file->elf = elf_open(file->path);
		if (!file->elf)
			return false;
	}
	for (struct section *section = find_section(file, kind); section;
	     section = section_next_namesake(section)) {
		size_t length = (size_t)section->size;

		if (offset >= length) {
			offset -= length;
			continue;
		}

		size_t part = size < length - offset ? size : length - offset;

		if (!section_read(section, offset, bytes, part))
			return false;
		if (part == size)
			return true;
		bytes += part;
		size -= part;
		offset = 0;
	}
	return fail("%s changed while it was being read", file->path);
}

bool dwarf_read_section(const struct dw_section *section, size_t offset, void *buffer, size_t size)
{
	struct debug_file *file = file_of(section);

	if (read_joined(file, section->kind, offset, buffer, size))
		return true;
	file->dwarf->read_failure = keep_string(failure());
	return false;
}

struct debug_file *dwarf_add_file(struct dwarf *dwarf, struct elf *elf, bool is_split)
{
	struct debug_file *file = arena_allocate(&dwarf->arena, sizeof(*file));
	struct dw_file *contents = &file->contents;

	file->dwarf = dwarf;
	file->elf = elf;
	file->path = elf->path;
	dw_file_init(contents, dwarf->reader);
	contents->big_endian = elf->big_endian;
	contents->address_size = elf->arch->word_size;
	contents->is_split = is_split;
	for (enum dw_section_kind kind = 0; kind < DW_SECTION_KINDS; kind++) {
		struct section *section = find_section(file, kind);

		if (section && kind == DW_EH_FRAME)
			contents->eh_frame_address = section->address;
		for (; section; section = section_next_namesake(section))
			contents->sections[kind].size += (size_t)section->size;
	}
	return file;
}

bool dwarf_is_sound(struct dwarf *dwarf)
{
	const struct dw_error *error = dw_error(dwarf->reader);

	if (!error->what)
		return true;
	if (error->what == dw_unreadable)
		return fail("%s", dwarf->read_failure);
	if (error->what == dw_no_memory)
		return fail("%s", error->what);
	return fail("%s is damaged in %s at %#zx: %s; copy or build it again",
	            file_of(error->section)->path, dw_section_name(error->section->kind),
	            error->offset, error->what);
}

bool dwarf_reject(const struct dw_entry *entry, const char *what)
{
	struct dw_cursor cursor = dw_cursor(entry->unit->section, entry->offset);

	return dw_fail(&cursor, what);
}

static struct debug_file *open_split_file(struct dwarf *dwarf, const char *path)
{
	struct elf *elf = is_regular_file(path) ? elf_open(path) : NULL;
	struct debug_file *file = elf ? dwarf_add_file(dwarf, elf, true) : NULL;

	if (file)
		take_turn(file);
	return file;
}

static bool join(struct dw_unit *skeleton, struct debug_file *file)
{
	return file && dw_join_split(skeleton, &file->contents);
}

/* Looks in the package, where the compiler left the .dwo, and beside the main file. */
static void find_split_unit(struct dwarf *dwarf, const struct dw_entry *root)
{
	const char *main_path = dwarf->main->path;
	const char *programs[] = {main_path, dwarf->source.image->path};

	for (size_t i = 0; i < COUNT_OF(programs) && !dwarf->package && !dwarf->open_split; i++)
		dwarf->package = open_split_file(dwarf, format("%s.dwp", programs[i]));
	if (join(root->unit, dwarf->package))
		return;

	const char *name = dwarf_string(
	        dwarf, root, root->unit->format.version < 5 ? DW_AT_GNU_dwo_name : DW_AT_dwo_name);
	const char *directory = dwarf_string(dwarf, root, DW_AT_comp_dir);

	if (!name)
		name = "";

	const char *built = *name == '/' || !directory ? name : format("%s/%s", directory, name);
	const char *places[] = {built, dwarf->symfs ? format("%s/%s", dwarf->symfs, built) : NULL,
	                        path_beside(main_path, name),
	                        path_beside(main_path, base_name(name))};

	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (places[i] && join(root->unit, open_split_file(dwarf, places[i])))
			return;
	if (!dwarf->lacks_split_file)
		note("%s is missing or from another build, so its functions have no lines or "
		     "variables; put it, or a .dwp, beside %s",
		     built, main_path);
	dwarf->lacks_split_file = true;
}

bool dwarf_unit_root(struct dwarf *dwarf, struct dw_unit *unit, struct dw_entry *root)
{
	if (!dw_root(unit, root))
		return false;
	if (unit->type != DW_UT_skeleton)
		return true;
	if (!CONFIG_SPLIT_DWARF) {
		if (!dwarf->lacks_split_file)
			note("%s has split DWARF, which this build leaves out; use the full one",
			     dwarf->main->path);
		dwarf->lacks_split_file = true;
		return false;
	}
	if (!unit->split && !unit->is_marked)
		find_split_unit(dwarf, root);
	unit->is_marked = true;
	return unit->split && dw_root(unit->split, root);
}

struct dw_unit *dwarf_next_unit(struct dwarf *dwarf, const struct dw_unit *unit)
{
	struct dw_section *section = unit ? unit->section : main_section(dwarf, DW_INFO);
	struct dw_unit *next = dw_unit_at(section, unit ? unit->end : 0);
	struct dw_file *file = section->file;

	if (!next && section->kind == DW_INFO)
		next = dw_unit_at(&file->sections[DW_TYPES], 0);
	if (!next && file->supplement)
		next = dw_unit_at(&file->supplement->sections[DW_INFO], 0);
	return next;
}
