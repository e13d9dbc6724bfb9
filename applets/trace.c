/* trace: add probes, show their hits, and remove them. */
#include "applets/applet.h"
#include "applets/common/request.h"
#include "core/trace/session.h"

enum {
	MIN_BUFFER_SIZE = 16 << 10,
	MAX_BUFFER_SIZE = 1 << 30,
};

static const struct flag event_flag = {'e', "event", "GROUP:EVENT",
                                       "read events that exist; globs work"},
                         count_flag = {'c', "count", "N", "stop after N hits"},
                         duration_flag = {'d', "duration", "SECONDS", "stop after this long"},
                         buffer_size_flag = {0, "buffer-size", "SIZE",
                                             "for each CPU, in KiB or with K or M"},
                         transport_flag = {0, "transport", "NAME",
                                           "ftrace or perf; chosen for you otherwise"};
static const struct flag pid_flag =
        FLAG_IF(CONFIG_VALUES, 'p', "pid", "PID", "only this process, and those it starts");
static const struct flag hit_filter_flag =
        FLAG_IF(CONFIG_VALUES, 0, "filter", "TEST", "only hits that pass, such as '$retval < 0'");
static const struct flag stack_flag =
        FLAG_IF(CONFIG_VALUES, 0, "stack", NULL, "show each hit's callers");
static const struct flag latency_flag =
        FLAG_IF(CONFIG_VALUES, 0, "latency", NULL, "a histogram of the time from entry to return");
static const struct flag count_by_flag =
        FLAG_IF(CONFIG_VALUES, 0, "count-by", "NAME,...", "count hits by values, comm, pid or cpu");
static const struct flag buffer_flag = FLAG_IF(CONFIG_FTRACE_RECORDS, 0, "buffer", "NAME",
                                               "read an ftrace instance as it is, or 'top'");
static const struct flag output_flag =
        FLAG_IF(CONFIG_TRACE_DAT, 'o', "output", "FILE", "write a trace.dat for trace-cmd report");

/* Seconds, perhaps with a fraction, perhaps followed by s or ms. */
static bool parse_duration(const char *text, uint64_t *duration)
{
	uint64_t whole = 0;
	uint32_t fraction = 0, unit = has_suffix(text, "ms") ? NANOSECONDS / 1000 : NANOSECONDS;
	const char *rest = *text == '.' ? text : scan_number(text, 10, &whole);

	*duration = (uint64_t)(uint32_t)whole * unit;
	if (rest && *rest == '.')
		while (is_digit(*++rest))
			fraction += (uint32_t)(*rest - '0') * (unit /= 10);
	*duration += fraction;
	return (rest && (!*rest || same(rest, "s") || same(rest, "ms")) && *duration &&
	        whole <= UINT32_MAX) ||
	       fail("--duration takes seconds, such as 10 or 0.5, not '%s'", text);
}

static bool parse_size(const char *text, size_t *size)
{
	uint64_t number = 0;
	const char *unit = scan_number(text, 10, &number);
	unsigned shift = same(unit, "M") || same(unit, "m") ? 20 : 10;

	*size = (size_t)number << shift;
	return (unit && (!*unit || (strchr("KkMm", *unit) && !unit[1])) &&
	        number <= (unsigned)MAX_BUFFER_SIZE >> shift && *size >= MIN_BUFFER_SIZE) ||
	       fail("--buffer-size takes 16K to 1024M, not '%s'", text);
}

/* The flag may be repeated, and each value may be a list with commas. */
static void take_lists(const struct call *call, const struct flag *flag, struct strings *items)
{
	for_each (given, &call->flags) {
		for (const char *rest = given->value; given->flag == flag; rest++) {
			size_t length = strcspn(rest, ",");

			strings_add(items, copy_string(rest, length));
			rest += length;
			if (!*rest)
				break;
		}
	}
}

