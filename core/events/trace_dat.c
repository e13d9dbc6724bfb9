/*
 * The file holds each CPU's pages together, after headers that are known only at the end. So pages
 * wait in a nameless spool beside it.
 */
#include "core/events/trace_dat.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/events/catalog.h"
#include "core/events/reader.h"
#include "core/events/stack_record.h"
#include "core/kernel/tracefs.h"

struct cpu {
	bool has_records;
	uint32_t page_count;
	struct page page;
};

static struct {
	/* The kernel's symbols take megabytes, so they come only when a record needs them. */
	bool needs_symbols;
	struct new_file file;
	struct new_file spool; /* full pages, each after its CPU's number */
	struct cpu *cpus;
	struct {
		VECTOR_OF(const struct event_format *);
	} events;
	struct strings groups;
	size_t oversized; /* records that were left out, being larger than a page */
} dat;

bool dat_open(const char *path)
{
	if (!new_file_open(&dat.file, path) || !scratch_file_open(&dat.spool, path))
		return false;
	dat.cpus = allocate(possible_cpus() * sizeof(*dat.cpus));
	for (uint32_t cpu = 0; cpu < possible_cpus(); cpu++) {
		dat.cpus[cpu].page.bytes = allocate(kernel_layout.page_size);
		page_clear(&dat.cpus[cpu].page);
	}
	return true;
}

static void spool_page(uint32_t number)
{
	struct cpu *cpu = &dat.cpus[number];

	if (!cpu->has_records)
		return;
	new_file_write(&dat.spool, &number, sizeof(number));
	new_file_write(&dat.spool, cpu->page.bytes, kernel_layout.page_size);
	cpu->page_count++;
	cpu->has_records = cpu->page.follows_loss = false;
	page_clear(&cpu->page);
}

static void append(const struct record *record)
{
	struct cpu *cpu = &dat.cpus[record->cpu];

	while (!page_append(&cpu->page, record)) {
		if (!cpu->has_records) {
			dat.oversized++;
			return;
		}
		spool_page(record->cpu);
	}
	cpu->has_records = true;
}

void dat_mark_loss(uint32_t cpu)
{
	spool_page(cpu);
	dat.cpus[cpu].page.follows_loss = true;
}

bool dat_add(const struct record *record)
{
	static struct text payload;

	append(record);
	for (enum space space = KERNEL_SPACE; record->stacks && space < SPACES; space++) {
		struct record stack = *record;

		if (!record->stacks[space].count || !stack_format(space)->id)
			continue;
		stack_encode(record, space, &payload);
		stack.payload = (struct bytes){(const uint8_t *)payload.items, payload.count};
		append(&stack);
		dat.needs_symbols = true;
	}
	return new_file_is_sound(&dat.spool);
}

void dat_add_format(const struct event_format *event)
{
	bool is_ftrace = same(event->group, "ftrace");

	dat.needs_symbols |= is_ftrace || event->prints_symbols;
	if (is_ftrace || !*event->group)
		return;
	*vector_add(&dat.events) = event;
	strings_add_new(&dat.groups, event->group);
}

static void put_bytes(const void *bytes, size_t size)
{
	new_file_write(&dat.file, bytes, size);
}

static void put_number(size_t size, uint64_t number)
{
	new_file_write_integer(&dat.file, size, records_are_big_endian, number);
}

static void put_32(size_t number)
{
	put_number(4, number);
}

static void put_name(const char *name)
{
	put_bytes(name, strlen(name) + 1);
}

/* Copies a file after its size, which the kernel's files do not tell in advance. */
static void put_file(size_t size_of_size, const char *name)
{
	int input = name ? tracefs_open(name, O_RDONLY) : -1;
	size_t size = 0;
	char block[4096];

	put_number(size_of_size, 0);
	if (input < 0)
		return;
	for (ssize_t length; (length = read(input, block, sizeof(block))) > 0;
	     size += (size_t)length)
		put_bytes(block, (size_t)length);
	close(input);
	dat.file.offset -= size_of_size + size;
	put_number(size_of_size, size);
	dat.file.offset += size;
}

static void put_group(const char *group)
{
	struct strings names = {0};

	if (same(group, "ftrace"))
		catalog_list(group, &names);
	for_each (event, &dat.events)
		if (same((*event)->group, group))
			strings_add(&names, (*event)->name);
	put_32(names.count);
	for_each (name, &names)
		put_file(8, format("%s/%s/%s/format", catalog_folder, group, *name));
	vector_free(&names);
}

static void put_layout_file(const char *buffer, const char *name)
{
	put_name(name);
	put_file(8, format("%s/events/%s", buffer, name));
}

static void put_headers(const char *buffer, const char *tasks)
{
	put_name("\027\010\104tracing6");
	put_bytes((uint8_t[]){records_are_big_endian, (uint8_t)kernel_layout.word_size}, 2);
	put_32(kernel_layout.page_size);
	put_layout_file(buffer, "header_page");
	put_layout_file(buffer, "header_event");
	put_group("ftrace");
	put_32(dat.groups.count);
	for_each (group, &dat.groups) {
		put_name(*group);
		put_group(*group);
	}
	put_file(4, dat.needs_symbols ? "/proc/kallsyms" : NULL);
	put_file(4, "printk_formats");
	put_number(8, strlen(tasks));
	put_bytes(tasks, strlen(tasks));
	put_32(possible_cpus());
	put_name("flyrecord");
}

/* Where each CPU's pages will be. They start at a multiple of their size. */
static void put_page_table(void)
{
	uint32_t page_size = kernel_layout.page_size, cpu_count = possible_cpus();
	size_t table_end = (size_t)dat.file.offset + (size_t)cpu_count * 16;
	size_t padding = -table_end & (page_size - 1);
	uint64_t offset = table_end + padding;

	for (uint32_t cpu = 0; cpu < cpu_count; cpu++) {
		uint64_t size = (uint64_t)dat.cpus[cpu].page_count * page_size;

		put_number(8, offset);
		put_number(8, size);
		offset += size;
	}
	put_bytes(dat.cpus->page.bytes, padding);
}

static bool put_pages(uint32_t number)
{
	struct cpu *cpu = &dat.cpus[number];
	const struct file *spool = &dat.spool.file;
	uint32_t page_size = kernel_layout.page_size, owner;

	for (uint64_t offset = 0; cpu->page_count; offset += sizeof(owner) + page_size) {
		if (!file_read(spool, offset, &owner, sizeof(owner)))
			return false;
		if (owner != number)
			continue;
		if (!file_read(spool, offset + sizeof(owner), cpu->page.bytes, page_size))
			return false;
		put_bytes(cpu->page.bytes, page_size);
		cpu->page_count--;
	}
	return true;
}

bool dat_finish(const char *buffer, const char *tasks)
{
	for (uint32_t cpu = 0; cpu < possible_cpus(); cpu++)
		spool_page(cpu);
	if (dat.oversized)
		tell(QUIET, "left out %zu records that are larger than a page", dat.oversized);
	if (!new_file_is_sound(&dat.spool))
		return false;
	put_headers(buffer, tasks);
	put_page_table();
	for (uint32_t cpu = 0; cpu < possible_cpus(); cpu++)
		if (!put_pages(cpu))
			return false;
	/* It holds whatever the traced code handled, and the kernel's addresses. */
	return new_file_commit(&dat.file, 0600);
}
