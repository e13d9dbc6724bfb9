/*
 * Finds what a register holds by walking back from its use, along every path, to a variable that
 * names it or to the instruction that set it.
 */
#ifndef CORE_WHERE_TRACK_H
#define CORE_WHERE_TRACK_H

#include "core/where/object.h"

/* The address that an instruction reads or writes. */
void track_address(struct routine *routine, struct instruction *instruction, struct value *address);
/* What a load or store moves as its part number `part`. */
void track_moved(struct routine *routine, struct instruction *instruction, unsigned part,
                 struct value *value);
/* Where on the stack a register points before an instruction runs, if it does. */
struct slot frame_register(struct routine *routine, struct instruction *instruction,
                           unsigned number);

#endif
