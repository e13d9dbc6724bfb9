/* The kernel's reasons to refuse every probe in a function, as its file shows them. */
#include "core/code/tables.h"
#include "core/elf/elf.h"

enum {
	LONGEST_BLACKLIST = 1 << 20,
	SEARCH_WINDOW = 1 << 15,
};

struct barriers {
	struct ranges blacklist;
	struct range text, init;
	bool knows_notrace_rule, refuses_notrace;
};

static const struct table_names blacklist_table = {"_kprobe_blacklist", "__start_kprobe_blacklist",
                                                   "__stop_kprobe_blacklist"};
static const struct table_names init_text = {".init.text", "__init_begin", "__init_end"};
static const struct table_names lasting_text = {"", "_stext", "_etext"};

/* Each NAME is between __NAME_text_start and __NAME_text_end; in a module, it is .NAME.text. */
static const char *const blacklisted_areas[] = {
        "kprobes", "noinstr", "entry", "irqentry", "idmap", "hyp", "hyp_idmap",
};

static void read_blacklist(const struct code *code, struct ranges *blacklist)
{
	struct image *image = code->image;
	struct range table = find_table(code, &blacklist_table);
	size_t word_size = image->arch->word_size;
	size_t size = table.end - table.start <= LONGEST_BLACKLIST
	                      ? (size_t)(table.end - table.start)
	                      : 0;
	uint8_t *entries = allocate(size + 1);

	if (size && !image->ops->read(image, table.start, entries, size))
		size = 0;
	for (size_t i = 0; i + word_size <= size; i += word_size) {
		uint64_t address = load_integer(entries + i, word_size, image->big_endian);

		/* The lower byte is the start of a Thumb function. */
		*vector_add(blacklist) = (struct range){address & ~1ULL, address + 1};
	}
	for (size_t i = 0; i < COUNT_OF(blacklisted_areas); i++) {
		const char *name = blacklisted_areas[i];
		struct table_names area = {format(".%s.text", name),
		                           format("__%s_text_start", name),
		                           format("__%s_text_end", name)};

		*vector_add(blacklist) = find_table(code, &area);
	}
}

static struct barriers *barriers_of(const struct code *code)
{
	struct barriers *barriers = code->tables->barriers;

	if (!barriers) {
		barriers = code->tables->barriers = allocate(sizeof(*barriers));
		read_blacklist(code, &barriers->blacklist);
		barriers->init = find_table(code, &init_text);
		barriers->text = find_table(code, &lasting_text);
	}
	return barriers;
}

static bool section_has_text(struct section *section, const char *text)
{
	char window[SEARCH_WINDOW];
	size_t length = strlen(text);

	for (uint64_t offset = 0; section && offset < section->size;
	     offset += sizeof(window) - length) {
		uint64_t left = section->size - offset;
		size_t size = left < sizeof(window) ? (size_t)left : sizeof(window);

		if (!section_read(section, offset, window, size))
			break;
		/* memmem() would cost 650 bytes. */
		for (const char *at = window;
		     (at = memchr(at, *text, size - (size_t)(at - window))); at++)
			if ((size_t)(at - window) + length <= size && !memcmp(at, text, length))
				return true;
	}
	return false;
}

/*
 * The rule came with 4.19, needs DYNAMIC_FTRACE and is lifted by KPROBE_EVENTS_ON_NOTRACE: its
 * message is in a kernel just when it applies. A module with ftrace sites is taken to be under it.
 */
static bool refuses_notrace(const struct code *code, struct barriers *barriers)
{
	if (!barriers->knows_notrace_rule) {
		barriers->knows_notrace_rule = true;
		if (code->image->kind == IMAGE_KERNEL)
			barriers->refuses_notrace =
			        landmark(code, "__start_mcount_loc") &&
			        section_has_text(elf_section(code->elf, ".rodata"),
			                         "Could not probe notrace");
		else
			barriers->refuses_notrace =
			        elf_section(code->elf, "__mcount_loc") ||
			        elf_section(code->elf, "__patchable_function_entries");
	}
	return barriers->refuses_notrace;
}

static bool is_blacklisted(const struct barriers *barriers, uint64_t address)
{
	for_each (range, &barriers->blacklist)
		if (range_holds(*range, address))
			return true;
	return false;
}

/* The kernel judges NAME.cold, NAME.part.0 and the like by NAME too. */
static struct symbol origin_of(const struct code *code, const struct symbol *function)
{
	const char *dot = strchr(function->name, '.');
	struct symbol origin;

	return dot && image_symbol(code->image,
	                           copy_string(function->name, (size_t)(dot - function->name)),
	                           &origin)
	               ? origin
	               : *function;
}

enum barrier code_barrier(struct code *code, const struct symbol *function)
{
	if (code->image->kind == IMAGE_PROGRAM || !tables_of(code))
		return BARRIER_NONE;

	struct barriers *barriers = barriers_of(code);
	const struct section *section = elf_section_at(code->elf, function->address);
	struct symbol origin = origin_of(code, function);
	bool is_init = range_holds(barriers->init, function->address);

	if (code->image->kind == IMAGE_KERNEL && section && same(section->name, ".exit.text"))
		return BARRIER_EXIT;
	if (is_blacklisted(barriers, function->address) ||
	    is_blacklisted(barriers, origin.address) ||
	    (barriers->text.start && !is_init && !range_holds(barriers->text, function->address)))
		return BARRIER_BLACKLISTED;
	if (!has_ftrace_site(code, function) && !has_ftrace_site(code, &origin) &&
	    refuses_notrace(code, barriers))
		return BARRIER_NOTRACE;
	return is_init ? BARRIER_INIT : BARRIER_NONE;
}
