/* Questions that any image can answer through its operations. */
#ifndef CORE_IMAGE_LOOKUP_H
#define CORE_IMAGE_LOOKUP_H

#include "core/image/image.h"

/* Every kernel's kallsyms has this symbol, once, so an offset from it survives KASLR. */
#define KERNEL_ANCHOR "_stext"

/* Whether find() gives a symbol of that name for that pattern. */
bool symbol_name_fits(const char *pattern, const char *name);
/* Whether it names the bytes that a kernel puts before each function. */
bool symbol_is_padding(const char *name);

/* The symbols of exactly this name, data included, until the next call. NULL on failure. */
const struct symbols *image_namesakes(struct image *image, const char *name);
/* How many those are. `best` may be NULL; it gets a global one first. */
size_t image_count_symbols(struct image *image, const char *name, struct symbol *best);
/* The address of the symbol of that name. No failure is recorded. */
bool image_address(struct image *image, const char *name, uint64_t *address);
/* What the kernel that runs the image can do. For a module or a program, that is a current one. */
bool image_abilities(struct image *image, struct abilities *abilities);

#endif
