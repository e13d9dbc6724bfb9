/* Adding events, all or nothing. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/image/lookup.h"
#include "core/kernel/probes.h"
#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"

struct deletion {
	int file;
	const char *line; /* NULL unless the event is there */
};

/* Made ready beforehand, since memory may be what runs out. */
static struct {
	struct {
		VECTOR_OF(struct deletion);
	} deletions;
	int files[PROBE_KINDS];
	bool is_unfinished;
} undo;

static bool write_line(int file, const char *line)
{
	return write(file, line, strlen(line)) >= 0;
}

/* The kernel too may be short of memory for a moment, hence the second try. */
static bool remove_event(const struct deletion *deletion)
{
	for (int tries = 0; tries < 2; tries++)
		if (write_line(deletion->file, deletion->line) || errno == ENOENT)
			return true;
	return false;
}

void report_leftover(const char *name)
{
	fprintf(stderr, "probebox: left behind (%s): %.*s\n", strerror(errno),
	        (int)strcspn(name, "\n"), name);
}

void probes_undo(void)
{
	for_each (deletion, &undo.deletions)
		if (deletion->line && !remove_event(deletion))
			report_leftover(deletion->line + strlen("-:"));
	undo.deletions.count = 0;
}

static void undo_if_unfinished(void)
{
	if (undo.is_unfinished)
		probes_undo();
}

/*
 * Old kernels would replace the event without a word, and new ones would add sites to it. Every
 * group also has two files of its own, even if it is still to be made.
 */
static bool is_taken(const struct events *existing, const struct event *event)
{
	return events_find(existing, event->group, event->name) || same(event->name, "enable") ||
	       same(event->name, "filter") ||
	       tracefs_has(format("events/%s/%s", event->group, event->name));
}

/* Hands the first link that is still open to the event that has just got its name. */
static void relink(struct events *events, const struct event *entry, const char *old_name,
                   bool *is_linked)
{
	for (size_t i = 0; i < events->count; i++) {
		struct event *event = &events->items[i];

		if (!is_linked[i] && same(event->entry, old_name) &&
		    same(event->group, entry->group)) {
			event->entry = entry->name;
			is_linked[i] = true;
			return;
		}
	}
}

static bool claim_names(struct events *events, const struct events *existing, bool rename)
{
	bool *is_linked = CONFIG_VALUES ? allocate(events->count) : NULL;

	for_each (event, events) {
		struct events earlier = {events->items, (size_t)(event - events->items), 0};
		const char *wanted = event->name;

		for (unsigned number = 1;
		     is_taken(existing, event) || events_find(&earlier, event->group, event->name);
		     number++) {
			if (!rename)
				return fail("the name %s:%s is in use; choose another (NAME=...), "
				            "remove it with del, or use -f",
				            event->group, wanted);
			event->name = numbered_name(wanted, number);
		}
		if (CONFIG_VALUES && !event->shown_as)
			relink(events, event, wanted, is_linked);
	}
	return true;
}

/*
 * Fails if the site's symbol is not there. A name that is unique in vmlinux is ambiguous to the
 * kernel once a module has it too: then the site is anchored on _stext instead.
 */
static bool check_symbol(struct definition *site)
{
	const struct symbols *found =
	        image_namesakes(running_image_open(site->module), site->symbol);
	uint64_t address = 0;
	size_t own_count = 0;

	if (!found || found->count == 1)
		return true;
	if (!found->count)
		return fail("%s has no function %s", site->module ? site->module : "this kernel",
		            site->symbol);
	for_each (symbol, found)
		if (!symbol->module && own_count++ == 0)
			address = symbol->address;
	if (own_count != 1)
		return fail("several functions are named %s; give add the vmlinux or the module",
		            site->symbol);
	if (!running_addresses_are_real())
		return false;
	site->offset += address - running_address(KERNEL_ANCHOR);
	site->symbol = KERNEL_ANCHOR;
	return true;
}

/* Where the kernel will not look the symbol up now, and no build-id vouches for it. */
static bool check_symbol_early(const struct event *event, struct definition *site, bool dry_run)
{
	if (event->identity || !site->symbol)
		return true;
	return !(site->module ? module_is_loaded(site->module) : dry_run) || check_symbol(site);
}

static bool check_events(struct events *events, bool dry_run)
{
	for_each (event, events) {
		if (!probes_are_configured(probe_kind_of(event)) || !probe_verify(event))
			return false;
		for_each (site, &event->definitions)
			if (!check_symbol_early(event, site, dry_run) ||
			    !definition_line(event, site))
				return false;
	}
	return true;
}

