/* The running kernel's tracefs. $TRACEFS_PATH overrides the search, as it does for perf. */
#ifndef CORE_KERNEL_TRACEFS_H
#define CORE_KERNEL_TRACEFS_H

#include "core/image/abilities.h"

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
/* The same as a string that lives until exit, or NULL with a failure. */
char *tracefs_text(const char *name);
/* One write, appended. */
bool tracefs_write(const char *name, const char *text);
/* Appends the names of a directory's entries. One that cannot be read has none. */
void tracefs_list(const char *directory, struct strings *names);

/* What the README tells. The quirks are slow to learn, and get the benefit of the doubt. */
bool documented_abilities(struct abilities *abilities);
/* kernel_quirks(), or the worst case for this CPU where there are no symbols to ask. */
uint32_t running_quirks(void);
bool running_abilities(struct abilities *abilities);

#define LOCKED_DOWN "the kernel is locked down: boot with lockdown=integrity"

/* A small file of /proc or /sys, as a string that lives until exit; or NULL with a failure. */
char *system_text(const char *path);
/* What image->identity is for the running kernel, or a loaded module. NULL if not known. */
const char *running_identity(const char *module);
bool module_is_loaded(const char *module);
/* Whether a kernel that this build knows can probe programs narrower than itself. */
#define HAS_TWO_WIDTHS (CONFIG_ARCH_X86 || CONFIG_ARCH_RISCV)
/* Fails unless the running kernel can probe code for that CPU. */
bool suits_running_cpu(const struct image *image);
/* Fail with the cure unless /proc, or /sys, is mounted. */
bool proc_is_mounted(void);
bool sys_is_mounted(void);

#endif
