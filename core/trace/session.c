#include "core/trace/session.h"

#include <signal.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/events/catalog.h"
#include "core/kernel/probes.h"
#include "core/kernel/tracefs.h"
#include "core/trace/calls.h"
#include "core/trace/doubt.h"
#include "core/trace/filter.h"
#include "core/trace/sink.h"
#include "core/trace/symbols.h"
#include "core/trace/tasks.h"
#include "core/trace/workspace.h"

enum {
	/* All CPUs' buffers together take this fraction of memory, within these bounds for each. */
	MEMORY_SHARE = 64,
	MIN_BUFFER_SIZE = 64 << 10,
	MAX_BUFFER_SIZE = 8 << 20,
	/* A kretprobe follows 10 calls at once by default, too few for a function that sleeps. */
	CALLS_IN_FLIGHT = 512,
};

/* Bits of common_flags. A kprobe that traps as an NMI has them all, whatever it interrupted. */
#define IN_INTERRUPT "common_flags&24 && !(common_flags&64)"

/* There is one, so that it can be undone when memory runs out. */
static struct session {
	struct trace_request *request;
	struct channels channels;
	struct reader reader;
	struct sink sink;
	struct command command;
	struct threads carriers; /* of the output; their hits are left out */
	bool kernel_omits_carriers;
	bool awaits_exec;  /* until then the command's process is still this program */
	bool lost_exec;    /* its record was among those lost, but is no hit */
	uint64_t deadline; /* in CLOCK_MONOTONIC */
	uint64_t hit_count;
	struct hit hit;
} the_session;

static bool reads_existing_buffer(const struct session *session)
{
	return CONFIG_VALUES && session->request->buffer;
}

static void clean_up(void)
{
	struct reader *reader = &the_session.reader;

	if (reader->transport)
		reader->transport->close(reader);
	reader->transport = NULL;
	workspace_release();
}

/* A name that only some events have applies to those alone. */
static bool prepare_channel(const struct session *session, struct channel *channel)
{
	const char *filter = session->request->filter;
	bool is_counted = sink_prepare(&session->sink, channel);

	if (filter)
		channel->filter = hit_filter_parse(filter, channel);
	return is_counted && (!filter || channel->filter);
}

static bool prepare_channels(const struct session *session)
{
	const struct channel *unfit = NULL;
	bool has_fit = false;

	for_each (channel, &session->channels.list) {
		if (!(*channel)->is_shown)
			continue;
		if (prepare_channel(session, *channel))
			has_fit = true;
		else
			unfit = *channel;
	}
	if (unfit && has_fit)
		note("every hit of %s is taken: %s", unfit->name, failure());
	return !unfit || has_fit || fail("%s: %s", unfit->name, failure());
}

static bool add_channels(struct session *session)
{
	struct trace_request *request = session->request;
	struct channels *channels = &session->channels;

	for_each (event, &request->events) {
		if (CONFIG_VALUES && !request->capture_path)
			doubt_add_guards(event);
		for_each (site, &event->definitions)
			if (site->is_return && !site->path && !site->max_active)
				site->max_active = CALLS_IN_FLIGHT;
	}
	if (!workspace_claim() || !catalog_layout(".", &channels->layout) ||
	    !workspace_install(&request->events) ||
	    !channels_add_installed(channels, &request->events))
		return false;
	if (request->patterns.count)
		probes_read(&channels->known_probes);
	for_each (pattern, &request->patterns)
		if (!channels_add_matching(channels, *pattern))
			return false;
	channels_add_task_events(channels);
	return !CONFIG_VALUES || prepare_channels(session);
}

static bool names_addresses(const struct session *session, const struct channel *channel)
{
	for_each (column, &channel->columns)
		if (column->style == STYLE_SYMBOL)
			return true;
	return session->request->with_stacks && channel->is_shown;
}

/* ftrace costs less for each hit, so perf is for what only it can do. */
static bool choose_transport(struct session *session)
{
	struct reader *reader = &session->reader;
	struct abilities abilities = {CAN_ALL};
	bool has_kprobes = false;

	reader->wants_mappings = reader->wants_stacks =
	        CONFIG_VALUES && session->request->with_stacks;
	for_each (channel, &session->channels.list) {
		has_kprobes |= (*channel)->probe && !channel_is_in_program(*channel);
		if (!CONFIG_VALUES || !names_addresses(session, *channel))
			continue;
		if (channel_is_in_program(*channel))
			reader->wants_mappings = true;
		else if (!session->request->capture_path)
			symbols_load_kernel();
	}
	if (has_kprobes && !running_abilities(&abilities))
		return false;
	bool needs_perf = !(abilities.can & CAN_BUFFER_KPROBES) || is_in_pid_namespace();

	if (needs_perf && session->request->transport == &ftrace_transport)
		return fail("ftrace would miss hits here; leave out --transport");
	reader->transport = session->request->transport;
	if (!reader->transport)
		reader->transport =
		        needs_perf || (reader->wants_mappings &&
		                       is_regular_file("/proc/sys/kernel/perf_event_paranoid"))
		                ? &perf_transport
		                : &ftrace_transport;
	return true;
}

