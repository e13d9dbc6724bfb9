#include "core/btf/btf.h"
#include "core/elf/elf.h"

enum {
	MAGIC = 0xeb9f,
	VERSION = 1,
	HEADER_SIZE = 24,
	MAX_SIZE =
	        16 << 20, /* of types, and of strings; the kernel takes no more than that in all */
};

/* The header's words after the first. */
enum header_word {
	HEADER_LENGTH = 1,
	TYPES_OFFSET,
	TYPES_SIZE,
	STRINGS_OFFSET,
	STRINGS_SIZE,
	HEADER_WORDS,
};

bool is_btf(const void *start)
{
	uint16_t magic;

	memcpy(&magic, start, sizeof(magic));
	return magic == MAGIC || magic == __builtin_bswap16(MAGIC);
}

static bool damaged(const struct btf *btf)
{
	return fail("%s is damaged BTF; copy or make it again", btf->file.path);
}

static bool read_bytes(struct btf *btf, uint32_t offset, void *buffer, size_t size)
{
	return btf->section ? section_read(btf->section, offset, buffer, size)
	                    : file_read(&btf->file, offset, buffer, size);
}

static bool move_window(struct btf *btf, uint32_t offset)
{
	if (offset + 4 > btf->types_end)
		return damaged(btf);
	uint32_t left = btf->types_end - offset;
	uint32_t size = left < BTF_WINDOW_SIZE ? left : BTF_WINDOW_SIZE;
	bool succeeded = read_bytes(btf, offset, btf->window_bytes, size);

	btf->window_start = offset;
	btf->window_end = succeeded ? offset + size : 0;
	return succeeded;
}

uint32_t btf_next_word(struct btf_record *record)
{
	struct btf *btf = record->btf;
	uint32_t offset = record->next;

	record->next += 4;
	if (offset < btf->window_start || record->next > btf->window_end)
		record->is_bad = record->is_bad || !move_window(btf, offset);
	if (record->is_bad)
		return 0;
	return (uint32_t)load_integer(btf->window_bytes + (offset - btf->window_start), 4,
	                              btf->big_endian);
}

const char *btf_next_name(struct btf_record *record)
{
	uint32_t offset = btf_next_word(record);
	const struct btf *btf =
	        offset < record->btf->first_string ? record->btf->base : record->btf;

	if (!offset)
		return NULL;
	offset -= btf->first_string;
	if (offset < btf->strings_size)
		return btf->strings[offset] ? btf->strings + offset : NULL;
	record->is_bad = !damaged(btf);
	return NULL;
}

static bool read_record(struct btf *btf, uint32_t offset, struct btf_record *record)
{
	*record = (struct btf_record){.btf = btf, .next = offset};
	record->name = btf_next_name(record);
	uint32_t info = btf_next_word(record);

	record->count = info & 0xffff;
	record->kind = info >> 24 & 0x1f;
	record->flag = info >> 31;
	record->size_or_type = btf_next_word(record);
	return !record->is_bad &&
	       ((record->kind && record->kind < BTF_KIND_LIMIT) ||
	        fail("%s has a BTF type of unknown kind %u; it is damaged, or newer than probebox",
	             btf->file.path, record->kind));
}

bool btf_record(struct btf *btf, uint32_t id, struct btf_record *record)
{
	if (id < btf->first_id && btf->base)
		btf = btf->base;
	id -= btf->first_id;
	if (id >= btf->offsets.count)
		return damaged(btf);
	return read_record(btf, btf->offsets.items[id], record);
}

static uint32_t chain_of(const char *name)
{
	return hash_bytes(name, strlen(name)) % BTF_CHAINS;
}

static void add_name(struct btf *btf, const struct btf_record *record, uint32_t id, uint16_t run)
{
	uint32_t *chain = &btf->chains[chain_of(record->name)];

	*vector_add(&btf->names) = (struct btf_name){record->name, id & 0x3fffff,
	                                             record->kind & 0x1f, *chain & 0x1fffff, run};
	*chain = (uint32_t)btf->names.count;
}

