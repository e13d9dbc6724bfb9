/* where: from addresses and kernel logs to source lines and members. */
#include "applets/where.h"

#include "core/base/file.h"
#include "core/base/json.h"

/* A failure for one address does not stop the others. */
static bool explain(struct place *place, const struct address *address,
                    const struct showing *showing)
{
	struct text json = {0};

	if (place_find(place, showing->target, address)) {
		show_place(place, address, showing);
		return true;
	}
	if (showing->as_json) {
		json_open(&json, NULL, '{');
		json_string(&json, "address", address->text);
		json_string(&json, "error", failure());
		json_print(&json);
		vector_free(&json);
	}
	report_failure();
	return false;
}

static int explain_log(struct place *place, struct showing *showing)
{
	struct source *source = target_open(showing->target);
	struct text log = {0};
	struct strings lines = {0};
	struct registers registers;
	struct address address;
	const char *counter = NULL;
	bool has_address = false, succeeded = true;

	if (!source || !read_text("-", &log))
		return status_of(false);
	log_split(&log, &lines);
	for_each (line, &lines) {
		if (!showing->as_json)
			print("%s\n", *line);
		if (!log_address(*line, source->image->arch, &address) ||
		    (!address.symbol && !source->image->is_fixed))
			continue;
		showing->registers = NULL;
		if (log_starts_dump(*line)) {
			log_registers(&lines, (size_t)(line - lines.items), source->image->arch,
			              &registers);
			showing->registers = &registers;
			counter = address.text;
		}
		/* A trace starts by repeating the program counter. */
		address.is_frame &= !same(address.text, counter);
		showing->is_brief = !showing->registers;
		has_address = true;
		succeeded &= explain(place, &address, showing);
	}
	if (!has_address)
		return status_of(fail("the log has no address such as vfs_write+0x14/0x3c0"));
	return succeeded ? STATUS_OK : STATUS_FAILED;
}

static int run(struct call *call)
{
	struct showing showing = {&call->target,
	                          .as_json = CONFIG_JSON && call_has(call, &json_flag)};
	struct place place = {0};
	struct {
		VECTOR_OF(struct address);
	} addresses = {0};
	const char *text = call_text(call);
	bool succeeded = true;

	if (!text)
		return misuse(call, "name an address, or - to read a log");
	if (same(text, "-"))
		return explain_log(&place, &showing);
	for (const char *word = text; *word; word = text + strspn(text, BLANKS)) {
		text = address_scan(word, vector_add(&addresses));
		if (!text || (*text && !strchr(BLANKS, *text)))
			return misuse(call,
			              "'%.*s' is not SYMBOL+OFFSET or an address; give a log as "
			              "`where - <FILE`",
			              (int)strcspn(word, BLANKS), word);
	}
	if (!target_open(&call->target))
		return status_of(false);
	for_each (address, &addresses)
		succeeded &= explain(&place, address, &showing);
	return succeeded ? STATUS_OK : STATUS_FAILED;
}

static const struct flag *const flags[] = {&json_flag, NULL};

const struct applet where_applet = {
        .name = "where",
        .summary = "Turn an address or an oops into its line and the member it touched",
        .usage = "ADDRESS... | - <LOG",
        .example = "-k vmlinux vfs_write+0x14",
        .flags = flags,
        .takes_target = true,
        .run = run,
};
