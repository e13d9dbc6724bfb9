#include "core/trace/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/kernel/probes.h"
#include "core/kernel/tracefs.h"

/*
 * Locks are on single bytes of the `instances` folder. Unlike a look for the process, they are not
 * misled by a number that was reused, by a zombie or by a PID namespace.
 */
static int locks = -1;
static const char *own_name, *own_instance;

/* The lock's type afterwards, or -1. */
static int lock_byte(int command, short type, uint32_t number)
{
	struct flock lock = {.l_type = type, .l_start = number, .l_len = 1};

	return fcntl(locks, command, &lock) == 0 ? lock.l_type : -1;
}

static bool is_held_by_another(uint32_t number)
{
	return lock_byte(F_OFD_GETLK, F_WRLCK, number) == F_RDLCK;
}

/* This trace's own number counts too: it has made nothing yet. */
static bool is_abandoned(const char *name)
{
	const char *digits = after_prefix(name, WORKSPACE_PREFIX);
	uint64_t number;

	return digits && scan_number(digits, 10, &number) && number <= INT32_MAX &&
	       !is_held_by_another((uint32_t)number);
}

static const char *instance_path(const char *name)
{
	return format("%s/instances/%s", tracefs_root(), name);
}

/* Instances go first, since they keep events in use. */
static void sweep(void)
{
	static struct events events;
	static struct strings instances;
	bool removed_any = false;

	tracefs_list("instances", &instances);
	for_each (name, &instances)
		removed_any |= is_abandoned(*name) && rmdir(instance_path(*name)) == 0;
	/* A kernel with tracepoints alone has no probes to read. */
	probes_read(&events);
	for_each (event, &events)
		removed_any |= is_abandoned(event->group) && probe_remove(event, false);
	if (removed_any)
		note("removed what an earlier trace left behind");
}

bool workspace_claim(void)
{
	uint32_t number = (uint32_t)getpid();

	locks = tracefs_open("instances", O_RDONLY);
	if (locks < 0)
		return false;
	while (is_held_by_another(number))
		number++;
	if (lock_byte(F_OFD_SETLK, F_RDLCK, number) < 0)
		return fail_errno("cannot lock %s", instance_path(""));
	own_name = format(WORKSPACE_PREFIX "%u", number);
	sweep();
	return true;
}

bool workspace_install(struct events *events)
{
	static struct strings groups;

	/* Events of two groups may share a name, so each further group gets one of its own. */
	for_each (event, events) {
		size_t index = 0;

		strings_add_new(&groups, event->group);
		while (!same(groups.items[index], event->group))
			index++;
		event->group = index ? format("%s_%zu", own_name, index) : own_name;
	}
	return !events->count || probes_install(events, (struct install_options){.rename = false});
}

const char *workspace_make_instance(void)
{
	const char *path = instance_path(own_name);

	if (mkdir(path, 0700) != 0) {
		record_system_failure("cannot make %s", path);
		return NULL;
	}
	own_instance = path;
	return format("instances/%s", own_name);
}

void workspace_release(void)
{
	if (own_instance && rmdir(own_instance) != 0)
		report_leftover(own_instance);
	own_instance = NULL;
	probes_undo();
}
