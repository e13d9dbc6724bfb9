/* Source files and rows, from the units' line tables. */
#include "core/dwarf/dwarf.h"

enum {
	RUN_ROWS = 128
};

/* Appends a path's components, dropping "." and "dir/..". An absolute one starts afresh. */
static void add_components(struct text *path, const char *part)
{
	if (*part == '/') {
		text_cut(path, 0);
		text_append(path, "/");
	}
	for (size_t size; *part; part += size + (part[size] != '\0')) {
		const char *start = text_string(path), *last = base_name(start);
		size_t kept = (size_t)(last - start);

		size = strcspn(part, "/");
		if (size == 0 || (size == 1 && *part == '.'))
			continue;
		if (size == 2 && after_prefix(part, "..") && *last && !same(last, "..")) {
			text_cut(path, kept - (kept > 1));
			continue;
		}
		if (*last)
			text_append(path, "/");
		text_add_bytes(path, part, size);
	}
}

static const char *finish_path(struct text *text)
{
	const char *path = keep_string(text_string(text));

	vector_free(text);
	return path;
}

static struct path_table *read_paths(struct dwarf *dwarf, struct dw_unit *unit)
{
	if (CONFIG_SPLIT_DWARF && unit->skeleton)
		unit = unit->skeleton;

	struct path_table *paths = &dwarf->path_tables[unit->number % PATH_TABLES];
	struct dw_line_table table;
	struct dw_path path = {0};
	struct dw_entry root;
	struct text text = {0};

	if (paths->unit == unit)
		return paths;
	paths->unit = unit;
	paths->directories.count = paths->files.count = 0;
	paths->directory = dw_root(unit, &root) ? dw_text(&root, DW_AT_comp_dir) : NULL;
	add_components(&text, paths->directory ? paths->directory : "");
	paths->directory = finish_path(&text);
	if (!dw_line_table(unit, &table))
		return paths;
	while (dw_next_path(&table, &path)) {
		struct paths *list = path.is_file ? &paths->files : &paths->directories;

		while (list->count < path.index)
			vector_add(list);
		*vector_add(list) = (struct path){path.name, .directory = path.directory};
	}
	return paths;
}

static void add_name(struct text *text, const struct path *path)
{
	struct dw_cursor name = path->name;

	if (name.section)
		add_components(text, dw_string(&name));
}

const char *dwarf_file_path(struct dwarf *dwarf, struct dw_unit *unit, uint64_t index)
{
	struct path_table *paths = read_paths(dwarf, unit);
	struct path *file = index < paths->files.count ? &paths->files.items[index] : NULL;
	struct text text = {0};

	if (!file || !file->name.section)
		return NULL;
	if (file->whole)
		return file->whole;
	/* Directory 0 is the compiler's own, which a unit that dwz made knows only from here. */
	if (*paths->directory)
		add_components(&text, paths->directory);
	else if (paths->directories.count)
		add_name(&text, paths->directories.items);
	if (file->directory && file->directory < paths->directories.count)
		add_name(&text, &paths->directories.items[file->directory]);
	add_name(&text, file);
	file->whole = finish_path(&text);
	return file->whole;
}

const char *dwarf_directory(struct dwarf *dwarf, struct dw_unit *unit)
{
	const char *directory = read_paths(dwarf, unit)->directory;

	return *directory ? directory : NULL;
}

/* Skips the ends of sequences, and the sequences of functions that the linker discarded. */
static bool next_live_row(struct dwarf *dwarf, const struct dw_line_table *table,
                          struct dw_row *row, bool *starts_sequence)
{
	bool is_live = true;

	*starts_sequence = !row->next;
	for (bool is_first = !row->next; dw_next_row(table, row); is_first = row->ends_sequence) {
		if (is_first)
			is_live = elf_is_code(dwarf->main->elf, row->address);
		if (is_live && !row->ends_sequence)
			return true;
		*starts_sequence = true;
	}
	return false;
}

/* Notes where the unit's program can be resumed, so that each function decodes only its part. */
static void index_rows(struct dwarf *dwarf, struct dw_unit *unit)
{
	struct dw_row row = {0};
	struct row_run *run = NULL;
	bool starts_sequence;

	dwarf->row_runs.count = 0;
	if (!dw_line_table(unit, &dwarf->line_table))
		return;
	while (next_live_row(dwarf, &dwarf->line_table, &row, &starts_sequence)) {
		if (!run || starts_sequence || (run->count >= RUN_ROWS && !row.view)) {
			run = vector_add(&dwarf->row_runs);
			run->first = row;
		}
		run->last_address = row.address;
		run->count++;
	}
	vector_sort(&dwarf->row_runs, by_leading_64);
}

