#include "applets/common/request.h"

#include "applets/common/call.h"
#include "core/spec/spec.h"

static bool is_same_target(const struct target_request *left, const struct target_request *right)
{
	return same(left->module, right->module) && same(left->program, right->program);
}

/* Specs for one target, which share a pass over its debug information. */
struct batch {
	struct target_request target;
	struct strings specs;
};

struct batches {
	VECTOR_OF(struct batch);
};

static void add_spec(struct batches *batches, const struct target_request *target, const char *text)
{
	if (!batches->count || !is_same_target(&vector_last(batches)->target, target))
		vector_add(batches)->target = *target;
	strings_add(&vector_last(batches)->specs, text);
}

/* With several -x or -m, each -a goes with the one before it. A single one holds for all. */
static void collect_specs(const struct call *call, struct batches *batches)
{
	struct target_request latest = {0}, target = call->target;
	size_t changes = 0;

	for_each (given, &call->flags) {
		struct target_request before = latest;

		target_take_flag(&latest, given);
		changes += !is_same_target(&before, &latest);
	}
	latest = (struct target_request){0};
	for_each (given, &call->flags) {
		target_take_flag(&latest, given);
		if (changes > 1) {
			target.module = latest.module;
			target.program = latest.program;
		}
		if (given->flag == &add_flag)
			add_spec(batches, &target, given->value);
	}
	if (call->words.count)
		add_spec(batches, &call->target, call_text(call));
}

int request_events(struct call *call, struct plan_options *options, struct events *events)
{
	struct batches batches = {0};
	uint64_t max_sites = 0;
	struct spec spec;

	if (same(call_text(call), "-") && !call_has(call, &add_flag))
		return status_of(events_read("-", events));
	collect_specs(call, &batches);
	if (!batches.count)
		return misuse(call, "name a function or a line to probe");
	if (!call_number(call, &max_probes_flag, &max_sites))
		return wrong_call(call);
	options->max_sites = max_sites < SIZE_MAX ? (size_t)max_sites : SIZE_MAX;
	options->no_inlines = call_has(call, &no_inlines_flag);
	options->as_perf = call->as_perf;
	for_each (batch, &batches)
		for_each (text, &batch->specs)
			if (!spec_parse(*text, &spec))
				return wrong_call(call);
	for_each (batch, &batches)
		if (!plan_events(&batch->target, &batch->specs, options, events))
			return status_of(false);
	return STATUS_OK;
}
