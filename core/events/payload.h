/* Reading a payload by its format. Nothing outside the payload is ever touched. */
#ifndef CORE_EVENTS_PAYLOAD_H
#define CORE_EVENTS_PAYLOAD_H

#include "core/events/format.h"

struct contents {
	uint64_t bits;      /* of a number, extended as its sign asks; otherwise left alone */
	struct bytes bytes; /* a text's end before its NUL */
};

/* False if the payload lacks the field, or if the kernel could not fetch it. */
bool field_read(const struct event_field *field, const struct bytes *payload,
                struct contents *contents);
/* Turns an array that lies at `start` into its first element. The others follow, `size` apart. */
void field_to_element(struct event_field *array, const struct bytes *payload, const uint8_t *start);

/* These give 0, or no bytes, for a field that is not there. */
struct contents payload_field(const struct event_format *event, const char *name,
                              const struct bytes *payload);
uint64_t payload_number(const struct event_format *event, const char *name,
                        const struct bytes *payload);

#endif
