/* From the user's specs to events: sites, then values, then definitions. */
#ifndef CORE_PLAN_PLAN_H
#define CORE_PLAN_PLAN_H

#include "core/definition/event.h"
#include "core/target/target.h"

enum {
	DEFAULT_MAX_SITES = 128
};

struct plan_options {
	size_t max_sites; /* for one spec; 0 means the default */
	bool no_inlines;
	bool at_boot;  /* the probes are set before init code is freed */
	bool is_timed; /* each spec names a function: make its return event, paired with its entry
	                */
	bool is_finished; /* trace will finish the values, so notes on how to read them are dropped
	                   */
	bool as_perf;     /* name $retval as perf does */
};

/* Resolves every spec, sharing one pass over the debug information, and appends the events. */
bool plan_events(const struct target_request *target, const struct strings *specs,
                 const struct plan_options *options, struct events *events);

#endif
