/*
 * A page is a 64-bit time, a word with the length and flags, and entries. An entry starts with 5
 * bits of type and 27 of time since the previous one; types 1 to 28 are the payload's size in
 * fours.
 */
#include "core/events/ring_page.h"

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

static size_t header_size(void)
{
	return TIME_SIZE + kernel_layout.word_size;
}

void page_open(struct page *page, size_t size)
{
	page->position = page->end = header_size();
	page->follows_loss = false;
	if (size < page->position)
		return;
	uint32_t commit = (uint32_t)load_number(page->bytes + TIME_SIZE, kernel_layout.word_size);

	page->time = load_number(page->bytes, TIME_SIZE);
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

bool page_next(struct page *page, struct record *record)
{
	bool big_endian = records_are_big_endian;

	while (page->position + 8 <= page->end) {
		const uint8_t *entry = page->bytes + page->position;
		uint32_t head = load_32(entry);
		uint32_t type = big_endian ? head >> DELTA_BITS : head & ((1U << TYPE_BITS) - 1);
		uint32_t delta = big_endian ? head & ((1U << DELTA_BITS) - 1) : head >> TYPE_BITS;
		bool is_short = type != TYPE_LONG && type <= TYPE_MAX_SHORT;
		uint32_t word = is_short ? type * 4 : load_32(entry + 4);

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
		record->process = record->thread = load_32(payload + PAYLOAD_THREAD);
		return true;
	}
	return false;
}

void page_clear(struct page *page)
{
	memset(page->bytes, 0, kernel_layout.page_size);
	page->end = header_size();
}

static void append_word(struct page *page, size_t word)
{
	store_integer(page->bytes + page->end, 4, records_are_big_endian, word);
	page->end += 4;
}

static void append_head(struct page *page, size_t type, uint32_t delta)
{
	delta &= (1U << DELTA_BITS) - 1;
	append_word(page, records_are_big_endian ? type << DELTA_BITS | delta
	                                         : delta << TYPE_BITS | type);
}

bool page_append(struct page *page, const struct record *record)
{
	bool is_first = page->end == header_size();
	size_t size = (record->payload.size + 3) & ~(size_t)3;
	uint64_t delta = is_first ? 0 : record->time - page->time;
	bool is_long = size > (size_t)TYPE_MAX_SHORT * 4, is_late = delta >> DELTA_BITS;
	size_t needed = size + (is_long ? 8 : 4) + (is_late ? 8 : 0);

	if (needed > kernel_layout.page_size - page->end || delta >> STAMP_BITS)
		return false;
	if (is_first)
		store_integer(page->bytes, TIME_SIZE, records_are_big_endian, record->time);
	if (is_late) {
		append_head(page, TYPE_TIME_EXTEND, (uint32_t)delta);
		append_word(page, (uint32_t)(delta >> DELTA_BITS));
	}
	append_head(page, is_long ? TYPE_LONG : size / 4, is_late ? 0 : (uint32_t)delta);
	if (is_long)
		append_word(page, size + 4);
	memcpy(page->bytes + page->end, record->payload.start, record->payload.size);
	page->end += size;
	page->time = record->time;
	store_integer(page->bytes + TIME_SIZE, kernel_layout.word_size, records_are_big_endian,
	              (page->end - header_size()) | (size_t)page->follows_loss << LOSS_BIT);
	return true;
}
