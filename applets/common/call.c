/*
 * The command line. It is read here rather than by getopt_long(), so that one table gives the
 * parser, the help and the near names, and since musl's would add its multibyte tables.
 */
#include "applets/common/call.h"

enum {
	HELP_COLUMN = 26
};

static const struct flag help_flag = {'h', "help", NULL, "show this help"};
static const struct flag quiet_flag = {'q', "quiet", NULL, "drop the notes"};
static const struct flag verbose_flag = {'v', "verbose", NULL, "add detail"};

static const struct flag kernel_flag = {'k', "vmlinux", "FILE",
                                        "the kernel's vmlinux, pack or BTF"};
static const struct flag module_flag = {'m', "module", "MODULE", "a module, by name or path"};
static const struct flag program_flag = {'x', "exec", "FILE", "a program or a library"};
static const struct flag source_flag = {'s', "source", "DIR", "where the source files are"};
static const struct flag symfs_flag = {0, "symfs", "DIR", "read the board's files under this root"};
static const struct flag namespace_flag =
        FLAG_IF(CONFIG_NAMESPACES, 0, "target-ns", "PID", "find -x's file as that process does");

static const struct flag *const target_flags[] = {&kernel_flag, &module_flag, &program_flag,
                                                  &source_flag, &symfs_flag,  &namespace_flag,
                                                  NULL};
static const struct flag *const common_flags[] = {&quiet_flag, &verbose_flag, &help_flag, NULL};

const struct flag add_flag = {'a', "add", "SPEC", "one more probe: POINT [ARG]..."};
const struct flag force_flag = {'f', "force", NULL, "add: rename on a clash; del: disable first"};
const struct flag dry_run_flag = {'n', "dry-run", NULL, "check it all, and change nothing"};
const struct flag json_flag =
        FLAG_IF(CONFIG_JSON, 0, "json", NULL, "print one JSON object per line");
const struct flag cache_flag = FLAG_IF(CONFIG_CACHE, 0, "cache", NULL, "use the cache of events");
const struct flag max_probes_flag = {0, "max-probes", "N", "allow N sites for one SPEC (128)"};
const struct flag no_inlines_flag = {0, "no-inlines", NULL, "leave out inlined copies"};

const struct flag definition_flag = {'D', "definition", NULL,
                                     "print the definitions, and add nothing"};
const struct flag bootconfig_flag =
        FLAG_IF(CONFIG_BOOT, 0, "bootconfig", NULL, "print the definitions as a bootconfig block");
const struct flag externs_flag = {0, "externs", NULL, "show globals too"};
const struct flag range_flag = {0, "range", NULL, "show the offsets where each can be read"};
const struct flag filter_flag = {0, "filter", "FILTER", "show only the names that match"};
const struct flag no_demangle_flag = {0, "no-demangle", NULL,
                                      "show C++ functions by their symbols"};

struct flags {
	VECTOR_OF(const struct flag *);
};

static void add_flags(struct flags *flags, const struct flag *const *list)
{
	for (; list && *list; list++)
		*vector_add(flags) = *list;
}

static bool has_optional_value(const struct flag *flag)
{
	return flag->argument && *flag->argument == '[';
}

static void print_help(const struct applet *applet, const struct flags *flags)
{
	print("Usage: probebox %s [OPTION]...%s%s\n%s\n\n", applet->name, *applet->usage ? " " : "",
	      applet->usage, applet->summary);
	for_each (item, flags) {
		const struct flag *flag = *item;
		const char *gap = flag->argument && !has_optional_value(flag) ? " " : "";
		const char *names =
		        format("%s --%s%s%s", flag->letter ? format("-%c,", flag->letter) : "   ",
		               flag->name, gap, flag->argument ? flag->argument : "");

		if (flag->help)
			print("  %-*s %s\n", HELP_COLUMN, names, flag->help);
	}
	print("\nExample:\n  probebox %s %s\n", applet->name, applet->example);
}

/* A long name may be cut short, while it stays unambiguous. */
static const struct flag *find_long(const struct flags *flags, const char *name)
{
	struct near near = {.wanted = format("--%s", name)};
	const struct flag *found = NULL;
	unsigned matches = 0;

	for_each (flag, flags) {
		const char *rest = after_prefix((*flag)->name, name);

		if (rest && !*rest)
			return *flag;
		if (rest && matches++ == 0)
			found = *flag;
		near_offer(&near, format("--%s", (*flag)->name));
	}
	if (matches == 1)
		return found;
	record_failure("%s option %s%s", matches ? "ambiguous" : "unknown", near.wanted,
	               near_advice(&near));
	return NULL;
}

