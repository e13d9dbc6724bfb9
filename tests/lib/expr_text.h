/* Locations as text, for tests: "[r13+8]" is in memory, "r0+1" a value, "32:r0 32:r1" pieces. */
#ifndef TESTS_LIB_EXPR_TEXT_H
#define TESTS_LIB_EXPR_TEXT_H

#include "core/expr/location.h"

/* expr_print() knows only fields, so registers, addresses and loads become fields first. */
static inline const struct expr *as_printable(struct arena *arena, const struct expr *expr)
{
	struct text text = {0};

	if (!expr)
		return NULL;
	if (expr->op == EXPR_REGISTER)
		return expr_field(arena, format("r%" PRId64, expr->value));
	if (expr->op == EXPR_ADDRESS)
		return expr_field(arena, format("@%" PRIx64, (uint64_t)expr->value));

	struct expr *copy = arena_copy(arena, expr, sizeof(*expr));

	copy->left = as_printable(arena, expr->left);
	copy->right = as_printable(arena, expr->right);
	if (expr->op != EXPR_LOAD)
		return copy;
	text_add(&text, "load%" PRId64 "(", expr->value);
	expr_print(&text, copy->left);
	text_add(&text, ")");
	return expr_field(arena, text_finish(&text));
}

static inline void spell_location(struct text *text, struct location location)
{
	struct arena arena = {0};

	for_each (piece, &location) {
		text_add(text, "%s", piece == location.items ? "" : " ");
		if (piece->bits)
			text_add(text, "%" PRIu64 ":", piece->bits);
		if (piece->loss) {
			text_add(text, "<%s>", loss_text(piece->loss));
			continue;
		}
		text_add(text, "%s", piece->in_memory ? "[" : "");
		expr_print(text, as_printable(&arena, piece->expr));
		text_add(text, "%s", piece->in_memory ? "]" : "");
	}
	arena_release(&arena);
}

#endif
