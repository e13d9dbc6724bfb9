#include "core/trace/symbols.h"

#include <sys/stat.h>

#include "core/base/file.h"
#include "core/image/lookup.h"

enum {
	MAX_MAPPINGS = 1024, /* the oldest are forgotten */
	MAX_PROGRAMS = 64,   /* later ones show addresses */
	CACHE_BITS = 12,
	/* A return address less this lies in the call, also with a Thumb bit. */
	CALL_REACH = 2,
};

/* A program or library, opened when one of its addresses is first named. */
struct program {
	const char *path;
	uint64_t inode;
	bool is_tried;
	struct source *source;
};

struct loaded {
	uint32_t process;
	struct program *program;
	struct range addresses;
	uint64_t file_offset;
};

struct cached_place {
	const struct program *program; /* NULL for the kernel */
	uint64_t address;              /* in a program, the file offset */
	enum place_kind kind;
	struct place place;
};

static struct target_request debug_files;
static struct loaded loads[MAX_MAPPINGS];
static size_t load_count;

void symbols_use(const struct target_request *target)
{
	debug_files = *target;
	debug_files.program = debug_files.namespace_pid = NULL;
	debug_files.is_live = true;
}

static struct program *program_of(const struct mapping *mapping)
{
	static struct program programs[MAX_MAPPINGS];
	static size_t count;

	for (size_t i = 0; i < count; i++)
		if (programs[i].inode == mapping->inode && same(programs[i].path, mapping->path))
			return &programs[i];
	if (count == COUNT_OF(programs))
		return NULL;
	programs[count] = (struct program){format("%s", mapping->path), .inode = mapping->inode};
	return &programs[count++];
}

static const struct loaded *add_load(uint32_t process, const struct mapping *mapping)
{
	struct loaded *load = &loads[load_count++ % MAX_MAPPINGS];

	*load = (struct loaded){process, program_of(mapping), mapping->addresses,
	                        mapping->file_offset};
	return load;
}

static size_t oldest_load(void)
{
	return load_count > MAX_MAPPINGS ? load_count - MAX_MAPPINGS : 0;
}

void symbols_follow(const struct record *record)
{
	if (record->kind == RECORD_MAPPING) {
		add_load(record->process, &record->mapping);
		return;
	}
	if (record->parent == record->process)
		return; /* a new thread */
	for (size_t i = oldest_load(), end = load_count; i < end; i++) {
		struct loaded load = loads[i % MAX_MAPPINGS];

		if (load.process == record->process)
			loads[i % MAX_MAPPINGS].process = 0; /* the number has been reused */
		if (load.process == record->parent) {
			load.process = record->process;
			loads[load_count++ % MAX_MAPPINGS] = load;
		}
	}
}

/* "START-END PERMISSIONS OFFSET DEVICE INODE PATH" */
static bool parse_mapping(char *line, struct mapping *mapping)
{
	char *words[5];

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (!(words[i] = next_word(&line)))
			return false;
	const char *dash = scan_number(words[0], 16, &mapping->addresses.start);

	mapping->path = line + strspn(line, " ");
	return strchr(words[1], 'x') && dash && *dash &&
	       scan_number(dash + 1, 16, &mapping->addresses.end) &&
	       scan_number(words[2], 16, &mapping->file_offset) &&
	       scan_number(words[4], 10, &mapping->inode);
}

static const struct loaded *load_at(uint32_t process, uint64_t address)
{
	static struct text path, maps;
	struct mapping mapping;

	for (size_t i = load_count; i-- > oldest_load();)
		if (loads[i % MAX_MAPPINGS].process == process &&
		    range_holds(loads[i % MAX_MAPPINGS].addresses, address))
			return &loads[i % MAX_MAPPINGS];
	text_cut(&path, 0);
	text_cut(&maps, 0);
	text_add(&path, "/proc/%" PRIu32 "/maps", process);
	if (!read_text(path.items, &maps))
		return NULL;
	for (char *rest = maps.items, *line; (line = next_line(&rest));)
		if (parse_mapping(line, &mapping) && range_holds(mapping.addresses, address))
			return add_load(process, &mapping);
	return NULL;
}

/* A broken chain of frames is no reason for notes about debug information. */
static struct source *open_quietly(const struct target_request *request)
{
	enum verbosity usual = verbosity;