static bool index_types(struct btf *btf, uint32_t offset)
{
	static const struct {
		uint8_t fixed, each;
	} tails[BTF_KIND_LIMIT] = {
	        [BTF_INT] = {4, 0},      [BTF_ARRAY] = {12, 0},   [BTF_STRUCT] = {0, 12},
	        [BTF_UNION] = {0, 12},   [BTF_ENUM] = {0, 8},     [BTF_PROTOTYPE] = {0, 8},
	        [BTF_VARIABLE] = {4, 0}, [BTF_SECTION] = {0, 12}, [BTF_DECLARATION_TAG] = {4, 0},
	        [BTF_ENUM64] = {0, 12},
	};
	const unsigned named =
	        1U << BTF_INT | 1U << BTF_STRUCT | 1U << BTF_UNION | 1U << BTF_FUNCTION;
	const unsigned of_functions =
	        1U << BTF_FUNCTION | 1U << BTF_PROTOTYPE | 1U << BTF_DECLARATION_TAG;
	struct btf_record record;
	uint16_t run = 0;
	bool is_in_run = false;

	while (offset < btf->types_end) {
		uint32_t id = btf->first_id + (uint32_t)btf->offsets.count;

		if (!read_record(btf, offset, &record))
			return false;
		*vector_add(&btf->offsets) = offset;
		if (!is_in_run && of_functions >> record.kind & 1)
			run++;
		is_in_run = of_functions >> record.kind & 1;
		if (record.name && named >> record.kind & 1)
			add_name(btf, &record, id, run);
		offset = record.next + tails[record.kind].fixed +
		         tails[record.kind].each * record.count;
	}
	return offset == btf->types_end || damaged(btf);
}

static bool find_section(struct btf *btf)
{
	struct elf *elf = elf_open(btf->file.path);

	if (!elf)
		return false;
	/* A module built outside its kernel's tree refers to a base of its own. */
	if (!elf_section(elf, ".BTF.base"))
		btf->section = elf_section(elf, ".BTF");
	return btf->section || fail("%s has no BTF that can be read", elf->path);
}

static bool read_file(struct btf *btf)
{
	uint8_t header[HEADER_SIZE];
	uint32_t words[HEADER_WORDS];
	const char *path = btf->file.path;

	if (!read_bytes(btf, 0, header, sizeof(header)))
		return false;
	if (!is_btf(header) && !btf->section)
		return find_section(btf) && read_file(btf);
	if (!is_btf(header) || header[2] != VERSION)
		return fail("%s is not BTF of version %d", path, VERSION);
	btf->big_endian = header[0] == MAGIC >> 8;
	for (size_t index = HEADER_LENGTH; index < HEADER_WORDS; index++) {
		words[index] = (uint32_t)load_integer(header + 4 * index, 4, btf->big_endian);
		if (words[index] > MAX_SIZE)
			return fail("%s is damaged BTF, or over the limit of %d MiB", path,
			            MAX_SIZE >> 20);
	}
	uint32_t types = words[HEADER_LENGTH] + words[TYPES_OFFSET];

	btf->types_end = types + words[TYPES_SIZE];
	btf->strings_size = words[STRINGS_SIZE];
	btf->strings = resize(NULL, btf->strings_size + 1, 1);
	btf->strings[btf->strings_size] = 0;
	if (!read_bytes(btf, words[HEADER_LENGTH] + words[STRINGS_OFFSET], btf->strings,
	                btf->strings_size))
		return false;
	if (btf->strings[0] && !btf->base)
		return fail(
		        "%s is a module's BTF, which continues its kernel's; name a loaded module "
		        "with -m",
		        path);
	return index_types(btf, types);
}

bool btf_open(struct btf *btf, const char *path, struct btf *base)
{
	btf->base = base;
	btf->first_id = 1 + (base ? (uint32_t)base->offsets.count : 0);
	btf->first_string = base ? base->strings_size : 0;
	return file_open(&btf->file, path) && read_file(btf);
}

void btf_close(struct btf *btf)
{
	file_close(&btf->file);
	vector_free(&btf->offsets);
	vector_free(&btf->names);
	free(btf->strings);
}

unsigned btf_find(const struct btf *btf, const char *name, enum btf_kind kind,
                  const struct btf_name **found)
{
	unsigned count = 0;

	for (uint32_t link = btf->chains[chain_of(name)]; link;) {
		const struct btf_name *entry = &btf->names.items[link - 1];

		link = entry->older;
		if (entry->kind == kind && same(entry->name, name)) {
			*found = entry;
			count++;
		}
	}
	return count;
}
