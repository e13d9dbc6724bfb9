#include "core/trace/sink.h"

#include <errno.h>

#include "core/base/json.h"
#include "core/base/near.h"
#include "core/trace/latency.h"
#include "core/trace/records.h"
#include "core/trace/show.h"
#include "core/trace/spell.h"
#include "core/trace/tasks.h"

static bool is_json(const struct sink *sink)
{
	return CONFIG_JSON && sink->request->as_json;
}

static bool is_capturing(const struct sink *sink)
{
	return CONFIG_TRACE_DAT && sink->request->capture_path;
}

bool sink_open(struct sink *sink)
{
	if (!is_capturing(sink))
		return true;
	sink->dat.layout = sink->reader->layout;
	sink->dat.buffer = sink->reader->buffer;
	return dat_open(&sink->dat, sink->request->capture_path);
}

static bool find_value(const struct channel *channel, const char *name, size_t *index)
{
	struct near near = {.wanted = name + (*name == '$')};
	const struct column *column;

	for (*index = 0; (column = channel_column(channel, *index)); ++*index) {
		if (same(column->name, near.wanted))
			return true;
		near_offer(&near, column->name);
	}
	return fail("no value is named %s%s", name, near_advice(&near));
}

bool sink_prepare(const struct sink *sink, struct channel *channel)
{
	const struct strings *names = &sink->request->counted_names;
	size_t *counted = allocate(names->count * sizeof(*counted));

	if (sink->request->is_timed && channel->entry) {
		channel->latencies = channel->entry->latencies;
		if (!channel->latencies)
			channel->latencies = channel->entry->latencies =
			        allocate(sizeof(struct latencies));
	}
	for (size_t i = 0; i < names->count; i++)
		if (!find_value(channel, names->items[i], &counted[i]))
			return false;
	channel->counted = counted;
	return true;
}

/* A hit is counted under the text that would show its chosen values. */
static void count_hit(struct sink *sink, const struct hit *hit)
{
	static struct text key;
	static struct data chosen;
	const size_t *counted = hit->channel->counted;

	chosen.count = 0;
	for (size_t i = 0; counted && i < sink->request->counted_names.count; i++)
		*vector_add(&chosen) = hit->data.items[counted[i]];
	text_cut(&key, 0);
	if (is_json(sink)) {
		json_string(&key, "event", hit->channel->name);
		show_json_values(&key, hit, chosen.items, chosen.count);
	} else {
		spell(&key, hit->channel->name);
		spell(&key, ":");
		show_values(&key, hit, chosen.items, chosen.count);
	}
	counts_add(&sink->counts, &key);
}

static void print_hit(struct sink *sink, const struct hit *hit)
{
	struct text *text = &sink->output.text;
	const char *meaning = CONFIG_FTRACE_RECORDS && sink->request->buffer
	                              ? record_meaning(hit, is_json(sink) ? NULL : &sink->output)
	                              : NULL;

	show_heading(text, hit, is_json(sink), CONFIG_VALUES && sink->reader->counts_ticks);
	if (is_json(sink)) {
		show_json_values(text, hit, hit->data.items, hit->value_count);
		if (meaning)
			json_string(text, "text", meaning + strspn(meaning, " \n"));
		spell(text, "}");
	} else if (meaning) {
		spell(text, meaning);
	} else {
		show_values(text, hit, hit->data.items, hit->value_count);
	}
	output_end_line(&sink->output);
}

bool sink_take(struct sink *sink, const struct hit *hit)
{
	if (sink_prints_hits(sink->request)) {
		print_hit(sink, hit);
		return true;
	}
	if (CONFIG_VALUES && hit->channel->is_shown) {
		if (sink->request->counted_names.count)
			count_hit(sink, hit);
		if (hit->channel->latencies && hit->is_paired)
			latencies_add(hit->channel->latencies, hit->latency);
		else if (hit->channel->latencies)
			sink->unpaired++;
	}
	return !is_capturing(sink) || dat_add(&sink->dat, hit->record);
}

static void print_count(struct sink *sink, uint64_t count, const char *key)
{
	if (is_json(sink))
		text_add(&sink->output.text, "{\"count\":%" PRIu64 ",%s}", count, key);
	else
		text_add(&sink->output.text, "%10" PRIu64 "  %s", count, key);
	output_end_line(&sink->output);
}

static void print_summaries(struct sink *sink, const struct channels *channels)
{
	for_each (item, &channels->list) {
		const struct channel *channel = *item;

		/* Numbered events share their entry's figures, which the first of them prints. */
		if (!channel->is_shown || !channel->latencies || !channel->entry->latencies)
			continue;
		channel->entry->latencies = NULL;
		if (is_json(sink))
			latencies_print_json(&sink->output.text, channel->latencies, channel->name);
		else
			latencies_print(&sink->output.text, channel->latencies, channel->name);
		output_end_line(&sink->output);
	}
	counts_sort(&sink->counts);
	for_each (counted, &sink->counts.keys)
		print_count(sink, counted->count, counted->key);
	if (sink->counts.others)
		print_count(sink, sink->counts.others,
		            is_json(sink) ? "\"event\":null"
		                          : "(others, after the table was full)");
	output_flush(&sink->output);
	if (sink->unpaired)
		note("%" PRIu64 " returns were not timed: their entries were not seen",
		     sink->unpaired);
}

static bool finish_capture(struct sink *sink, const struct channels *channels)
{
	struct text tasks = {0};

	for_each (channel, &channels->list)
		if (*(*channel)->format.group)
			*vector_add(&sink->dat.events) = &(*channel)->format;
	tasks_print(&tasks);
	bool succeeded = dat_finish(&sink->dat, &tasks);

	vector_free(&tasks);
	if (sink->dat.oversized)
		tell(QUIET, "left out %" PRIu64 " records that are larger than a page",
		     sink->dat.oversized);
	return succeeded;
}

bool sink_finish(struct sink *sink, const struct channels *channels)
{
	if (CONFIG_VALUES)
		print_summaries(sink, channels);
	if (is_capturing(sink) && !finish_capture(sink, channels))
		return false;
	errno = sink->output.error;
	return !errno || fail_errno("cannot write the output");
}
