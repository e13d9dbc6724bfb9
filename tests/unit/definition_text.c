/* The saved text: what is printed is read back, however it travelled, or is refused. */
#include "core/definition/event.h"
#include "tests/lib/check.h"

#define SAVED                                                         \
	"# probebox definitions, format 1\n"                          \
	"# event: probe:w\n"                                          \
	"# spec: w=vfs_write count *pos\n"                            \
	"# build-id: 0123abcd\n"                                      \
	"# value: count x32\n"                                        \
	"# value: pos s64 pos_lo | pos_hi << 32\n"                    \
	"p:probe/w vfs_write+4 count=%r2:x32 pos_lo=%r0 pos_hi=%r1\n" \
	"p:probe/w _stext+12 count=\\7:x32 pos_lo=%r4 pos_hi=%r5\n"   \
	"# event: probe_u:f__return\n"                                \
	"# banner: Linux version 4.9.0 (a@b) #1 SMP\n"                \
	"# entry: f__entry\n"                                         \
	"r:probe_u/f__return /bin/u:0x6f4(0x10) $retval\n"            \
	"# end of definitions, lines: 11\n"

/* The text printed again, or the failure. */
static const char *reprint(const char *text, bool with_comments)
{
	struct events events = {0};
	struct text printed = {0};

	if (!events_parse(format("%s", text), &events) ||
	    !events_print(&printed, &events, with_comments))
		return format("refused: %s", failure());
	return text_finish(&printed);
}

static const char *with_each_line(const char *before, const char *after)
{
	struct text text = {0};
	char *rest = format("%s", SAVED);

	for (const char *line; (line = next_line(&rest));)
		text_add(&text, "%s%s%s", before, line, after);
	return text_finish(&text);
}

static void reads_every_part(void)
{
	struct events events = {0};

	if (!CHECK(events_parse(format("%s", SAVED), &events)) || !CHECK_EQ(events.count, 2))
		return;
	const struct event *first = &events.items[0], *second = &events.items[1];

	CHECK_STR(first->identity, "0123abcd");
	CHECK_STR(first->values.items[1].recipe, "pos_lo | pos_hi << 32");
	CHECK_STR(first->values.items[0].recipe, NULL);
	CHECK_EQ(first->definitions.items[1].offset, 12);
	CHECK_STR(first->definitions.items[1].fields.items[0].fetch, "\\7");
	CHECK_STR(second->identity, "Linux version 4.9.0 (a@b) #1 SMP");
	CHECK_STR(second->entry, "f__entry");
	CHECK_EQ(second->definitions.items[0].semaphore, 16);
	CHECK_STR(reprint(SAVED, true), SAVED);
}

static void survives_editors_and_consoles(void)
{
	static const char *const around[][2] = {
	        {"", "\r\n"},
	        {"", "\r\r\n"},
	        {"", "\r"},
	        {"\t ", " \t\n\n"},
	        {"[   12.345678] ", "\r\n[   12.4] random: crng init done\r\n"},
	        {"[2027-01-02 12:00:00.123]", "\n"},
	        {"Jan  2 12:00:00 board sh[71]: ", "\n"},
	        {"12:00:00.123 -> ", "\n12:00:00.124 -> \n"},
	        {"\033[0;32m\033(B", "\033[K\033]0;title\a\r\n"},
	        {"x\b", "\xc2\xa0\n"},
	};

	for (size_t i = 0; i < COUNT_OF(around); i++)
		CHECK_STR(reprint(with_each_line(around[i][0], around[i][1]), true), SAVED);
	CHECK_STR(reprint("\xef\xbb\xbf" SAVED "\x1a", true), SAVED);
	CHECK_STR(reprint("root@board:~# cat saved\n" SAVED "root@board:~# ", true), SAVED);
	CHECK_STR(reprint("# my notes\n" SAVED "# value: high\n", true), SAVED);
}

static void notices_any_loss(void)
{
	const char *whole = SAVED;

	for (size_t length = 0; length < strlen(whole) - 1; length++)
		CHECK_HAS(reprint(copy_string(whole, length), true), "refused: ");
	for (const char *line = whole; *line; line = strchr(line, '\n') + 1)
		CHECK_HAS(reprint(format("%.*s%s", (int)(line - whole), whole,
		                         strchr(line, '\n') + 1),
		                  true),
		          "refused: ");
}

