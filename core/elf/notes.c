#include "core/elf/notes.h"

#include <elf.h>

enum {
	HEADER_SIZE = 12,
	ALIGNMENT = 4,
	MAX_BUILD_ID = 64,
};

bool notes_next(struct notes *notes, const char *owner, uint32_t type, struct notes *contents)
{
	while (notes->size >= HEADER_SIZE) {
		const char *header = notes->bytes;
		uint64_t owner_size = load_integer(header, 4, notes->big_endian);
		uint64_t size = load_integer(header + 4, 4, notes->big_endian);
		uint64_t start = align_up(HEADER_SIZE + owner_size, ALIGNMENT);
		uint64_t end = align_up(start + size, ALIGNMENT);

		if (start + size > notes->size)
			return false;

		size_t used = end < notes->size ? (size_t)end : notes->size;

		notes->bytes += used;
		notes->size -= used;
		if (load_integer(header + 8, 4, notes->big_endian) == type &&
		    owner_size == strlen(owner) + 1 &&
		    !memcmp(header + HEADER_SIZE, owner, (size_t)owner_size)) {
			*contents = (struct notes){header + start, (size_t)size, notes->big_endian};
			return true;
		}
	}
	return false;
}

const char *notes_build_id(struct notes notes)
{
	struct notes id;

	if (!notes_next(&notes, "GNU", NT_GNU_BUILD_ID, &id) || !id.size || id.size > MAX_BUILD_ID)
		return NULL;
	return hex_string(id.bytes, id.size);
}
