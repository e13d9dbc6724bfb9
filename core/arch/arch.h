/* What probebox knows of each CPU. One descriptor for each, in the folder of that name. */
#ifndef CORE_ARCH_ARCH_H
#define CORE_ARCH_ARCH_H

#include "core/base/base.h"

struct convention;
struct decoder;
struct effect_rules;
struct named_register;
struct patch_table;
struct relocation_kind;
struct step;

enum {
	REGISTER_FETCH_SIZE = sizeof("%r10")
};

/* The single bytes come first, where they need no padding and the shortest loads reach them. */
struct arch {
	uint16_t machine; /* ELF's e_machine */
	uint8_t word_size;
	uint8_t stack_pointer;       /* DWARF's number */
	uint8_t return_address_size; /* what a call pushes: the CFA is this far above sp at entry */
	uint8_t red_zone;            /* bytes below sp that a program's function may use */
	uint8_t kprobe_pc_skew;      /* how far past a kprobe's address its handler sees the pc */
	uint8_t register_count;
	uint8_t first_float_register;
	bool has_thumb;        /* a second instruction set, which bit 0 of a code address picks */
	bool has_fixed_width;  /* instructions take four bytes, Thumb aside */
	bool has_probe_quirks; /* some of its kernels lack CAN_QUIRKS */

	/* These need CONFIG_DECODE. */
	uint8_t pad_size;    /* of the nops that start a kernel function which ftrace can trace */
	uint8_t pad_patched; /* the offset in them from which kprobes are refused */
	bool stub_is_pad;    /* the call of `ftrace_stub` changes no argument register, nor sp */
	bool stub_takes_probe;
	/* Where there is no pad, what a kernel's functions call for ftrace to patch; or NULL. */
	const char *ftrace_stub;
	const char *return_thunk; /* what they jump to in place of returning, or NULL */
	void (*decode)(struct decoder *decoder, const uint8_t *bytes, struct step *step);
	const struct patch_table *patch_tables;
	const struct effect_rules *effects; /* needs CONFIG_WHERE; NULL if they are not known */

	const char *name; /* arm, arm64, riscv32, riscv64, i386, x86_64 */
	const char *link; /* the fetch for the return address at a function's entry */
	const char *pc;   /* the kernel's name for it, with no % */
	/* By DWARF number; empty where the kernel has no name. */
	const char (*registers)[REGISTER_FETCH_SIZE];
	const struct convention *convention;
	const struct relocation_kind *relocations;
	int (*register_named)(const struct arch *arch, char *name, struct named_register *part);
};

extern const struct arch arch_arm, arch_arm64, arch_riscv32, arch_riscv64, arch_i386, arch_x86_64;

/* NULL, with a failure, for a CPU that is unknown or that this build leaves out. */
const struct arch *arch_find(uint16_t machine, unsigned word_size);
/* The running kernel's, which may be wider than this program's. NULL with a failure likewise. */
const struct arch *arch_of_running_kernel(void);

static inline bool arch_has_thumb(const struct arch *arch)
{
	return CONFIG_ARCH_ARM && arch->has_thumb;
}

/* The fetch for a DWARF register, such as "%r0". NULL if the kernel cannot fetch it. */
const char *arch_register(const struct arch *arch, uint64_t number);
bool arch_is_float_register(const struct arch *arch, uint64_t number);

#endif
