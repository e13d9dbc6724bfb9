/*
 * A pack's records. Checksums would stop nearly every change to a file, so the input is a list of
 * changes to a sample pack's blocks, made as they are inflated.
 */
#include <zlib.h>

#include "core/pack/reader.h"
#include "tests/lib/ask_source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A block is known by its size, and an offset wraps at that. */
struct change {
	uint8_t block, offset[2], value;
};

static struct {
	const struct change *items;
	size_t count;
} changes;

int uncompress(Bytef *dest, uLongf *destLen, const Bytef *source, uLong sourceLen)
{
	int status = uncompress2(dest, destLen, source, &sourceLen);

	for_each (change, &changes)
		if (status == Z_OK && change->block % 32 == *destLen % 32)
			dest[load_integer(change->offset, 2, false) % *destLen] = change->value;
	return status;
}

static void ask_image(struct source *source)
{
	struct image *image = source->image;
	struct symbols symbols = {0};
	struct near near = {.wanted = "cots"};
	struct markers markers = {0};
	struct text text = {0};
	uint64_t offset;

	image->ops->find(image, "*", true, &symbols);
	for_each (symbol, &symbols) {
		image->ops->barrier(image, symbol);
		image->ops->file_offset(image, symbol->address, &offset);
	}
	image->ops->markers(image, &markers);
	source->ops->suggest(source, &near);
	source->ops->source_text(source, "/src/packed.c", &text);
	vector_free(&symbols);
	vector_free(&markers);
	vector_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	changes.items = (const struct change *)data;
	changes.count = size / sizeof(struct change);
	struct pack pack = {0};

	if (pack_open(&pack, "sample.pack", NULL)) {
		ask_source(&pack.source);
		ask_image(&pack.source);
	} else if (!changes.count) {
		abort();
	}
	pack_close(&pack);
	return 0;
}
