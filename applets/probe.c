/* probe: perf probe's flags, in front of the other applets. */
#include "applets/applet.h"

extern const struct applet add_applet, del_applet, list_applet, line_applet, vars_applet,
        funcs_applet;

static const struct flag del_flag = {'d', "del", "FILTER", "remove events"};
static const struct flag list_flag = {'l', "list", "[=FILTER]", "show the events that exist"};
static const struct flag line_flag = {'L', "line", "RANGE", "show the lines that can be probed"};
static const struct flag vars_flag = {'V', "vars", "POINT", "show the variables that can be read"};
static const struct flag funcs_flag = {'F', "funcs", "[=FILTER]",
                                       "show the functions that can be probed"};
static const struct flag print_flag = {'D', "definition", "SPEC",
                                       "print the definitions of a SPEC"};

/* These are how it behaves anyway: a kernel's names are C's. */
static const struct flag demangle_flag = {0, "demangle", NULL, "show C++ names (the default)"};
static const struct flag demangle_kernel_flag = {0, "demangle-kernel", NULL,
                                                 "the same for the kernel"};
static const struct flag no_demangle_kernel_flag = {0, "no-demangle-kernel", NULL,
                                                    "accepted, as kernels have C names"};

static const struct action {
	const struct flag *flag;
	const struct applet *applet;
} actions[] = {
        {&del_flag, &del_applet},     {&add_flag, &add_applet},   {&print_flag, &add_applet},
        {&list_flag, &list_applet},   {&line_flag, &line_applet}, {&vars_flag, &vars_applet},
        {&funcs_flag, &funcs_applet},
};

/* Runs one applet on the flag's values, with the bare words if they are its to take. */
static int run_action(const struct call *call, const struct action *action, bool takes_words)
{
	struct call inner = *call;

	inner.as_perf = true;
	inner.words = (struct strings){0};
	if (action->applet != &add_applet)
		call_values(call, action->flag, &inner.words);
	/* As with perf, the last -L counts. */
	if (action->flag == &line_flag)
		inner.words = (struct strings){.items = vector_last(&inner.words), .count = 1};
	else if (takes_words)
		for_each (word, &call->words)
			strings_add(&inner.words, *word);
	return action->applet->run(&inner);
}

static int run(struct call *call)
{
	const struct action *chosen = NULL;
	bool deletes = call_has(call, &del_flag);

	if (call->words.count && *call->words.items[0] == '/' &&
	    !strpbrk(call->words.items[0], ":;")) {
		const char *path = *call->words.items++;

		*(strstr(base_name(path), ".ko") ? &call->target.module : &call->target.program) =
		        path;
		call->words.count--;
	}
	for (const struct action *action = actions + 1; action < actions + COUNT_OF(actions);
	     action++) {
		if (!call_has(call, action->flag))
			continue;
		if (chosen || (deletes && action->flag != &add_flag))
			return misuse(call, "-%c and -%c cannot be used together",
			              chosen ? chosen->flag->letter : 'd', action->flag->letter);
		chosen = action;
	}
	if (!chosen && call->words.count)
		chosen = &actions[1];
	if (!chosen && !deletes)
		return misuse(call, "give a SPEC, or one of -a, -d, -D, -l, -L, -V and -F");
	if (chosen && call->words.count &&
	    (chosen->flag == &line_flag || chosen->flag == &vars_flag))
		return misuse(call, "-%c takes no further word, such as %s", chosen->flag->letter,
		              call->words.items[0]);
	if (chosen && chosen->flag == &print_flag) {
		for_each (given, &call->flags)
			if (given->flag == &print_flag)
				given->flag = &add_flag;
		vector_add(&call->flags)->flag = &definition_flag;
	}
	int status = deletes ? run_action(call, actions, false) : STATUS_OK;

	return chosen && status == STATUS_OK ? run_action(call, chosen, true) : status;
}

const struct applet probe_applet = {
        .name = "probe",
        .summary = "Stand in for perf probe, with its flags and its output",
        .usage = "[PATH] [SPEC]",
        .example = "-k vmlinux -D 'vfs_read count'",
        .flags = (const struct flag *const[]){&add_flag,
                                              &del_flag,
                                              &print_flag,
                                              &list_flag,
                                              &line_flag,
                                              &vars_flag,
                                              &funcs_flag,
                                              &force_flag,
                                              &dry_run_flag,
                                              &externs_flag,
                                              &range_flag,
                                              &filter_flag,
                                              &no_inlines_flag,
                                              &max_probes_flag,
                                              &cache_flag,
                                              &bootconfig_flag,
                                              &demangle_flag,
                                              &no_demangle_flag,
                                              &demangle_kernel_flag,
                                              &no_demangle_kernel_flag,
                                              NULL},
        .takes_target = true,
        .run = run,
};
