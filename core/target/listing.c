#include "core/target/listing.h"

#include "core/base/file.h"

/* The build's directories are unknown here, so each tail of the path is tried, longest first. */
static const char *find_under(const char *directory, const char *file, bool needs_directory)
{
	for (const char *tail = file; tail; tail = strchr(tail, '/')) {
		tail += strspn(tail, "/");
		const char *path = format("%s/%s", directory, tail);

		if ((!needs_directory || strchr(tail, '/') || tail == file) &&
		    is_regular_file(path))
			return path;
	}
	return NULL;
}

static bool read_source(struct source *source, const struct target_request *target,
                        const char **file, struct text *text)
{
	const char *directory = target->source_directory;
	const char *path = directory ? find_under(directory, *file, false) : NULL;
	const char *rooted = target->symfs ? format("%s/%s", target->symfs, *file) : *file;

	if (!path && source->ops->source_text && source->ops->source_text(source, *file, text))
		return true;
	if (!path && is_regular_file(rooted))
		path = rooted;
	if (!path && is_regular_file(*file))
		path = *file;
	/* A bare name that happens to match, such as main.c, would show some other file. */
	if (!path)
		path = find_under(".", *file, true);
	if (!path)
		return fail(
		        "cannot find the source: looked for %s%s%s; give its directory with -s%s",
		        rooted, directory ? ", and under " : "", directory ? directory : "",
		        source->ops->source_text ? ", or embed it with pack --source" : "");
	*file = path;
	return read_text(same(path, "-") ? "./-" : path, text);
}

bool source_file_read(struct source *source, const struct target_request *target, const char *file,
                      struct text *text)
{
	return read_source(source, target, &file, text);
}

bool listing_load(struct listing *listing, struct source *source,
                  const struct target_request *target, const char *file)
{
	if (same(listing->file, file) && listing->lines.count)
		return true;
	listing_free(listing);
	listing->file = listing->path = file;
	if (!read_source(source, target, &listing->path, &listing->text))
		return false;
	char *cursor = listing->text.items;

	if (cursor && after_prefix(cursor, "\xef\xbb\xbf"))
		cursor += 3;
	for (const char *line; (line = next_line(&cursor));)
		strings_add(&listing->lines, line);
	return true;
}

const char *listing_line(const struct listing *listing, uint32_t line)
{
	return line && line <= listing->lines.count ? listing->lines.items[line - 1] : NULL;
}

void listing_free(struct listing *listing)
{
	vector_free(&listing->text);
	vector_free(&listing->lines);
}
