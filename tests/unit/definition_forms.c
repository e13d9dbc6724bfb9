/* Events rewritten for old kernels, and for booting. */
#include "core/definition/event.h"
#include "tests/lib/check.h"

static struct events events;

static void given(const char *text)
{
	events = (struct events){0};
	CHECK(events_parse(format("%s", text), &events));
}

static const char *outcome(bool succeeded, struct text *text)
{
	return succeeded ? text_finish(text) : failure();
}

static const char *without(uint32_t lacking)
{
	struct text text = {0};

	return outcome(events_adapt(&events, &(struct abilities){CAN_ALL & ~lacking}) &&
	                       events_print(&text, &events, false),
	               &text);
}

static void numbers_the_sites(void)
{
	given("p:a/w f\np:a/w g+4\np:a/v h");
	CHECK_STR(without(0), "p:a/w f+0\np:a/w g+4\np:a/v h+0\n");
	CHECK_STR(without(CAN_MULTI_SITE), "p:a/w f+0\np:a/w_1 g+4\np:a/v h+0\n");
	CHECK_STR(events.items[0].shown_as, "w");
	CHECK_STR(events.items[1].shown_as, "w");
	CHECK_STR(events.items[2].shown_as, NULL);
	given("p:a/w 0x10\np:a/w 0x20");
	CHECK_STR(without(0), "p:a/w 0x10\np:a/w_1 0x20\n");
	CHECK_EQ(strlen(numbered_name(format("%063d", 0), 12)), MAX_EVENT_NAME);
}

static void folds_constants_into_recipes(void)
{
	given("p:a/w f n=\\-3:s32 n_hi=%r1:x32\np:a/w g n=%r0:s32 n_hi=\\0xdeade12d:x32");
	*vector_add(&events.items->values) = (struct value){"n", "s32", NULL};
	*vector_add(&events.items->values) = (struct value){"m", "s64", "n|n_hi<<32"};
	CHECK_STR(without(CAN_CONSTANTS), "p:a/w f+0 n_hi=%r1:x32\np:a/w_1 g+0 n=%r0:s32\n");
	CHECK_STR(events.items[0].values.items[0].recipe, "(s32)-3");
	CHECK_STR(events.items[0].values.items[1].recipe, "((s32)-3)|n_hi<<32");
	CHECK_STR(events.items[1].values.items[0].recipe, NULL);
	CHECK_STR(events.items[1].values.items[1].recipe, "n|(gone)<<32");

	given("p:a/w f \\7:u8 %r1");
	CHECK_STR(without(CAN_CONSTANTS), "p:a/w f+0 arg2=%r1\n");
	CHECK_STR(events.items->values.items[0].style, "u8");
	CHECK_STR(events.items->values.items[1].style, "field");
}

static void degrades_or_refuses(void)
{
	static const struct {
		uint32_t lacking;
		const char *before, *after;
	} cases[] = {
	        {CAN_HEX_TYPES, "p:a/b f n=%r0:x32", " n=%r0:u32\n"},
	        {CAN_USER_ACCESS, "p:a/b f s=+u0(+u4(%r1)):ustring", " s=+0(+4(%r1)):string\n"},
	        {CAN_USER_ACCESS, "p:a/b /u:4 n=-u8(%r1):u8", " n=-8(%r1):u8\n"},
	        {CAN_USER_ACCESS, "p:a/b f n=+u8(%r1):u8", "needs reading user memory"},
	        {CAN_MAX_ACTIVE, "r5:a/b f", "r:a/b f"},
	        {CAN_RETURN_AT_OFFSET, "r:a/b _stext+64", "needs a return probe by address"},
	        {CAN_SEMAPHORES, "p:a/b /u:4(8)", "needs a semaphore"},
	        {CAN_ARRAYS, "p:a/b f +0(%r0):u8[4]", "needs an array"},
	        {CAN_COMM, "p:a/b f $comm", "needs $comm"},
	        {CAN_CONSTANTS, "p:a/b f +0(\\64)", "needs a constant"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		given(cases[i].before);
		CHECK_HAS(without(cases[i].lacking), cases[i].after);
	}
}

static const char *bootconfig(bool as_perf)
{
	struct text text = {0};

	return outcome(events_print_bootconfig(&text, &events, as_perf), &text);
}

static const char *cmdline(void)
{
	struct text text = {0};

	return outcome(events_print_cmdline(&text, &events), &text);
}

static void prints_boot_forms(void)
{
	given("p:probe/w f n=%r2:x32\np:probe/w g+4 n=%r3:x32\nr:probe/x f $retval");
	CHECK_STR(bootconfig(false),
	          "ftrace.event.kprobes.w {\n\tprobes = 'f+0 n=%r2:x32', 'g+4 "
	          "n=%r3:x32'\n\tenable\n}\n"
	          "ftrace.event.kprobes.x {\n\tprobes = 'f+0%return $retval'\n\tenable\n}\n");
	CHECK_HAS(bootconfig(true),
	          "ftrace.event.kprobes.w.probe = 'f+0 n=%r2:x32', 'g+4 n=%r3:x32'\n");
	CHECK_STR(cmdline(), "kprobe_event=p:probe/w,f+0,n=%r2:x32;p:probe/w,g+4,n=%r3:x32;"
	                     "r:probe/x,f+0,$retval\n");
}

static void refuses_what_boot_would_misread(void)
{
	given("p:a/b /u:4");
	CHECK_HAS(bootconfig(false), "only kernel probes");
	CHECK_HAS(cmdline(), "only kernel probes");
	given("p:a/b f s=\\\"x';-:a/c\"");
	CHECK_HAS(bootconfig(false), "cannot quote");
	CHECK_HAS(cmdline(), "cannot hold");
	given("p:a/b f\np:c/b g");
	CHECK_HAS(bootconfig(false), "two events");
	given(format("p:a/b f%02100d", 0));
	CHECK_HAS(bootconfig(false), "limit of 255");
	CHECK_HAS(cmdline(), "more than a kernel's command line");
}

int main(void)
{
	verbosity = QUIET;
	RUN(numbers_the_sites);
	RUN(folds_constants_into_recipes);
	RUN(degrades_or_refuses);
	RUN(prints_boot_forms);
	RUN(refuses_what_boot_would_misread);
	return check_status();
}
