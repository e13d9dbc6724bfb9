/* The kernel takes any definition on trust. These checks stand between it and a wrong build. */
#include <elf.h>

#include "core/binary/elf_image.h"
#include "core/image/lookup.h"
#include "core/kernel/probes.h"
#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"

#define WITH_COMMENTS "use the text of 'probebox add -D' with its comments"

static bool is_same_build(const struct event *event, const char *what, const char *here)
{
	return same(event->identity, here) ||
	       fail("%s:%s was made for another build of %s; make it again from the matching file\n"
	            "  made for: %s\n  here:     %s",
	            event->group, event->name, what, event->identity, here ? here : "no build-id");
}

/* The kernel takes @SYMBOL for the first of that name anywhere, which may not be the module's. */
static bool verify_global(const char *module, const char *name)
{
	const struct symbols *found = image_namesakes(running_image_open(NULL), name);
	bool is_outside = false, may_be_inside = !module_is_loaded(module);

	if (!found)
		return false;
	for_each (symbol, found)
		*(same(symbol->module, module) ? &may_be_inside : &is_outside) = true;
	return !(is_outside && may_be_inside) ||
	       fail("the kernel would read a %s from outside %s; load the module, and give add its "
	            "file and the spec on this machine",
	            name, module);
}

static bool verify_globals(const struct definition *site)
{
	static struct strings verified;

	for_each (field, &site->fields) {
		const char *at = strchr(field->fetch, '@');

		if (!at || is_digit(at[1]))
			continue;
		const char *name = copy_string(at + 1, strcspn(at + 1, "+-)"));

		if (strings_add_new(&verified, format("%s:%s", site->module, name)) &&
		    !verify_global(site->module, name))
			return false;
	}
	return true;
}

static bool verify_kernel_site(const struct event *event, const struct definition *site)
{
	const char *module = site->module;

	if (!event->identity)
		return !event->is_parsed || !running_fears_pushes() ||
		       fail("%s:%s may be on a push or pop, where a probe can crash this Thumb-2 "
		            "kernel; " WITH_COMMENTS,
		            event->group, event->name);
	if (module && site->symbol && !verify_globals(site))
		return false;
	/* Namesakes in several modules can share an event; the identity is the first site's. */
	if (site != event->definitions.items)
		return true;
	if (!sys_is_mounted())
		return false;
	if (module && !module_is_loaded(module)) {
		note("%s is not loaded; %s:%s takes effect when it is, and is right only "
		     "for build %s",
		     module, event->group, event->name, event->identity);
		return true;
	}
	const char *here = running_identity(module);

	return (here || module || proc_is_mounted()) &&
	       is_same_build(event, module ? module : "the kernel", here);
}

/* The kernel puts a breakpoint wherever it is told, and a wrong one corrupts the program. */
static bool verify_instruction(const struct event *event, const struct definition *site,
                               struct image *program)
{
	struct symbol function;
	uint64_t address;

	if (!program->ops->address_of(program, site->offset, &address))
		return false;
	bool is_known =
	        program->ops->symbol_at(program, address, &function) && function.is_function;

	if (is_known && function.is_thumb)
		return fail("the instruction there %s", obstacle_text(OBSTACLE_THUMB));
	/* Whoever recorded the build-id had the symbols that a stripped copy lacks. */
	if (event->identity || (is_known && address == function.address))
		return true;
	if (address % 4 == 0 && program->arch->has_fixed_width &&
	    (is_known || !arch_has_thumb(program->arch)))
		return true;
	if (CONFIG_DECODE && is_known && program->ops->outline) {
		struct range range = {function.address, function.address + function.size};
		struct ranges ranges = {&range, 1, 1};
		struct outline outline = {0};
		bool is_start = program->ops->outline(program, &ranges, &outline) &&
		                outline_step(&outline, address);

		vector_free(&outline);
		if (is_start)
			return true;
	}
	return fail("nothing shows that an instruction starts there; " WITH_COMMENTS);
}

static bool follows_pointers(const struct definition *site)
{
	for_each (field, &site->fields) {
		const char *inner = strchr(field->fetch, '(');

		if (inner && strpbrk(inner + 1, "(@"))
			return true;
	}
	return false;
}

static bool verify_program_site(const struct event *event, const struct definition *site)
{
	static struct image *program;

	if (!program || !same(program->path, site->path)) {
		if (program)
			elf_close(elf_image_of(program)->elf);
		struct elf *file = elf_open(site->path);

		program = file ? elf_image_open(file, NULL, IMAGE_PROGRAM) : NULL;
	}
	if (!program)
		return fail(
		        "%s; the event was made for that path: use --symfs on the host, or keep a "
		        "pack beside its program",
		        failure());
	if (event->identity && !is_same_build(event, site->path, program->identity))
		return false;
	if (!event->is_parsed)
		return true;
	if (!suits_running_cpu(program))
		return false;
	if (HAS_TWO_WIDTHS && program->arch != arch_of_running_kernel() && follows_pointers(site))
		return fail("%s is a 32-bit program, whose pointers this kernel would misread; "
		            "record only what is in registers and on the stack",
		            site->path);
	if (site->is_return && (program->is_go || arch_has_thumb(program->arch)))
		return fail(
		        "a return probe could crash %s, as it does Go programs and Thumb callers; "
		        "'probebox add -D' probes the return instructions instead",
		        site->path);
	return verify_instruction(event, site, program) ||
	       fail("cannot probe %s:0x%" PRIx64 ": %s", site->path, site->offset, failure());
}

bool probe_verify(const struct event *event)
{
	for_each (site, &event->definitions)
		if (!(site->path ? verify_program_site : verify_kernel_site)(event, site))
			return false;
	return true;
}
