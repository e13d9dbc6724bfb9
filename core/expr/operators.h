/* How operators are spelt: shared by the printer and the parser. */
#ifndef CORE_EXPR_OPERATORS_H
#define CORE_EXPR_OPERATORS_H

#include "core/expr/expr.h"

/* C's precedences; higher binds tighter. */
enum {
	PRECEDENCE_CHOICE = 1,
	PRECEDENCE_UNARY = 12
};

struct operator_syntax {
	char spelling[3];
	uint8_t precedence;
};

extern const struct operator_syntax operator_syntax[EXPR_ALTERNATIVES + 1];

#define MISSING_WORD "gone"

#endif
