/* Questions that any image can answer through its operations. */
#ifndef CORE_IMAGE_LOOKUP_H
#define CORE_IMAGE_LOOKUP_H

#include "core/image/image.h"

/* Every kernel's kallsyms has this symbol, once, so an offset from it survives KASLR. */
#define KERNEL_ANCHOR "_stext"

/* How many symbols, data included, have exactly this name. `first` may be NULL. */
size_t image_count_symbols(struct image *image, const char *name, struct symbol *first);
/* The address of the symbol of that name. No failure is recorded. */
bool image_address(struct image *image, const char *name, uint64_t *address);
/* What the kernel that runs the image can do. For a module or a program, that is a current one. */
bool image_abilities(struct image *image, struct abilities *abilities);

#endif
