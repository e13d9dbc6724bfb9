/*
 * Probe events, resolved: all that the kernel needs to record values and that trace needs to
 * finish them, with no debug information. Strings live until exit.
 */
#ifndef CORE_DEFINITION_EVENT_H
#define CORE_DEFINITION_EVENT_H

#include "core/image/image.h"

/* The kernel's limits. */
enum {
	MAX_EVENT_NAME = 63,
	MAX_FIELD_NAME = 32,
	MAX_FETCH_TEXT = 63, /* FETCH:TYPE */
	MAX_FIELDS = 128,
	MAX_LOADS = 14,
	MAX_DEFINITION = 4094,
};

/* Recorded at a site where the value is gone. */
#define MISSING_MARKER 0xdeade12dU

/* The value that an entry and its return share, and no other live call in that thread. */
#define FRAME_VALUE "__frame"

/* NAME=FETCH:TYPE, as the kernel takes it. */
struct field {
	const char *name; /* NULL leaves the naming to the kernel */
	const char *fetch;
	const char *type; /* NULL for the kernel's default */
};

struct fields {
	VECTOR_OF(struct field);
};

/* One line of kprobe_events or uprobe_events. An event's sites have like fields. */
struct definition {
	/*
	 * A program's path and file offset; or a symbol and an offset from it, with the module if
	 * it is in one; or with neither, a run-time address.
	 */
	const char *path, *module, *symbol;
	uint64_t offset;
	uint64_t semaphore;  /* a file offset, or 0 */
	bool is_return;      /* a kretprobe or uretprobe */
	bool is_bare;        /* SYMBOL rather than SYMBOL+0, for the oldest kretprobes */
	uint16_t max_active; /* a kretprobe's calls in flight; 0 for the kernel's default */
	struct fields fields;
};

/* What the user asked to see, and how to get it from the fields. */
struct value {
	const char *name;
	/*
	 * s8 to s64, u8 to u64, x8 to x64, bool, f32, f64, string, symbol (a pointer to a
	 * function), errno8 to errno64 (a kernel's signed result), errptr (a kernel's pointer
	 * result), enum(A=0,B=-1), or field (as the format file says).
	 */
	const char *style;
	/* An expression over the fields, for expr_parse(). NULL: the field of the same name. */
	const char *recipe;
};

struct event {
	const char *group, *name;
	const char *identity; /* its image's, or NULL if not known */
	struct {
		VECTOR_OF(struct definition);
	} definitions;
	/* In the order asked for. With none, the fields are the values. */
	struct {
		VECTOR_OF(struct value);
	} values;
	/*
	 * For a return that shows arguments, or is timed: the event of this group that records the
	 * entry, and is not shown itself. Both have FRAME_VALUE; the entry's values are shown
	 * first.
	 */
	const char *entry;
	/* Set by events_adapt() on numbered events: the name that they share when shown. */
	const char *shown_as;
	/* What the user asked for, to show in saved text and the cache; or NULL. */
	const char *spec;
	bool is_parsed;        /* it came as text, so its sites were not checked here */
	uint64_t hits, misses; /* set by probes_read() */
};

struct events {
	VECTOR_OF(struct event);
};

/* The last event of that name, or NULL. */
struct event *events_find(const struct events *events, const char *group, const char *name);
/* GROUP:NAME, as users name it. */
const char *event_label(const struct event *event);
/* Fails unless it is an identifier within the limit. `what` is "an event", or the like. */
bool name_is_valid(const char *what, const char *name, size_t limit);
/* Fails unless the kernel takes the group and the name. */
bool event_names_are_valid(const struct event *event);
/* Cuts [GROUP/]NAME in two; without a slash, `group` is left alone. */
void event_name_split(char *text, const char **group, const char **name);
/* NAME_NUMBER, with NAME shortened where the kernel's limit demands it. */
const char *numbered_name(const char *name, unsigned number);

/* The line that the kernel takes, with its newline, until the next call. NULL on failure. */
const char *definition_line(const struct event *event, const struct definition *definition);
/* Appends the text of `add -D`: the definitions, with or without their comments. */
bool events_print(struct text *text, const struct events *events, bool with_comments);
/* Reads that text, or plain definitions, cutting it up in place. */
bool events_parse(char *text, struct events *events);
/* The same from a file, or "-", in which NULs may stand: UTF-16, or a serial line's padding. */
bool events_read(const char *path, struct events *events);
/* Reads a line of the kernel's own list in place, and gives its event; NULL if it is no probe. */
struct event *events_add_listed(struct events *events, char *line);
/* Rewrites events for what a kernel lacks, or refuses: numbered events, types, constants. */
bool events_adapt(struct events *events, const struct abilities *abilities);

/* Append a bootconfig block, or a kprobe_event= parameter. */
bool events_print_bootconfig(struct text *text, const struct events *events, bool as_perf);
bool events_print_cmdline(struct text *text, const struct events *events);

#endif
