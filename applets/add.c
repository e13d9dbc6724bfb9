/* add: defines probe events, or prints their definitions. */
#include <stdio.h>

#include "applets/common/request.h"
#include "core/definition/cache.h"
#include "core/image/lookup.h"
#include "core/kernel/probes.h"
#include "core/kernel/tracefs.h"
#include "core/spec/spec.h"

static const struct flag cmdline_flag =
        FLAG_IF(CONFIG_BOOT, 0, "cmdline", NULL, "print a kprobe_event= boot parameter");

static bool has_kprobes(const struct events *events)
{
	for_each (event, events)
		if (probe_kind_of(event) == KPROBE)
			return true;
	return false;
}

/* What the kernel that is named, or else found, can do; a module or a program alone gets a current
 * one. */
static bool offline_abilities(const struct call *call, const struct events *events,
                              struct abilities *abilities)
{
	struct target_request kernel = call->target;

	abilities->can = CAN_ALL;
	if (events->items->is_parsed && !kernel.kernel)
		return true;
	if (kernel.kernel)
		kernel.module = kernel.program = NULL;
	struct source *source = target_open(&kernel);

	return source && image_abilities(source->image, abilities);
}

static bool print_definitions(const struct call *call, struct events *events, bool at_boot)
{
	struct abilities abilities;
	struct text text = {0};

	if (!offline_abilities(call, events, &abilities) || !events_adapt(events, &abilities))
		return false;
	if (!(at_boot ? call_has(call, &cmdline_flag)
	                        ? events_print_cmdline(&text, events)
	                        : events_print_bootconfig(&text, events, call->as_perf)
	              : events_print(&text, events, !call->as_perf)))
		return false;
	print("%s", text_string(&text));
	if (at_boot && !(abilities.can & CAN_BUFFER_KPROBES))
		note("this kernel's ftrace buffer drops kprobe hits, so those at boot will only be "
		     "counted; "
		     "'probebox list -v' shows the counts");
	return true;
}

/* "on POINT in TARGET with ARGUMENTS", as the user asked for it. */
static const char *summary_of(const struct event *event)
{
	const struct definition *first = event->definitions.items;
	const char *target = first->path ? first->path : first->module;
	struct text text = {0};
	struct spec spec = {0};

	if (event->spec && spec_parse(event->spec, &spec))
		text_add(&text, "on %s", spec.point.text);
	else
		text_add(&text, "on %s+%" PRIu64, first->symbol ? first->symbol : "0",
		         first->offset);
	if (target)
		text_add(&text, " in %s", target);
	for_each (argument, &spec.arguments) {
		const char *member = NULL;

		for_each (accessor, &argument->chain)
			if (accessor->member && !argument->name)
				member = accessor->member;
		text_add(&text, " %s%s%s%s", argument == spec.arguments.items ? "with " : "",
		         member ? member : "", member ? "=" : "", argument->text);
	}
	return text_finish(&text);
}

static void report_as_perf(const struct events *events)
{
	const struct event *last = vector_last(events);

	note("Added new event%s:", events->count > 1 || last->definitions.count > 1 ? "s" : "");
	for_each (event, events)
		for (size_t i = 0; i < event->definitions.count; i++)
			note("  %-20s (%s)", event_label(event), summary_of(event));
	note("\nYou can now use it in all perf tools, such as:\n\n\tperf record -e %s:%s -aR sleep "
	     "1\n",
	     last->group, last->name);
}

static void report(const struct call *call, const struct events *events)
{
	if (verbosity == QUIET)
		return;
	print("%s new event%s:\n", call_has(call, &dry_run_flag) ? "Would add" : "Added",
	      events->count > 1 ? "s" : "");
	for_each (event, events) {
		size_t sites = event->definitions.count;

		print("  %-20s (%s)%s\n", event_label(event), summary_of(event),
		      sites > 1 ? format(", at %zu sites", sites) : "");
	}
}

static bool is_reported;

static void undo_unless_reported(void)
{
	if (!is_reported)
		probes_undo();
}

static bool install(const struct call *call, struct events *events)
{
	struct install_options options = {.rename = call_has(call, &force_flag),
	                                  .dry_run = call_has(call, &dry_run_flag),
	                                  .is_last = true};
	struct abilities abilities = {CAN_ALL};

	atexit(undo_unless_reported);
	if ((has_kprobes(events) && !running_abilities(&abilities)) ||
	    !probes_install(events, options))
		return false;
	if (call->as_perf)
		report_as_perf(events);
	else
		report(call, events);

	const struct event *last = vector_last(events);
	bool is_dropped = !(abilities.can & CAN_BUFFER_KPROBES);

	if (is_dropped || (!call->as_perf && !options.dry_run))
		note("%s with: probebox trace -e %s:%s%s",
		     is_dropped ? "this kernel's ftrace buffer drops kprobe hits; read them"
		                : "see the hits",
		     last->group, last->name,
		     last->entry ? format(" -e %s:%s", last->group, last->entry) : "");
	is_reported = fflush(stdout) == 0 || fail_errno("cannot write the output");
	return is_reported;
}

static int run(struct call *call)
{
	bool at_boot =
	        CONFIG_BOOT && (call_has(call, &bootconfig_flag) || call_has(call, &cmdline_flag));
	bool only_prints = at_boot || call_has(call, &definition_flag);
	struct plan_options options = {.at_boot = at_boot};
	struct events events = {0};

	if (at_boot && call_has(call, &bootconfig_flag) && call_has(call, &cmdline_flag))
		return misuse(call, "give either --bootconfig or --cmdline");
	call->target.is_live = !only_prints;
	int status = request_events(call, &options, &events);

	if (status != STATUS_OK)
		return status;
	if (!only_prints && !tracefs_attach())
		return status_of(false);
	/* They are cached as they were planned, before any kernel's lacks have changed them. */
	if (CONFIG_CACHE && call_has(call, &cache_flag) && !call_has(call, &dry_run_flag) &&
	    !cache_store(&events))
		return status_of(false);
	return status_of(only_prints ? print_definitions(call, &events, at_boot)
	                             : install(call, &events));
}

const struct applet add_applet = {
        .name = "add",
        .summary = "Define probe events; - applies printed ones from standard input",
        .usage = "[[GROUP:]EVENT=]POINT [ARG]...",
        .example = "'w=vfs_write count file->f_pos'",
        .flags = (const struct flag *const[]){&add_flag, &definition_flag, &dry_run_flag,
                                              &force_flag, &no_inlines_flag, &max_probes_flag,
                                              &cache_flag, &bootconfig_flag, &cmdline_flag, NULL},
        .takes_target = true,
        .run = run,
};