	verbosity = usual == VERBOSE ? usual : QUIET;
	struct source *source = target_open(request);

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

	if (!program->is_tried && open_count < MAX_PROGRAMS && stat(program->path, &status) == 0 &&
	    status.st_ino == program->inode) {
		program->source = open_quietly(&(struct target_request){.program = program->path});
		open_count++;
	}
	program->is_tried = true;
	return program->source;
}

static void add_line(struct source *source, uint64_t address, struct place *place)
{
	struct function function = {0};

	if (source->lacks_lines)
		return;
	const struct row *row = function_load_at(source, address, &function)
	                                ? function_row_at(&function, address)
	                                : NULL;

	if (row && row->source.file && row->source.line) {
		place->file = function_file_name(&function, row->source.file);
		place->line = row->source.line;
	}
	function_release(&function);
}

bool kernel_symbol_address(const char *module, const char *name, uint64_t *address)
{
	struct image *image = running_image_open(module);

	return image && image_address(image, name, address);
}

/* The kernel's or a module's source, if it has lines. Each is sought once. */
static struct source *lines_of(const char *module)
{
	static struct strings lacking;
	struct target_request request = debug_files;

	if (strings_have(&lacking, module))
		return NULL;
	if (!module || !request.module ||
	    !after_prefix(base_name(request.module), format("%s.ko", module)))
		request.module = module;
	struct source *source = open_quietly(&request);

	if (source && !source->lacks_lines)
		return source;
	strings_add(&lacking, module);
	return NULL;
}

/* The file's addresses differ from the running ones by KASLR, or by where a module was put. */
static void add_kernel_line(const struct symbol *running, uint64_t address, struct place *place)
{
	static uint64_t linked_start, running_start;
	struct source *source = lines_of(running->module);
	struct symbol linked;

	if (!source)
		return;
	if (running->module) {
		if (image_count_symbols(source->image, running->name, &linked) == 1)
			add_line(source, address - running->address + linked.address, place);
	} else if (running_start || (image_address(source->image, KERNEL_ANCHOR, &linked_start) &&
	                             kernel_symbol_address(NULL, KERNEL_ANCHOR, &running_start))) {
		add_line(source, address - running_start + linked_start, place);
	}
}

void symbols_load_kernel(void)
{
	uint64_t address;

	kernel_symbol_address(NULL, KERNEL_ANCHOR, &address);
}

static struct place look_up(struct program *program, uint64_t address, enum place_kind kind)
{
	struct source *source = program ? source_of(program) : NULL;
	struct image *image = program ? source ? source->image : NULL : running_image_open(NULL);
	struct place place = {.object = program ? base_name(program->path) : NULL};
	unsigned back = kind == PLACE_CALLER ? CALL_REACH : 0;
	struct symbol symbol;

	if (!image || (program && !image->ops->address_of(image, address, &address)) ||
	    !image->ops->symbol_at(image, address - back, &symbol))
		return place;
	place.symbol = symbol.name;
	place.offset = (uint32_t)(address - symbol.address);
	if (symbol.is_thumb)
		place.offset &= ~1U;
	if (!program)
		place.object = symbol.module;
	if (kind != PLACE_POINTER && program)
		add_line(source, address - back, &place);
	else if (kind != PLACE_POINTER)
		add_kernel_line(&symbol, address - back, &place);
	return place;
}

struct place place_of(enum space space, uint32_t process, uint64_t address, enum place_kind kind)
{
	static struct cached_place cache[1 << CACHE_BITS];
	const struct loaded *load =
	        space == USER_SPACE && address ? load_at(process, address) : NULL;
	struct program *program = load ? load->program : NULL;

	if (!address || (space == USER_SPACE && !program))
		return (struct place){0};
	if (load)
		address += load->file_offset - load->addresses.start;
	/* Either of two neighbouring slots will do, so that two busy addresses do not take turns.
	 */
	struct cached_place *slot =
	        &cache[((uint32_t)address * 0x9e3779b1U >> (32 - CACHE_BITS)) & ~1U];

	for (size_t i = 0; i < 2; i++)
		if (slot[i].address == address && slot[i].program == program &&
		    slot[i].kind == kind)
			return slot[i].place;
	slot[1] = slot[0];
	*slot = (struct cached_place){program, address, kind, look_up(program, address, kind)};
	return slot->place;
}