/* The log is everybody's: an entry is ours if it is new and quotes our event. */
static const char *logged_reason(const struct event *event, const char *earlier_log)
{
	char *log = tracefs_text("error_log");
	const char *entry = log;

	if (!log || !*log)
		return NULL;
	log[strlen(log) - 1] = '\0';
	for (const char *next; (next = strstr(entry, "\n["));)
		entry = next + 1;
	if ((earlier_log && strstr(earlier_log, entry)) ||
	    !strstr(entry, format("%s/%s", event->group, event->name)))
		return NULL;
	entry = strstr(entry, "error: ");
	return entry ? entry + strlen("error: ") : NULL;
}

static bool names_function(const struct definition *site)
{
	return site->symbol && !same(site->symbol, KERNEL_ANCHOR);
}

static const char *likely_cause(const struct definition *site, int error)
{
	if (error == EILSEQ)
		return "; no instruction starts there";
	if (error == EPERM)
		return "; " LOCKED_DOWN;
	if (error != EINVAL || site->path)
		return "";
	if (names_function(site) && running_is_notrace(site->symbol))
		return "; the function is notrace: probe a caller";
	if (CONFIG_ARCH_RISCV && !site->offset && !(running_quirks() & CAN_KRETPROBE))
		return "; it takes no probe at a function's first byte, so make the definition "
		       "with this kernel's vmlinux";
	return "; the function may be blacklisted, notrace or freed, or the instruction "
	       "unprobeable: see dmesg";
}

static bool add_site(int file, const struct event *event, struct definition *site,
                     const char *earlier_log)
{
	const char *line = definition_line(event, site);

	if (!line || write_line(file, line))
		return line;
	int error = errno;
	const char *reason = logged_reason(event, earlier_log);

	if (names_function(site) &&
	    (error == EINVAL || error == ENOENT || error == EADDRNOTAVAIL)) {
		if (!check_symbol(site))
			return fail("cannot add %s:%s: %s%s%s", event->group, event->name,
			            failure(), reason ? "\n  " : "", reason ? reason : "");
		if (!names_function(site))
			return add_site(file, event, site, earlier_log);
	}
	/* Registration is the last step, and its entry in the log says nothing more. */
	bool is_vague = !reason || after_prefix(reason, "Failed to register");

	return fail("the kernel refused %s:%s: %s%s\n  %s", event->group, event->name,
	            strerror(error), is_vague ? likely_cause(site, error) : "",
	            reason ? reason : copy_string(line, strlen(line) - 1));
}

static bool is_interrupted(void)
{
	static const uint8_t fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM};
	struct sigaction action;
	sigset_t pending;

	sigpending(&pending);
	for (size_t i = 0; i < COUNT_OF(fatal); i++)
		if (sigismember(&pending, fatal[i]) && sigaction(fatal[i], NULL, &action) == 0 &&
		    action.sa_handler != SIG_IGN)
			return !fail("interrupted; nothing was added");
	return false;
}

static bool add_event(struct event *event, const char *earlier_log)
{
	enum probe_kind kind = probe_kind_of(event);
	const char *line = probe_deletion(event);
	struct deletion *deletion = vector_add(&undo.deletions);

	if (undo.files[kind] <= 0)
		undo.files[kind] = tracefs_open(probe_file(kind), O_WRONLY | O_APPEND);
	deletion->file = undo.files[kind];
	for_each (site, &event->definitions) {
		if (deletion->file < 0 || !add_site(deletion->file, event, site, earlier_log))
			return false;
		deletion->line = line;
		if (is_interrupted())
			return false;
	}
	return true;
}

static bool add_events(struct events *events, bool is_last)
{
	const char *earlier_log = tracefs_text("error_log");
	sigset_t all, previous;
	bool succeeded = true;

	if (atexit(undo_if_unfinished) != 0)
		return fail("out of memory");
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &previous);
	undo.deletions.count = 0;
	undo.is_unfinished = true;
	for_each (event, events)
		succeeded = succeeded && add_event(event, earlier_log);
	if (!succeeded)
		probes_undo();
	undo.is_unfinished = false;
	if (!succeeded || !is_last)
		sigprocmask(SIG_SETMASK, &previous, NULL);
	return succeeded;
}

bool probes_install(struct events *events, struct install_options options)
{
	struct abilities abilities;
	struct events existing = {0};

	if (!check_events(events, options.dry_run) || !documented_abilities(&abilities))
		return false;
	int lock = tracefs_open(".", O_RDONLY);

	if (lock < 0)
		return false;
	/* Two adds that both found a name free would mix their sites in one event. */
	bool succeeded =
	        (flock(lock, LOCK_EX) == 0 || errno == ENOSYS /* no CONFIG_FILE_LOCKING */ ||
	         fail_errno("cannot lock tracefs")) &&
	        probes_read(&existing) && claim_names(events, &existing, options.rename) &&
	        events_adapt(events, &abilities) &&
	        claim_names(events, &existing, options.rename) && /* the numbered ones */
	        (options.dry_run || add_events(events, options.is_last));

	close(lock);
	return succeeded;
}