static bool parse_recording(const struct call *call, struct trace_request *request)
{
	const char *duration = call_value(call, &duration_flag);
	const char *size = call_value(call, &buffer_size_flag);
	const char *transport = call_value(call, &transport_flag);

	take_lists(call, &event_flag, &request->patterns);
	request->transport = same(transport, "perf")     ? &perf_transport
	                     : same(transport, "ftrace") ? &ftrace_transport
	                                                 : NULL;
	if (transport && !request->transport)
		return fail("--transport takes ftrace or perf, not '%s'", transport);
	if (request->command && !*request->command)
		return fail("a command must follow --");
	return call_number(call, &count_flag, &request->count) &&
	       (!duration || parse_duration(duration, &request->duration)) &&
	       (!size || parse_size(size, &request->buffer_size));
}

static bool exclude(const struct call *call, const struct flag *flag, const struct flag *other)
{
	return !call_has(call, flag) || !call_has(call, other) ||
	       fail("--%s and --%s do not go together", flag->name, other->name);
}

static bool parse_choices(const struct call *call, struct trace_request *request)
{
	static const struct flag *const own_buffer_only[] = {&event_flag, &pid_flag, &stack_flag,
	                                                     &buffer_size_flag, &transport_flag};
	uint64_t process = 0;

	request->buffer = CONFIG_FTRACE_RECORDS ? call_value(call, &buffer_flag) : NULL;
	request->filter = call_value(call, &hit_filter_flag);
	request->with_stacks = call_has(call, &stack_flag);
	request->is_timed = call_has(call, &latency_flag);
	request->capture_path = CONFIG_TRACE_DAT ? call_value(call, &output_flag) : NULL;
	take_lists(call, &count_by_flag, &request->counted_names);
	for (size_t i = 0; CONFIG_FTRACE_RECORDS && i < COUNT_OF(own_buffer_only); i++)
		if (!exclude(call, &buffer_flag, own_buffer_only[i]))
			return false;
	if (!exclude(call, &latency_flag, &event_flag) || !call_number(call, &pid_flag, &process))
		return false;
	request->process = process < INT32_MAX ? (uint32_t)process : INT32_MAX;
	return !process || !request->command || fail("give --pid or a command, not both");
}

static int run(struct call *call)
{
	/* The session refers to it until exit. */
	static struct trace_request request;
	bool has_specs = call->words.count || call_has(call, &add_flag);
	int status = STATUS_OK;

	request.command = call->command;
	request.target = &call->target;
	request.as_json = CONFIG_JSON && call_has(call, &json_flag);
	if (!parse_recording(call, &request) || (CONFIG_VALUES && !parse_choices(call, &request)))
		return wrong_call(call);
	if (has_specs && reads_existing_buffer(&request))
		return misuse(call, "--buffer reads what is recorded already, and takes no SPEC");
	if (!has_specs &&
	    (request.is_timed || (!request.patterns.count && !reads_existing_buffer(&request))))
		return misuse(call, "say what to trace: a SPEC%s",
		              request.is_timed ? "" : ", or -e EVENT");
	if (has_specs) {
		struct plan_options options = {.is_finished = CONFIG_VALUES,
		                               .is_timed = request.is_timed};

		call->target.is_live = true;
		status = request_events(call, &options, &request.events);
		if (status != STATUS_OK && call->words.count > 1 && !call->command)
			note("if some of these words are a command, put -- before it");
		if (status != STATUS_OK)
			return status;
	}
	return trace_run(&request, &status) ? status : status_of(false);
}

static const struct flag *const flags[] = {
        &add_flag,        &event_flag,  &pid_flag,         &hit_filter_flag, &count_flag,
        &duration_flag,   &stack_flag,  &latency_flag,     &count_by_flag,   &json_flag,
        &output_flag,     &buffer_flag, &buffer_size_flag, &transport_flag,  &max_probes_flag,
        &no_inlines_flag, NULL,
};

const struct applet trace_applet = {
        .name = "trace",
        .summary = "Add probes, print their hits, and remove them",
        .usage = "SPEC|- [-- COMMAND]",
        .example = "'do_sys_openat2%return filename:ustring $retval' -- ./app",
        .flags = flags,
        .takes_target = true,
        .takes_command = true,
        .run = run,
};
