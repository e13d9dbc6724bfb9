/* The probe language: text becomes a request, with no file opened. Strings live until exit. */
#ifndef CORE_SPEC_SPEC_H
#define CORE_SPEC_SPEC_H

#include "core/base/base.h"

enum point_kind {
	POINT_ENTRY,   /* FUNC */
	POINT_RETURN,  /* FUNC%return */
	POINT_OFFSET,  /* FUNC+BYTES */
	POINT_LINES,   /* FUNC:LINE, FILE:LINE, ranges and lazy patterns */
	POINT_ADDRESS, /* 0xADDR */
	POINT_MARKER,  /* %sdt_PROVIDER:NAME, or %EVENT from the cache */
};

#define LAST_LINE UINT32_MAX

struct point {
	enum point_kind kind;
	const char *text; /* as the user wrote it */
	/* Globs, or NULL. `file` may also be a symbol's version. A marker's name is `function`. */
	const char *function, *file;
	const char *pattern;            /* a glob over a source line */
	uint32_t first_line, last_line; /* counted from the declaration, if there is a function */
	uint64_t offset;                /* or the address */
};

enum argument_kind {
	ARGUMENT_VARIABLE,
	ARGUMENT_RESULT,     /* $retval */
	ARGUMENT_PARAMETERS, /* $params */
	ARGUMENT_VARIABLES,  /* $vars */
	ARGUMENT_RAW,        /* the kernel's own syntax */
};

/* One link of a chain: `.member`, `->member` or `[index]`. */
struct accessor {
	const char *member; /* NULL for an index */
	int64_t index;
	bool through_pointer;
};

struct argument {
	enum argument_kind kind;
	const char *text;
	const char *name; /* NULL unless the user gave one */
	const char *base; /* the variable, or the raw fetch */
	struct {
		VECTOR_OF(struct accessor);
	} chain;
	const char *cast; /* NULL unless the user gave one */
	bool is_user;
};

struct spec {
	const char *group, *event; /* NULL unless the user gave them */
	struct point point;
	struct {
		VECTOR_OF(struct argument);
	} arguments;
};

/* [[GROUP:]EVENT=]POINT [ARG]... */
bool spec_parse(const char *text, struct spec *spec);
bool point_parse(const char *text, struct point *point);
/* FUNC[@FILE][:N[+COUNT|-LAST]] or FILE[:N[+COUNT|-LAST]], as POINT_LINES. */
bool range_parse(const char *text, struct point *point);
/* [NAME=]EXPR[:TYPE][@user] */
bool argument_parse(const char *text, struct argument *argument);

#endif
