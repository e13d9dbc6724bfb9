/* One page of the ftrace ring buffer, as trace_pipe_raw gives it and trace.dat holds it. */
#ifndef CORE_EVENTS_RING_PAGE_H
#define CORE_EVENTS_RING_PAGE_H

#include "core/events/record.h"

struct page {
	bool follows_loss;
	uint8_t *bytes;
	size_t position, end;
	uint64_t time; /* of the latest record */
};

/* Starts on the `size` bytes that were put in `bytes`. A damaged page yields what is sound. */
void page_open(struct page *page, size_t size);
/* Fills the record's time, payload and thread. False at the end. */
bool page_next(struct page *page, struct record *record);

/* Empties a page for writing; `bytes` has the kernel's page size. */
void page_clear(struct page *page);
/* False, changing nothing, if the record needs a new page. */
bool page_append(struct page *page, const struct record *record);

#endif
