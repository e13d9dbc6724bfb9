#include "core/source/source.h"

/* Real structs have hundreds of anonymous members at most; a damaged file can have no end. */
enum {
	MAX_MEMBER_SEARCH = 10000
};

static bool type_cycle(const struct source *source)
{
	return fail("%s is damaged: a type contains itself, or nests more than %d deep",
	            source->path, TYPE_MAX_DEPTH);
}

static bool type_read(struct source *source, type_id id, struct type *type)
{
	*type = (struct type){.id = id};
	return id == VOID_TYPE || source->ops->type(source, id, type);
}

static bool resolve(struct source *source, type_id id, struct type *type, unsigned depth)
{
	uint32_t alignment = 0;
	struct type element;

	do {
		if (++depth > TYPE_MAX_DEPTH)
			return type_cycle(source);
		if (!type_read(source, id, type))
			return false;
		if (!alignment)
			alignment = type->alignment;
		id = type->target;
	} while (type->kind == TYPE_TYPEDEF || type->kind == TYPE_QUALIFIED);
	type->alignment = alignment;

	if (type->kind != TYPE_ARRAY)
		return true;
	if (!resolve(source, type->target, &element, depth))
		return false;
	type->size = element.size * type->length;
	return true;
}

bool type_resolve(struct source *source, type_id id, struct type *type)
{
	return resolve(source, id, type, 0);
}

bool type_is_record(const struct type *type)
{
	return type->kind >= TYPE_STRUCT && type->kind <= TYPE_UNION;
}

static const char *keyword(const struct type *type)
{
	switch (type->kind) {
	case TYPE_STRUCT:
		return "struct ";
	case TYPE_CLASS:
		return "class ";
	case TYPE_UNION:
		return "union ";
	case TYPE_ENUM:
		return "enum ";
	default:
		return "";
	}
}

static const char *shown_name(const struct type *type)
{
	if (type->kind == TYPE_FUNCTION)
		return "(function_type)";
	return type->name ? type->name : type->kind == TYPE_VOID ? "void" : "(anonymous)";
}

bool type_complete(struct source *source, struct type *type)
{
	if (type->is_declaration && source->ops->complete && !source->ops->complete(source, type))
		return false;
	return !type->is_declaration ||
	       fail("%s has no one definition of %s%s; fetch by offset, as in +8(%%REG)",
	            source->path, keyword(type), shown_name(type));
}

bool type_members(struct source *source, struct type *type, struct members *members)
{
	return type_complete(source, type) && source->ops->members(source, type, members);
}

struct member_search {
	struct source *source;
	struct near near;
	unsigned visited, found_depth, found_count;
	struct member *found;
};

/* A member hides those of the same name that lie deeper, as in C++. */
static bool search_members(struct member_search *search, struct type *type, uint64_t bit_offset,
                           unsigned depth)
{
	struct members members = {0};
	struct type inner;

	if (depth > TYPE_MAX_DEPTH || ++search->visited > MAX_MEMBER_SEARCH)
		return type_cycle(search->source);
	bool succeeded = type_members(search->source, type, &members);

	for_each (member, &members) {
		member->bit_offset += bit_offset;
		if (same(member->name, search->near.wanted) && depth <= search->found_depth) {
			search->found_count =
			        depth == search->found_depth ? search->found_count + 1 : 1;
			search->found_depth = depth;
			*search->found = *member;
		}
	}
	for_each (member, &members) {
		if (!succeeded || depth >= search->found_depth)
			break;
		if (member->name)
			near_offer(&search->near, member->name);
		else
			succeeded = type_resolve(search->source, member->type, &inner) &&
			            (!type_is_record(&inner) ||
			             search_members(search, &inner, member->bit_offset, depth + 1));
	}
	vector_free(&members);
	return succeeded;
}

bool type_find_member(struct source *source, struct type *type, const char *name,
                      struct member *member)
{
	struct member_search search = {
	        source, {.wanted = name}, .found_depth = UINT32_MAX, .found = member};

	if (!search_members(&search, type, 0, 0))
		return false;
	if (search.found_count > 1)
		return fail("%s%s inherits more than one %s", keyword(type), shown_name(type),
		            name);
	return search.found_count || fail("%s%s has no member %s%s", keyword(type),
	                                  shown_name(type), name, near_advice(&search.near));
}

static bool spell(struct source *source, type_id id, struct text *text, unsigned depth)
{
	static const char suffixes[TYPE_OTHER + 1][3] = {
	        [TYPE_POINTER] = "*", [TYPE_REFERENCE] = "&", [TYPE_ARRAY] = "[]"};
	struct type type;

	if (depth > TYPE_MAX_DEPTH)
		return type_cycle(source);
	if (!type_read(source, id, &type))
		return false;
	if (!suffixes[type.kind][0] && type.kind != TYPE_QUALIFIED)
		text_add(text, "%s%s", keyword(&type), shown_name(&type));
	else if (!spell(source, type.target, text, depth + 1))
		return false;
	text_append(text, suffixes[type.kind]);
	return true;
}

bool type_spell(struct source *source, type_id id, struct text *text)
{
	return spell(source, id, text, 0);
}
