/* One file for each build. Writers take turns, and readers see a file whole or not at all. */
#include "core/definition/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

#define FILE_SUFFIX ".txt"

static char *cache_directory(void)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");

	if (cache && *cache == '/')
		return format("%s/probebox/events", cache);
	if (home && *home)
		return format("%s/.cache/probebox/events", home);
	record_failure("there is no place for the cache; set HOME or XDG_CACHE_HOME");
	return NULL;
}

/* A banner is no file name, and an identity from saved text could be anything. */
static const char *file_of(const char *directory, const char *identity)
{
	if (!identity[name_length(identity)] && strlen(identity) <= 128)
		return format("%s/%s" FILE_SUFFIX, directory, identity);
	return format("%s/banner-%08" PRIx32 FILE_SUFFIX, directory,
	              hash_bytes(identity, strlen(identity)));
}

/* What is cached gets written to the kernel, so nobody else may have had a hand in it. */
static bool is_private(const char *directory)
{
	struct stat status;

	return stat(directory, &status) != 0 ||
	       (status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH))) ||
	       fail("others can write to the cache %s; make it yours alone, or set XDG_CACHE_HOME",
	            directory);
}

static bool load_file(const char *path, struct events *events)
{
	return access(path, F_OK) != 0 || events_read(path, events) ||
	       fail("the cache file %s is damaged; remove it (%s)", path, failure());
}

bool cache_load(const char *identity, struct events *events)
{
	const char *directory = cache_directory();
	struct strings names = {0};

	if (!directory || !is_private(directory))
		return false;
	if (identity)
		return load_file(file_of(directory, identity), events);
	list_directory(directory, &names);
	strings_sort(&names);
	for_each (name, &names)
		if (has_suffix(*name, FILE_SUFFIX) &&
		    !load_file(format("%s/%s", directory, *name), events))
			return false;
	return true;
}

static bool save_file(const char *path, const struct events *events)
{
	struct text text = {0};
	struct new_file file;

	if (!events->count)
		return unlink(path) == 0 || errno == ENOENT || fail_errno("cannot remove %s", path);
	if (!events_print(&text, events, true) || !new_file_open(&file, path))
		return false;
	new_file_write(&file, text.items, text.count);
	vector_free(&text);
	return new_file_commit(&file, 0600);
}

static bool has_namesake(const struct events *events, const struct event *event)
{
	for_each (other, events)
		if (same(other->name, event->name) && same(other->group, event->group) &&
		    same(other->identity, event->identity))
			return true;
	return false;
}

/* Rewrites one build's file without the namesakes of `changed`, and if `keep`, with those. */
static bool update_file(const char *path, const char *identity, const struct events *changed,
                        bool keep)
{
	struct events old = {0}, updated = {0};

	if (!load_file(path, &old))
		return false;
	for_each (event, &old)
		if (!has_namesake(changed, event))
			*vector_add(&updated) = *event;
	for_each (event, changed)
		if (keep && same(event->identity, identity))
			*vector_add(&updated) = *event;
	return save_file(path, &updated);
}

static void make_directories(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}
	mkdir(path, 0700);
}

static bool update(const struct events *changed, bool keep)
{
	char *directory = cache_directory();
	struct strings identities = {0};

	if (!directory)
		return false;
	for_each (event, changed) {
		if (!event->identity)
			return fail(
			        "%s:%s cannot be cached, since its file has no build-id; link with "
			        "--build-id",
			        event->group, event->name);
		strings_add_new(&identities, event->identity);
	}
	make_directories(directory);
	int lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (lock < 0)
		return fail_errno("cannot make the cache %s", directory);
	bool succeeded = is_private(directory) &&
	                 (flock(lock, LOCK_EX) == 0 || fail_errno("cannot lock %s", directory));

	for_each (identity, &identities)
		succeeded = succeeded &&
		            update_file(file_of(directory, *identity), *identity, changed, keep);
	close(lock);
	return succeeded;
}

bool cache_store(const struct events *events)
{
	return update(events, true);
}

bool cache_remove(const struct event *event)
{
	struct event copy = *event;

	return update(&(struct events){&copy, 1, 1}, false);
}
