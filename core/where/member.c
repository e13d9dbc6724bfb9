#include "core/where/member.h"

enum {
	/* Unions of unions multiply; real types need a few hundred visits at most. */
	MAX_VISITS = 20000
};

struct search {
	struct source *source;
	struct text *path;
	unsigned visits, depth;
	unsigned leaves;
	type_id exact; /* the last leaf's type, if the bytes are all of it */
};

static bool descend(struct search *search, type_id id, struct extent extent, bool is_named);

static bool is_whole(const struct type *type, struct extent extent)
{
	return !extent.stride && extent.offset <= 0 && type->size &&
	       (uint64_t)extent.offset + extent.size >= type->size;
}

static bool into_array(struct search *search, const struct type *array, struct extent extent)
{
	struct type element;

	if (!type_resolve(search->source, array->target, &element) || !element.size)
		return false;
	uint64_t start = extent.offset < 0 ? 0 : (uint64_t)extent.offset;
	uint64_t first = start / element.size;
	uint64_t last = ((uint64_t)extent.offset + extent.size - 1) / element.size;

	if (array->length && last >= array->length)
		last = array->length - 1;
	if (extent.stride) {
		/* Compilers fold b[i - 1] into the offset, which then lies in the array before b.
		 */
		if (first && array->length)
			return false;
		if (extent.stride % element.size == 0)
			extent.stride = 0;
		text_add(search->path, "[]");
	} else {
		text_add(search->path,
		         first == last ? "[%" PRIu64 "]" : "[%" PRIu64 "..%" PRIu64 "]", first,
		         last);
	}
	if (first != last) {
		search->leaves += 2;
		return !extent.stride;
	}
	extent.offset -= (int64_t)(first * element.size);
	return descend(search, array->target, extent, true);
}

/* Whether the member has some of the bytes. The last may end in a flexible array. */
static bool overlaps(struct search *search, const struct member *member, bool is_last,
                     struct extent extent)
{
	int64_t start = (int64_t)(member->bit_offset / 8);
	uint64_t size = (member->bit_offset % 8 + member->bit_size + 7) / 8;
	struct type type;

	if (start >= extent.offset + (int64_t)extent.size)
		return false;
	if (!member->bit_size) {
		if (!type_resolve(search->source, member->type, &type))
			return false;
		if (is_last && (type.kind == TYPE_ARRAY ? !type.length : type_is_record(&type)))
			return true;
		size = type.size;
	}
	return size && (extent.offset < start || (uint64_t)(extent.offset - start) < size);
}

/* Appends ".a, .b", and gives how many members that is. */
static unsigned list_members(struct search *search, const struct members *members, bool is_union,
                             struct extent extent)
{
	struct text *path = search->path;
	unsigned count = 0;

	for_each (member, members) {
		bool is_last = member == vector_last(members);
		struct extent inner = extent;
		size_t before = path->count;

		/* Most members end before the next starts, which saves reading their types. */
		if (!is_last && member[1].bit_offset > member->bit_offset &&
		    (int64_t)(member[1].bit_offset / 8) < extent.offset)
			continue;
		if (!overlaps(search, member, is_last || is_union, extent))
			continue;
		text_add(path, "%s%s%s",
		         !count     ? ""
		         : is_union ? " | "
		                    : ", ",
		         member->name ? "." : "", member->name ? member->name : "");
		inner.offset -= (int64_t)(member->bit_offset / 8);
		if (member->bit_size && !extent.stride) {
			search->leaves += 2; /* its bytes are not its value */
			count++;
		} else if (descend(search, member->type, inner, member->name)) {
			count++;
		} else {
			text_cut(path, before);
		}
	}
	return count;
}

/* Turns ".a, .b" from `start` on into ".{a, b}". */
static void enclose(struct text *path, size_t start)
{
	struct text list = {0};

	for (const char *next = path->items + start; *next; next++)
		if (*next != '.' || (list.count && next[-1] != ' '))
			text_add_bytes(&list, next, 1);
	text_cut(path, start);
	text_add(path, ".{%s}", text_string(&list));
	vector_free(&list);
}

static bool into_record(struct search *search, struct type *record, struct extent extent,
                        bool is_named)
{
	struct members members = {0};
	size_t start = search->path->count;
	unsigned count = 0;

	if (type_members(search->source, record, &members))
		count = list_members(search, &members, record->kind == TYPE_UNION, extent);
	vector_free(&members);
	if (count > 1 && is_named && is_whole(record, extent))
		text_cut(search->path, start);
	else if (count > 1)
		enclose(search->path, start);
	return count;
}

/* The offset is negative where the bytes start in an earlier member. */
static bool descend(struct search *search, type_id id, struct extent extent, bool is_named)
{
	struct type type;
	bool is_found;

	if (++search->visits > MAX_VISITS || search->depth > TYPE_MAX_DEPTH ||
	    !type_resolve(search->source, id, &type))
		return false;
	search->depth++;
	if (type_is_record(&type)) {
		is_found = into_record(search, &type, extent, is_named);
	} else if (type.kind == TYPE_ARRAY) {
		is_found = (!type.length || extent.offset < (int64_t)type.size) &&
		           into_array(search, &type, extent);
	} else {
		is_found = !extent.stride && extent.offset < (int64_t)type.size;
		search->leaves += is_found;
		if (is_found)
			search->exact = !extent.offset && extent.size == type.size ? id : VOID_TYPE;
	}
	search->depth--;
	return is_found;
}

bool member_path(struct source *source, type_id type, struct extent extent, struct text *path,
                 type_id *exact)
{
	struct search search = {.source = source, .path = path};
	bool is_found = extent.offset >= 0 && extent.offset <= UINT32_MAX &&
	                descend(&search, type, extent, true) && search.visits <= MAX_VISITS;

	*exact = is_found && search.leaves == 1 ? search.exact : VOID_TYPE;
	return is_found;
}
