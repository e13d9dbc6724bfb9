/* Opening a pack: its header, and the description of one of its images. */
#include "core/pack/reader.h"

bool is_pack(const void *start)
{
	/* The line end is left out, so that a pack that was copied as text is still known for one.
	 */
	return memcmp(start, PACK_MAGIC, MAGIC_SIZE - 2) == 0;
}

static bool open_root(struct pack *pack, const char *path)
{
	uint8_t header[HEADER_SIZE];

	if (!file_open(&pack->file, path) || !file_read(&pack->file, 0, header, sizeof(header)))
		return false;
	uint64_t version = load_integer(header + MAGIC_SIZE, VERSION_SIZE, false);

	if (!pack_expect(pack, memcmp(header, PACK_MAGIC, MAGIC_SIZE) == 0 && version))
		return pack_is_sound(pack);
	if (version > PACK_VERSION)
		return fail(
		        "%s is a pack of version %u, and this probebox reads up to %u; update it, "
		        "or pack again with its own version",
		        path, (unsigned)version, PACK_VERSION);
	for (enum table table = 0; table < TABLE_COUNT; table++)
		table_reader_open(&pack->tables[table], table);
	vector_add(&pack->tables[TABLE_IMAGES].blocks)->offset =
	        load_integer(header + MAGIC_SIZE + VERSION_SIZE, OFFSET_SIZE, false);
	return true;
}

static const char *read_kept(struct record *record)
{
	return pack_keep(record_string(record));
}

static void read_lists(struct pack *pack, struct record *record)
{
	for (enum table table = 0; table < TABLE_IMAGES; table++) {
		struct block_entry entry = {0};

		for (uint64_t count = record_number(record, FIELD_NUMBERS);
		     count-- && !pack->damage;) {
			entry.first_key += record_number(record, FIELD_NUMBERS);
			entry.offset += record_number(record, FIELD_NUMBERS);
			*vector_add(&pack->tables[table].blocks) = entry;
		}
	}
	for (uint64_t count = record_number(record, FIELD_NUMBERS); count-- && !pack->damage;) {
		struct region *region = vector_add(&pack->regions);

		region->range.start = record_number(record, FIELD_NUMBERS);
		region->range.end = record_number(record, FIELD_NUMBERS);
		region->origin = record_number(record, FIELD_NUMBERS);
		region->name = read_kept(record);
	}
	while (record_has(record, FIELD_NUMBERS)) {
		struct marker *marker = vector_add(&pack->markers);

		marker->address = record_number(record, FIELD_NUMBERS);
		marker->semaphore = record_number(record, FIELD_NUMBERS);
		marker->provider = read_kept(record);
		marker->name = read_kept(record);
		const char *arguments = read_kept(record);

		marker->arguments = arguments ? arguments : "";
		pack_expect(pack, marker->provider && marker->name);
	}
}

static bool read_image(struct pack *pack, struct record *record)
{
	struct image *image = &pack->image;
	uint64_t bits = record_number(record, FIELD_NUMBERS);
	uint16_t machine = (uint16_t)record_number(record, FIELD_NUMBERS);
	unsigned word_size = (unsigned)record_number(record, FIELD_NUMBERS);

	image->kind = (enum image_kind)bits_at(bits, IMAGE_KIND, 2);
	image->big_endian = bits_at(bits, IMAGE_BIG_ENDIAN, 1);
	image->is_fixed = bits_at(bits, IMAGE_IS_FIXED, 1);
	image->is_go = bits_at(bits, IMAGE_IS_GO, 1);
	image->abi_flags = (uint32_t)record_number(record, FIELD_NUMBERS);
	pack->abilities.can = (uint32_t)record_number(record, FIELD_NUMBERS);
	pack->base = record_number(record, FIELD_NUMBERS);
	pack->function_count = record_number(record, FIELD_NUMBERS);
	image->identity = read_kept(record);
	pack->source.part = read_kept(record);
	read_lists(pack, record);
	pack_expect(pack, image->kind <= IMAGE_PROGRAM &&
	                          (image->name || image->kind == IMAGE_KERNEL) &&
	                          pack->function_count < MAX_BLOCK_SIZE);
	return pack_is_sound(pack) && (image->arch = arch_find(machine, word_size));
}

/* As the kernel does, it takes a dash for an underscore. */
static bool is_module_named(const char *name, const char *wanted)
{
	while (*name && *name == (*wanted == '-' ? '_' : *wanted))
		name++, wanted++;
	return !*name && !*wanted;
}

static bool open_image(struct pack *pack, const char *module)
{
	struct record record;

	for (bool more = record_find(&record, pack, TABLE_IMAGES, 0); more;
	     more = record_next(&record)) {
		const char *name = pack->image.name = read_kept(&record);

		if (!module || (name && is_module_named(name, module)))
			return read_image(pack, &record);
	}
	return pack_is_sound(pack) &&
	       fail("%s does not hold module %s; pack it in with -m", pack->file.path, module);
}

struct source *pack_source_open(const char *path, const char *module)
{
	struct pack *pack = memset(resize(NULL, 1, sizeof(*pack)), 0, sizeof(*pack));

	pack->image = (struct image){.ops = &pack_image_ops, .path = path};
	pack->source =
	        (struct source){.ops = &pack_source_ops, .image = &pack->image, .path = path};
	if (open_root(pack, path) && open_image(pack, module))
		return &pack->source;
	pack_close(pack);
	return NULL;
}

void pack_close(struct pack *pack)
{
	for (struct table_reader *table = pack->tables; table < pack->tables + TABLE_COUNT;
	     table++) {
		for (size_t slot = 0; slot < table->layout.cached_blocks; slot++)
			free(table->cache[slot].bytes);
		free(table->cache);
		vector_free(&table->blocks);
	}
	vector_free(&pack->regions);
	vector_free(&pack->markers);
	file_close(&pack->file);
	free(pack);
}
