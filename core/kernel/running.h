/* The running kernel as an image, and its parts. */
#ifndef CORE_KERNEL_RUNNING_H
#define CORE_KERNEL_RUNNING_H

#include "core/code/thumb_fault.h"

#define KALLSYMS "/proc/kallsyms"
#define KCORE "/proc/kcore"

/* The running kernel, or one loaded module of it. NULL on failure. */
struct image *running_image_open(const char *module);

/* Its symbols, from /proc/kallsyms. The first call that needs them reads them. */
bool running_find(struct image *image, const char *pattern, bool with_data, struct symbols *found);
bool running_next_function(struct image *image, uint64_t *cursor, struct symbol *symbol);
bool running_symbol_at(struct image *image, uint64_t address, struct symbol *symbol);
/* The address of a function or a section bound, failing that of a clone, or 0. */
uint64_t running_address(const char *name);
/* Fails while kptr_restrict hides addresses: those that the image gives are then made up. */
bool running_addresses_are_real(void);
/* Whether a glob or a walk has asked for many functions at once. */
bool running_was_swept(void);
bool running_is_thumb(void);
/* Whether the running kernel may have the Thumb fault. Nothing on an arm board shows its code. */
bool running_fears_pushes(void);

bool running_read(struct image *image, uint64_t address, void *buffer, size_t size);

bool running_is_notrace(const char *name);
enum barrier running_barrier(struct image *image, const struct symbol *function);

#endif
