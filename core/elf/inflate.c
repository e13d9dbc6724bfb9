/*
 * Random access to a section that is one zlib stream. Blocks that were inflated lately are kept,
 * and so are copies of the stream's state at intervals, from which it can start again.
 */
#include <zlib.h>

#include "core/elf/internal.h"

enum {
	BLOCK_SIZE = 64 << 10,
	INPUT_SIZE = 16 << 10,
	KEPT_BLOCKS = 8,
	/* Strings are read in no order, so room is made for all of a kernel's. */
	KEPT_STRING_BLOCKS = 96,
	/* A restart point takes 40 KiB. */
	MAX_RESTARTS = 128,
	MIN_RESTART_BLOCKS = 8,
	MAX_DEFLATE_RATIO = 1032,
};

struct position {
	z_stream stream; /* zlib keeps its address */
	uint64_t consumed;
	uint32_t block; /* the next that it gives */
};

struct block {
	uint32_t number;
	bool is_filled;
	unsigned char *bytes;
};

struct inflater {
	bool is_running;
	uint32_t restart_count, restart_blocks, block_count;
	struct position now;
	struct position *restarts[MAX_RESTARTS];
	struct block blocks[KEPT_STRING_BLOCKS];
	unsigned char input[INPUT_SIZE];
};

static void *allocate_for_zlib(void *unused, unsigned count, unsigned size)
{
	(void)unused;
	return resize(NULL, count, size);
}

static void free_for_zlib(void *unused, void *memory)
{
	(void)unused;
	free(memory);
}

static void copy_position(struct position *to, struct position *from)
{
	inflateCopy(&to->stream, &from->stream);
	to->stream.avail_in = 0;
	to->consumed = from->consumed - from->stream.avail_in;
	to->block = from->block;
}

static void add_restart(struct section *section)
{
	struct inflater *inflater = section->inflater;
	struct position *restart = arena_allocate(&section->elf->arena, sizeof(*restart));

	copy_position(restart, &inflater->now);
	inflater->restarts[inflater->restart_count++] = restart;
}

static bool start(struct section *section)
{
	uint64_t blocks = section->size / BLOCK_SIZE;

	if (section->size / MAX_DEFLATE_RATIO > section->stored_size || blocks >= INT32_MAX)
		return elf_damaged(section->elf, section->name);

	struct inflater *inflater = arena_allocate(&section->elf->arena, sizeof(*inflater));

	inflater->now.stream.zalloc = allocate_for_zlib;
	inflater->now.stream.zfree = free_for_zlib;
	if (inflateInit(&inflater->now.stream) != Z_OK)
		return fail("zlib is not the version that probebox was built with");
	inflater->is_running = true;
	inflater->restart_blocks = (uint32_t)blocks / MAX_RESTARTS + MIN_RESTART_BLOCKS;
	inflater->block_count =
	        after_prefix(section->name, ".debug_str") ? KEPT_STRING_BLOCKS : KEPT_BLOCKS;
	section->inflater = inflater;
	add_restart(section);
	return true;
}

/* At the last block it goes on to the stream's end, where zlib verifies the checksum. */
static bool inflate_into(struct section *section, unsigned char *bytes, size_t size, bool is_last)
{
	struct inflater *inflater = section->inflater;
	struct position *now = &inflater->now;
	int status = Z_OK;

	now->stream.next_out = bytes;
	now->stream.avail_out = (unsigned)size;
	while (status == Z_OK && (now->stream.avail_out || is_last)) {
		if (!now->stream.avail_in) {
			uint64_t left = section->stored_size - now->consumed;
			unsigned count = left < INPUT_SIZE ? (unsigned)left : INPUT_SIZE;

			if (!file_read(&section->elf->file, section->offset + now->consumed,
			               inflater->input, count))
				return false;
			now->consumed += count;
			now->stream.next_in = inflater->input;
			now->stream.avail_in = count;
		}
		status = inflate(&now->stream, Z_NO_FLUSH);
	}
	return (!now->stream.avail_out && status == (is_last ? Z_STREAM_END : Z_OK)) ||
	       elf_damaged(section->elf, section->name);
}

static bool inflate_next_block(struct section *section)
{
	struct inflater *inflater = section->inflater;
	uint32_t number = inflater->now.block;
	struct block *block = &inflater->blocks[number % inflater->block_count];
	uint64_t left = section->size - (uint64_t)number * BLOCK_SIZE;

	if (number == inflater->restart_count * inflater->restart_blocks)
		add_restart(section);
	if (!block->bytes)
		block->bytes = resize(NULL, BLOCK_SIZE, 1);
	block->number = inflater->now.block++;
	block->is_filled =
	        inflate_into(section, block->bytes, left < BLOCK_SIZE ? (size_t)left : BLOCK_SIZE,
	                     left <= BLOCK_SIZE);
	return inflater->is_running = block->is_filled;
}

static const unsigned char *find_block(struct section *section, uint32_t number)
{
	struct inflater *inflater = section->inflater;
	const struct block *block = &inflater->blocks[number % inflater->block_count];
	uint32_t nearest = number / inflater->restart_blocks;

	if (block->is_filled && block->number == number)
		return block->bytes;
	if (nearest >= inflater->restart_count)
		nearest = inflater->restart_count - 1;

	struct position *restart = inflater->restarts[nearest];

	if (!inflater->is_running || inflater->now.block > number ||
	    inflater->now.block < restart->block) {
		inflateEnd(&inflater->now.stream);
		copy_position(&inflater->now, restart);
	}
	while (inflater->now.block <= number)
		if (!inflate_next_block(section))
			return NULL;
	return block->bytes;
}

bool inflater_read(struct section *section, uint64_t offset, void *buffer, size_t size)
{
	if (!section->inflater && !start(section))
		return false;
	for (unsigned char *to = buffer; size;) {
		const unsigned char *block = find_block(section, (uint32_t)(offset / BLOCK_SIZE));
		size_t skipped = (size_t)(offset % BLOCK_SIZE);
		size_t count = size < BLOCK_SIZE - skipped ? size : BLOCK_SIZE - skipped;

		if (!block)
			return false;
		memcpy(to, block + skipped, count);
		to += count;
		offset += count;
		size -= count;
	}
	return true;
}

void inflater_release(struct inflater *inflater)
{
	inflateEnd(&inflater->now.stream);
	for (size_t i = 0; i < inflater->restart_count; i++)
		inflateEnd(&inflater->restarts[i]->stream);
	for (size_t i = 0; i < inflater->block_count; i++)
		free(inflater->blocks[i].bytes);
}
