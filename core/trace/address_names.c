#include "core/trace/address_names.h"

#include <sys/stat.h>

#include "core/image/lookup.h"
#include "core/kernel/running.h"
#include "core/trace/mappings.h"

enum {
	MAX_OPEN_PROGRAMS = 64, /* later ones show addresses */
	CACHE_BITS = 12,
	/* A return address less this lies in the call, also with a Thumb bit. */
	CALL_REACH = 2,
};

struct lookup {
	struct place place;
	struct program *program; /* NULL for the kernel */
	enum place_kind kind;
	uint64_t address; /* in a program, the file offset */
};

static struct target_request debug_files;
static uint64_t running_start; /* the kernel's KERNEL_ANCHOR */

void places_use(const struct target_request *target)
{
	debug_files = *target;
	debug_files.program = debug_files.namespace_pid = NULL;
	debug_files.is_live = true;
}

void places_load_kernel(void)
{
	struct image *kernel = running_image_open(NULL);

	if (kernel && !running_start)
		image_address(kernel, KERNEL_ANCHOR, &running_start);
}

/* A broken chain of frames is no reason for notes about debug information. */
static struct source *open_quietly(const struct target_request *request, const char *module)
{
	enum verbosity usual = verbosity;

	verbosity = usual == VERBOSE ? usual : QUIET;
	struct source *source = target_open_module(request, module);

	verbosity = usual;
	if (!source)
		detail("%s", failure());
	return source;
}

/* The path may by now, or in this mount namespace, name another file. */
static struct source *source_of(struct program *program)
{
	static size_t open_count;
	struct stat status;

	if (!program->is_tried && open_count < MAX_OPEN_PROGRAMS &&
	    stat(program->path, &status) == 0 && status.st_ino == program->inode) {
		program->source =
		        open_quietly(&(struct target_request){.program = program->path}, NULL);
		open_count++;
	}
	program->is_tried = true;
	return program->source;
}

/* The kernel's or a module's source, if it has lines. Each is sought once. */
static struct source *lines_of(const char *module)
{
	static struct strings lacking;

	if (strings_have(&lacking, module))
		return NULL;
	struct source *source = open_quietly(&debug_files, module);

	if (source && !source->lacks_lines)
		return source;
	strings_add(&lacking, module);
	return NULL;
}

/* A file's addresses differ from the running ones by KASLR, or by where a module was put. */
static struct source *move_to_file(const struct symbol *running, uint64_t *address)
{
	static uint64_t linked_start;
	struct source *source = lines_of(running->module);
	struct symbol linked;

	if (source && running->module &&
	    image_count_symbols(source->image, running->name, &linked) == 1)
		*address += linked.address - running->address;
	else if (source && !running->module && running_start &&
	         (linked_start || image_address(source->image, KERNEL_ANCHOR, &linked_start)))
		*address += linked_start - running_start;
	else
		return NULL;
	return source;
}

static void add_line(struct source *source, uint64_t address, struct place *place)
{
	struct function function = {0};
	const struct row *row = function_load_at(source, address, &function)
	                                ? function_row_at(&function, address)
	                                : NULL;

	if (row && row->source.file && row->source.line) {
		place->file = function_file_name(&function, row->source.file);
		place->line = row->source.line;
	}
	function_release(&function);
}

static void look_up(struct lookup *lookup)
{
	struct place *place = &lookup->place;
	struct source *source = NULL;
	struct image *image;
	uint64_t address = lookup->address;
	uint32_t back = lookup->kind == PLACE_CALLER ? CALL_REACH : 0;
	struct symbol symbol;

	if (lookup->program) {
		place->object = base_name(lookup->program->path);
		source = source_of(lookup->program);
		if (!source || !source->image->ops->address_of(source->image, address, &address))
			return;
		image = source->image;
	} else {
		places_load_kernel();
		image = running_image_open(NULL);
	}
	address -= back;
	if (!image || !image->ops->symbol_at(image, address, &symbol))
		return;
	place->symbol = symbol.name;
	place->offset = ((uint32_t)(address - symbol.address) + back) & ~(uint32_t)symbol.is_thumb;
	if (!source)
		place->object = symbol.module;
	if (lookup->kind == PLACE_POINTER)
		return;
	if (!source)
		source = move_to_file(&symbol, &address);
	if (source && !source->lacks_lines)
		add_line(source, address, place);
}

const struct place *place_of(enum space space, uint32_t process, uint64_t address,
                             enum place_kind kind)
{
	static struct lookup *cache;
	static struct place nowhere;
	struct program *program = NULL;

	if (!address || (space == USER_SPACE && !(program = program_at(process, &address))))
		return &nowhere;
	if (!cache)
		cache = allocate(sizeof(*cache) << CACHE_BITS);

	/* Either of two slots will do, so that two busy addresses do not take turns. */
	uint32_t hash = ((uint32_t)address + kind) * 0x9e3779b1U;
	struct lookup *slots = &cache[hash >> (32 - CACHE_BITS) & ~1U];

	for (struct lookup *slot = slots; slot < slots + 2; slot++)
		if (slot->address == address && slot->program == program && slot->kind == kind)
			return &slot->place;
	slots[1] = slots[0];
	*slots = (struct lookup){.program = program, .kind = kind, .address = address};
	look_up(slots);
	return &slots->place;
}
