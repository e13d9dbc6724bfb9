#include "core/base/json.h"

static void add_quoted(struct text *json, const char *bytes, size_t size)
{
	text_append(json, "\"");
	for (const char *end = bytes + size; bytes < end;) {
		size_t length = printable_length(bytes, (size_t)(end - bytes));

		if (*bytes == '"' || *bytes == '\\')
			text_append(json, "\\");
		if (length)
			text_add_bytes(json, bytes, length);
		else
			text_add(json, "\\u%04x", (unsigned char)*bytes);
		bytes += length ? length : 1;
	}
	text_append(json, "\"");
}

void json_key(struct text *json, const char *key)
{
	if (json->count && !strchr("{[", *vector_last(json)))
		text_append(json, ",");
	if (key) {
		add_quoted(json, key, strlen(key));
		text_append(json, ":");
	}
}

void json_open(struct text *json, const char *key, char bracket)
{
	json_key(json, key);
	text_add_bytes(json, &bracket, 1);
}

void json_close(struct text *json, char bracket)
{
	text_add_bytes(json, &bracket, 1);
}

void json_bytes(struct text *json, const char *key, const char *bytes, size_t size)
{
	json_key(json, key);
	if (bytes)
		add_quoted(json, bytes, size);
	else
		text_append(json, "null");
}

void json_string(struct text *json, const char *key, const char *string)
{
	json_bytes(json, key, string, string ? strlen(string) : 0);
}

void json_number(struct text *json, const char *key, uint64_t number)
{
	json_key(json, key);
	text_add(json, "%" PRIu64, number);
}

void json_bool(struct text *json, const char *key, bool value)
{
	json_key(json, key);
	text_append(json, value ? "true" : "false");
}

void json_print(struct text *json)
{
	print("%s}\n", text_string(json));
	text_cut(json, 0);
}
