/* where: from addresses and kernel logs to source lines and members. */
#include "applets/where.h"

#include <stdio.h>
#include <unistd.h>

#include "core/base/file.h"

struct question {
	struct address address;
	char *answer;
};

/* A failure for one address does not stop the others. */
static bool explain(struct place *place, struct question *question, const struct showing *showing)
{
	struct text answer = {0};
	bool succeeded = where_answer(place, &question->address, showing, &answer);

	question->answer = text_finish(&answer);
	if (!succeeded)
		report_failure();
	return succeeded;
}

static void print_answer(struct question *question, const struct showing *showing)
{
	/* In a log, colour sets what was added apart from what was there. */
	bool has_colour =
	        question->address.is_logged && !showing->as_json && wants_decoration(STDOUT_FILENO);

	fputs(has_colour ? "\033[36m" : "", stdout);
	print("%s", question->answer);
	fputs(has_colour ? "\033[m" : "", stdout);
}

static int explain_log(const char *path, const struct image *image, struct place *place,
                       struct showing *showing)
{
	struct text log = {0};
	struct strings lines = {0};
	struct question question = {0};
	struct address *address = &question.address;
	const char *counter = NULL;
	bool has_address = false, succeeded = true;

	if (!read_text(path, &log))
		return status_of(false);
	log_split(&log, &lines);
	for_each (line, &lines) {
		if (!showing->as_json)
			print("%s\n", *line);
		if (!log_address(*line, image->arch, address) ||
		    (!address->symbol && !image->is_fixed))
			continue;
		showing->has_dump = log_starts_dump(*line);
		if (showing->has_dump) {
			log_registers(&lines, (size_t)(line - lines.items), image->arch,
			              &showing->registers);
			counter = address->text;
		}
		/* A trace starts by repeating the program counter. */
		address->is_frame &= !same(address->text, counter);
		has_address = true;
		succeeded &= explain(place, &question, showing);
		print_answer(&question, showing);
	}
	if (!has_address)
		return status_of(fail("the log has no address such as vfs_write+0x14/0x3c0"));
	return succeeded ? STATUS_OK : STATUS_FAILED;
}

static int compare_questions(const void *left, const void *right)
{
	const struct address *first = &(*(struct question *const *)left)->address;
	const struct address *second = &(*(struct question *const *)right)->address;
	int order =
	        strcmp(first->symbol ? first->symbol : "", second->symbol ? second->symbol : "");

	return order ? order : (first->offset > second->offset) - (first->offset < second->offset);
}

/* Neighbours are answered together, so that each function and unit is read once. */
static int explain_addresses(struct call *call, const char *text, struct place *place,
                             const struct showing *showing)
{
	struct {
		VECTOR_OF(struct question);
	} questions = {0};
	struct {
		VECTOR_OF(struct question *);
	} sorted = {0};
	bool succeeded = true;

	for (const char *word = text; *word; word = text + strspn(text, BLANKS)) {
		text = address_scan(word, &vector_add(&questions)->address);
		if (!text || (*text && !strchr(BLANKS, *text)))
			return misuse(call, "'%.*s' is not SYMBOL+OFFSET, an address or a log file",
			              (int)strcspn(word, BLANKS), word);
	}
	for_each (question, &questions)
		*vector_add(&sorted) = question;
	vector_sort(&sorted, compare_questions);
	for_each (question, &sorted)
		succeeded &= explain(place, *question, showing);
	for_each (question, &questions)
		print_answer(question, showing);
	return succeeded ? STATUS_OK : STATUS_FAILED;
}

static int run(struct call *call)
{
	struct showing showing = {&call->target,
	                          .as_json = CONFIG_JSON && call_has(call, &json_flag)};
	struct place place = {0};
	const char *text = call_text(call);
	struct symbol symbol;

	if (!text)
		return misuse(call, "name an address, a log file, or - to read a log");
	struct source *source = target_open(&call->target);

	if (!source)
		return status_of(false);
	if (same(text, "-") ||
	    (is_regular_file(text) && !image_symbol(source->image, text, &symbol)))
		return explain_log(text, source->image, &place, &showing);
	return explain_addresses(call, text, &place, &showing);
}

static const struct flag *const flags[] = {&json_flag, NULL};

const struct applet where_applet = {
        .name = "where",
        .summary = "Turn an address or an oops into its line and the member it touched",
        .usage = "ADDRESS... | LOG | -",
        .example = "-k vmlinux vfs_write+0x14",
        .flags = flags,
        .takes_target = true,
        .run = run,
};
