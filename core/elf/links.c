/* Other files that an ELF file names: its debug file, and the one that dwz shares among several. */
#include "core/elf/internal.h"

enum {
	SUP_HEADER_SIZE = 3 /* a version, and whether this is the supplementary file */
};

struct link {
	const char *path;
	const char *id;
};

const char *build_id_path(const char *root, const char *build_id, const char *suffix)
{
	return format("%s/usr/lib/debug/.build-id/%.2s/%s%s", root, build_id,
	              build_id + strnlen(build_id, 2), suffix);
}

bool elf_has_checksum(struct elf *elf, uint32_t checksum)
{
	/* zlib's crc32() would bring 9 KiB of tables. */
	uint32_t table[256], sum = UINT32_MAX;
	unsigned char bytes[8192];

	for (uint32_t byte = 0; byte < COUNT_OF(table); byte++) {
		table[byte] = byte;
		for (int bit = 0; bit < 8; bit++)
			table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
	}
	for (uint64_t offset = 0; offset < elf->file.size; offset += sizeof(bytes)) {
		uint64_t left = elf->file.size - offset;
		size_t size = left < sizeof(bytes) ? (size_t)left : sizeof(bytes);

		if (!file_read(&elf->file, offset, bytes, size))
			return false;
		for (size_t i = 0; i < size; i++)
			sum = sum >> 8 ^ table[(sum ^ bytes[i]) & 0xff];
	}
	return ~sum == checksum;
}

/* Both forms hold a path and then an id; .debug_sup adds a header, and the id's length. */
static bool read_link(struct section *section, struct link *link)
{
	bool is_standard = same(section->name, ".debug_sup");
	size_t start = is_standard ? SUP_HEADER_SIZE : 0;
	struct text bytes = {0};
	bool done = section_load(section, &bytes);

	if (done) {
		size_t length = start < bytes.count ? strlen(bytes.items + start) : 0;
		size_t id = start + length + 1 + is_standard;

		done = id <= bytes.count || elf_damaged(section->elf, section->name);
		if (done)
			*link = (struct link){copy_string(bytes.items + start, length),
			                      hex_string(bytes.items + id, bytes.count - id)};
	}
	vector_free(&bytes);
	return done;
}

static struct elf *open_matching(const char *path, const struct link *wanted)
{
	struct elf *elf = elf_open(path);

	if (!elf)
		return NULL;

	struct section *standard = elf_section(elf, ".debug_sup");
	struct link own = {.id = elf->build_id};

	if (!standard || read_link(standard, &own)) {
		if (same(own.id, wanted->id))
			return elf;
		record_failure("%s is from another build: its id is %s, not %s", path,
		               own.id ? own.id : "missing", wanted->id);
	}
	elf_close(elf);
	return NULL;
}

bool elf_open_supplement(struct elf *elf, const char *symfs, struct elf **found)
{
	struct section *section = elf_section(elf, ".gnu_debugaltlink");
	const char *root = symfs ? symfs : "";
	struct link link;

	*found = NULL;
	if (!section)
		section = elf_section(elf, ".debug_sup");
	if (!section)
		return true;
	if (!read_link(section, &link))
		return false;
	if (!*link.path)
		return true;

	const char *places[] = {
	        *link.path == '/' ? format("%s%s", root, link.path)
	                          : path_beside(elf->path, link.path),
	        build_id_path(root, link.id, ".debug"),
	        path_beside(elf->path, base_name(link.path)),
	        link.path,
	};

	record_failure("%s is missing; install it", places[0]);
	for (size_t i = 0; i < COUNT_OF(places) && !*found; i++)
		if (is_regular_file(places[i]))
			*found = open_matching(places[i], &link);
	return *found || fail("%s keeps part of its debug information in another file, and %s",
	                      elf->path, failure());
}
