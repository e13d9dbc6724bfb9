/* An applet is one constant descriptor. Its command line is parsed before it runs. */
#ifndef APPLETS_APPLET_H
#define APPLETS_APPLET_H

#include "core/target/target.h"

enum status {
	STATUS_OK,
	STATUS_FAILED,
	STATUS_WRONG_CALL,
};

struct flag {
	char letter; /* 0 if it has only a long name */
	const char *name;
	const char *argument; /* how help names its value; NULL if none; "[=X]" if optional */
	const char *help;     /* at most 50 columns; NULL if this build leaves the flag out */
};

/* A flag of a feature that a build may leave out. Only its names stay, to refuse it by. */
#define FLAG_IF(feature, letter, name, argument, help)                                 \
	{                                                                              \
		letter, name, (feature) ? (argument) : NULL, (feature) ? (help) : NULL \
	}

struct given_flag {
	const struct flag *flag;
	const char *value;
};

struct call {
	const struct applet *applet;
	struct {
		VECTOR_OF(struct given_flag);
	} flags;
	struct strings words; /* what is neither a flag nor after "--" */
	char **command;       /* what follows "--", or NULL */
	struct target_request target;
	bool as_perf; /* called through `probe`: perf's layouts, streams and wildcards */
};

struct applet {
	const char *name;
	const char *summary;             /* one line of at most 66 columns */
	const char *usage;               /* what follows "probebox NAME [OPTION]..." */
	const char *example;             /* what follows "probebox NAME" */
	const struct flag *const *flags; /* ends with NULL; -h, -q and -v are implied */
	bool takes_target;               /* -k, -m, -x, -s, --symfs and --target-ns */
	bool takes_command;              /* otherwise "--" only ends the options */
	/* Gives the exit status. */
	int (*run)(struct call *call);
};

/* Test a FLAG_IF flag as `CONFIG_X && call_has(...)`, so that the linker drops its code. */
bool call_has(const struct call *call, const struct flag *flag);
/* The last value given, or NULL. */
const char *call_value(const struct call *call, const struct flag *flag);
/* Appends every value given. */
void call_values(const struct call *call, const struct flag *flag, struct strings *values);
/* Leaves `number` alone if the flag is absent; fails if its value is not a positive number. */
bool call_number(const struct call *call, const struct flag *flag, uint64_t *number);
/* The words, joined with blanks; NULL if there are none. */
const char *call_text(const struct call *call);

/* Reports the latest failure unless `succeeded`, and gives the status. */
int status_of(bool succeeded);
/* Reports the latest failure with a pointer to --help, and gives STATUS_WRONG_CALL. */
int wrong_call(const struct call *call);

/* The same with a message. */
#define misuse(call, ...) (record_failure(__VA_ARGS__), wrong_call(call))

/* Flags that several applets share. */
extern const struct flag add_flag, force_flag, dry_run_flag, json_flag, cache_flag, max_probes_flag,
        no_inlines_flag, definition_flag, bootconfig_flag, externs_flag, range_flag, filter_flag,
        no_demangle_flag;

#endif
