/* Building, comparing and reading text. */
#ifndef CORE_BASE_TEXT_H
#define CORE_BASE_TEXT_H

#include <stdarg.h>
#include <stdint.h>

#include "core/base/memory.h"
#include "core/base/report.h"

/* Growing text or bytes, with a NUL after them once anything was added. Free with vector_free(). */
struct text {
	VECTOR_OF(char);
};

void text_add(struct text *text, const char *layout, ...) PRINTF_LIKE(2);
void text_add_list(struct text *text, const char *layout, va_list arguments);
void text_append(struct text *text, const char *string);
void text_add_bytes(struct text *text, const void *bytes, size_t size);
/* Makes room for `size` more bytes and a NUL, and gives their address. `count` is unchanged. */
char *text_reserve(struct text *text, size_t size);
/* Keeps the first `count` bytes. */
void text_cut(struct text *text, size_t count);
/* Never NULL. */
const char *text_string(const struct text *text);

/* These strings live until exit. */
char *format(const char *layout, ...) PRINTF_LIKE(1);
char *copy_string(const char *start, size_t length);
/* NULL stays NULL. */
char *duplicate(const char *string);
/* The text as a string; the text is freed. */
char *text_finish(struct text *text);
char *hex_string(const void *bytes, size_t size);

struct strings {
	VECTOR_OF(const char *);
};

void strings_add(struct strings *strings, const char *string);
bool strings_have(const struct strings *strings, const char *string);
/* Adds the string unless it is there already, and says whether it did. */
bool strings_add_new(struct strings *strings, const char *string);
void strings_sort(struct strings *strings);

/* Appends the strings, with a separator between them. */
void text_join(struct text *text, const struct strings *strings, const char *separator);

/* NULL equals only NULL. */
bool same(const char *left, const char *right);
/* What follows the prefix, or NULL if `string` does not start with it. */
const char *after_prefix(const char *string, const char *prefix);
bool has_suffix(const char *string, const char *suffix);
const char *base_name(const char *path);
/* A name in the folder that holds `path`. */
char *path_beside(const char *path, const char *name);
#define BLANKS " \t\r\n\v\f"
/* Moves past any blanks, and then past the token if that comes next. */
bool take_token(const char **cursor, const char *token);
/* Ends the next run of non-blanks with a NUL and moves past it. NULL when there is none. */
char *next_word(char **cursor);
/* The same for the next line; a final CR is dropped. */
char *next_line(char **cursor);

/* The bytes of the first character if it is printable UTF-8; 0 for a control or a stray byte. */
size_t printable_length(const char *bytes, size_t size);
bool is_digit(char character);
bool is_name_character(char character);
/* How many name characters the string starts with. */
size_t name_length(const char *string);
bool is_identifier(const char *string);
/*
 * Reads the digits that a string starts with, and gives what follows: NULL if there are none, or
 * too many. `base` is 10, 16 (0x is optional) or 0 (decimal, unless it has 0x). Use it rather than
 * strtoul(), which costs a kilobyte and accepts signs and blanks.
 */
const char *scan_number(const char *string, unsigned base, uint64_t *number);
/* The whole string as a decimal or 0x number, with no sign. Records no failure. */
bool parse_number(const char *string, uint64_t *number);

/* Globs have `*`, `?`, `[a-z]`, `[!a-z]` and backslash escapes. */
bool is_glob(const char *pattern);
bool glob_matches(const char *pattern, const char *string);
/* Whether the glob matches the whole path, or its tail after a slash. */
bool path_matches(const char *pattern, const char *path);

#endif
