#include "core/base/near.h"

enum {
	LONGEST_COMPARED = 127
};

static unsigned least(unsigned left, unsigned right)
{
	return left < right ? left : right;
}

/* Insertions, deletions and changes; anything over `limit` may be given as limit + 1. */
static unsigned edit_distance(const char *wanted, size_t length, const char *candidate,
                              unsigned limit)
{
	unsigned row[LONGEST_COMPARED + 1];

	for (unsigned i = 0; i <= length; i++)
		row[i] = i;
	for (; *candidate; candidate++) {
		unsigned diagonal = row[0]++, best = row[0];

		for (size_t i = 1; i <= length; i++) {
			bool differs = (wanted[i - 1] | 0x20) != (*candidate | 0x20);
			unsigned here = least(diagonal + differs, least(row[i - 1], row[i]) + 1);

			diagonal = row[i];
			row[i] = here;
			best = least(best, here);
		}
		if (best > limit)
			return limit + 1;
	}
	return row[length];
}

void near_offer(struct near *near, const char *candidate)
{
	size_t length = strlen(near->wanted), candidate_length = strlen(candidate);
	unsigned limit = length < 4 ? 1 : length < 12 ? 2 : 3;
	unsigned distance = limit + 1;

	if (length > LONGEST_COMPARED || candidate_length + limit < length)
		return;
	if (candidate_length <= length + limit)
		distance = edit_distance(near->wanted, length, candidate, limit);
	if (distance > limit) {
		/* A prefix that was left out, as in `mode` for `f_mode`, ranks after any slip. */
		if (length < 3 || !has_suffix(candidate, near->wanted))
			return;
		distance += (unsigned)(candidate_length - length);
	}
	size_t place = 0;

	for (; place < NEAR_NAMES && near->best[place].name; place++) {
		int order = strcmp(candidate, near->best[place].name);

		if (order == 0)
			return;
		if (distance < near->best[place].distance ||
		    (distance == near->best[place].distance && order < 0))
			break;
	}
	if (place == NEAR_NAMES)
		return;
	memmove(&near->best[place + 1], &near->best[place],
	        (NEAR_NAMES - 1 - place) * sizeof(near->best[0]));
	near->best[place].name = copy_string(candidate, candidate_length);
	near->best[place].distance = distance;
}

const char *near_advice(const struct near *near)
{
	struct text advice = {0};

	for (size_t i = 0; i < NEAR_NAMES && near->best[i].name; i++) {
		bool is_last = i + 1 == NEAR_NAMES || !near->best[i + 1].name;
		const char *before = i == 0 ? "; did you mean" : is_last ? " or" : ",";

		text_add(&advice, "%s %s%s", before, near->best[i].name, is_last ? "?" : "");
	}
	return text_finish(&advice);
}
