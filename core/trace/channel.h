/* An event that is being read, and the values that its hits show. */
#ifndef CORE_TRACE_CHANNEL_H
#define CORE_TRACE_CHANNEL_H

#include "core/definition/event.h"
#include "core/events/format.h"
#include "core/expr/expr.h"

/* Starts the names of the fields that trace adds for its own use. */
#define HIDDEN_PREFIX "__trace_"

struct enumerator {
	const char *name;
	uint64_t value;
};

/* One value of every hit. It is a field, or what a recipe makes of the fields. */
struct column {
	uint8_t style; /* enum style */
	uint8_t bits;
	bool is_signed;
	struct event_field field; /* unless there is a recipe */
	const char *name;
	const struct expr *recipe;
	struct {
		VECTOR_OF(struct enumerator);
	} enumerators;
};

struct channel {
	bool is_shown; /* otherwise it only serves the others */
	bool is_entry;
	bool is_in_program;
	bool names_threads;
	const char *name;          /* as shown */
	const struct event *probe; /* NULL unless it is a kprobe or a uprobe */
	struct channel *next;
	struct event_format format;
	struct {
		VECTOR_OF(struct column);
	} columns;

	/* For a return and its entries: the entry that stands for them all, and FRAME_VALUE. */
	struct channel *entry;
	const struct column *frame;
	/*
	 * Set on that entry for a kretprobe, to which some kernels give no true stack pointer. Its
	 * returns can then be paired only by their order, so the kernel must filter none away.
	 */
	bool keeps_order;

	const struct expr *filter;
	struct latencies *latencies;
	struct {
		VECTOR_OF(size_t);
	} counted; /* the columns of --count-by */
};

/* What a hit has besides its values, and after them: filters and summaries can name these too. */
enum {
	CONTEXT_COMM,
	CONTEXT_PID,
	CONTEXT_CPU,
	CONTEXT_COUNT,
};

/* Makes the columns, once the format is loaded. */
bool channel_prepare(struct channel *channel);
/* A number, cut to the column and extended as its sign asks. */
uint64_t column_extend(const struct column *column, uint64_t bits);
/* The entry's columns, the channel's own, and the context's. NULL past the last. */
const struct column *channel_column(const struct channel *channel, size_t index);
/* Their names, until the next call. */
const struct strings *channel_names(const struct channel *channel);
/* An expression over those columns. NULL on failure. */
const struct expr *channel_expression(const struct channel *channel, const char *text);

#endif
