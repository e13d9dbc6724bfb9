/* What an ELF file says of itself as a kernel, a module or a program. */
#include "core/binary/elf_image.h"
#include "core/sdt/sdt.h"

enum {
	MAX_KERNEL_TEXT = 1 << 20
};

static bool read_bytes(struct image *image, uint64_t address, void *buffer, size_t size)
{
	return elf_read(elf_image_of(image)->elf, address, buffer, size);
}

/* Asked only of a kernel or a module that has Thumb code. */
static enum thumb_fault thumb_fault_of(struct elf_image *self)
{
	if (!self->knows_thumb_fault)
		self->thumb_fault =
		        CONFIG_MODULES && self->image.kind == IMAGE_MODULE
		                ? thumb_fault_of_release(module_information(self->elf, "vermagic="))
		                : thumb_fault_of_kernel(&self->image);
	self->knows_thumb_fault = true;
	return self->thumb_fault;
}

static bool outline(struct image *image, const struct ranges *ranges, struct outline *steps)
{
	struct elf_image *self = elf_image_of(image);

	return code_outline(&self->code, ranges, steps) &&
	       (!CONFIG_ARCH_ARM || !steps->is_thumb || image->kind == IMAGE_PROGRAM ||
	        thumb_fault_mark(thumb_fault_of(self), image, steps));
}

static enum barrier barrier(struct image *image, const struct symbol *function)
{
	struct elf_image *self = elf_image_of(image);
	char first;

	if (CONFIG_ARCH_ARM && function->is_thumb && image->kind != IMAGE_PROGRAM &&
	    thumb_fault_of(self) &&
	    !(CONFIG_DECODE && function->size && read_bytes(image, function->address, &first, 1)))
		return BARRIER_UNSEEN;
	return CONFIG_DECODE ? code_barrier(&self->code, function) : BARRIER_NONE;
}

/* The contents of a kernel's character array, or NULL. */
static char *read_kernel_text(struct image *kernel, const char *name)
{
	struct symbol symbol;

	if (!image_symbol(kernel, name, &symbol) || symbol.size > MAX_KERNEL_TEXT)
		return NULL;

	char *text = allocate((size_t)symbol.size + 1);

	return read_bytes(kernel, symbol.address, text, (size_t)symbol.size) ? text : NULL;
}

const char *kernel_banner(struct image *kernel)
{
	char *banner = read_kernel_text(kernel, "linux_banner");

	return banner ? next_line(&banner) : NULL;
}

static bool abilities(struct image *image, struct abilities *result)
{
	result->can = CAN_ALL;
	if (image->kind == IMAGE_KERNEL) {
		const char *readme = read_kernel_text(image, "readme_msg");

		result->can = readme ? abilities_in_readme(readme) : CAN_ALL;
		result->can = (result->can & ~(uint32_t)CAN_QUIRKS) | kernel_quirks(image);
	}
	return true;
}

static bool file_offset(struct image *image, uint64_t address, uint64_t *offset)
{
	return elf_file_offset(elf_image_of(image)->elf, address, offset);
}

static bool address_of(struct image *image, uint64_t offset, uint64_t *address)
{
	return elf_address_of(elf_image_of(image)->elf, offset, address);
}

static bool markers(struct image *image, struct markers *found)
{
	return markers_read(elf_image_of(image)->elf, found);
}

static bool section_at(struct image *image, uint64_t address, const char **name, uint64_t *start)
{
	const struct section *section = elf_section_at(elf_image_of(image)->symbol_file, address);

	if (!section)
		return fail("%s has nothing at address %#" PRIx64, image->path, address);
	*name = section->name;
	*start = section->address;
	return true;
}

static const struct image_ops operations = {
        .find = elf_find,
        .next_function = elf_next_function,
        .symbol_at = elf_symbol_at,
        .read = READS_KERNEL_FILES || CONFIG_MODULES ? read_bytes : NULL,
        .outline = CONFIG_DECODE ? outline : NULL,
        .barrier = READS_KERNEL_FILES || CONFIG_MODULES ? barrier : NULL,
        .abilities = READS_KERNEL_FILES ? abilities : NULL,
        .file_offset = file_offset,
        .address_of = address_of,
        .markers = CONFIG_SDT ? markers : NULL,
        .section_at = CONFIG_MODULES ? section_at : NULL,
};

const char *module_information(struct elf *module, const char *key)
{
	struct section *section = elf_section(module, ".modinfo");
	struct text pairs = {0};
	const char *value = NULL;

	if (section && section_load(section, &pairs))
		for (size_t at = 0; !value && at < pairs.count; at += strlen(pairs.items + at) + 1)
			value = after_prefix(pairs.items + at, key);
	value = duplicate(value);
	vector_free(&pairs);
	return value;
}

/*
 * x86's boot code may move any kernel, and arm64's nearly always does, whatever the file's type.
 * On arm and riscv the code that could move it is in the file. Without an MMU, a 64-bit riscv
 * kernel is linked low and runs where it is loaded.
 */
static bool kernel_stays_put(struct image *kernel, struct elf *elf)
{
	struct symbol start, end;

	if (CONFIG_ARCH_ARM && kernel->arch->machine == EM_ARM)
		return !image_symbol(kernel, "kaslr_early_init", &start);
	if (!CONFIG_ARCH_RISCV || kernel->arch->machine != EM_RISCV || !elf->segments.count ||
	    elf->segments.items->address <= INT64_MAX)
		return false;
	return !image_symbol(kernel, "__rela_dyn_start", &start) ||
	       (image_symbol(kernel, "__rela_dyn_end", &end) && start.address == end.address);
}

static bool add_table(struct elf_image *self, struct elf *elf, uint32_t type)
{
	struct section *section = elf_section_of_type(elf, type);

	return !section || table_open(&self->tables[self->table_count++], section);
}

struct image *elf_image_open(struct elf *elf, struct elf *debug_file, enum image_kind kind)
{
	struct elf_image *self = allocate(sizeof(*self));
	struct image *image = &self->image;

	*image = (struct image){
	        .ops = &operations,
	        .kind = kind,
	        .path = elf->path,
	        .arch = elf->arch,
	        .abi_flags = elf->flags,
	        .big_endian = elf->big_endian,
	        .is_fixed = !elf->is_position_independent,
	        .is_go = elf_section(elf, ".go.buildinfo") ||
	                 elf_section(elf, ".note.go.buildid") || elf_section(elf, ".gopclntab"),
	        .identity = elf->build_id,
	};
	self->elf = elf;
	self->symbol_file =
	        debug_file && elf_section_of_type(debug_file, SHT_SYMTAB) ? debug_file : elf;
	self->code = (struct code){.image = image, .elf = elf};
	if ((kind == IMAGE_PROGRAM && !add_table(self, elf, SHT_DYNSYM)) ||
	    !add_table(self, self->symbol_file, SHT_SYMTAB))
		return NULL;
	if (READS_KERNEL_FILES && kind == IMAGE_KERNEL) {
		image->is_fixed = image->is_fixed && kernel_stays_put(image, elf);
		if (!image->identity)
			image->identity = kernel_banner(image);
	}
	if (CONFIG_MODULES && kind == IMAGE_MODULE)
		image->name = module_information(elf, "name=");
	return image;
}

void elf_image_close(struct image *image)
{
	struct elf_image *self = elf_image_of(image);

	while (self->table_count)
		table_close(&self->tables[--self->table_count]);
}
