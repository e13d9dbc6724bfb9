/* From a definition that the kernel holds back to the source. */
#ifndef CORE_PLAN_DESCRIBE_H
#define CORE_PLAN_DESCRIBE_H

#include "core/definition/event.h"
#include "core/target/target.h"

struct description {
	const char *function;    /* or the symbol; NULL if not even that is known */
	uint64_t offset;         /* from the symbol, where there is no line */
	struct source_line line; /* no file where there is no line */
	uint32_t relative_line;
	const char *file; /* as it is shown */
};

/* It cannot fail: with less to go on, it says less. `target` gives -k and the like. */
void describe_definition(const struct target_request *target, const struct event *event,
                         const struct definition *definition, struct description *description);

#endif
