/* Where the running kernel takes no probe, as far as it tells. */
#include "core/base/lines.h"
#include <sys/utsname.h>

#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"

/* Names, by their hashes, in order. */
struct name_set {
	VECTOR_OF(uint32_t);
};

/* Takes a word from each line, after `skipped` others. Empty if the file cannot be read. */
static void read_names(const char *path, unsigned skipped, struct name_set *set)
{
	struct lines lines;

	if (!lines_open(&lines, path))
		return;
	for (char *line; (line = lines_next(&lines));) {
		const char *name = next_word(&line);

		for (unsigned i = 0; i < skipped; i++)
			name = next_word(&line);
		if (name)
			*vector_add(set) = hash_bytes(name, strlen(name));
	}
	if (!lines_close(&lines))
		set->count = 0;
	vector_sort(set, by_leading_32);
}

static bool has_hash(const struct name_set *set, const char *name, size_t length)
{
	uint32_t hash = hash_bytes(name, length);
	size_t count = vector_count_up_to(set, &hash, by_leading_32);

	return count && set->items[count - 1] == hash;
}

/* The kernel judges NAME.suffix by NAME too. */
static bool has_name(const struct name_set *set, const char *name)
{
	return has_hash(set, name, strlen(name)) || has_hash(set, name, strcspn(name, "."));
}

bool running_is_notrace(const char *name)
{
	static struct name_set traceable;
	static bool is_read;

	if (!is_read) {
		is_read = true;
		/* A kernel without this check takes probes in notrace functions. */
		if (running_address("__within_notrace_func") && tracefs_find())
			read_names(format("%s/available_filter_functions", tracefs_root()), 0,
			           &traceable);
	}
	return traceable.count && !has_name(&traceable, name);
}

bool running_fears_pushes(void)
{
	struct utsname system;

	return CONFIG_ARCH_ARM && uname(&system) == 0 && after_prefix(system.machine, "arm") &&
	       thumb_fault_of_release(system.release) && running_is_thumb();
}

enum barrier running_barrier(struct image *image, const struct symbol *function)
{
	static struct name_set blacklist;
	static struct range init;
	static bool is_read, fears_pushes;

	if (!is_read) {
		is_read = true;
		fears_pushes = running_fears_pushes();
		init = (struct range){running_address("_sinittext"), running_address("_einittext")};
		read_names("/sys/kernel/debug/kprobes/blacklist", 1, &blacklist);
	}
	if (fears_pushes)
		return BARRIER_UNSEEN;
	if (image->kind == IMAGE_KERNEL && range_holds(init, function->address))
		return BARRIER_INIT;
	if (has_name(&blacklist, function->name))
		return BARRIER_BLACKLISTED;
	/* That list is as slow to read as kallsyms; for one function, a refusal comes sooner. */
	return running_was_swept() && running_is_notrace(function->name) ? BARRIER_NOTRACE
	                                                                 : BARRIER_NONE;
}
