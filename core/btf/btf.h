/* BTF, raw or in an ELF file. Strings stay in memory; types are read on demand. */
#ifndef CORE_BTF_BTF_H
#define CORE_BTF_BTF_H

#include "core/base/file.h"
#include "core/source/source.h"

enum btf_kind {
	BTF_INT = 1,
	BTF_POINTER,
	BTF_ARRAY,
	BTF_STRUCT,
	BTF_UNION,
	BTF_ENUM,
	BTF_FORWARD,
	BTF_TYPEDEF,
	BTF_VOLATILE,
	BTF_CONST,
	BTF_RESTRICT,
	BTF_FUNCTION,
	BTF_PROTOTYPE,
	BTF_VARIABLE,
	BTF_SECTION,
	BTF_FLOAT,
	BTF_DECLARATION_TAG,
	BTF_TYPE_TAG,
	BTF_ENUM64,
	BTF_KIND_LIMIT,
};

struct btf_name {
	const char *name;
	uint64_t id : 22, kind : 5;
	uint64_t older : 21; /* the name before it in its chain, plus 1 */
	uint64_t run : 16;   /* the same for functions with only prototypes between them */
};

enum {
	BTF_WINDOW_SIZE = 16 * 1024,
	BTF_CHAINS = 4096,
};

struct btf {
	bool big_endian;
	struct file file;
	struct section *section; /* if the file is ELF */
	struct btf *base;        /* a module's ids and strings continue its kernel's */
	uint32_t first_id, first_string;
	char *strings;
	uint32_t strings_size;
	struct {
		VECTOR_OF(uint32_t);
	} offsets; /* of each type, in the file */
	/* The integers, structs, unions and functions that have a name. */
	struct {
		VECTOR_OF(struct btf_name);
	} names;

	uint32_t types_end, window_start, window_end;
	uint32_t chains[BTF_CHAINS]; /* the last name with each hash, plus 1 */
	uint8_t window_bytes[BTF_WINDOW_SIZE];
};

/* One type's header, and a cursor over the words after it. */
struct btf_record {
	struct btf *btf;
	uint32_t next;
	bool is_bad; /* a read has failed */
	const char *name;
	enum btf_kind kind;
	bool flag;
	uint32_t count; /* of members, enumerators or parameters */
	uint32_t size_or_type;
};

/* Opens a zeroed one. Closing it is optional, also after a failure. */
bool btf_open(struct btf *btf, const char *path, struct btf *base);
void btf_close(struct btf *btf);
bool btf_record(struct btf *btf, uint32_t id, struct btf_record *record);
/* These give 0 and NULL once the record is bad. An empty name is NULL too. */
uint32_t btf_next_word(struct btf_record *record);
const char *btf_next_name(struct btf_record *record);
/* How many types of this file have the name and kind; `found` gets one of them. */
unsigned btf_find(const struct btf *btf, const char *name, enum btf_kind kind,
                  const struct btf_name **found);

/* With no image it brings its own. NULL on failure. */
struct source *btf_source(struct image *image, struct btf *btf);

/* As a source's operations of the same names. Pointers are `word_size` bytes. */
bool btf_type(struct btf *btf, unsigned word_size, uint32_t id, struct type *type);
bool btf_members(struct btf *btf, uint32_t id, struct members *members);

/* The CPU of a kernel's BTF, which its struct pt_regs gives away. NULL with a failure. */
const struct arch *btf_arch(struct btf *btf);
/* A kernel known only by its BTF: one symbol for each function, at a made-up address. */
struct image *btf_image(struct btf *btf, const struct arch *arch);

#endif
