#include <fnmatch.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/json.h"
#include "core/base/near.h"
#include "tests/lib/check.h"

static const char *random_string(const char *alphabet, unsigned longest)
{
	char *string = allocate(longest + 1);

	for (unsigned i = random_below(longest + 1); i--;)
		string[i] = alphabet[random_below(strlen(alphabet))];
	return string;
}

static void globs_match_as_fnmatch_does(void)
{
	static const char *const parts[] = {"a",    "b",     "*",   "?",   "[ab]",
	                                    "[!a]", "[a-c]", "\\*", "[]a]"};

	for (int round = 0; round < 20000; round++) {
		struct text pattern = {0};
		const char *string = random_string("abc*]", 5);

		for (unsigned i = random_below(6); i--;)
			text_add(&pattern, "%s", parts[random_below(COUNT_OF(parts))]);
		CHECK_EQ(glob_matches(text_string(&pattern), string),
		         fnmatch(text_string(&pattern), string, 0) == 0);
		vector_free(&pattern);
	}
}

static void paths_match_at_a_slash(void)
{
	CHECK(path_matches("open.c", "/src/fs/open.c"));
	CHECK(path_matches("./fs/op*.c", "/src/fs/open.c"));
	CHECK(!path_matches("pen.c", "/src/fs/open.c"));
	CHECK(!path_matches("/fs/open.c", "/src/fs/open.c"));
}

struct keyed {
	unsigned key, place;
};

static int compare_keys(const void *left, const void *right)
{
	return (int)((const struct keyed *)left)->key - (int)((const struct keyed *)right)->key;
}

static void sorting_is_stable(void)
{
	for (int round = 0; round < 300; round++) {
		struct {
			VECTOR_OF(struct keyed);
		} items = {0};
		unsigned count = random_below(100), sum = 0;

		for (unsigned i = 0; i < count; i++)
			*vector_add(&items) = (struct keyed){random_below(10), i};
		vector_sort(&items, compare_keys);
		for_each (item, &items) {
			sum += item->place + 1;
			CHECK(item == items.items || item[-1].key < item->key ||
			      (item[-1].key == item->key && item[-1].place < item->place));
		}
		CHECK_EQ(sum, count * (count + 1) / 2);
		vector_free(&items);
	}
}

static void numbers_are_read_whole_or_not_at_all(void)
{
	static const char *const wrong[] = {
	        "", "-1", " 1", "1x", "0x", "18446744073709551616", "0x10000000000000000"};
	uint64_t number;

	for (int round = 0; round < 1000; round++) {
		uint64_t value = random_u64() >> random_below(64);

		CHECK(parse_number(format(round % 2 ? "%" PRIu64 : "0x%" PRIX64, value), &number));
		CHECK_EQ(number, value);
	}
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		CHECK(!parse_number(wrong[i], &number));
}

static const char *advice_among(const char *wanted, char *candidates)
{
	struct near near = {.wanted = wanted};

	for (const char *name; (name = next_word(&candidates));)
		near_offer(&near, name);
	return near_advice(&near);
}

static void near_names_come_nearest_first(void)
{
	CHECK_STR(advice_among("vfs_wrte", format("vfs_read vfs_writev vfs_write vfs_write")),
	          "; did you mean vfs_write or vfs_writev?");
	CHECK_STR(advice_among("mode", format("f_pos f_mode")), "; did you mean f_mode?");
	CHECK_STR(advice_among("count", format("file buf pos")), "");
}

static void json_strings_stay_text(void)
{
	struct text json = {0};

	json_open(&json, NULL, '{');
	json_string(&json, "a\"", "\033[0m\\\n\xc3\xa9\xff\xc2\x9b");
	json_open(&json, "list", '[');
	json_number(&json, NULL, UINT64_MAX);
	json_string(&json, NULL, NULL);
	json_close(&json, ']');
	CHECK_STR(json.items, "{\"a\\\"\":\"\\u001b[0m\\\\\\u000a\xc3\xa9\\u00ff\\u00c2\\u009b\","
	                      "\"list\":[18446744073709551615,null]");
}

static void a_file_that_shrinks_while_it_is_read_is_reported(void)
{
	int descriptor = memfd_create("shrinking", 0);
	struct file file;
	char bytes[8];

	CHECK(ftruncate(descriptor, 10000) == 0);
	CHECK(file_open(&file, format("/proc/self/fd/%d", descriptor)));
	CHECK(file_read(&file, 9000, bytes, sizeof(bytes)));
	CHECK(ftruncate(descriptor, 9004) == 0);
	CHECK(!file_read(&file, 9000, bytes, sizeof(bytes)));
	CHECK(strstr(failure(), "changed while it was read"));
}

int main(void)
{
	RUN(globs_match_as_fnmatch_does);
	RUN(paths_match_at_a_slash);
	RUN(sorting_is_stable);
	RUN(numbers_are_read_whole_or_not_at_all);
	RUN(near_names_come_nearest_first);
	RUN(json_strings_stay_text);
	RUN(a_file_that_shrinks_while_it_is_read_is_reported);
	return check_status();
}
