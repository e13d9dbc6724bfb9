#include "core/trace/mappings.h"

#include "core/events/catalog.h"

enum {
	MAX_CHANGES = 1024,  /* the oldest are forgotten */
	MAX_PROGRAMS = 1024, /* later ones are not known */
};

/* A process mapped a program, or began as a copy of its parent. */
struct change {
	uint32_t process, parent;
	struct program *program;
	uint64_t start, size, file_offset;
};

static struct {
	size_t change_count, program_count;
	struct program *programs;
	struct change changes[MAX_CHANGES];
} history;

static struct change *add_change(uint32_t process, uint32_t parent)
{
	struct change *change = &history.changes[history.change_count++ % MAX_CHANGES];

	change->process = process;
	change->parent = parent;
	return change;
}

static struct change *add_mapping(const struct mapping *mapping, const char *path)
{
	struct change *change = add_change(mapping->process, 0);
	struct program *program = history.programs;

	while (program && !(program->inode == mapping->inode && same(program->path, path)))
		program = program->next;
	if (!program && history.program_count < MAX_PROGRAMS) {
		program = allocate(sizeof(*program));
		program->path = duplicate(path);
		program->inode = mapping->inode;
		program->next = history.programs;
		history.programs = program;
		history.program_count++;
	}
	change->program = program;
	change->start = mapping->start;
	change->size = mapping->size;
	change->file_offset = mapping->file_offset;
	return change;
}

void mappings_follow(const struct record *record)
{
	const struct mapping *mapping = (const void *)record->payload.start;
	const struct fork *fork = (const void *)record->payload.start;

	if (record->kind == RECORD_MAPPING)
		add_mapping(mapping, (const char *)(mapping + 1));
	else if (fork->process != fork->parent) /* or else it is a new thread */
		add_change(fork->process, fork->parent);
}

static const struct change *find_in_history(uint32_t process, uint64_t address)
{
	for (size_t age = 1; age <= MAX_CHANGES; age++) {
		const struct change *change =
		        &history.changes[(history.change_count - age) % MAX_CHANGES];

		if (change->process != process)
			continue;
		if (change->parent)
			process = change->parent;
		else if (address - change->start < change->size)
			return change;
	}
	return NULL;
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
static const struct change *find_in_proc(uint32_t process, uint64_t address)
{
	char *maps = read_kernel_file("/proc/%" PRIu32 "/maps", process);
	struct mapping mapping;

	for (char *line; (line = next_line(&maps));) {
		const char *dash = scan_number(line, 16, &mapping.start), *words[5];
		uint64_t end;

		if (!dash || !scan_number(dash + 1, 16, &end) || address < mapping.start ||
		    address >= end)
			continue;
		for (size_t i = 0; i < COUNT_OF(words); i++)
			if (!(words[i] = next_word(&line)))
				return NULL;
		mapping.process = process;
		mapping.size = end - mapping.start;
		scan_number(words[2], 16, &mapping.file_offset);
		scan_number(words[4], 10, &mapping.inode);
		if (strchr(words[1], 'x'))
			return add_mapping(&mapping, line + strspn(line, " "));
	}
	return NULL;
}

struct program *program_at(uint32_t process, uint64_t *address)
{
	const struct change *change = find_in_history(process, *address);

	if (!change && !(change = find_in_proc(process, *address)))
		return NULL;
	*address += change->file_offset - change->start;
	return change->program;
}
