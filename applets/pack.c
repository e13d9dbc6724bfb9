/* pack: reduce debug information to a file that a board can carry. */
#include "core/pack/pack.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "applets/applet.h"

static const struct flag output_flag = {'o', "output", "FILE", "the pack to write"};
static const struct flag only_flag = {0, "only", "PATTERN",
                                      "keep only these folders, files or functions"};
static const struct flag embed_flag = {0, "source", "[=DIR]", "embed the source files"};

#define CLEAR_LINE "\r\033[K"

static void show_progress(unsigned percent)
{
	static unsigned shown = UINT32_MAX;

	if (percent != shown)
		fprintf(stderr, CLEAR_LINE "packing: %u%%", percent);
	shown = percent;
}

static bool is_same_file(const char *left, const char *right)
{
	struct stat first, second;

	return stat(left, &first) == 0 && stat(right, &second) == 0 &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool add_source(struct pack_request *request, const struct target_request *target)
{
	struct source *source = target_open(target);

	if (!source)
		return false;
	if (source->lacks_lines)
		return fail("nothing to pack: %s", source->lacks_lines);
	if (is_same_file(request->path, source->path) ||
	    is_same_file(request->path, source->image->path))
		return fail("%s is what is being packed; give -o another name", request->path);
	for_each (earlier, &request->sources)
		if (same((*earlier)->image->name, source->image->name))
			return true;
	*vector_add(&request->sources) = source;
	return true;
}

/* The kernel is left out only when modules are named and it is not. */
static bool add_sources(struct pack_request *request, const struct call *call)
{
	struct target_request target = call->target;

	target.module = NULL;
	if ((target.kernel || !call->target.module) && !add_source(request, &target))
		return false;
	for_each (given, &call->flags) {
		target.module = given->value;
		if (given->flag->letter == 'm' && !add_source(request, &target))
			return false;
	}
	return true;
}

static bool check_call(const struct call *call)
{
	size_t programs = 0, others = 0;

	for_each (given, &call->flags) {
		programs += given->flag->letter == 'x';
		others += given->flag->letter == 'k' || given->flag->letter == 'm';
	}
	if (call->words.count)
		return fail(
		        "unexpected %s; name the input with -k, -m or -x, and the source with -s",
		        call->words.items[0]);
	if (programs && programs + others > 1)
		return fail("a pack holds one program, or one kernel and its modules");
	return call_has(call, &output_flag) || fail("name the pack with -o");
}

static int run(struct call *call)
{
	struct pack_request request = {.path = call_value(call, &output_flag)};
	struct pack_summary summary = {0};

	if (!check_call(call))
		return wrong_call(call);
	call_values(call, &only_flag, &request.only);
	if (call_has(call, &embed_flag))
		request.source_files = &call->target;
	if (call_value(call, &embed_flag))
		call->target.source_directory = call_value(call, &embed_flag);
	if (verbosity == NORMAL && wants_decoration(STDERR_FILENO))
		request.show_progress = show_progress;
	bool succeeded = add_sources(&request, call) && pack_write(&request, &summary);

	if (request.show_progress)
		fputs(CLEAR_LINE, stderr);
	if (!succeeded)
		return status_of(false);
	note("%s: %zu functions in %" PRIu64 " kB", request.path, summary.functions,
	     (summary.size + 999) / 1000);
	if (summary.missing_source_files)
		note("%zu of %zu source files were not found; -v names them",
		     summary.missing_source_files,
		     summary.missing_source_files + summary.source_files);
	return STATUS_OK;
}

const struct applet pack_applet = {
        .name = "pack",
        .summary = "Reduce debug information to a file that a board can carry",
        .usage = "-o FILE",
        .example = "-k vmlinux --only drivers/mmc --only block -o kernel.pack",
        .flags = (const struct flag *const[]){&output_flag, &only_flag, &embed_flag, NULL},
        .takes_target = true,
        .run = run,
};