/* `attached` is the value in the flag's own word, if any; otherwise it may be the next word. */
static bool take_flag(struct call *call, const struct flag *flag, const char *attached,
                      char ***rest)
{
	const char *next = **rest;

	if (!flag->help)
		return fail("this build leaves out --%s; the full one has it", flag->name);
	if (attached && !flag->argument)
		return fail("--%s takes no value", flag->name);
	if (!attached && flag->argument && !has_optional_value(flag)) {
		if (!next)
			return fail("--%s needs %s", flag->name, flag->argument);
		attached = *(*rest)++;
	}
	*vector_add(&call->flags) = (struct given_flag){flag, attached};
	target_take_flag(&call->target, vector_last(&call->flags));
	return true;
}

static bool take_long(struct call *call, const struct flags *flags, const char *word, char ***rest)
{
	const char *end = strchrnul(word, '=');
	const struct flag *flag = find_long(flags, copy_string(word, (size_t)(end - word)));

	return flag && take_flag(call, flag, *end ? end + 1 : NULL, rest);
}

static bool take_letters(struct call *call, const struct flags *flags, const char *word,
                         char ***rest)
{
	for (; *word; word++) {
		const struct flag *found = NULL;

		for_each (flag, flags)
			if ((*flag)->letter == *word)
				found = *flag;
		if (!found)
			return fail("unknown option -%c", *word);
		if (found->argument)
			return take_flag(call, found, word[1] ? word + 1 : NULL, rest);
		if (!take_flag(call, found, NULL, rest))
			return false;
	}
	return true;
}

/* "-" alone is standard input, and "-8(%sp)" is a fetch. */
static bool is_flag(const char *word)
{
	return word[0] == '-' && word[1] && !is_digit(word[1]);
}

static bool parse_call(struct call *call, const struct flags *flags, char **rest)
{
	bool flags_ended = false;

	while (*rest) {
		const char *word = *rest++;

		if (flags_ended || !is_flag(word)) {
			strings_add(&call->words, word);
		} else if (same(word, "--")) {
			flags_ended = true;
			if (call->applet->takes_command) {
				call->command = rest;
				return *rest || fail("a command must follow --");
			}
		} else if (word[1] == '-' ? !take_long(call, flags, word + 2, &rest)
		                          : !take_letters(call, flags, word + 1, &rest)) {
			return false;
		}
	}
	return true;
}

int call_applet(const struct applet *applet, char **arguments)
{
	struct call call = {.applet = applet};
	struct flags flags = {0};

	add_flags(&flags, applet->flags);
	add_flags(&flags, applet->takes_target ? target_flags : NULL);
	add_flags(&flags, common_flags);
	if (!parse_call(&call, &flags, arguments))
		return wrong_call(&call);
	if (call_has(&call, &help_flag)) {
		print_help(applet, &flags);
		return STATUS_OK;
	}

	bool is_quiet = call_has(&call, &quiet_flag), is_verbose = call_has(&call, &verbose_flag);

	if (is_quiet && is_verbose)
		return misuse(&call, "-q and -v contradict each other");
	verbosity = is_quiet ? QUIET : is_verbose ? VERBOSE : NORMAL;
	return applet->run(&call);
}

void target_take_flag(struct target_request *target, const struct given_flag *given)
{
	if (given->flag == &kernel_flag) {
		target->kernel = given->value;
	} else if (given->flag == &module_flag || given->flag == &program_flag) {
		target->module = given->flag == &module_flag ? given->value : NULL;
		target->program = given->flag == &program_flag ? given->value : NULL;
	} else if (given->flag == &source_flag) {
		target->source_directory = given->value;
	} else if (given->flag == &symfs_flag) {
		target->symfs = given->value;
	} else if (given->flag == &namespace_flag) {
		target->namespace_pid = given->value;
	}
}

bool call_has(const struct call *call, const struct flag *flag)
{
	for_each (given, &call->flags)
		if (given->flag == flag)
			return true;
	return false;
}

const char *call_value(const struct call *call, const struct flag *flag)
{
	const char *value = NULL;

	for_each (given, &call->flags)
		if (given->flag == flag)
			value = given->value;
	return value;
}

void call_values(const struct call *call, const struct flag *flag, struct strings *values)
{
	for_each (given, &call->flags)
		if (given->flag == flag && given->value)
			strings_add(values, given->value);
}

bool call_number(const struct call *call, const struct flag *flag, uint64_t *number)
{
	const char *value = call_value(call, flag);

	return !value || (parse_number(value, number) && *number > 0) ||
	       fail("--%s takes a positive number, not '%s'", flag->name, value);
}

const char *call_text(const struct call *call)
{
	struct text text = {0};

	text_join(&text, &call->words, " ");
	return call->words.count ? text_finish(&text) : NULL;
}

int status_of(bool succeeded)
{
	if (!succeeded)
		report_failure();
	return succeeded ? STATUS_OK : STATUS_FAILED;
}

int wrong_call(const struct call *call)
{
	report_failure();
	tell(QUIET, "See 'probebox %s%s--help'.", call ? call->applet->name : "", call ? " " : "");
	return STATUS_WRONG_CALL;
}
