/* Opening a pack: its header, and the description of one of its images. */
#include "core/pack/reader.h"

bool is_pack(const void *start)
{
	/* Without the line end, a pack that was copied as text is still known for one. */
	return memcmp(start, PACK_MAGIC, MAGIC_SIZE - 2) == 0;
}

static bool open_root(struct pack *pack, const char *path)
{
	uint8_t header[HEADER_SIZE];

	if (!file_open(&pack->file, path) || !file_read(&pack->file, 0, header, sizeof(header)))
		return false;
	unsigned version = (unsigned)load_integer(header + MAGIC_SIZE, VERSION_SIZE, false);

	if (!pack_expect(pack, memcmp(header, PACK_MAGIC, MAGIC_SIZE) == 0 && version))
		return pack_is_sound(pack);
	if (version > PACK_VERSION)
		return fail(
		        "%s is a pack of version %u, and this probebox reads up to %u; update it, "
		        "or pack again with its own version",
		        path, version, PACK_VERSION);
	for (enum table table = 0; table < TABLE_COUNT; table++) {
		pack->tables[table].pack = pack;
		pack->tables[table].layout = table_layouts[table];
	}
	vector_add(&pack->tables[TABLE_IMAGES].blocks)->offset =
	        load_integer(header + MAGIC_SIZE + VERSION_SIZE, OFFSET_SIZE, false);
	return true;
}

static void read_block_list(struct record *record, struct table_reader *table)
{
	struct block_entry entry = {0};

	for (uint32_t count = record_number(record, FIELD_NUMBERS);
	     count-- && !record->pack->damage;) {
		entry.first_key += record_wide_number(record, FIELD_NUMBERS);
		entry.offset += record_wide_number(record, FIELD_NUMBERS);
		*vector_add(&table->blocks) = entry;
	}
}

static bool read_image(struct pack *pack, struct record *record)
{
	struct image *image = &pack->image;
	uint32_t bits = record_number(record, FIELD_NUMBERS);
	uint16_t machine = (uint16_t)record_number(record, FIELD_NUMBERS);
	unsigned word_size = record_number(record, FIELD_NUMBERS);

	image->kind = (enum image_kind)bits_at(bits, IMAGE_KIND, 2);
	image->big_endian = bits_at(bits, IMAGE_BIG_ENDIAN, 1);
	image->is_fixed = bits_at(bits, IMAGE_IS_FIXED, 1);
	image->is_go = bits_at(bits, IMAGE_IS_GO, 1);
	image->abi_flags = record_number(record, FIELD_NUMBERS);
	pack->abilities.can = record_number(record, FIELD_NUMBERS);
	pack->base = record_wide_number(record, FIELD_NUMBERS);
	pack->function_count = record_number(record, FIELD_NUMBERS);
	image->identity = record_kept_string(record);
	pack->source.part = record_kept_string(record);
	for (enum table table = 0; table < TABLE_IMAGES; table++)
		read_block_list(record, &pack->tables[table]);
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

	for (bool more = record_first(&record, pack, TABLE_IMAGES); more;
	     more = record_next(&record)) {
		const char *name = pack->image.name = record_kept_string(&record);

		if (!module || (name && is_module_named(name, module)))
			return read_image(pack, &record);
	}
	return pack_is_sound(pack) &&
	       fail("%s does not hold module %s; pack it in with -m", pack->file.path, module);
}

bool pack_open(struct pack *pack, const char *path, const char *module)
{
	pack->image.ops = &pack_image_ops;
	pack->source.ops = &pack_source_ops;
	pack->source.image = &pack->image;
	pack->source.path = pack->image.path = path;
	return open_root(pack, path) && open_image(pack, module);
}

struct source *pack_source_open(const char *path, const char *module)
{
	struct pack *pack = allocate(sizeof(*pack));

	if (pack_open(pack, path, module))
		return &pack->source;
	file_close(&pack->file);
	return NULL;
}

void pack_close(struct pack *pack)
{
	for (struct table_reader *table = pack->tables; table < pack->tables + TABLE_COUNT;
	     table++) {
		for (size_t slot = 0; table->cache && slot < table->layout.cached_blocks; slot++)
			free(table->cache[slot].bytes);
		vector_free(&table->blocks);
	}
	file_close(&pack->file);
}
