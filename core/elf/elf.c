/* Opening an ELF file, or saying what the file is instead. */
#include "core/elf/internal.h"
#include "core/elf/notes.h"

enum {
	START_SIZE = 0x208 /* reaches the last of the signatures */
};

static bool is_boot_image(const char *start)
{
	static const struct {
		uint16_t offset;
		unsigned char bytes[4];
	} signatures[] = {
	        {0x00, {0x27, 0x05, 0x19, 0x56}}, /* U-Boot's uImage */
	        {0x00, {0xd0, 0x0d, 0xfe, 0xed}}, /* and its FIT */
	        {0x04, {'z', 'i', 'm', 'g'}},     /* EFI zboot */
	        {0x24, {0x18, 0x28, 0x6f, 0x01}}, /* arm zImage */
	        {0x38, {'A', 'R', 'M', 0x64}},    /* arm64 Image */
	        {0x38, {'R', 'S', 'C', 0x05}},    /* riscv Image */
	        {0x202, {'H', 'd', 'r', 'S'}},    /* x86 bzImage */
	};

	for (size_t i = 0; i < COUNT_OF(signatures); i++)
		if (!memcmp(start + signatures[i].offset, signatures[i].bytes, 4))
			return true;
	return false;
}

/* Leaves elf->file on the ELF bytes, which may first need decompressing. */
static bool identify(struct elf *elf, bool may_decompress)
{
	char start[START_SIZE] = {0};
	struct file packed = elf->file;

	if (!file_read(&packed, 0, start,
	               packed.size < START_SIZE ? (size_t)packed.size : START_SIZE))
		return false;
	if (!memcmp(start, ELFMAG, SELFMAG)) {
		elf->is_wide = start[EI_CLASS] == ELFCLASS64;
		elf->big_endian = start[EI_DATA] == ELFDATA2MSB;
		return true;
	}
	if (is_boot_image(start))
		return fail("%s is a boot image, which has no symbols; use the vmlinux that it was "
		            "made from",
		            elf->path);
	if (after_prefix(start, "#!"))
		return fail("%s is a script, not an ELF file; name its interpreter", elf->path);

	const char *program = decompressor_for(start);

	if (!program || !may_decompress)
		return fail("%s is not an ELF file", elf->path);
	if (!CONFIG_ZLIB)
		return fail("%s is compressed; unpack it with %s -d", elf->path, program);
	if (!decompress(program, &packed, 0, packed.size, &elf->file))
		return false;
	file_close(&packed);
	return identify(elf, false);
}

static bool read_build_id(struct elf *elf)
{
	for_each (section, &elf->sections) {
		struct text bytes = {0};

		if (section->type != SHT_NOTE || elf->build_id)
			continue;

		bool loaded = section_load(section, &bytes);

		elf->build_id =
		        notes_build_id((struct notes){bytes.items, bytes.count, elf->big_endian});
		vector_free(&bytes);
		if (!loaded)
			return false;
	}
	return true;
}

/* Takes over the file. */
static struct elf *open_file(const struct file *file)
{
	struct arena arena = {0};
	struct elf *elf = arena_allocate(&arena, sizeof(*elf));

	elf->arena = arena;
	elf->file = *file;
	elf->path = file->path;
	if (!identify(elf, true) || !elf_read_headers(elf) || !read_build_id(elf)) {
		elf_close(elf);
		return NULL;
	}
	if (CONFIG_MODULES || CONFIG_DECODE)
		relocations_attach(elf);
	return elf;
}

struct elf *elf_open(const char *path)
{
	struct file file;

	return file_open(&file, duplicate(path)) ? open_file(&file) : NULL;
}

struct elf *elf_open_embedded(struct section *section)
{
	struct file file;

	if (!decompress("xz", &section->elf->file, section->offset, section->stored_size, &file))
		return NULL;
	return open_file(&file);
}

void elf_close(struct elf *elf)
{
	struct arena arena = elf->arena;

	for_each (section, &elf->sections) {
		if (CONFIG_ZLIB && section->inflater)
			inflater_release(section->inflater);
		if (CONFIG_ZLIB && section->unpacked)
			file_close(section->unpacked);
		if ((CONFIG_MODULES || CONFIG_DECODE) && section->relocations)
			relocations_release(section->relocations);
	}
	file_close(&elf->file);
	arena_release(&arena);
}
