/* Writing JSON. `key` is NULL inside an array and for the outermost value; commas are implied. */
#ifndef CORE_BASE_JSON_H
#define CORE_BASE_JSON_H

#include "core/base/base.h"

/* Open with '{' or '[', and close with '}' or ']'. */
void json_open(struct text *json, const char *key, char bracket);
void json_close(struct text *json, char bracket);
/* NULL gives null. Bytes that are not UTF-8 become \u0080 to \u00ff. */
void json_string(struct text *json, const char *key, const char *string);
void json_bytes(struct text *json, const char *key, const char *bytes, size_t size);
void json_number(struct text *json, const char *key, uint64_t number);
void json_bool(struct text *json, const char *key, bool value);
/* Starts a value that the caller appends. */
void json_key(struct text *json, const char *key);
/* Closes the outermost object, prints it as one line and empties `json`. */
void json_print(struct text *json);

#endif
