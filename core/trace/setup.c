#include "core/trace/setup.h"

#include <sys/sysinfo.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/events/catalog.h"
#include "core/kernel/tracefs.h"
#include "core/trace/address_names.h"
#include "core/trace/channel_set.h"
#include "core/trace/guards.h"
#include "core/trace/hit_filter.h"
#include "core/trace/processes.h"
#include "core/trace/show_stack.h"
#include "core/trace/summaries.h"
#include "core/trace/thread_names.h"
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

static bool prepare_channel(const struct trace_request *request, struct channel *channel)
{
	bool is_summarised = summaries_count_by(channel, &request->counted_names) &&
	                     (!request->is_timed || summaries_time(channel));

	return (!request->filter ||
	        (channel->filter = hit_filter_parse(request->filter, channel))) &&
	       is_summarised;
}

static void note_unfit(const struct channel *channel)
{
	note("every hit of %s is taken: %s", channel->name, failure());
}

void set_up_late_channel(const struct trace_request *request, struct channel *channel)
{
	if (!prepare_channel(request, channel))
		note_unfit(channel);
}

/* A name that only some events have applies to those alone. */
static bool prepare_channels(const struct trace_request *request)
{
	const struct channel *unfit = NULL;
	bool has_fit = false;

	for (struct channel *channel = channels; channel; channel = channel->next) {
		if (!channel->is_shown)
			continue;
		if (prepare_channel(request, channel))
			has_fit = true;
		else
			unfit = channel;
	}
	if (unfit && has_fit)
		note_unfit(unfit);
	return !unfit || has_fit || fail("%s: %s", unfit->name, failure());
}

static bool add_channels(struct trace_request *request)
{
	if (!workspace_claim() || !catalog_layout("."))
		return false;
	for_each (event, &request->events) {
		if (CONFIG_VALUES && !captures(request)) {
			guards_add(event);
			if (request->with_stacks)
				prepare_for_stacks(event);
		}
		for_each (site, &event->definitions)
			if (site->is_return && !site->path && !site->max_active)
				site->max_active = CALLS_IN_FLIGHT;
	}
	if (!workspace_install(&request->events) || !channels_add_installed(&request->events))
		return false;
	for_each (pattern, &request->patterns)
		if (!channels_add_matching(*pattern))
			return false;
	return !CONFIG_VALUES || prepare_channels(request);
}

static void prepare_address_names(const struct trace_request *request, struct reader *reader)
{
	reader->wants_mappings = reader->wants_stacks = request->with_stacks;
	for (struct channel *channel = channels; channel; channel = channel->next) {
		bool names_addresses = request->with_stacks;

		for_each (column, &channel->columns)
			names_addresses |= column->style == STYLE_SYMBOL;
		if (names_addresses && channel->is_in_program)
			reader->wants_mappings = true;
		else if (names_addresses && !captures(request))
			places_load_kernel();
	}
}

/* ftrace costs less for each hit, so perf is for what only it can do. */
static bool choose_transport(const struct trace_request *request, struct reader *reader)
{
	struct abilities abilities = {CAN_ALL};
	bool has_kprobes = false;

	for (struct channel *channel = channels; channel; channel = channel->next)
		has_kprobes |= channel->probe && !channel->is_in_program;
	if (has_kprobes && !running_abilities(&abilities))
		return false;
	bool needs_perf = !(abilities.can & CAN_BUFFER_KPROBES) || is_in_pid_namespace();
	bool prefers_perf = CONFIG_VALUES && reader->wants_mappings &&
	                    is_regular_file("/proc/sys/kernel/perf_event_paranoid");

	reader->transport = request->transport           ? request->transport
	                    : needs_perf || prefers_perf ? &perf_transport
	                                                 : &ftrace_transport;
	return !needs_perf || reader->transport == &perf_transport ||
	       fail("ftrace would miss hits here; leave out --transport");
}

static size_t default_buffer_size(void)
{
	struct sysinfo system;

	sysinfo(&system);
	size_t size = system.totalram / MEMORY_SHARE / possible_cpus() * system.mem_unit;

	return size < MIN_BUFFER_SIZE   ? MIN_BUFFER_SIZE
	       : size > MAX_BUFFER_SIZE ? MAX_BUFFER_SIZE
	                                : size;
}

static void find_carriers(const struct trace_request *request, struct threads *carriers)
{
	*vector_add(carriers) = (uint32_t)getpid();
	if (CONFIG_VALUES && prints_hits(request))
		add_output_carriers(carriers);
}

/* Interrupts that happen to land on a carrier are not its doing. */
static const char *filter_of_carriers(const struct threads *carriers)
{
	struct text text = {0};

	for_each (carrier, carriers)
		text_add(&text, "%scommon_pid!=%" PRIu32, text.count ? " && " : "(", *carrier);
	text_append(&text, " || " IN_INTERRUPT ")");
	return text_finish(&text);
}

static void subscribe(struct reader *reader, const struct channel *channel, const char *filter)
{
	bool may_filter_early = CONFIG_VALUES && channel->filter && !channel->names_threads &&
	                        !(channel->entry && channel->entry->keeps_order);
	const char *own = may_filter_early ? hit_filter_for_kernel(channel->filter, channel) : NULL;

	if (own) {
		detail("the kernel filters %s by %s", channel->name, own);
		filter = filter ? format("%s && %s", filter, own) : own;
	}
	*vector_add(&reader->subscriptions) = (struct subscription){&channel->format, filter};
}

static bool set_up_own_buffer(struct trace_request *request, struct recording *recording)
{
	struct reader *reader = &recording->reader;
	const char *common_filter = NULL;

	if (!add_channels(request))
		return false;
	if (CONFIG_VALUES)
		prepare_address_names(request, reader);
	channels_add_namer(TASK_CREATED);
	recording->sees_exec = channels_add_namer(TASK_RENAMED);
	if (!choose_transport(request, reader))
		return false;
	reader->buffer_size = request->buffer_size ? request->buffer_size : default_buffer_size();
	reader->buffer = reader->transport == &perf_transport ? "." : workspace_make_instance();
	if (!reader->buffer || (CONFIG_VALUES && request->process &&
	                        !add_threads_of(request->process, &reader->threads)))
		return false;
	if (!reader->threads.count) {
		find_carriers(request, &recording->carriers);
		if (!is_in_pid_namespace()) {
			common_filter = filter_of_carriers(&recording->carriers);
			recording->kernel_omits = recording->carriers.count;
		}
	}
	for (struct channel *channel = channels; channel; channel = channel->next)
		subscribe(reader, channel, common_filter);
	return true;
}

static bool set_up_existing_buffer(const struct trace_request *request, struct recording *recording)
{
	static struct strings names;
	struct text choices = {0};

	tracefs_list("instances", &names);
	recording->reader.transport = &existing_transport;
	recording->reader.buffer = strings_have(&names, request->buffer)
	                                   ? format("instances/%s", request->buffer)
	                                   : ".";
	strings_add(&names, TOP_BUFFER);
	if (!strings_have(&names, request->buffer)) {
		text_join(&choices, &names, ", ");
		return fail("there is no buffer %s; choose from: %s", request->buffer,
		            text_finish(&choices));
	}
	find_carriers(request, &recording->carriers);
	return true;
}

bool set_up_recording(struct trace_request *request, struct recording *recording)
{
	if (CONFIG_VALUES)
		places_use(request->target);
	return (reads_existing_buffer(request) ? set_up_existing_buffer(request, recording)
	                                       : set_up_own_buffer(request, recording)) &&
	       catalog_layout(recording->reader.buffer);
}
