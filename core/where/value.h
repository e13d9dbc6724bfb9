/* What is known of a register's contents, and the arithmetic on that knowledge. */
#ifndef CORE_WHERE_VALUE_H
#define CORE_WHERE_VALUE_H

#include "core/where/routine.h"

/* Why an access has no name. */
enum reason {
	REASON_NONE,
	REASON_NO_ACCESS,
	REASON_REGISTER_SAVE,
	REASON_NO_CODE,
	REASON_NOT_DECODED,
	REASON_NO_VARIABLE,
	REASON_NO_TYPE,
	REASON_NOT_POINTER,
	REASON_OUTSIDE,
	REASON_INDEX,
	REASON_COMPUTED,
	REASON_UNION,
	REASON_CAST,
	REASON_DISAGREE,
	REASON_TOO_LONG,
};

const char *reason_text(enum reason reason);

enum value_kind {
	VALUE_NUMBER,  /* from zero: a constant, or with a stride of 1 anything at all */
	VALUE_ADDRESS, /* from zero too, but known to be an address in the image */
	VALUE_STACK,   /* from the start of frame `origin` */
	VALUE_POINTER, /* from `name`, which points to `type` */
	VALUE_THREAD,  /* from a program's thread pointer */
	VALUE_PER_CPU, /* what moves a per-cpu address to one CPU's copy */
	VALUE_PENDING, /* comes round a loop from the value that is being sought */
};

/* A starting point, plus `offset`, plus `stride` times some unknown. Both wrap around. */
struct value {
	uint8_t kind;    /* enum value_kind */
	uint8_t reason;  /* enum reason: why a number is no pointer */
	bool is_looped;  /* it has been round a loop */
	uint32_t origin; /* of numbers: equal for the same unknown, unless 0 */
	uint64_t offset, stride;
	type_id type;
	const char *name;            /* as C spells it; NULL if it has none, or several */
	const struct variable *root; /* the variable that the name starts with */
	const struct clue *clue;     /* the last step that led here */
};

/* That a register held a value: after an instruction, or before it by the debug information. */
struct clue {
	const struct step *step;
	uint8_t number;
	bool is_declared;
	struct value value;
};

/* These work in place. */
void value_set(struct value *value, enum value_kind kind, uint64_t offset);
void value_set_unknown(struct value *value, enum reason reason);
/* A variable's or member's contents, or a call's result. */
void value_set_typed(struct source *source, struct value *value, type_id id, const char *name);
/* These two may change `other` too. */
void value_add(struct value *value, struct value *other);
/* What holds of both, for where two paths meet. */
void value_merge(struct source *source, struct value *value, struct value *other);
/* Multiplies, and then shifts right. */
void value_scale(struct value *value, uint64_t scale, unsigned shift);

bool value_is_constant(const struct value *value);
/* NULL and the kernel's error pointers, which stand in for a pointer of any type. */
bool value_is_placeholder(const struct value *value);
uint64_t magnitude(uint64_t number);

#endif