static void refuses_what_it_cannot_vouch_for(void)
{
	static const char *const cases[][2] = {
	        {"# probebox definitions, format 2\n", "use a newer probebox"},
	        {"p:a/b f\n-:a/c\n", "line 2: only p and r"},
	        {SAVED "-:probe/\n", "only p and r"},
	        {"[ 1.0] -:a/c p:a/b f\n", "only p and r"},
	        {"p:a/b f\r-:a/c", "only p and r"},
	        {"f:a/b vfs_read\n", "only p and r"},
	        {SAVED "rubbish\n", "not a definition: rubbish"},
	        {"p:a/b f+010\n", "bad number"},
	        {"p:a/b /bin/u\n", "bad number"},
	        {"p:a/b\n", "expected p:"},
	        {"p:a/b;c f\n", "cannot name an event"},
	        {"p:a;b/c f\n", "cannot name a group"},
	        {"p:a/b f 1x=%r0\n", "cannot name a field"},
	        {"p:a/b f\np:a/b /bin/u:4\n", "both a kprobe and a uprobe"},
	        {"\n# nothing\n", "no definitions"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		CHECK_HAS(reprint(cases[i][0], true), cases[i][1]);
}

static void reads_plain_definitions(void)
{
	CHECK_STR(reprint("p vfs_read\nr16:x m:f $retval # why\np:g/y f%return\np "
	                  "/a:b/u:16%return(4)\n"
	                  "p:z 0xc0001000",
	                  false),
	          "p:kprobes/p_vfs_read_0 vfs_read+0\nr16:kprobes/x m:f+0 $retval\nr:g/y f+0\n"
	          "r:uprobes/r_u_0x10 /a:b/u:0x10(0x4)\np:kprobes/z 0xc0001000\n");
}

static void reads_the_kernels_listing(void)
{
	struct events events = {0};
	char *rest = format("r10:a/x f\np:b/x 0x(____ptrval____) n=%%di\nr10:a/x g+4\n"
	                    "p:c/y 0x00000000deadbeef\n");

	for (char *line; (line = next_line(&rest));)
		CHECK(events_add_listed(&events, line));
	if (!CHECK_EQ(events.count, 3))
		return;
	CHECK_EQ(events.items[0].definitions.count, 2);
	CHECK_STR(events.items[1].definitions.items->fields.items->name, "n");
	CHECK_EQ(events.items[2].definitions.items->offset, 0);
}

static void folds_long_comments(void)
{
	struct events events = {0}, again = {0};
	struct text recipe = {0}, text = {0};

	for (unsigned i = 0; i < 3000; i++)
		text_add(&recipe, "%sn%u", i ? " + " : "", random_below(1000));
	CHECK(events_parse(format("p:a/b f"), &events));
	*vector_add(&events.items->values) = (struct value){"v", "s64", recipe.items};
	CHECK(events_print(&text, &events, true));
	for (const char *line = text.items; *line; line = strchr(line, '\n') + 1)
		CHECK(strcspn(line, "\n") < MAX_DEFINITION);
	if (CHECK(events_parse(text.items, &again)))
		CHECK_STR(again.items->values.items->recipe, recipe.items);
}

/* Whatever a name holds, the kernel sees one command with the same number of words. */
static void text_stays_text(void)
{
	static const char alphabet[] = "abcdefgh/:-# \n\r\t\xa0";
	unsigned accepted = 0;

	for (unsigned round = 0; round < 5000; round++) {
		char *word = allocate(5);
		struct field field = {"n", "%r0", "u8"};
		struct definition site = {.module = "m", .symbol = "f", .fields = {&field, 1, 1}};
		struct event event = {.group = "g", .name = "e", .definitions = {&site, 1, 1}};
		const char **parts[] = {&event.group, &event.name,  &event.spec,  &event.identity,
		                        &site.path,   &site.module, &site.symbol, &field.name,
		                        &field.fetch, &field.type};
		struct text text = {0};
		unsigned words = 0;

		for (size_t i = random_below(5); i-- > 0;)
			word[i] = alphabet[random_below(sizeof(alphabet) - 1)];
		*parts[random_below(COUNT_OF(parts))] = word;
		if (!events_print(&text, &(struct events){&event, 1, 1}, true))
			continue;
		accepted++;
		for (char *rest = text.items, *line; (line = next_line(&rest));) {
			CHECK(*line == '#' || (*line == 'p' && !strpbrk(line, "#\xa0")));
			for (bool is_command = *line != '#'; is_command && next_word(&line);)
				words++;
		}
		CHECK_EQ(words, 3);
		vector_free(&text);
	}
	CHECK(accepted > 1000);
}

int main(void)
{
	verbosity = QUIET;
	RUN(reads_every_part);
	RUN(survives_editors_and_consoles);
	RUN(notices_any_loss);
	RUN(refuses_what_it_cannot_vouch_for);
	RUN(reads_plain_definitions);
	RUN(reads_the_kernels_listing);
	RUN(folds_long_comments);
	RUN(text_stays_text);
	return check_status();
}
