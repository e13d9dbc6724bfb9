/* An event that is being read, and how its records become the values that the user asked for. */
#ifndef CORE_TRACE_CHANNEL_H
#define CORE_TRACE_CHANNEL_H

#include "core/definition/event.h"
#include "core/events/format.h"
#include "core/expr/expr.h"

enum style {
	STYLE_SIGNED,
	STYLE_ERRNO,
	STYLE_UNSIGNED,
	STYLE_HEX,
	STYLE_ERROR_POINTER,
	STYLE_BOOL,
	STYLE_FLOAT,
	STYLE_SYMBOL,
	STYLE_ENUM,
	STYLE_TEXT,
	STYLE_CHARACTER,
};

/* One value of every hit. It is a field, or what a recipe makes of the fields. */
struct column {
	const char *name;
	enum style style;
	unsigned bits;
	const char *enumerators; /* "A=0,B=-1)" */
	const struct event_field *field;
	const struct expr *recipe;
	struct text label; /* " NAME=", as a piece */
};

enum presence {
	PRESENT,
	OPTIMIZED_OUT,
	FAULTED,
	UNPAIRED, /* an argument of a call whose entry was not seen */
};

struct datum {
	const struct column *column;
	enum presence presence;
	uint64_t bits;        /* extended as the style asks */
	struct bytes bytes;   /* of a text or an array */
	struct bytes payload; /* that it came from */
};

struct data {
	VECTOR_OF(struct datum);
};

struct channel {
	struct event_format format;
	const char *name;          /* as shown */
	const struct event *probe; /* NULL unless it is a kprobe or a uprobe */
	struct text label;         /* ": NAME:", as a piece */
	bool is_shown;             /* otherwise it only serves the others */
	struct {
		VECTOR_OF(struct column);
	} columns;

	/* See doubt.h. */
	struct {
		VECTOR_OF(struct guard);
	} guards;
	uint16_t *site_offsets;

	/* For a return and its entries: the entry that stands for them all, and FRAME_VALUE. */
	struct channel *entry;
	bool is_entry;
	/*
	 * Set on that entry for a kretprobe, to which older kernels give no true stack pointer. Its
	 * returns can then be paired only by their order, so the kernel must filter none away.
	 */
	bool keeps_order;
	struct column frame;

	struct hit_filter *filter;
	struct latencies *latencies;
	size_t *counted; /* where in a hit's data the values of --count-by are */
};

/* What a hit has besides its values, and after them: filters and summaries can name these too. */
enum {
	CONTEXT_COMM,
	CONTEXT_PID,
	CONTEXT_CPU,
	CONTEXT_COUNT,
};

struct hit {
	const struct record *record;
	const struct channel *channel;
	const char *comm;
	struct data data; /* the entry's values, the channel's own, and the context */
	size_t value_count;
	bool is_paired;
	uint64_t latency;
};

/* Makes the columns, once the format is loaded. */
bool channel_prepare(struct channel *channel);
/* Appends a datum for each column. With no payload they are all unpaired. */
void channel_decode(const struct channel *channel, const struct bytes *payload, struct data *data);
struct datum column_decode(const struct channel *channel, const struct column *column,
                           struct bytes payload);
void hit_add_context(struct hit *hit);

/* The columns of a hit's data, in their order. NULL past the last. */
const struct column *channel_column(const struct channel *channel, size_t index);
/* Appends their names. */
void channel_names(const struct channel *channel, struct strings *names);

static inline bool channel_is_in_program(const struct channel *channel)
{
	return channel->probe && channel->probe->definitions.items->path;
}

static inline bool column_is_array(const struct column *column)
{
	return column->field && column->field->is_array &&
	       !(column->field->is_text && column->field->element_size == 1);
}

static inline bool column_is_signed(const struct column *column)
{
	if (column->style == STYLE_ENUM)
		return !column->field || column->field->is_signed;
	return column->style <= STYLE_ERRNO;
}

/* Reads the next of a column's enumerators; `name` is not terminated. False after the last. */
bool next_enumerator(const char **cursor, struct bytes *name, uint64_t *value);

#endif
