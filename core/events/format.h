/* An event's `format` file, and reading a payload by it. */
#ifndef CORE_EVENTS_FORMAT_H
#define CORE_EVENTS_FORMAT_H

#include "core/events/record.h"

enum placement {
	PLACED_FIXED,
	PLACED_TRAILING, /* takes the rest of the payload */
	PLACED_DATA_LOC, /* holds a length, and an offset from the payload's start */
	PLACED_REL_LOC,  /* the same from the field's end */
};

struct event_field {
	const char *name;
	uint32_t offset, size;
	enum placement placement;
	uint8_t element_size; /* 1 to 8; a scalar is its own element */
	bool is_array;
	bool is_text; /* an array of characters; or with PLACED_FIXED and elements of 4, of texts */
	bool is_signed;
	/* How the kernel would print it: 'x', 'c', 'S' for a symbol, or 0 for decimal. */
	char conversion;
};

struct event_format {
	const char *group, *name;
	uint16_t id;
	struct layout layout;
	/* Without the common_ ones. */
	struct {
		VECTOR_OF(struct event_field);
	} fields;
	/* A probe's record of the address that was hit, or NULL. */
	const struct event_field *site;
	bool prints_symbols;
};

/* Fills a format that has only its names and layout. It cuts the text up, and keeps none of it. */
bool format_parse(char *text, struct event_format *event);
const struct event_field *format_field(const struct event_format *event, const char *name);
/* From a buffer's events/header_page. */
bool layout_parse(char *header_page, bool big_endian, struct layout *layout);

/* A field's data. False if the record lacks it, as it does a text that could not be fetched. */
bool field_bytes(const struct event_format *event, const struct event_field *field,
                 struct bytes payload, struct bytes *data);
/* The text that a __data_loc word points at, up to its NUL. */
bool located_text(const struct event_format *event, const uint8_t *location, struct bytes payload,
                  struct bytes *text);
/* One element, extended as its sign asks. */
uint64_t field_element(const struct event_format *event, const struct event_field *field,
                       const uint8_t *element);
/* The first element of the named field; 0 if there is none. */
uint64_t payload_number(const struct event_format *event, const char *name, struct bytes payload);
/* The named field's data; empty if there is none. */
struct bytes payload_bytes(const struct event_format *event, const char *name,
                           struct bytes payload);

#endif
