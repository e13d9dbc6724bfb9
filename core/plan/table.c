#include "core/plan/table.h"

/* Namesakes may give one name different types; those get columns of their own. */
static bool is_same_scalar(const struct scalar *left, const struct scalar *right)
{
	return same(left->label, right->label) && same(left->style, right->style) &&
	       same(left->type, right->type) && left->bits == right->bits &&
	       left->used_bits == right->used_bits;
}

void table_enter(struct table *table, struct fetcher *fetcher, const struct site *site,
                 const struct argument *argument, const struct scalar *scalar)
{
	struct column *column = NULL;
	size_t place = 0;

	for_each (known, &table->columns) {
		if (known->argument == argument && is_same_scalar(&known->scalar, scalar) &&
		    known->readings.count < table->labels.count)
			column = known;
		if (!argument || (known->argument && known->argument <= argument))
			place = (size_t)(known - table->columns.items) + 1;
	}
	if (!column) {
		vector_add(&table->columns);
		column = &table->columns.items[place];
		memmove(column + 1, column, (table->columns.count - 1 - place) * sizeof(*column));
		*column = (struct column){argument, *scalar, {0}};
	}
	struct reading *reading = arena_allocate(&fetcher->arena, sizeof(*reading));

	while (column->readings.count + 1 < table->labels.count)
		vector_add(&column->readings);
	*vector_add(&column->readings) = reading;
	scalar_read(fetcher, site, scalar, reading);
}

enum loss column_loss(const struct column *column, size_t row)
{
	const struct reading *reading =
	        row < column->readings.count ? column->readings.items[row] : NULL;

	return reading ? reading->loss : LOSS_NOT_IN_SCOPE;
}

bool column_is_empty(const struct column *column)
{
	for (size_t row = 0; row < column->readings.count; row++)
		if (!column_loss(column, row))
			return false;
	return true;
}

char *legal_name(const char *name, size_t limit)
{
	enum {
		HASH_LENGTH = 5
	};
	struct text legal = {0};
	uint16_t hash = 0;

	for (const char *rest = name; *rest; rest++) {
		hash = (uint16_t)(hash * 31U + (uint8_t)*rest);
		if (is_digit(*rest) && !legal.count)
			text_append(&legal, "_");
		if (is_name_character(*rest))
			text_add_bytes(&legal, rest, 1);
		else if (!legal.count ||
		         (is_name_character(rest[1]) && *vector_last(&legal) != '_'))
			text_append(&legal, "_");
	}
	if (legal.count > limit) {
		text_cut(&legal, limit - HASH_LENGTH);
		text_add(&legal, "_%04x", hash);
	}
	return text_finish(&legal);
}
