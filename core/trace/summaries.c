#include "core/trace/summaries.h"

#include "core/base/json.h"
#include "core/trace/channel_set.h"
#include "core/trace/count_table.h"
#include "core/trace/latency.h"
#include "core/trace/output.h"
#include "core/trace/show_hit.h"

static struct {
	bool is_counting;
	uint64_t untimed;
	struct text key;
	struct data chosen;
	struct counts counts;
} summaries;

/* Numbered events share their entry, and so its figures. */
bool summaries_time(struct channel *channel)
{
	if (!channel->entry)
		return fail("--latency needs its entry too; give `add -D` a return that names an "
		            "argument");
	if (!channel->entry->latencies) {
		channel->entry->latencies = allocate(sizeof(struct latencies));
		channel->entry->latencies->name = channel->name;
	}
	return true;
}

bool summaries_count_by(struct channel *channel, const struct strings *names)
{
	summaries.is_counting = names->count;
	for_each (name, names) {
		const struct expr *value = channel_expression(channel, *name + (**name == '$'));

		if (!value || value->op != EXPR_FIELD)
			return value && fail("--count-by takes names of values, not %s", *name);
		*vector_add(&channel->counted) = (size_t)value->value;
	}
	return true;
}

/* A hit is counted under the text that would show its chosen values. */
static void count_hit(const struct hit *hit)
{
	struct text *key = &summaries.key;

	summaries.chosen.count = key->count = 0;
	for_each (index, &hit->channel->counted)
		*vector_add(&summaries.chosen) = hit->data.items[*index];
	if (shows_json())
		json_string(key, "event", hit->channel->name);
	else
		text_add(key, "%s:", hit->channel->name);
	show_values(key, hit, &summaries.chosen);
	counts_add(&summaries.counts, key);
}

void summaries_take(const struct hit *hit)
{
	struct latencies *latencies = hit->channel->entry ? hit->channel->entry->latencies : NULL;

	if (summaries.is_counting)
		count_hit(hit);
	if (latencies && hit->is_paired)
		latencies_add(latencies, hit->latency);
	else if (latencies)
		summaries.untimed++;
}

static void print_count(uint64_t count, const char *key)
{
	text_add(&output.text, shows_json() ? "{\"count\":%" PRIu64 ",%s}" : "%10" PRIu64 "  %s",
	         count, key);
	output_end_line();
}

void summaries_print(void)
{
	for (struct channel *channel = channels; channel; channel = channel->next) {
		if (channel->latencies) {
			latencies_print(&output.text, channel->latencies);
			output_end_line();
		}
	}
	counts_sort(&summaries.counts);
	for_each (counted, &summaries.counts.keys)
		print_count(counted->count, counted->key);
	if (summaries.counts.others)
		print_count(summaries.counts.others,
		            shows_json() ? "\"event\":null" : "(others, after the table was full)");
	output_flush();
	if (summaries.untimed)
		note("%" PRIu64 " returns were not timed: their entries were not seen",
		     summaries.untimed);
}
