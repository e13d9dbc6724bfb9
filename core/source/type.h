/* Types, as every debug source gives them. */
#ifndef CORE_SOURCE_TYPE_H
#define CORE_SOURCE_TYPE_H

#include "core/base/near.h"

/* Only the source that gave an id can interpret it. One type may have several. */
typedef uint64_t type_id;
#define VOID_TYPE ((type_id)0)

/* Packs store these numbers: add new ones at the end. */
enum type_kind {
	TYPE_VOID,
	TYPE_INTEGER,
	TYPE_BOOL,
	TYPE_FLOAT,
	TYPE_ENUM,
	TYPE_POINTER,
	TYPE_REFERENCE,
	TYPE_ARRAY, /* one dimension: int[2][3] is an array of arrays */
	TYPE_STRUCT,
	TYPE_CLASS,
	TYPE_UNION,
	TYPE_FUNCTION,
	TYPE_TYPEDEF,
	TYPE_QUALIFIED, /* const, volatile and the like; never shown */
	TYPE_OTHER,     /* complex numbers, vectors, pointers to members */
};

struct type {
	type_id id;
	enum type_kind kind;
	const char *name; /* NULL if it has none */
	type_id target;   /* what is pointed at, repeated, renamed, qualified or returned */
	uint64_t size;   /* in bytes; for arrays, typedefs and qualifiers type_resolve() fills it */
	uint64_t length; /* an array's elements; 0 if it is flexible or varies */
	uint32_t alignment;  /* only where the source states one */
	bool is_signed;      /* integers; an enum that is signed and has a negative enumerator */
	bool is_declaration; /* a struct, class, union or enum whose members are not known */
};

/* A member, a base class or an enumerator. */
struct member {
	const char *name; /* NULL for an anonymous struct or union, and for a base class */
	type_id type;
	/* From the start of the parent, counting as DW_AT_data_bit_offset does. */
	uint64_t bit_offset;
	uint32_t bit_size; /* 0 unless it is a bitfield */
	int64_t value;     /* an enumerator's */
};

struct members {
	VECTOR_OF(struct member);
};

/* Types nested deeper than this, through members, arrays or typedefs, are taken for a cycle. */
enum {
	TYPE_MAX_DEPTH = 64
};

struct source;

/* Reads a type, looking through typedefs and qualifiers, with its size filled in. */
bool type_resolve(struct source *source, type_id id, struct type *type);
bool type_is_record(const struct type *type);
/* Replaces a resolved type that is only declared with its definition, or fails. */
bool type_complete(struct source *source, struct type *type);
/* Appends a resolved type's members, first completing it if it is only declared. */
bool type_members(struct source *source, struct type *type, struct members *members);
/* Finds a member by name, through anonymous members and base classes. */
bool type_find_member(struct source *source, struct type *type, const char *name,
                      struct member *member);
/* Appends the type as perf spells it: "struct file*", "char[]". */
bool type_spell(struct source *source, type_id id, struct text *text);

#endif
