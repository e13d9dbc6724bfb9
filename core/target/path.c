/* realpath() would follow a sysroot's absolute links out to the host's own files. */
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "core/target/internal.h"

enum {
	MAX_LINKS = 40
};

static void drop_last_name(struct text *path, size_t root_length)
{
	if (path->count > root_length)
		text_cut(path, (size_t)(base_name(path->items) - path->items) - 1);
}

const char *resolve_path(const char *root, const char *path)
{
	const size_t root_length = strlen(root);
	struct text resolved = {0};
	char buffer[PATH_MAX];
	const char *rest = path, *result = NULL;
	int links = 0;

	if (!*root && *path != '/')
		rest = getcwd(buffer, sizeof(buffer)) ? format("%s/%s", buffer, path) : NULL;
	text_append(&resolved, root);
	while (rest && *(rest += strspn(rest, "/"))) {
		const char *name = rest;
		size_t length = strcspn(name, "/");

		rest += length;
		if (length <= 2 && strspn(name, ".") == length) {
			if (length == 2)
				drop_last_name(&resolved, root_length);
			continue;
		}
		text_add(&resolved, "/%.*s", (int)length, name);

		ssize_t link_length = readlink(resolved.items, buffer, sizeof(buffer));

		if (link_length < 0 && errno == EINVAL)
			continue;
		if (link_length > 0 && ++links <= MAX_LINKS) {
			rest = format("%.*s%s", (int)link_length, buffer, rest);
			drop_last_name(&resolved, root_length);
			if (*rest == '/')
				text_cut(&resolved, root_length);
		} else {
			errno = link_length > 0 ? ELOOP : errno;
			rest = NULL;
		}
	}
	if (rest)
		result = duplicate(resolved.count > root_length ? resolved.items + root_length
		                                                : "/");
	else
		record_system_failure("cannot open %s%s%s", root, *root && *path != '/' ? "/" : "",
		                      path);
	vector_free(&resolved);
	return result;
}

const char *path_inside(const char *root, const char *path)
{
	/* The last name is left alone: it may be a link that only means something in the root. */
	const char *name = base_name(path);
	const char *folder = resolve_path("", path_beside(path, "."));
	const char *real_root = resolve_path("", root);
	const char *inside = after_prefix(path, root);

	if (inside && *inside == '/')
		return inside;
	/* A link to "/", as a namespace's root is, would seem to hold everything. */
	if (!folder || !real_root || same(real_root, "/"))
		return NULL;
	inside = after_prefix(format("%s/%s", folder, name), real_root);
	return inside && *inside == '/' ? inside : NULL;
}
