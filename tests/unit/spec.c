#include "core/spec/spec.h"

#include "core/plan/table.h"
#include "core/spec/filter.h"
#include "tests/lib/check.h"

static const char *shown(const char *string)
{
	return string ? string : "-";
}

static const char *point_summary(const struct point *point)
{
	static const char *const kinds[] = {"entry", "return",  "offset",
	                                    "lines", "address", "marker"};
	const char *last =
	        point->last_line == LAST_LINE ? "" : format("%" PRIu32, point->last_line);

	return format("%s %s %s %s %" PRIu32 "..%s %" PRIu64, kinds[point->kind],
	              shown(point->function), shown(point->file), shown(point->pattern),
	              point->first_line, last, point->offset);
}

static void points_take_every_form(void)
{
	static const char *const cases[][2] = {
	        {"vfs_read", "entry vfs_read - - 0.. 0"},
	        {"vfs_*@fs/*.c", "entry vfs_* fs/*.c - 0.. 0"},
	        {"f+0x10", "offset f - - 0.. 16"},
	        {"f@a.c:3", "lines f a.c - 3..3 0"},
	        {"f:3@a.c", "lines f a.c - 3..3 0"},
	        {"f%return", "return f - - 0.. 0"},
	        {"f $retval", "return f - - 0.. 0"},
	        {"fs/open.c:1400", "lines - fs/open.c - 1400..1400 0"},
	        {"a\\+b.c:1", "lines - a\\+b.c - 1..1 0"},
	        {"f;cpu=*", "lines f - cpu=* 0.. 0"},
	        {"e=u.c;*a+b*", "lines - u.c *a+b* 0.. 0"},
	        {"f.isra.0:2", "lines f.isra.0 - - 2..2 0"},
	        {"board::Port::send:1", "lines board::Port::send - - 1..1 0"},
	        {"memcpy\\@GLIBC_2.2.5", "entry memcpy GLIBC_2.2.5 - 0.. 0"},
	        {"memcpy@@GLIBC_2.14", "entry memcpy GLIBC_2.14 - 0.. 0"},
	        {"0x6f4", "address - - - 0.. 1780"},
	        {"%sdt_demo:tick", "marker sdt_demo:tick - - 0.. 0"},
	        {" \tg:e=f\r\n", "entry f - - 0.. 0"},
	};
	struct spec spec;

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		if (CHECK(spec_parse(cases[i][0], &spec)))
			CHECK_STR(point_summary(&spec.point), cases[i][1]);
	CHECK_STR(spec.group, "g");
	CHECK_STR(spec.event, "e");
}

static void ranges_take_every_form(void)
{
	static const char *const cases[][2] = {
	        {"f", "lines f - - 0.. 0"},
	        {"f:2", "lines f - - 2.. 0"},
	        {"f:2+3", "lines f - - 2..4 0"},
	        {"f@a.c:2-7", "lines f a.c - 2..7 0"},
	        {"a.c:26+1", "lines - a.c - 26..26 0"},
	        {"a.c", "lines - a.c - 0.. 0"},
	};
	struct point point;

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		if (CHECK(range_parse(cases[i][0], &point)))
			CHECK_STR(point_summary(&point), cases[i][1]);
	CHECK(!range_parse("f:5-2", &point));
	CHECK(!range_parse("f%return", &point));
}

static void arguments_are_cut_into_parts(void)
{
	struct argument argument;

	if (!CHECK(argument_parse("n=r->pts[1].y:x32@user", &argument)) ||
	    !CHECK_EQ(argument.chain.count, 3))
		return;
	CHECK_STR(argument.name, "n");
	CHECK_STR(argument.base, "r");
	CHECK(argument.chain.items[0].through_pointer && !argument.chain.items[2].through_pointer);
	CHECK_EQ(argument.chain.items[1].index, 1);
	CHECK_STR(argument.cast, "x32");
	CHECK(argument.is_user);

	CHECK(argument_parse("+0(%r1):b2@1/8", &argument) && argument.kind == ARGUMENT_RAW);
	CHECK_STR(argument.base, "+0(%r1)");
	CHECK_STR(argument.cast, "b2@1/8");
	CHECK(argument_parse("\\\"a=b\"", &argument) && !argument.name);
}

