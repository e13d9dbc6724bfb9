/* A function's instructions: what each does, and where control comes to it from. CONFIG_WHERE. */
#ifndef CORE_SOURCE_GRAPH_H
#define CORE_SOURCE_GRAPH_H

#include "core/arch/effect.h"
#include "core/source/source.h"

/* A place on the stack: bytes from what sp was at entry, or after it last became unknown. */
struct slot {
	int32_t offset;
	uint32_t frame; /* tells those starting points apart; 0 for no place on the stack */
};

enum {
	ENTRY_FRAME = 1
};

/* What core/where keeps about an instruction, to save asking again. */
struct note {
	uint32_t bound;      /* the registers that hold some variable before it runs */
	uint32_t last_bound; /* those where a walk back may first meet one */
	struct slot touched; /* where on the stack its sum is */
	struct slot pointed; /* where on the stack one register points */
	uint8_t pointer;     /* that register's number, plus 1 */
	bool knows_touched;
};

struct instruction {
	bool is_entry, is_nop;
	uint32_t writes; /* the registers that it, or what it calls, may change */
	const struct step *step;
	struct edge {
		struct instruction *from;
		struct edge *next;
	} * edges;
	struct effect effect;
	struct slot sp; /* before it runs; in no frame if no path from the entry leads here */
	struct note note;
};

/* One instruction for each step of the outline. It all lives in the function's arena. */
struct graph {
	struct instruction *items;
	size_t count;
	const struct outline *outline;
	const struct effect_rules *rules;
	struct copies *copies; /* what entry_value_holders() has worked out */
};

/* Decoded on first use. NULL, with a failure, if there is no code to read. */
struct graph *function_graph(struct function *function);
/* The instruction that starts at an address, or NULL. */
struct instruction *graph_at(const struct graph *graph, uint64_t address);
/* The next one, if it runs exactly when this one does; else NULL. */
struct instruction *graph_after(const struct graph *graph, struct instruction *instruction);

/*
 * The registers that, on every path, still hold what register `number` held at entry, just before
 * `address`. With `is_narrow`, the low 32 bits are enough. The answer holds up to *until. It is 0
 * if there is no code to read.
 */
uint32_t entry_value_holders(struct function *function, unsigned number, bool is_narrow,
                             uint64_t address, uint64_t *until);

#endif