static size_t default_buffer_size(void)
{
	struct sysinfo system = {0};

	sysinfo(&system);
	uint64_t size =
	        (uint64_t)system.totalram * system.mem_unit / MEMORY_SHARE / possible_cpus();

	return size < MIN_BUFFER_SIZE   ? MIN_BUFFER_SIZE
	       : size > MAX_BUFFER_SIZE ? MAX_BUFFER_SIZE
	                                : (size_t)size;
}

static void find_carriers(struct session *session)
{
	*vector_add(&session->carriers) = (uint32_t)getpid();
	if (!CONFIG_VALUES || !sink_prints_hits(session->request))
		return;
	add_output_carriers(&session->carriers);
	for_each (carrier, &session->carriers)
		if (carrier != session->carriers.items)
			note("leaving out %s-%" PRIu32 ", which carries this output",
			     task_name(*carrier), *carrier);
}

/* Interrupts that happen to land on a carrier are not its doing. */
static const char *filter_of_carriers(const struct session *session)
{
	struct text text = {0};

	for_each (carrier, &session->carriers)
		text_add(&text, "%scommon_pid!=%" PRIu32, text.count ? " && " : "(", *carrier);
	text_add(&text, " || " IN_INTERRUPT ")");
	return text_finish(&text);
}

static bool tells_of_tasks(const struct session *session, const struct channel *channel)
{
	return channel == session->channels.task_created ||
	       channel == session->channels.task_renamed;
}

static bool may_filter_early(const struct session *session, const struct channel *channel)
{
	return channel->filter && !tells_of_tasks(session, channel) &&
	       !(channel->entry && channel->entry->keeps_order);
}

static void subscribe(struct session *session)
{
	const char *common = session->kernel_omits_carriers ? filter_of_carriers(session) : NULL;

	for_each (item, &session->channels.list) {
		const struct channel *channel = *item;
		const char *own = CONFIG_VALUES && may_filter_early(session, channel)
		                          ? channel->filter->kernel_text
		                          : NULL;

		if (own)
			detail("the kernel filters %s by %s", channel->name, own);
		*vector_add(&session->reader.subscriptions) = (struct subscription){
		        &channel->format, !own      ? common
		                          : !common ? own
		                                    : format("%s && %s", common, own)};
	}
}

static bool set_up_own_buffer(struct session *session)
{
	const struct trace_request *request = session->request;
	struct reader *reader = &session->reader;

	if (request->command)
		*vector_add(&reader->threads) = (uint32_t)session->command.process;
	if (!add_channels(session) || !choose_transport(session) ||
	    (CONFIG_VALUES && request->process &&
	     !add_threads_of(request->process, &reader->threads)))
		return false;
	reader->starts_on_exec = request->command;
	session->awaits_exec = request->command && session->channels.task_renamed;
	reader->buffer_size = request->buffer_size ? request->buffer_size : default_buffer_size();
	reader->buffer = reader->transport == &perf_transport ? "." : workspace_make_instance();
	if (!reader->threads.count) {
		find_carriers(session);
		session->kernel_omits_carriers = !is_in_pid_namespace();
	}
	subscribe(session);
	return reader->buffer && catalog_layout(reader->buffer, &reader->layout);
}

static bool set_up_existing_buffer(struct session *session)
{
	const char *name = session->request->buffer;
	struct reader *reader = &session->reader;
	struct strings instances = {0};
	struct text choices = {0};

	catalog_list("instances", "*", &instances);
	reader->buffer = strings_have(&instances, name) ? format("instances/%s", name) : ".";
	strings_add(&instances, TOP_BUFFER);
	text_join(&choices, &instances, ", ");
	bool exists = strings_have(&instances, name) ||
	              fail("there is no buffer %s; choose from: %s", name, choices.items);

	vector_free(&instances);
	vector_free(&choices);
	if (!exists || !catalog_layout(reader->buffer, &reader->layout))
		return false;
	reader->transport = &existing_transport;
	session->channels.layout = reader->layout;
	probes_read(&session->channels.known_probes);
	find_carriers(session);
	return true;
}

static bool is_wanted(const struct session *session, const struct record *record)
{
	if (session->awaits_exec ||
	    (record->time > session->deadline && !reads_existing_buffer(session)))
		return false;
	for_each (carrier, &session->carriers)
		if (*carrier == record->thread && !session->kernel_omits_carriers)
			return false;
	return true;
}

static const struct channel *channel_of(struct session *session, const struct record *record)
{
	struct channel *channel = channels_find(&session->channels, record->id);

	if (!channel && reads_existing_buffer(session)) {
		channel = channels_discover(&session->channels, record->id);
		if (!prepare_channel(session, channel))
			note("every hit of %s is taken: %s", channel->name, failure());
	}
	return channel;
}

