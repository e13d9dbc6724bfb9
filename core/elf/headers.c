/* The file header, the program headers and the section headers. */
#include "core/elf/internal.h"

enum {
	MAX_SECTION_NAMES = 16 << 20,
	/* Away from 0, which debug information uses for code that was discarded. */
	FIRST_ADDRESS = 0x10000,
	/* Keeps the low bits of addresses meaningful, and one section's end out of the next. */
	SECTION_SPACING = 64,
	MAX_RELOCATABLE_SIZE = 1 << 30,
};

union file_header {
	Elf32_Ehdr narrow;
	Elf64_Ehdr wide;
};

union program_header {
	Elf32_Phdr narrow;
	Elf64_Phdr wide;
};

union section_header {
	Elf32_Shdr narrow;
	Elf64_Shdr wide;
};

union compression_header {
	Elf32_Chdr narrow;
	Elf64_Chdr wide;
};

#define RECORD_SIZE(elf, record) (is_wide(elf) ? sizeof((record)->wide) : sizeof((record)->narrow))
/* Reads record `number` of the table at `offset`. */
#define read_header(elf, type, offset, number, record)                               \
	read_record(elf, type, (offset) + (number)*RECORD_SIZE(elf, record), record, \
	            RECORD_SIZE(elf, record))

/* Each type is a constant once these are inlined, so a static build links only those converters. */
__attribute__((flatten)) static void swap_if(Elf_Type wanted, Elf_Type type, bool wide,
                                             void *records, size_t size)
{
	Elf_Data data = {
	        .d_buf = records, .d_type = wanted, .d_version = EV_CURRENT, .d_size = size};
	unsigned order = HOST_IS_BIG_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB;

	if (type == wanted && wide)
		elf64_xlatetom(&data, &data, order);
	else if (type == wanted)
		elf32_xlatetom(&data, &data, order);
}

__attribute__((flatten)) void elf_convert(const struct elf *elf, Elf_Type type, void *records,
                                          size_t size)
{
	bool wide = is_wide(elf);

	if (!CONFIG_BYTE_SWAP || elf->big_endian == HOST_IS_BIG_ENDIAN)
		return;
	/* Older releases of libelf convert nothing until they are told the version. */
	elf_version(EV_CURRENT);
	swap_if(ELF_T_EHDR, type, wide, records, size);
	swap_if(ELF_T_PHDR, type, wide, records, size);
	swap_if(ELF_T_SHDR, type, wide, records, size);
	swap_if(ELF_T_CHDR, type, wide, records, size);
	swap_if(ELF_T_SYM, type, wide, records, size);
	swap_if(ELF_T_REL, type, wide, records, size);
	swap_if(ELF_T_RELA, type, wide, records, size);
}

void record_elf_damage(const struct elf *elf, const char *what)
{
	record_failure("%s is damaged (%s); copy or build it again", elf->path, what);
}

static bool lies_in_file(const struct elf *elf, uint64_t offset, uint64_t size)
{
	return (offset <= elf->file.size && size <= elf->file.size - offset) ||
	       fail("%s is truncated; copy it again", elf->path);
}

static bool read_record(struct elf *elf, Elf_Type type, uint64_t offset, void *record, size_t size)
{
	if (!lies_in_file(elf, offset, size) || !file_read(&elf->file, offset, record, size))
		return false;
	elf_convert(elf, type, record, size);
	return true;
}

/* sstrip leaves no section headers, yet the code and the build-id are still there. */
static bool add_stand_in(struct elf *elf, const struct segment *segment, bool is_note, bool is_code)
{
	elf->sections.items[elf->sections.count++] = (struct section){
	        .elf = elf,
	        .name = "",
	        .address = segment->address,
	        .size = segment->size,
	        .is_allocated = true,
	        .is_code = is_code,
	        .has_contents = true,
	        .type = is_note ? SHT_NOTE : SHT_PROGBITS,
	        .offset = segment->offset,
	};
	return lies_in_file(elf, segment->offset, segment->size);
}

static bool read_segments(struct elf *elf, uint64_t offset, size_t count, bool as_sections)
{
	elf->segments.items = arena_allocate(&elf->arena, count * sizeof(struct segment));
	for (size_t i = 0; i < count; i++) {
		union program_header header;

		if (!read_header(elf, ELF_T_PHDR, offset, i, &header))
			return false;

		uint32_t type = RECORD_FIELD(elf, &header, p_type);
		struct segment segment = {RECORD_FIELD(elf, &header, p_vaddr),
		                          RECORD_FIELD(elf, &header, p_offset),
		                          RECORD_FIELD(elf, &header, p_filesz)};

		if (type == PT_LOAD)
			elf->segments.items[elf->segments.count++] = segment;
		if (as_sections && (type == PT_LOAD || type == PT_NOTE) &&
		    !add_stand_in(elf, &segment, type == PT_NOTE,
		                  RECORD_FIELD(elf, &header, p_flags) & PF_X))
			return false;
	}
	return true;
}

