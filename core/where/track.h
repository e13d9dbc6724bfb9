/*
 * Finds what a register holds by walking back from its use, along every path, to a variable that
 * names it or to the instruction that set it.
 */
#ifndef CORE_WHERE_TRACK_H
#define CORE_WHERE_TRACK_H

#include "core/where/object.h"

/* The address that an instruction reads or writes, and the size; 0 if that is not known. */
unsigned track_address(struct routine *routine, struct instruction *instruction,
                       struct value *address);
/* What a load or store moves as its part number `part`. */
void track_moved(struct routine *routine, struct instruction *instruction, unsigned part,
                 struct value *value);
/* Where on the stack a register points before an instruction runs, if it does. */
struct slot track_frame_register(struct routine *routine, struct instruction *instruction,
                                 unsigned number);
/* The same for the instruction's sum. */
struct slot track_touched(struct routine *routine, struct instruction *instruction);
/* The function that an instruction calls, as "name()". NULL if it is not known. */
const char *track_callee(struct routine *routine, const struct instruction *call, type_id *result);

#endif
