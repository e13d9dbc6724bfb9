/*
 * An event in the making: a row for each site, and a column for each scalar that any site has. The
 * kernel wants the same fields at every site, so the layout is chosen once all are known.
 */
#ifndef CORE_PLAN_TABLE_H
#define CORE_PLAN_TABLE_H

#include "core/definition/event.h"
#include "core/value/fetch.h"

struct column {
	const struct argument *argument; /* NULL for one that the user did not ask for */
	struct scalar scalar;            /* its name and type; the expression is gone */
	/* One for each row, as far as it goes; NULL where the site lacks the scalar. */
	struct {
		VECTOR_OF(struct reading *);
	} readings;
};

struct table {
	struct event event; /* a definition for each row, with no fields until the layout */
	bool is_entry;      /* the hidden half of a paired return */
	struct strings labels;
	struct {
		VECTOR_OF(struct column);
	} columns;
};

/* Enters a scalar in the latest row. */
void table_enter(struct table *table, struct fetcher *fetcher, const struct site *site,
                 const struct argument *argument, const struct scalar *scalar);
/* Why a row has no value in the column; LOSS_NONE if it has one. */
enum loss column_loss(const struct column *column, size_t row);
bool column_is_empty(const struct column *column);

struct layout_options {
	bool explains;     /* notes say how to read parts and markers */
	bool marks_casts;  /* `filename:string` is named filename_string, as perf does */
	bool names_result; /* otherwise the kernel calls $retval argN, as it does for perf */
	const struct strings *taken; /* value names to keep clear of, or NULL */
};

/* Gives the event its fields and values. Empty columns are left out. */
bool table_lay_out(struct table *table, const struct layout_options *options);

/* The name with all that the kernel forbids replaced, cut to `limit` and still likely to be unique.
 */
char *legal_name(const char *name, size_t limit);

#endif