static bool read_compression(struct section *section, bool is_flagged)
{
	struct elf *elf = section->elf;
	const char *old_style = after_prefix(section->name, ".zdebug");
	union compression_header header;
	size_t size = RECORD_SIZE(elf, &header);

	if (is_flagged) {
		if (!read_header(elf, ELF_T_CHDR, section->offset, 0, &header))
			return false;
		section->compression = RECORD_FIELD(elf, &header, ch_type);
		section->size = RECORD_FIELD(elf, &header, ch_size);
	} else if (old_style) {
		char start[12]; /* "ZLIB" and the size */

		size = sizeof(start);
		if (!file_read(&elf->file, section->offset, start, size))
			return false;
		section->name = format(".debug%s", old_style);
		section->compression = COMPRESSION_ZLIB;
		section->size = load_integer(start + 4, 8, true);
	} else {
		return true;
	}
	if (section->stored_size < size || section->compression == COMPRESSION_NONE)
		return elf_damaged(elf, section->name);
	section->offset += size;
	section->stored_size -= size;
	return true;
}

static bool fill_section(struct section *section, const union section_header *header)
{
	struct elf *elf = section->elf;
	uint64_t flags = RECORD_FIELD(elf, header, sh_flags);

	section->type = RECORD_FIELD(elf, header, sh_type);
	section->link = RECORD_FIELD(elf, header, sh_link);
	section->info = RECORD_FIELD(elf, header, sh_info);
	section->offset = RECORD_FIELD(elf, header, sh_offset);
	section->size = section->stored_size = RECORD_FIELD(elf, header, sh_size);
	/* A thread-local section is only a pattern, and its addresses overlap others'. */
	section->is_allocated = (flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC;
	section->is_code = section->is_allocated && (flags & SHF_EXECINSTR);
	section->has_contents =
	        section->size && section->type != SHT_NOBITS && section->type != SHT_NULL;

	if (!CONFIG_MODULES || !elf->is_relocatable) {
		section->address = RECORD_FIELD(elf, header, sh_addr);
	} else if (section->is_allocated) {
		if (section->size > MAX_RELOCATABLE_SIZE ||
		    elf->imports_start > MAX_RELOCATABLE_SIZE)
			return elf_damaged(elf, "over 1 GiB of code and data");
		section->address = elf->imports_start;
		elf->imports_start += (uint32_t)align_up(section->size + 1, SECTION_SPACING);
	}
	if (!section->has_contents)
		return true;
	return lies_in_file(elf, section->offset, section->size) &&
	       (!CONFIG_DWARF || read_compression(section, flags & SHF_COMPRESSED));
}

static bool read_sections(struct elf *elf, uint64_t offset, size_t count, size_t names_number)
{
	union section_header header;

	if (!read_header(elf, ELF_T_SHDR, offset, names_number, &header))
		return false;

	uint64_t names_size = RECORD_FIELD(elf, &header, sh_size);

	if (names_number >= count || names_size > MAX_SECTION_NAMES)
		return elf_damaged(elf, "section names");

	char *names = arena_allocate(&elf->arena, (size_t)names_size + 1);

	if (!file_read(&elf->file, RECORD_FIELD(elf, &header, sh_offset), names,
	               (size_t)names_size))
		return false;
	elf->imports_start = FIRST_ADDRESS;
	for (size_t i = 0; i < count; i++) {
		if (!read_header(elf, ELF_T_SHDR, offset, i, &header))
			return false;

		uint32_t name = RECORD_FIELD(elf, &header, sh_name);
		struct section *section = &elf->sections.items[elf->sections.count++];

		section->elf = elf;
		section->name = name < names_size ? names + name : "";
		if (!fill_section(section, &header))
			return false;
	}
	return true;
}

bool elf_read_headers(struct elf *elf)
{
	union file_header header;

	if (!CONFIG_BYTE_SWAP && elf->big_endian != HOST_IS_BIG_ENDIAN)
		return fail("%s has the other byte order; use the full build", elf->path);
	if (!read_header(elf, ELF_T_EHDR, 0, 0, &header))
		return false;

	/* These two come before any member whose size depends on the class. */
	uint16_t type = header.narrow.e_type, machine = header.narrow.e_machine;
	uint64_t sections_offset = RECORD_FIELD(elf, &header, e_shoff);
	size_t sections = RECORD_FIELD(elf, &header, e_shnum);
	size_t segments = RECORD_FIELD(elf, &header, e_phnum);

	elf->arch = arch_find(machine, elf->is_wide ? 8 : 4);
	if (!elf->arch)
		return fail("%s: %s", elf->path, failure());
	if (type != ET_REL && type != ET_EXEC && type != ET_DYN)
		return fail("%s is not a kernel, a module, a program or a library", elf->path);
	if (sections_offset && !sections)
		return fail("%s has more than %d sections, which is the limit", elf->path,
		            SHN_LORESERVE - 1);
	elf->is_relocatable = type == ET_REL;
	elf->is_position_independent = type != ET_EXEC;
	elf->flags = RECORD_FIELD(elf, &header, e_flags);
	elf->has_big_endian_code =
	        elf->big_endian && machine == EM_ARM && !(elf->flags & EF_ARM_BE8);
	elf->sections.items = arena_allocate(&elf->arena, (sections ? sections : segments) *
	                                                          sizeof(struct section));
	return read_segments(elf, RECORD_FIELD(elf, &header, e_phoff), segments, !sections) &&
	       (!sections || read_sections(elf, sections_offset, sections,
	                                   RECORD_FIELD(elf, &header, e_shstrndx)));
}
