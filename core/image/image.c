#include "core/image/image.h"

static int compare_ranges(const void *left, const void *right)
{
	const struct range *first = left, *second = right;

	return (first->start > second->start) - (first->start < second->start);
}

void ranges_sort(struct ranges *ranges)
{
	vector_sort(ranges, compare_ranges);
}
