/* One assembler operand, as a compiler prints it. */
#ifndef CORE_SDT_OPERAND_H
#define CORE_SDT_OPERAND_H

#include "core/arch/names.h"
#include "core/sdt/sdt.h"

/* Where an operand of `size` bytes is. */
struct location operand_location(struct image *image, struct arena *arena, const char *text,
                                 unsigned size);

#endif
