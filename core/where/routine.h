/* A function made ready for following values: its effects, its flow, and who holds what where. */
#ifndef CORE_WHERE_ROUTINE_H
#define CORE_WHERE_ROUTINE_H

#include "core/arch/effect.h"
#include "core/source/source.h"

/* A place on the stack: bytes from what sp was at entry, or after it last became unknown. */
struct slot {
	int64_t offset;
	uint32_t frame; /* tells those starting points apart; 0 for no place on the stack */
};

struct instruction {
	const struct step *step;
	struct effect effect;
	uint32_t writes; /* the registers that it, or what it calls, may change */
	uint32_t bound;  /* the registers that some binding is based on, before it runs */
	struct slot sp;  /* before it runs */
	/* The instructions that control can come from. */
	struct edge {
		struct instruction *from;
		struct edge *next;
	} * edges;
	bool is_entry;

	/* Answers that the tracker keeps: where on the stack it stores, and one register points. */
	struct slot stored, pointed;
	bool is_stored_known;
	uint8_t pointer; /* that register's number, plus 1 */
};

/* Over a range, `register + offset` is a variable's value from byte `start` on, or its address. */
struct binding {
	struct range range;
	int64_t offset;
	const struct variable *variable;
	const struct scope *scope;
	uint32_t start, size; /* a size of 0 is the whole variable */
	uint8_t number;       /* the register's; REGISTER_IMAGE for a static variable */
	bool in_memory;
	bool is_blanket; /* it holds only inside the scope */
};

struct declaration {
	const char *name;
	enum declared_kind kind;
	type_id type;
};

/* Start as `{.function = function}`. */
struct routine {
	struct function *function;
	const struct effect_rules *rules;
	struct {
		struct instruction *items;
		size_t count;
	} code;
	struct {
		VECTOR_OF(struct binding);
	} bindings;
	/* Each costs a walk of the unit. */
	struct {
		VECTOR_OF(struct declaration);
	} declarations;
};

/* The instruction that starts at an address. NULL, with a failure, if there is no code there. */
struct instruction *routine_instruction(struct routine *routine, uint64_t address);
/* The next one, if it runs exactly when this one does; else NULL. */
struct instruction *instruction_after(const struct routine *routine,
                                      struct instruction *instruction);
/* Reads where the variables are, once. The code must be there. */
bool routine_bind(struct routine *routine);
bool binding_holds(const struct binding *binding, uint64_t address);
/* The function is released too. */
void routine_release(struct routine *routine);

#endif
