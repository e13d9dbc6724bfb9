/* Finding sections and reading them. */
#include "core/elf/internal.h"

enum {
	MAX_LOADED_SIZE = 16 << 20
};

static struct section *find_from(struct elf *elf, size_t number, const char *name)
{
	for (; number < elf->sections.count; number++) {
		struct section *section = &elf->sections.items[number];

		if (section->has_contents && same(section->name, name))
			return section;
	}
	return NULL;
}

struct section *elf_section(struct elf *elf, const char *name)
{
	return find_from(elf, 0, name);
}

struct section *section_next_namesake(struct section *section)
{
	struct elf *elf = section->elf;

	return find_from(elf, (size_t)(section - elf->sections.items) + 1, section->name);
}

struct section *elf_section_of_type(struct elf *elf, uint32_t type)
{
	for_each (section, &elf->sections)
		if (section->type == type && section->has_contents)
			return section;
	return NULL;
}

struct section *section_linked(struct section *section)
{
	struct elf *elf = section->elf;

	if (section->link < elf->sections.count)
		return &elf->sections.items[section->link];
	elf_damaged(elf, section->name);
	return NULL;
}

struct section *elf_section_at(struct elf *elf, uint64_t address)
{
	for_each (section, &elf->sections)
		if (section->is_allocated && address - section->address < section->size)
			return section;
	return NULL;
}

bool elf_is_code(struct elf *elf, uint64_t address)
{
	const struct section *section = elf_section_at(elf, address);

	return section && section->is_code;
}

bool elf_file_offset(const struct elf *elf, uint64_t address, uint64_t *offset)
{
	for_each (segment, &elf->segments) {
		*offset = segment->offset + (address - segment->address);
		if (address - segment->address < segment->size)
			return true;
	}
	return fail("%s has nothing at address %#" PRIx64, elf->path, address);
}

bool elf_address_of(const struct elf *elf, uint64_t offset, uint64_t *address)
{
	for_each (segment, &elf->segments) {
		*address = segment->address + (offset - segment->offset);
		if (offset - segment->offset < segment->size)
			return true;
	}
	return fail("%s loads nothing from offset %#" PRIx64, elf->path, offset);
}

static bool read_zstd(struct section *section, uint64_t offset, void *buffer, size_t size)
{
	struct elf *elf = section->elf;
	struct file file;

	if (!section->unpacked) {
		if (!decompress("zstd", &elf->file, section->offset, section->stored_size, &file))
			return false;
		section->unpacked = arena_copy(&elf->arena, &file, sizeof(file));
	}
	if (section->unpacked->size != section->size)
		return elf_damaged(elf, section->name);
	return file_read(section->unpacked, offset, buffer, size);
}

static bool holds(const struct section *section, uint64_t offset, size_t size)
{
	if (section->type == SHT_NOBITS && section->is_code)
		return fail("%s is a debug file, with no code; use the file that it was split from",
		            section->elf->path);
	if (section->has_contents && offset <= section->size && size <= section->size - offset)
		return true;
	return fail("%s has no %zu bytes at offset %#" PRIx64 " of %s", section->elf->path, size,
	            offset, section->name);
}

bool section_read_stored(struct section *section, uint64_t offset, void *buffer, size_t size)
{
	struct elf *elf = section->elf;

	if (!holds(section, offset, size))
		return false;
	if (!CONFIG_DWARF || section->compression == COMPRESSION_NONE)
		return file_read(&elf->file, section->offset + offset, buffer, size);
	if (CONFIG_ZLIB && section->compression == COMPRESSION_ZLIB)
		return inflater_read(section, offset, buffer, size);
	if (CONFIG_ZLIB && section->compression == COMPRESSION_ZSTD)
		return read_zstd(section, offset, buffer, size);
	return fail("this probebox cannot unpack %s of %s; use objcopy --decompress-debug-sections",
	            section->name, elf->path);
}

bool section_read(struct section *section, uint64_t offset, void *buffer, size_t size)
{
	if ((CONFIG_MODULES || CONFIG_DECODE) && section->relocations)
		return holds(section, offset, size) &&
		       relocations_read(section, offset, buffer, size);
	return section_read_stored(section, offset, buffer, size);
}

bool elf_read(struct elf *elf, uint64_t address, void *buffer, size_t size)
{
	struct section *section = elf_section_at(elf, address);

	if (!section)
		return fail("%s has nothing at address %#" PRIx64, elf->path, address);
	return section_read(section, address - section->address, buffer, size);
}

bool section_load(struct section *section, struct text *bytes)
{
	size_t size = (size_t)section->size;

	if (section->size > MAX_LOADED_SIZE)
		return fail("%s of %s is over the limit of 16 MiB", section->name,
		            section->elf->path);

	char *room = text_reserve(bytes, size);

	if (size && !section_read(section, 0, room, size))
		return false;
	room[size] = '\0';
	bytes->count += size;
	return true;
}
