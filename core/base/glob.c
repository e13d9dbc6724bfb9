/* musl's fnmatch() brings 16 kB of character tables with it. */
#include "core/base/base.h"

bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[\\") != NULL;
}

/* Matches one character against a set. Gives what follows the set, or NULL if it is not closed. */
static const char *match_set(const char *set, char character, bool *matches)
{
	bool is_negated = *set == '!' || *set == '^';
	bool found = false;

	set += is_negated;
	do {
		if (!*set)
			return NULL;
		const char *last = set[1] == '-' && set[2] && set[2] != ']' ? set + 2 : set;

		found |= *set <= character && character <= *last;
		set = last + 1;
	} while (*set != ']');
	*matches = found != is_negated;
	return set + 1;
}

/* Matches one character against the pattern's first element. Gives the next, or NULL. */
static const char *match_one(const char *pattern, char character)
{
	bool matches;
	const char *after_set =
	        *pattern == '[' ? match_set(pattern + 1, character, &matches) : NULL;

	if (after_set)
		return matches ? after_set : NULL;
	if (*pattern == '?')
		return pattern + 1;
	if (*pattern == '\\' && pattern[1])
		pattern++;
	return *pattern == character ? pattern + 1 : NULL;
}

bool glob_matches(const char *pattern, const char *string)
{
	/* Only the latest star ever needs to take more, so the time is at worst a product. */
	const char *after_star = NULL, *star_end = NULL;

	while (*string) {
		if (*pattern == '*') {
			after_star = ++pattern;
			star_end = string;
		} else if ((pattern = match_one(pattern, *string))) {
			string++;
		} else if (after_star) {
			pattern = after_star;
			string = ++star_end;
		} else {
			return false;
		}
	}
	while (*pattern == '*')
		pattern++;
	return !*pattern;
}

bool path_matches(const char *pattern, const char *path)
{
	while (pattern[0] == '.' && pattern[1] == '/')
		pattern += 2;
	while (!glob_matches(pattern, path)) {
		path = strchr(path, '/');
		if (!path)
			return false;
		path++;
	}
	return true;
}
