#include "core/trace/session.h"

#include <errno.h>
#include <unistd.h>

#include "core/base/json.h"
#include "core/events/trace_dat.h"
#include "core/kernel/probes.h"
#include "core/kernel/tracefs.h"
#include "core/trace/channel_set.h"
#include "core/trace/command.h"
#include "core/trace/ftrace_records.h"
#include "core/trace/hit_filter.h"
#include "core/trace/mappings.h"
#include "core/trace/output.h"
#include "core/trace/pairing.h"
#include "core/trace/processes.h"
#include "core/trace/setup.h"
#include "core/trace/show_hit.h"
#include "core/trace/signals.h"
#include "core/trace/spelling.h"
#include "core/trace/summaries.h"
#include "core/trace/thread_names.h"
#include "core/trace/workspace.h"

/* These are static, so that they can be undone when memory runs out. */
static struct recording recording;
static struct {
	bool has_enough;
	bool awaits_exec; /* until then the command's process is still this program */
	bool lost_exec;   /* its record was among those lost, but is no hit */
	struct hit hit;
	uint64_t deadline; /* in CLOCK_MONOTONIC */
	uint64_t hit_count;
	struct command command;
} session;

static void clean_up(void)
{
	reader_close(&recording.reader);
	workspace_release();
}

static void print_hit(const struct trace_request *request, const struct hit *hit)
{
	struct text *text = &output.text;
	const char *meaning = reads_existing_buffer(request) ? record_meaning(hit) : NULL;

	show_heading(text, hit);
	if (meaning && !shows_json())
		text_append(text, meaning);
	else
		show_values(text, hit, &hit->data);
	if (shows_json()) {
		if (meaning)
			json_string(text, "text", meaning + strspn(meaning, " \n"));
		text_append(text, "}");
	}
	output_end_line();
}

/* Whether the hit passes the filter. An entry only waits for its return. */
static bool take_hit(const struct trace_request *request, struct hit *hit)
{
	const struct channel *channel = hit->channel;

	if (CONFIG_VALUES && channel->is_entry) {
		pairing_enter(hit);
		return true;
	}
	hit->data.count = 0;
	hit->is_paired = false;
	if (CONFIG_VALUES && channel->entry)
		pairing_return(hit);
	hit_add_values(hit, channel, &hit->record->payload);
	if (CONFIG_VALUES && (channel->filter || !prints_hits(request))) {
		hit_add_context(hit);
		if (channel->filter && !hit_filter_passes(channel->filter, hit))
			return false;
		summaries_take(hit);
		hit->data.count -= CONTEXT_COUNT;
	}
	if (prints_hits(request))
		print_hit(request, hit);
	session.has_enough = ++session.hit_count == request->count;
	return true;
}

static bool is_wanted(const struct trace_request *request, const struct channel *channel,
                      const struct record *record)
{
	for (size_t i = recording.kernel_omits; i < recording.carriers.count; i++)
		if (recording.carriers.items[i] == record->thread)
			return false;
	return (channel->is_shown || channel->is_entry) && !session.awaits_exec &&
	       (record->time <= session.deadline || reads_existing_buffer(request));
}

static bool take_record(const struct trace_request *request, const struct record *record)
{
	if (CONFIG_VALUES && record->is_in_gap) {
		pairing_forget();
		thread_names_doubt(record->time);
	}
	if (captures(request) && record->ends_gap)
		dat_mark_loss(record->cpu);
	if (CONFIG_VALUES && record->kind != RECORD_EVENT) {
		mappings_follow(record);
		return true;
	}
	uint16_t id = record_event_id(record);
	struct channel *channel = channel_find(id);

	if (!channel && reads_existing_buffer(request))
		set_up_late_channel(request, channel = channel_discover(id));
	if (!channel)
		return true;
	if (channel->names_threads) {
		thread_names_follow(&channel->format, record);
		/* The first thing that the command's process does is to take the program's name. */
		session.awaits_exec = false;
	} else if (session.awaits_exec && record->ends_gap) {
		session.awaits_exec = false;
		session.lost_exec = true;
	}
	if (!is_wanted(request, channel, record))
		return true;
	session.hit.record = record;
	session.hit.channel = channel;
	session.hit.comm = thread_name(record->thread);
	return !take_hit(request, &session.hit) || !captures(request) || dat_add(record);
}

