#include "core/image/image.h"

bool image_symbol(struct image *image, const char *name, struct symbol *symbol)
{
	struct symbols candidates = {0};
	bool found = false;

	if (image->ops->find(image, name, true, &candidates)) {
		for_each (candidate, &candidates) {
			if (same(candidate->name, name) && (!found || candidate->is_global)) {
				*symbol = *candidate;
				found = true;
			}
		}
	}
	vector_free(&candidates);
	return found;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct range *first = left, *second = right;

	return (first->start > second->start) - (first->start < second->start);
}

void ranges_sort(struct ranges *ranges)
{
	vector_sort(ranges, compare_ranges);
}
