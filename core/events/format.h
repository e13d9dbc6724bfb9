/* An event's `format` file: where its fields lie in a payload, and what they hold. */
#ifndef CORE_EVENTS_FORMAT_H
#define CORE_EVENTS_FORMAT_H

#include "core/events/record.h"

enum placement {
	PLACED_FIXED,
	PLACED_TRAILING, /* takes the rest of the payload */
	PLACED_DATA_LOC, /* holds a length, and an offset from the payload's start */
	PLACED_REL_LOC,  /* the same from the field's end */
};

/* How a value is shown. Only debug information can tell those after STYLE_CHARACTER. */
enum style {
	STYLE_SIGNED,
	STYLE_UNSIGNED,
	STYLE_HEX,
	STYLE_SYMBOL,
	STYLE_TEXT,
	STYLE_CHARACTER,
	STYLE_ERRNO,
	STYLE_ERROR_POINTER,
	STYLE_BOOL,
	STYLE_FLOAT,
	STYLE_ENUM,
};

struct event_field {
	uint8_t placement;    /* enum placement */
	uint8_t style;        /* enum style: as the kernel would print it */
	uint8_t element_size; /* 1 to 8; a number is its own element */
	bool is_signed;
	bool is_array; /* a text is not; an array of texts holds a __data_loc word for each */
	bool may_hold_marker;
	const char *name;
	uint32_t offset, size;
	/* In a probe: where the next field that is a text lies, or 0. */
	uint32_t next_text;
	/* The field that records the pointer which this one is fetched through, or NULL. */
	const struct event_field *guard;
};

struct event_format {
	bool prints_symbols;
	uint16_t id;
	const char *group, *name;
	/* Without the common_ ones. */
	struct {
		VECTOR_OF(struct event_field);
	} fields;
};

/* Fills a format that has only its names. It cuts the text up, and keeps none of it. */
bool format_parse(char *text, struct event_format *event);
const struct event_field *format_field(const struct event_format *event, const char *name);
/* Sets kernel_layout from a buffer's events/header_page. */
bool layout_parse(const char *header_page);

/* The decimal number after a label in a kernel's text, or 0. */
uint64_t number_after(const char *text, const char *label);

#endif
