/*
 * A page is a 64-bit time, a word with the length and flags, and entries. An entry starts with 5
 * bits of type and 27 of time since the previous one; types 1 to 28 are the payload's size in
 * fours.
 */
#include "core/events/page.h"

enum {
	TYPE_LONG = 0,
	TYPE_MAX_SHORT = 28,
	TYPE_PADDING,
	TYPE_TIME_EXTEND,
	TYPE_TIME_STAMP,

	TYPE_BITS = 5,
	DELTA_BITS = 27,
	STAMP_BITS = 59,
	LENGTH_BITS = 30,
	LOSS_BIT = 31,
	TIME_SIZE = 8,
};

static size_t header_size(const struct layout *layout)
{
	return TIME_SIZE + layout->word_size;
}

void page_open(struct page *page, const struct layout *layout, size_t size)
{
	page->position = page->end = header_size(layout);
	page->follows_loss = false;
	if (size < page->position)
		return;
	uint32_t commit = (uint32_t)load_integer(page->bytes + TIME_SIZE, layout->word_size,
	                                         layout->big_endian);

	page->time = load_integer(page->bytes, TIME_SIZE, layout->big_endian);
	page->follows_loss = commit >> LOSS_BIT;
	page->end += commit & ((1U << LENGTH_BITS) - 1);
	if (page->end > size)
		page->end = size;
}

/* An absolute stamp lacks the top bits, which carry on from the previous time. */
static uint64_t complete_stamp(uint64_t stamp, uint64_t previous)
{
	uint64_t top = previous >> STAMP_BITS << STAMP_BITS;

	stamp |= top;
	return top && stamp < previous ? stamp + (UINT64_C(1) << STAMP_BITS) : stamp;
}

bool page_next(struct page *page, const struct layout *layout, struct record *record)
{
	bool big_endian = layout->big_endian;

	while (page->position + 8 <= page->end) {
		const uint8_t *entry = page->bytes + page->position;
		uint32_t head = load_32(entry, big_endian);
		uint32_t type = big_endian ? head >> DELTA_BITS : head & ((1U << TYPE_BITS) - 1);
		uint32_t delta = big_endian ? head & ((1U << DELTA_BITS) - 1) : head >> TYPE_BITS;
		bool is_short = type != TYPE_LONG && type <= TYPE_MAX_SHORT;
		uint32_t word = is_short ? type * 4 : load_32(entry + 4, big_endian);

		if (type > TYPE_PADDING) {
			uint64_t time = ((uint64_t)word << DELTA_BITS) + delta;

			page->time = type == TYPE_TIME_EXTEND ? page->time + time
			                                      : complete_stamp(time, page->time);
			page->position += 8;
			continue;
		}
		if ((type == TYPE_PADDING && !delta) || word > page->end - page->position - 4)
			break;
		page->position += 4 + word;
		if (type == TYPE_PADDING)
			continue;
		page->time += delta;
		size_t skipped = is_short ? 0 : 4;

		if (word < skipped + PAYLOAD_HEADER_SIZE)
			continue;
		const uint8_t *payload = entry + 4 + skipped;

		record->time = page->time;
		record->payload = (struct bytes){payload, word - skipped};
		record->id = (uint16_t)load_integer(payload, 2, big_endian);
		record->process = record->thread = load_32(payload + PAYLOAD_THREAD, big_endian);
		return true;
	}
	return false;
}

void page_clear(struct page *page, const struct layout *layout)
{
	memset(page->bytes, 0, layout->page_size);
	page->end = header_size(layout);
}

static void append_word(struct page *page, const struct layout *layout, uint64_t word)
{
	store_integer(page->bytes + page->end, 4, layout->big_endian, word);
	page->end += 4;
}

static void append_head(struct page *page, const struct layout *layout, size_t type, uint64_t delta)
{
	delta = zero_extend(delta, DELTA_BITS);
	append_word(page, layout,
	            layout->big_endian ? type << DELTA_BITS | delta : delta << TYPE_BITS | type);
}

bool page_append(struct page *page, const struct layout *layout, const struct record *record)
{
	bool is_first = page->end == header_size(layout);
	size_t size = (size_t)align_up(record->payload.size, 4);
	uint64_t delta = is_first ? 0 : record->time - page->time;
	bool is_long = size > (size_t)TYPE_MAX_SHORT * 4, is_late = delta >> DELTA_BITS;
	size_t needed = size + (is_long ? 8 : 4) + (is_late ? 8 : 0);

	if (needed > layout->page_size - page->end || delta >> STAMP_BITS)
		return false;
	if (is_first)
		store_integer(page->bytes, TIME_SIZE, layout->big_endian, record->time);
	if (is_late) {
		append_head(page, layout, TYPE_TIME_EXTEND, delta);
		append_word(page, layout, delta >> DELTA_BITS);
	}
	append_head(page, layout, is_long ? TYPE_LONG : size / 4, is_late ? 0 : delta);
	if (is_long)
		append_word(page, layout, size + 4);
	memcpy(page->bytes + page->end, record->payload.start, record->payload.size);
	page->end += size;
	page->time = record->time;
	store_integer(page->bytes + TIME_SIZE, layout->word_size, layout->big_endian,
	              (page->end - header_size(layout)) | (uint64_t)page->follows_loss << LOSS_BIT);
	return true;
}
