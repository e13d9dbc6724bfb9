/* A record, decoded into the values that the user asked for. */
#ifndef CORE_TRACE_HIT_H
#define CORE_TRACE_HIT_H

#include "core/events/payload.h"
#include "core/trace/channel.h"

enum presence {
	PRESENT,
	OPTIMIZED_OUT,
	FAULTED,
	UNPAIRED, /* an argument of a call whose entry was not seen */
};

struct datum {
	struct contents contents; /* a number is extended as the column asks */
	const struct column *column;
	const struct bytes *payload; /* that it came from */
	uint8_t presence;            /* enum presence */
};

struct data {
	VECTOR_OF(struct datum);
};

struct hit {
	bool is_paired;
	const struct record *record;
	const struct channel *channel;
	const char *comm;
	struct data data; /* as channel_column() orders them */
	uint64_t latency;
};

/* Fills a datum that has its column and payload. With no payload it is unpaired. */
void datum_decode(struct datum *datum, const struct channel *channel);
/* The error number that a result stands for, or 0. */
unsigned datum_error(const struct datum *datum);
/* Appends a datum for each of a channel's own columns. The payload must outlast them. */
void hit_add_values(struct hit *hit, const struct channel *channel, const struct bytes *payload);
void hit_add_context(struct hit *hit);

#endif
