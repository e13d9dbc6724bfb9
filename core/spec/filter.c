#include "core/spec/filter.h"

enum {
	MAX_FILTER_PARTS = 1024
};

struct filter {
	char op; /* '!', '&', '|', or 0 for a glob */
	const char *glob;
	const struct filter *left, *right;
};

struct parser {
	const char *rest;
	unsigned parts;
};

static const struct filter *parse_list(struct parser *parser, char op);

static bool take(struct parser *parser, char token)
{
	return take_token(&parser->rest, (char[]){token, '\0'});
}

static const struct filter *join(char op, const struct filter *left, const struct filter *right)
{
	struct filter *filter = allocate(sizeof(*filter));

	*filter = (struct filter){.op = op, .left = left, .right = right};
	return filter;
}

static const struct filter *parse_glob(struct parser *parser)
{
	const char *start = parser->rest, *end = start;

	for (; *end && !strchr("!&|()" BLANKS, *end); end++) {
		if (*end == '\\' && end[1])
			end++;
		else if (*end == '[' && end[1] && strchr(end + 2, ']'))
			end = strchr(end + 2, ']');
	}
	if (end == start)
		return NULL;
	struct filter *filter = allocate(sizeof(*filter));

	filter->glob = copy_string(start, (size_t)(end - start));
	parser->rest = end;
	return filter;
}

static const struct filter *parse_operand(struct parser *parser)
{
	const struct filter *inner;

	if (++parser->parts > MAX_FILTER_PARTS)
		return NULL;
	if (take(parser, '!'))
		return (inner = parse_operand(parser)) ? join('!', inner, NULL) : NULL;
	if (take(parser, '('))
		return (inner = parse_list(parser, '|')) && take(parser, ')') ? inner : NULL;
	return parse_glob(parser);
}

/* `&` binds tighter than `|`. */
static const struct filter *parse_list(struct parser *parser, char op)
{
	const struct filter *list = NULL;

	do {
		const struct filter *item =
		        op == '|' ? parse_list(parser, '&') : parse_operand(parser);

		if (!item)
			return NULL;
		list = list ? join(op, list, item) : item;
	} while (take(parser, op));
	return list;
}

const struct filter *filter_parse(const char *text)
{
	struct parser parser = {.rest = text};
	const struct filter *filter = parse_list(&parser, '|');

	if (filter && !*parser.rest)
		return filter;
	if (parser.parts > MAX_FILTER_PARTS)
		record_failure("the filter has more than %d parts", MAX_FILTER_PARTS);
	else
		record_failure("cannot read the filter '%s' at %s; join globs with !, &, | and ( )",
		               text, *parser.rest ? parser.rest : "its end");
	return NULL;
}

/* What a filter is asked about. `full_name` is GROUP:EVENT for an event, and otherwise NULL. */
struct subject {
	const char *name, *full_name;
};

/* A match is deliberate when a glob that is not negated gives the group, or the exact name. */
enum match {
	NO_MATCH,
	MATCH,
	DELIBERATE_MATCH
};

static enum match judge(const struct filter *filter, const struct subject *subject)
{
	if (!filter->op) {
		bool has_group = subject->full_name && strchr(filter->glob, ':');

		if (!glob_matches(filter->glob, has_group ? subject->full_name : subject->name))
			return NO_MATCH;
		return has_group || !is_glob(filter->glob) ? DELIBERATE_MATCH : MATCH;
	}
	enum match left = judge(filter->left, subject);

	if (filter->op == '!')
		return left ? NO_MATCH : MATCH;
	enum match right = judge(filter->right, subject);

	if (filter->op == '&' && (!left || !right))
		return NO_MATCH;
	return left > right ? left : right;
}

bool filter_matches(const struct filter *filter, const char *name)
{
	return judge(filter, &(struct subject){.name = name}) != NO_MATCH;
}

bool filter_matches_event(const struct filter *filter, const char *group, const char *name,
                          bool own_groups_only)
{
	struct text full_name = {0};

	text_add(&full_name, "%s:%s", group, name);
	enum match match = judge(filter, &(struct subject){name, full_name.items});
	bool is_own = same(group, "probe") || after_prefix(group, "probe_") ||
	              after_prefix(group, "sdt_");

	vector_free(&full_name);
	return match == DELIBERATE_MATCH || (match == MATCH && (is_own || !own_groups_only));
}
