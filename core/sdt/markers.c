/* The notes that describe markers. */
#include "core/elf/elf.h"
#include "core/elf/notes.h"
#include "core/sdt/sdt.h"

enum {
	NOTE_TYPE = 3,
	ADDRESSES = 3, /* the marker's, .stapsdt.base's and the semaphore's */
};

/* NULL if the string has no end. */
static const char *take_string(struct notes *contents)
{
	size_t length = strnlen(contents->bytes, contents->size);
	const char *string = contents->bytes;

	if (length == contents->size)
		return NULL;
	contents->bytes += length + 1;
	contents->size -= length + 1;
	return copy_string(string, length);
}

static bool add_marker(struct elf *elf, struct notes contents, struct markers *markers)
{
	const struct section *base = elf_section(elf, ".stapsdt.base");
	size_t word = elf->arch->word_size;
	uint64_t addresses[ADDRESSES];

	if (contents.size < ADDRESSES * word)
		return false;
	for (size_t i = 0; i < ADDRESSES; i++, contents.bytes += word, contents.size -= word)
		addresses[i] = load_integer(contents.bytes, word, contents.big_endian);

	/* prelink moves the code and leaves the notes alone. */
	uint64_t moved_by = base ? base->address - addresses[1] : 0;
	struct marker marker = {.address = addresses[0] + moved_by};

	marker.provider = take_string(&contents);
	marker.name = take_string(&contents);
	marker.arguments = contents.size ? take_string(&contents) : "";
	if (!marker.name || !marker.arguments)
		return false;
	if (arch_has_thumb(elf->arch))
		marker.address &= ~(uint64_t)1;
	/* The linker keeps the note of a function that it discards. */
	if (!addresses[0] || !elf_is_code(elf, marker.address))
		return true;
	if (addresses[2] && !elf_file_offset(elf, addresses[2] + moved_by, &marker.semaphore)) {
		note("skipped the marker %s:%s, whose semaphore the kernel cannot raise; define "
		     "that in the section .probes",
		     marker.provider, marker.name);
		return true;
	}
	*vector_add(markers) = marker;
	return true;
}

bool markers_read(struct elf *elf, struct markers *markers)
{
	struct section *section = elf_section(elf, ".note.stapsdt");
	struct text bytes = {0};

	if (section && !section_load(section, &bytes)) {
		vector_free(&bytes);
		return false;
	}

	struct notes notes = {bytes.items, bytes.count, elf->big_endian}, contents;
	bool is_sound = true;

	while (is_sound && notes_next(&notes, "stapsdt", NOTE_TYPE, &contents))
		is_sound = add_marker(elf, contents, markers);
	vector_free(&bytes);
	return (is_sound && !notes.size) || elf_damaged(elf, ".note.stapsdt");
}