static void wrong_specs_say_why(void)
{
	static const char *const cases[][2] = {
	        {"", "name a function"},
	        {"f:x", "line number"},
	        {"f:1%return", "only one of"},
	        {"f%ret", "expected :LINE"},
	        {"a-b=f", "cannot name an event"},
	        {"/bin/true", "takes :LINE"},
	        {"f *p", "p[0]"},
	        {"f p->", "expected ->"},
	        {"f a[i]", "constant"},
	        {"f:3 $retval", "only at a return"},
	        {"f x:", "type must"},
	        {"f n=$vars", "no name"},
	};
	struct spec spec;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		CHECK(!spec_parse(cases[i][0], &spec));
		CHECK_HAS(failure(), cases[i][1]);
	}
}

/* Appends a random filter, and gives whether it takes the name "yes". */
static bool random_filter(struct text *text, unsigned depth)
{
	unsigned draw = random_below(depth ? 5 : 2);

	if (draw < 2) {
		text_add(text, "%s", draw ? "y[!x]*" : "no");
		return draw;
	}
	text_add(text, "%s", draw == 2 ? "!" : "( ");
	bool left = random_filter(text, depth - 1);

	if (draw == 2)
		return !left;
	text_add(text, "%s", draw == 3 ? "&" : " | ");
	bool right = random_filter(text, depth - 1);

	text_add(text, ")");
	return draw == 3 ? left && right : left || right;
}

static void filters_follow_their_logic(void)
{
	for (int round = 0; round < 2000; round++) {
		struct text text = {0};
		bool expected = random_filter(&text, 4);
		const struct filter *filter = filter_parse(text.items);

		if (CHECK(filter))
			CHECK_EQ(filter_matches(filter, "yes"), expected);
		vector_free(&text);
	}
	CHECK(filter_matches(filter_parse("yes | no & no"), "yes"));
	CHECK(!filter_parse("a &") && !filter_parse("(a") && !filter_parse("a b"));
}

static void wildcards_spare_other_groups(void)
{
	CHECK(filter_matches_event(filter_parse("*"), "probe_libc", "x", true));
	CHECK(!filter_matches_event(filter_parse("*"), "theirs", "x", true));
	CHECK(!filter_matches_event(filter_parse("!probe:y"), "theirs", "x", true));
	CHECK(filter_matches_event(filter_parse("*"), "theirs", "x", false));
	CHECK(filter_matches_event(filter_parse("*:*"), "theirs", "x", true));
	CHECK(filter_matches_event(filter_parse("x"), "theirs", "x", true));
}

static void generated_names_are_legal(void)
{
	for (int round = 0; round < 5000; round++) {
		char name[80] = "";

		for (unsigned i = 1 + random_below(sizeof(name) - 1); i--;)
			name[i] = (char)(1 + random_below(255));
		const char *legal = legal_name(name, MAX_FIELD_NAME);

		CHECK(is_identifier(legal) && strlen(legal) <= MAX_FIELD_NAME);
	}
	CHECK_STR(legal_name("board::Port::send", MAX_EVENT_NAME), "board_Port_send");
	CHECK_STR(legal_name("c_b2@1/8", MAX_FIELD_NAME), "c_b2_1_8");
}

int main(void)
{
	RUN(points_take_every_form);
	RUN(ranges_take_every_form);
	RUN(arguments_are_cut_into_parts);
	RUN(wrong_specs_say_why);
	RUN(filters_follow_their_logic);
	RUN(wildcards_spare_other_groups);
	RUN(generated_names_are_legal);
	return check_status();
}
