/* Where the kernel finds the data of a kernel or a module. */
#ifndef CORE_VALUE_GLOBAL_H
#define CORE_VALUE_GLOBAL_H

#include "core/value/fetch.h"

/* The fetch that loads from a link-time address; NULL, with `loss` set, if there is none. */
const char *kernel_data_fetch(struct fetcher *fetcher, struct image *image, uint64_t address,
                              enum loss *loss);
/* Where an address of a loaded module is now. */
bool module_load_address(struct image *module, uint64_t address, uint64_t *loaded);

#endif