static bool needs_no_more(void)
{
	return session.has_enough || output.is_closed;
}

/* A shell may still be building the pipeline. So look again, after ever more rounds of output. */
static void find_late_carriers(void)
{
	static size_t rounds, next_look = 1;

	if (++rounds == next_look) {
		next_look *= 4;
		add_output_carriers(&recording.carriers);
	}
}

static bool read_round(const struct trace_request *request)
{
	struct reader *reader = &recording.reader;
	const struct record *record;
	bool succeeded = true;

	notation.counts_ticks = CONFIG_FTRACE_RECORDS && reader->counts_ticks;
	/* A signal cuts a round short, so that recording stops at once. The last takes the rest. */
	while (succeeded && !needs_no_more() && (!stop_request.signal || reader->is_stopped) &&
	       (record = reader_next(reader)))
		succeeded = take_record(request, record);
	bool has_output = output.text.count;

	output_flush();
	if (CONFIG_VALUES && has_output)
		find_late_carriers();
	return succeeded;
}

static bool is_over(const struct trace_request *request)
{
	return stop_request.signal || needs_no_more() || monotonic_time() > session.deadline ||
	       (request->command && command_has_ended(&session.command)) ||
	       (CONFIG_VALUES && request->process && kill((pid_t)request->process, 0) != 0);
}

static void report_losses(const struct trace_request *request)
{
	struct reader *reader = &recording.reader;
	struct probe_state state;

	/* What follows the last hit that was wanted is no loss. */
	if (needs_no_more() && !reader->saw_loss)
		return;
	uint64_t lost = reader->transport->count_lost(reader);

	if (lost > session.lost_exec)
		tell(QUIET, "lost %" PRIu64 " events: the buffer filled faster than it was read%s",
		     lost - session.lost_exec,
		     reads_existing_buffer(request) ? "" : "; try a larger --buffer-size");
	for_each (event, &request->events)
		if (probe_state(event, &state) && state.misses)
			tell(QUIET, "the kernel missed %" PRIu64 " hits of %s, on any thread",
			     state.misses, event->name);
}

static bool finish_capture(const struct trace_request *request)
{
	for (struct channel *channel = channels; channel; channel = channel->next)
		dat_add_format(&channel->format);
	if (!dat_finish(recording.reader.buffer, thread_names_list()))
		return false;
	note("hits in %s: %" PRIu64, request->capture_path, session.hit_count);
	return true;
}

static bool record(const struct trace_request *request)
{
	struct reader *reader = &recording.reader;

	session.awaits_exec = request->command && recording.sees_exec;
	session.deadline = request->duration ? monotonic_time() + request->duration : UINT64_MAX;
	if (!request->command)
		note("tracing; Ctrl-C stops it");
	else if (!stop_request.signal)
		command_release(&session.command);
	while (!reader->is_stopped) {
		if (is_over(request))
			reader_stop(reader);
		else if (!reader_wait(reader, prints_hits(request) ? STDOUT_FILENO : -1))
			output.is_closed = true;
		if (!read_round(request))
			return false;
	}
	report_losses(request);
	if (CONFIG_VALUES)
		summaries_print();
	if (captures(request))
		return finish_capture(request);
	if (!session.hit_count)
		note("no hits");
	return true;
}

static bool output_is_sound(void)
{
	errno = output.error;
	return !errno || fail_errno("cannot write the output");
}

bool trace_run(struct trace_request *request, int *status)
{
	notation.is_json = request->as_json;
	if (!tracefs_attach())
		return false;
	/* The command is forked first, so that it inherits none of what follows. */
	if (request->command) {
		if (!command_prepare(&session.command, request->command))
			return false;
		*vector_add(&recording.reader.threads) = (uint32_t)session.command.process;
		recording.reader.starts_on_exec = true;
	}
	signals_catch();
	atexit(clean_up);
	bool succeeded = set_up_recording(request, &recording) &&
	                 (!captures(request) || dat_open(request->capture_path)) &&
	                 reader_open(&recording.reader) && record(request) && output_is_sound();

	clean_up();
	if (request->command)
		command_end(&session.command);
	*status = session.command.status;
	return succeeded;
}
