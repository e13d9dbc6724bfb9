/* The running kernel's tracefs. $TRACEFS_PATH overrides the search, as it does for perf. */
#ifndef CORE_KERNEL_TRACEFS_H
#define CORE_KERNEL_TRACEFS_H

#include "core/kernel/abilities.h"

/* Finds tracefs, or mounts it and says so. Call it before the others. */
bool tracefs_attach(void);
/* The same without mounting. Records no failure. */
bool tracefs_find(void);
/* Unmounts tracefs if tracefs_attach() mounted it. */
void tracefs_detach(void);

/* Names are relative to its root. Nothing here ever truncates a file. Failures keep errno. */
const char *tracefs_root(void);
bool tracefs_has(const char *name);
/* A descriptor, or -1 with a failure. */
int tracefs_open(const char *name, int flags);
bool tracefs_read(const char *name, struct text *text);
/* One write, appended. */
bool tracefs_write(const char *name, const char *text);
/* Appends the names of a directory's entries. One that cannot be read has none. */
void tracefs_list(const char *directory, struct strings *names);

/* What the README tells, with the benefit of the doubt for the quirks: those can be slow to learn.
 */
bool documented_abilities(struct abilities *abilities);
/* kernel_quirks(), or the worst case for this CPU where there are no symbols to ask. */
uint32_t running_quirks(void);
bool running_abilities(struct abilities *abilities);

/* What image->identity is for the running kernel, or a loaded module. NULL if not known. */
const char *running_identity(const char *module);
bool module_is_loaded(const char *module);
/* Fails unless the running kernel can probe code for that CPU. */
bool suits_running_cpu(const struct image *image);
/* Fail with the cure unless /proc, or /sys, is mounted. */
bool proc_is_mounted(void);
bool sys_is_mounted(void);

#endif
