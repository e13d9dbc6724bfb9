/* What an image's own bytes say: its outlines, and where the kernel takes no probes. */
#ifndef CORE_CODE_CODE_H
#define CORE_CODE_CODE_H

#include "core/image/image.h"

struct elf;

/* An image keeps one. It fills the first two members and zeroes the rest. */
struct code {
	struct image *image; /* its read(), symbol_at() and find() are called */
	struct elf *elf;     /* the file that holds the instructions; NULL for the running kernel */
	struct kernel_tables *tables;
};

/* These serve image_ops.outline and, for files, image_ops.barrier. Both need CONFIG_DECODE. */
bool code_outline(struct code *code, const struct ranges *ranges, struct outline *outline);
enum barrier code_barrier(struct code *code, const struct symbol *function);

#endif