/*
 * Each statement of a macro has a row, and the instruction after them has another. Those that only
 * repeat the row before are a third of all, and are left out unless an inlined copy starts there.
 */
static bool is_repeat(const struct function *function, const struct row *row)
{
	const struct row *before = row - 1;

	if (before->at.address != row->at.address || before->source.line != row->source.line ||
	    before->source.file != row->source.file || row->is_statement > before->is_statement ||
	    row->ends_prologue)
		return false;
	for_each (scope, &function->scopes)
		if (scope->declared.line == row->source.line &&
		    !moment_compare(scope->entry, row->at))
			return false;
	return true;
}

static void load_run(struct dwarf *dwarf, const struct row_run *run, const struct range *range,
                     struct function *function)
{
	struct dw_row row = run->first;

	for (size_t i = 0; i < run->count && row.address < range->end;
	     i++, dw_next_row(&dwarf->line_table, &row)) {
		struct moment at = {row.address, row.view};

		if (at.address < range->start ||
		    (function->rows.count && at.address < vector_last(&function->rows)->at.address))
			continue;
		/* The function before may have rows at its very end; ours count from 0 again. */
		while (function->rows.count &&
		       moment_compare(vector_last(&function->rows)->at, at) >= 0)
			function->rows.count--;
		*vector_add(&function->rows) = (struct row){
		        at,
		        {dwarf_file_path(dwarf, dwarf->line_table.unit, row.file), row.line},
		        row.is_statement,
		        row.ends_prologue,
		};
		if (function->rows.count > 1 && is_repeat(function, vector_last(&function->rows)))
			function->rows.count--;
	}
}

void dwarf_load_rows(struct dwarf *dwarf, struct dw_unit *unit, struct function *function)
{
	if (dwarf->line_table.unit !=
	    (CONFIG_SPLIT_DWARF && unit->skeleton ? unit->skeleton : unit))
		index_rows(dwarf, unit);
	for_each (range, &function->scopes.items->ranges)
		for_each (run, &dwarf->row_runs)
			if (run->first.address < range->end && range->start <= run->last_address)
				load_run(dwarf, run, range, function);
}

bool dwarf_find_line(struct dwarf *dwarf, struct dw_unit *unit, uint64_t address,
                     struct source_line *line)
{
	struct dw_row row = {0}, before = {.ends_sequence = true};
	struct dw_line_table table;

	for (bool has_table = dw_line_table(unit, &table); has_table && dw_next_row(&table, &row);
	     before = row) {
		if (!before.ends_sequence && before.address <= address && address < row.address) {
			*line = (struct source_line){dwarf_file_path(dwarf, unit, before.file),
			                             before.line};
			return line->file;
		}
	}
	return false;
}

/* Where a table holds its files' names itself, one search rules out most units. */
static bool may_list_name(const struct dw_line_table *table, const char *name)
{
	struct dw_cursor header = table->paths;
	struct dw_path path = {0};

	while (dw_next_path(table, &path))
		if (path.is_file)
			return path.name.section != header.section || !*name ||
			       dw_find(&header, name, strlen(name) + 1);
	return false;
}

/* Most files are ruled out by their last component, before their paths are put together. */
static bool lists_file(struct dwarf *dwarf, const struct dw_line_table *table, const char *pattern)
{
	const char *last = is_glob(pattern) ? "" : base_name(pattern);
	struct dw_unit *unit = table->unit;
	bool found = false;

	if (!may_list_name(table, last))
		return false;

	struct path_table *paths = read_paths(dwarf, unit);

	for_each (file, &paths->files) {
		struct dw_cursor name = file->name;
		size_t index = (size_t)(file - paths->files.items);

		file->is_wanted = name.section && has_suffix(dw_string(&name), last) &&
		                  path_matches(pattern, dwarf_file_path(dwarf, unit, index));
		found |= file->is_wanted;
	}
	return found;
}

void dwarf_find_rows(struct dwarf *dwarf, struct dw_unit *unit, const struct query *query,
                     struct ranges *found)
{
	struct dw_line_table table;
	struct dw_row row = {0};
	bool starts_sequence;

	if (!dw_line_table(unit, &table) || !lists_file(dwarf, &table, query->file))
		return;

	const struct paths *files = &read_paths(dwarf, unit)->files;
	bool continues = false;

	while (next_live_row(dwarf, &table, &row, &starts_sequence)) {
		bool is_wanted = row.file < files->count && files->items[row.file].is_wanted &&
		                 row.line >= query->first_line &&
		                 row.line <= last_line_searched(query);

		if (is_wanted && (!continues || starts_sequence))
			vector_add(found)->start = row.address;
		if (is_wanted)
			vector_last(found)->end = row.address + 1;
		continues = is_wanted;
	}
}
