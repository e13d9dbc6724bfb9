#include "core/where/member.h"

#include "core/where/value.h"

enum {
	/* Unions of unions multiply; real types need a few hundred visits at most. */
	MAX_VISITS = 20000,
	TOO_FAR = 1 << 29,
};

struct search {
	struct source *source;
	struct text *path;
	int32_t size; /* of the bytes */
	unsigned visits, depth;
	unsigned leaves;
	type_id exact; /* the last leaf's type, if the bytes are all of it */
};

static bool descend(struct search *search, type_id id, int32_t offset, int32_t stride,
                    bool is_named);

int32_t extent_field(uint64_t number)
{
	return magnitude(number) < TOO_FAR ? (int32_t)number : -TOO_FAR;
}

/* These two divide without signs, which on arm spares a second routine of libgcc. */
int32_t extent_index(int32_t offset, int32_t size)
{
	return offset > 0 && size ? (int32_t)((uint32_t)offset / (uint32_t)size) : 0;
}

bool is_multiple(int32_t number, int32_t size)
{
	return size && (uint32_t)abs(number) % (uint32_t)abs(size) == 0;
}

static bool into_array(struct search *search, const struct type *array, int32_t offset,
                       int32_t stride)
{
	struct type element;

	if (!type_resolve(search->source, array->target, &element) ||
	    extent_field(element.size) <= 0)
		return false;
	int32_t size = extent_field(element.size), length = extent_field(array->length);
	int32_t first = extent_index(offset, size);
	int32_t last = extent_index(offset + search->size - 1, size);

	if (length > 0 && last >= length)
		last = length - 1;
	/* Compilers fold b[i - 1] into the offset, which then lies in the array before b. */
	if (first > last || (stride && first && length))
		return false;
	text_add(search->path, stride ? "[]" : first == last ? "[%d]" : "[%d..%d]", first, last);
	if (is_multiple(stride, size))
		stride = 0;
	if (first == last)
		return descend(search, array->target, offset - first * size, stride, true);
	search->leaves += 2;
	return !stride;
}

/* Whether a member has some of the bytes at `offset` from it. The last may end in an open array. */
static bool overlaps(struct search *search, const struct member *member, bool is_last,
                     int32_t offset)
{
	struct type type;

	if (offset <= -search->size)
		return false;
	if (member->bit_size)
		return offset < extent_field((member->bit_offset % 8 + member->bit_size + 7) / 8);
	if (!type_resolve(search->source, member->type, &type))
		return false;
	if (is_last && (type.kind == TYPE_ARRAY ? !type.length : type_is_record(&type)))
		return true;
	return type.size && offset < extent_field(type.size);
}

/* Appends ".a, .b", and gives how many members that is. */
static unsigned list_members(struct search *search, const struct members *members, bool is_union,
                             int32_t offset, int32_t stride)
{
	struct text *path = search->path;
	unsigned count = 0;

	for_each (member, members) {
		bool is_last = member == vector_last(members);
		int32_t start = extent_field(member->bit_offset / 8);
		int32_t next = is_last ? 0 : extent_field(member[1].bit_offset / 8);
		size_t before = path->count;

		/* Most members end before the next starts, which saves reading their types. */
		if ((next > start && next < offset) ||
		    !overlaps(search, member, is_last || is_union, offset - start))
			continue;
		if (count)
			text_append(path, is_union ? " | " : ", ");
		if (member->name)
			text_add(path, ".%s", member->name);
		if (member->bit_size && !stride) {
			search->leaves += 2; /* its bytes are not its value */
			count++;
		} else if (descend(search, member->type, offset - start, stride, member->name)) {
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

static bool into_record(struct search *search, struct type *record, int32_t offset, int32_t stride,
                        bool is_named)
{
	struct members members = {0};
	size_t start = search->path->count;
	unsigned count = 0;

	if (type_members(search->source, record, &members))
		count = list_members(search, &members, record->kind == TYPE_UNION, offset, stride);
	vector_free(&members);
	if (count > 1) {
		bool is_whole = !stride && offset <= 0 && record->size &&
		                offset + search->size >= extent_field(record->size);

		if (is_named && is_whole)
			text_cut(search->path, start);
		else
			enclose(search->path, start);
	}
	return count;
}

/* The offset is negative where the bytes start in an earlier member. */
static bool descend(struct search *search, type_id id, int32_t offset, int32_t stride,
                    bool is_named)
{
	struct type type;
	bool is_found;

	if (++search->visits > MAX_VISITS || search->depth > TYPE_MAX_DEPTH ||
	    !type_resolve(search->source, id, &type))
		return false;
	search->depth++;
	if (type_is_record(&type)) {
		is_found = into_record(search, &type, offset, stride, is_named);
	} else if (type.kind == TYPE_ARRAY) {
		is_found = into_array(search, &type, offset, stride);
	} else {
		int32_t size = extent_field(type.size);

		is_found = !stride && offset < size;
		search->leaves += is_found;
		if (is_found)
			search->exact = !offset && search->size == size ? id : VOID_TYPE;
	}
	search->depth--;
	return is_found;
}

bool member_path(struct source *source, type_id type, const struct extent *extent,
                 struct text *path, type_id *exact)
{
	struct search search = {.source = source, .path = path, .size = extent->size};
	bool is_found = extent->offset >= 0 && extent->size > 0 &&
	                descend(&search, type, extent->offset, extent->stride, true) &&
	                search.visits <= MAX_VISITS;

	*exact = is_found && search.leaves == 1 ? search.exact : VOID_TYPE;
	return is_found;
}
