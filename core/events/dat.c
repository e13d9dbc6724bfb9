/*
 * The file holds each CPU's pages together, after headers that are known only at the end. So pages
 * wait in a nameless spool beside it.
 */
#include "core/events/dat.h"

#include <unistd.h>

#include "core/events/catalog.h"
#include "core/events/reader.h"
#include "core/events/stack.h"
#include "core/kernel/tracefs.h"

struct dat_cpu {
	struct page page;
	bool has_records;
	uint64_t spooled_size;
};

bool dat_open(struct dat *dat, const char *path)
{
	if (!new_file_open(&dat->file, path))
		return false;
	char *spool_path = format("%s.XXXXXX", path);
	int descriptor = mkstemp(spool_path);

	if (descriptor < 0 || unlink(spool_path) != 0 || !(dat->spool = fdopen(descriptor, "w+")))
		return fail_errno("cannot make a file beside %s", path);
	while (dat->cpus.count < possible_cpus()) {
		struct page *page = &vector_add(&dat->cpus)->page;

		page->bytes = allocate(dat->layout.page_size);
		page_clear(page, &dat->layout);
	}
	stack_formats_load(&dat->layout, dat->stack_formats);
	return true;
}

static void spool_page(struct dat *dat, uint32_t number)
{
	struct dat_cpu *cpu = &dat->cpus.items[number];

	if (!cpu->has_records)
		return;
	fwrite(&number, sizeof(number), 1, dat->spool);
	fwrite(cpu->page.bytes, dat->layout.page_size, 1, dat->spool);
	cpu->spooled_size += dat->layout.page_size;
	cpu->has_records = cpu->page.follows_loss = false;
	page_clear(&cpu->page, &dat->layout);
}

static void append(struct dat *dat, const struct record *record)
{
	struct dat_cpu *cpu = &dat->cpus.items[record->cpu];

	if (!page_append(&cpu->page, &dat->layout, record)) {
		spool_page(dat, record->cpu);
		if (!page_append(&cpu->page, &dat->layout, record)) {
			dat->oversized++;
			return;
		}
	}
	cpu->has_records = true;
}

bool dat_add(struct dat *dat, const struct record *record)
{
	if (record->ends_gap) {
		spool_page(dat, record->cpu);
		dat->cpus.items[record->cpu].page.follows_loss = true;
	}
	append(dat, record);
	for (enum space space = KERNEL_SPACE; record->stacks && space < SPACES; space++) {
		struct record stack = *record;

		if (!record->stacks[space].count || !dat->stack_formats[space].id)
			continue;
		stack_encode(&dat->stack_formats[space], record, &record->stacks[space],
		             &dat->stack);
		stack.payload = (struct bytes){(const uint8_t *)dat->stack.items, dat->stack.count};
		append(dat, &stack);
	}
	return !ferror(dat->spool) || fail_errno("cannot write %s", dat->file.path);
}

static void put_number(const struct dat *dat, size_t size, uint64_t number)
{
	uint8_t bytes[8];

	store_integer(bytes, size, dat->layout.big_endian, number);
	fwrite(bytes, size, 1, dat->file.stream);
}

static void put_name(const struct dat *dat, const char *name)
{
	fwrite(name, strlen(name) + 1, 1, dat->file.stream);
}

/* Copies a file after its size, which the kernel's files do not tell in advance. */
static void put_file(const struct dat *dat, size_t size_of_size, const char *path)
{
	FILE *output = dat->file.stream, *input = path ? fopen(path, "re") : NULL;
	off_t start = ftello(output);
	uint64_t size = 0;
	char block[4096];

	put_number(dat, size_of_size, 0);
	if (!input)
		return;
	for (size_t length; (length = fread(block, 1, sizeof(block), input)); size += length)
		fwrite(block, 1, length, output);
	fclose(input);
	fseeko(output, start, SEEK_SET);
	put_number(dat, size_of_size, size);
	fseeko(output, 0, SEEK_END);
}

static void put_group(const struct dat *dat, const char *group)
{
	struct strings names = {0};

	if (same(group, "ftrace"))
		catalog_list("events/ftrace", "*", &names);
	for_each (event, &dat->events)
		if (same((*event)->group, group))
			strings_add_new(&names, (*event)->name);
	put_number(dat, 4, names.count);
	for_each (name, &names)
		put_file(dat, 8, format("%s/events/%s/%s/format", tracefs_root(), group, *name));
	vector_free(&names);
}

static void put_headers(const struct dat *dat, const struct text *tasks)
{
	static const char *const layout_files[] = {"header_page", "header_event"};
	struct strings groups = {0};
	/* The kernel's symbols take megabytes, so they come only when a record needs them. */
	bool needs_symbols = dat->stack.count;

	put_name(dat, "\027\010\104tracing6");
	put_number(dat, 1, dat->layout.big_endian);
	put_number(dat, 1, dat->layout.word_size);
	put_number(dat, 4, dat->layout.page_size);
	for (size_t i = 0; i < COUNT_OF(layout_files); i++) {
		put_name(dat, layout_files[i]);
		put_file(dat, 8,
		         format("%s/%s/events/%s", tracefs_root(), dat->buffer, layout_files[i]));
	}
	put_group(dat, "ftrace");
	for_each (event, &dat->events) {
		bool is_ftrace = same((*event)->group, "ftrace");

		needs_symbols |= is_ftrace || (*event)->prints_symbols;
		if (!is_ftrace)
			strings_add_new(&groups, (*event)->group);
	}
	put_number(dat, 4, groups.count);
	for_each (group, &groups) {
		put_name(dat, *group);
		put_group(dat, *group);
	}
	vector_free(&groups);
	put_file(dat, 4, needs_symbols ? "/proc/kallsyms" : NULL);
	put_file(dat, 4, format("%s/printk_formats", tracefs_root()));
	put_number(dat, 8, tasks->count);
	fputs(text_string(tasks), dat->file.stream);
	put_number(dat, 4, dat->cpus.count);
	put_name(dat, "flyrecord");
}

static void put_pages(const struct dat *dat)
{
	FILE *output = dat->file.stream;
	uint32_t page_size = dat->layout.page_size, number;
	uint64_t start = align_up((uint64_t)ftello(output) + 16 * dat->cpus.count, page_size);
	uint64_t offset = start;

	for_each (cpu, &dat->cpus) {
		put_number(dat, 8, offset);
		put_number(dat, 8, cpu->spooled_size);
		offset += cpu->spooled_size;
	}
	fwrite(dat->cpus.items->page.bytes, (size_t)(start - (uint64_t)ftello(output)), 1, output);
	for_each (cpu, &dat->cpus) {
		fseeko(dat->spool, 0, SEEK_SET);
		while (cpu->spooled_size && fread(&number, sizeof(number), 1, dat->spool) &&
		       fread(cpu->page.bytes, page_size, 1, dat->spool))
			if (cpu == &dat->cpus.items[number])
				fwrite(cpu->page.bytes, page_size, 1, output);
	}
}

bool dat_finish(struct dat *dat, const struct text *tasks)
{
	for (uint32_t cpu = 0; cpu < dat->cpus.count; cpu++)
		spool_page(dat, cpu);
	if (fflush(dat->spool) == 0) {
		put_headers(dat, tasks);
		put_pages(dat);
	}
	if (ferror(dat->spool))
		return fail_errno("cannot write %s", dat->file.path);
	/* It holds whatever the traced code handled, and the kernel's addresses. */
	return new_file_commit(&dat->file, 0600);
}
