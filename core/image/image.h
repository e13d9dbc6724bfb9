/*
 * The code being probed and its symbols, with no debug information. An ELF file, the running
 * kernel (kallsyms and kcore) and a pack each implement it. Addresses are the image's own:
 * link-time ones for a file, with no Thumb bit.
 */
#ifndef CORE_IMAGE_IMAGE_H
#define CORE_IMAGE_IMAGE_H

#include "core/arch/arch.h"
#include "core/image/abilities.h"
#include "core/image/outline.h"

enum image_kind {
	IMAGE_KERNEL,
	IMAGE_MODULE,
	IMAGE_PROGRAM,
};

/* Never an assembler label or a mapping symbol. */
struct symbol {
	uint64_t address, size; /* first, to sort by */
	bool is_function;
	bool is_global;
	bool is_ifunc; /* the address is its resolver's */
	bool is_thumb;
	const char *name;    /* with no version */
	const char *version; /* "@V1" or "@@V2", or NULL */
	const char *module;  /* set by the running kernel's image for a module's symbol */
};

struct symbols {
	VECTOR_OF(struct symbol);
};

/* Why the kernel takes no probe anywhere in a function. Packs store these numbers. */
enum barrier {
	BARRIER_NONE,
	BARRIER_BLACKLISTED,
	BARRIER_NOTRACE,
	BARRIER_INIT,   /* freed after boot; in a module, probed only by a probe set before it loads
	                 */
	BARRIER_EXIT,   /* the kernel's own exit code, discarded or freed */
	BARRIER_UNSEEN, /* some instructions would crash this kernel, and its code cannot be read */
};

/* An SDT marker. */
struct marker {
	const char *provider, *name;
	const char *arguments; /* as the assembler wrote them */
	uint64_t address;
	uint64_t semaphore; /* its file offset, or 0 */
};

struct markers {
	VECTOR_OF(struct marker);
};

struct ranges {
	VECTOR_OF(struct range);
};

struct image {
	const struct image_ops *ops;
	enum image_kind kind;
	const char *path; /* the file that was read, for messages */
	const char
	        *name; /* in definitions: the module's name, or the program's path on the board */
	const struct arch *arch;
	uint32_t abi_flags; /* ELF's e_flags, which name the floating-point ABI; else 0 */
	bool big_endian;
	bool is_fixed;        /* runs at these addresses: no KASLR, not position-independent */
	bool is_go;           /* return probes would crash it */
	const char *identity; /* the build-id in hex; for a kernel with none, its banner; or NULL */
};

/* Optional operations are NULL where an image cannot answer. Names live until exit. */
struct image_ops {
	/*
	 * Appends the symbols that match a glob, in no order. `NAME` also finds what compilers make
	 * of it, `NAME.anything`. Data symbols come only when asked for.
	 */
	bool (*find)(struct image *image, const char *pattern, bool with_data,
	             struct symbols *found);
	/* Walks the functions from a zeroed cursor; the name lasts until the next call. */
	bool (*next_function)(struct image *image, uint64_t *cursor, struct symbol *symbol);
	/* The symbol that covers the address, a global one among aliases. No failure is recorded.
	 */
	bool (*symbol_at)(struct image *image, uint64_t address, struct symbol *symbol);

	/* Optional: the bytes at an address. */
	bool (*read)(struct image *image, uint64_t address, void *buffer, size_t size);
	/* Optional: the outline of one function, whose ranges start at instructions. */
	bool (*outline)(struct image *image, const struct ranges *ranges, struct outline *outline);
	/* Kernels and modules. */
	enum barrier (*barrier)(struct image *image, const struct symbol *function);
	/* Kernels: what that kernel can do. */
	bool (*abilities)(struct image *image, struct abilities *abilities);

	/* Programs: between addresses and offsets in the file that runs. */
	bool (*file_offset)(struct image *image, uint64_t address, uint64_t *offset);
	bool (*address_of)(struct image *image, uint64_t offset, uint64_t *address);
	bool (*markers)(struct image *image, struct markers *markers);
	/* Modules: the section that holds an address. */
	bool (*section_at)(struct image *image, uint64_t address, const char **name,
	                   uint64_t *start);
};

/* One symbol of exactly that name, a global one first. False, with no failure, if there is none. */
bool image_symbol(struct image *image, const char *name, struct symbol *symbol);

#endif