static bool take_hit(struct session *session, const struct channel *channel,
                     const struct record *record)
{
	struct hit *hit = &session->hit;

	hit->record = record;
	hit->channel = channel;
	hit->comm = task_name(record->thread);
	hit->data.count = 0;
	hit->is_paired = false;
	if (CONFIG_VALUES && channel->is_entry) {
		calls_enter(channel, record);
		return !session->request->capture_path || sink_take(&session->sink, hit);
	}
	if (CONFIG_VALUES && channel->entry)
		calls_return(hit);
	channel_decode(channel, &record->payload, &hit->data);
	hit->value_count = hit->data.count;
	if (CONFIG_VALUES && (channel->filter || !sink_prints_hits(session->request)))
		hit_add_context(hit);
	if (CONFIG_VALUES && channel->filter && !hit_filter_passes(channel->filter, hit))
		return true;
	session->hit_count++;
	return sink_take(&session->sink, hit);
}

static bool take_record(struct session *session, const struct record *record)
{
	if (CONFIG_VALUES && record->is_in_gap) {
		calls_forget();
		tasks_doubt_names(record->time);
	}
	if (CONFIG_VALUES && record->kind != RECORD_EVENT) {
		symbols_follow(record);
		return true;
	}
	const struct channel *channel = channel_of(session, record);

	if (!channel)
		return true;
	if (tells_of_tasks(session, channel)) {
		tasks_follow(&channel->format, record);
		/* The first thing that the command's process does is to take the program's name. */
		session->awaits_exec = false;
	} else if (session->awaits_exec && record->ends_gap) {
		session->awaits_exec = false;
		session->lost_exec = true;
	}
	return !(channel->is_shown || channel->is_entry) || !is_wanted(session, record) ||
	       take_hit(session, channel, record);
}

static bool has_enough(const struct session *session)
{
	return session->sink.output.is_closed ||
	       (session->request->count && session->hit_count == session->request->count);
}

static bool read_round(struct session *session)
{
	bool succeeded = true;

	/* A signal cuts a round short, so that recording stops at once. The last takes the rest. */
	while (succeeded && !has_enough(session) &&
	       (!stop_signal() || session->reader.is_stopped)) {
		const struct record *record = reader_next(&session->reader);

		if (!record)
			break;
		succeeded = take_record(session, record);
	}
	output_flush(&session->sink.output);
	return succeeded;
}

static bool is_over(struct session *session)
{
	const struct trace_request *request = session->request;

	return stop_signal() || has_enough(session) || monotonic_time() > session->deadline ||
	       (request->command && command_has_ended(&session->command)) ||
	       (CONFIG_VALUES && request->process && kill((pid_t)request->process, 0) != 0);
}

static void report_losses(struct session *session)
{
	struct reader *reader = &session->reader;
	struct probe_state state;

	/* What follows the last hit that was wanted is no loss, but perf must be read to count it.
	 */
	if (has_enough(session) && !reader->saw_loss)
		return;
	while (reader->transport == &perf_transport && reader_next(reader))
		;
	uint64_t lost = reader->transport->count_lost(reader);

	lost -= lost && session->lost_exec;
	if (lost)
		tell(QUIET, "lost %" PRIu64 " events: the buffer filled faster than it was read%s",
		     lost, reads_existing_buffer(session) ? "" : "; try a larger --buffer-size");
	for_each (event, &session->request->events)
		if (probe_state(event, &state) && state.misses)
			tell(QUIET, "the kernel missed %" PRIu64 " hits of %s, on any thread",
			     state.misses, event->name);
}

static bool record(struct session *session)
{
	const struct trace_request *request = session->request;

	session->deadline = request->duration ? monotonic_time() + request->duration : UINT64_MAX;
	if (!request->command)
		note("tracing; Ctrl-C stops it");
	else if (!stop_signal())
		command_release(&session->command);
	while (!is_over(session)) {
		if (!reader_wait(&session->reader, sink_prints_hits(request) ? STDOUT_FILENO : -1))
			session->sink.output.is_closed = true;
		if (!read_round(session))
			return false;
	}
	reader_stop(&session->reader);
	if (!read_round(session))
		return false;
	report_losses(session);
	return sink_finish(&session->sink, &session->channels);
}

bool trace_run(struct trace_request *request, int *status)
{
	struct session *session = &the_session;

	session->request = request;
	session->sink.request = request;
	session->sink.reader = &session->reader;
	if (CONFIG_VALUES)
		symbols_use(request->target);
	/* The command is forked first, so that it inherits none of what follows. */
	if (!tracefs_attach() ||
	    (request->command && !command_prepare(&session->command, request->command)))
		return false;
	signals_catch();
	atexit(clean_up);
	bool succeeded = (reads_existing_buffer(session) ? set_up_existing_buffer(session)
	                                                 : set_up_own_buffer(session)) &&
	                 sink_open(&session->sink) && reader_open(&session->reader) &&
	                 record(session);

	clean_up();
	if (request->command)
		command_end(&session->command);
	*status = session->command.status;
	return succeeded;
}
