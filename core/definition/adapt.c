/* Rewriting events for a kernel that lacks something. */
#include "core/definition/event.h"

/* The caller names the event. */
static bool lacks(const char *what, const char *version, const char *cure)
{
	return fail("%s, which this kernel lacks (Linux %s has it); %s", what, version, cure);
}

static bool is_string(const struct field *field)
{
	return field->type && strstr(field->type, "string");
}

static bool is_constant(const struct field *field)
{
	return *field->fetch == '\\';
}

/*
 * Before these existed, the kernel read user memory like its own where the CPU allowed it. Where it
 * does not, a string shows as a fault, but a number would show as stale bytes.
 */
static bool drop_user_access(const struct definition *site, struct field *field)
{
	if (field->type && after_prefix(field->type, "ustring"))
		field->type++;
	for (const char *at;
	     (at = strstr(field->fetch, "+u")) || (at = strstr(field->fetch, "-u"));) {
		if (!site->path && !is_string(field))
			return lacks("reading user memory", "5.3",
			             "without @user it is read as the kernel's, if the CPU allows");
		field->fetch = format("%.*s%s", (int)(at + 1 - field->fetch), field->fetch, at + 2);
	}
	return true;
}

static bool adapt_field(const struct definition *site, struct field *field, uint32_t can)
{
	if (!(can & CAN_HEX_TYPES) && field->type && *field->type == 'x')
		field->type = format("u%s", field->type + 1);
	if (!(can & CAN_COMM) && same(field->fetch, "$comm"))
		return lacks("$comm", "4.8", "each hit names its task anyway");
	if (!(can & CAN_ARRAYS) && field->type && strchr(field->type, '['))
		return lacks("an array type", "4.20", "name each element");
	if (!(can & CAN_ARRAYS) && same(field->type, "symbol"))
		field->type = NULL;
	if (!(can & CAN_CONSTANTS) && strchr(field->fetch, '\\') && !is_constant(field))
		return lacks("a constant", "5.4", "read a fixed address as @ADDRESS");
	return (can & CAN_USER_ACCESS) || drop_user_access(site, field);
}

static bool adapt_site(struct definition *site, uint32_t can)
{
	if (!(can & CAN_MAX_ACTIVE))
		site->max_active = 0;
	if (!(can & CAN_SEMAPHORES) && site->semaphore)
		return lacks("a semaphore", "4.20", "probe the marker's line instead");
	if (!(can & CAN_RETURN_AT_OFFSET) && site->is_return && !site->path &&
	    (site->offset || !site->symbol))
		return lacks("a return probe by address", "4.12",
		             "probe a caller whose name is unique");
	site->is_bare = site->is_return && !(can & CAN_RETURN_AT_OFFSET);
	for_each (field, &site->fields)
		if (!adapt_field(site, field, can))
			return false;
	return true;
}

/* The constant as recipes spell it. */
static const char *constant_recipe(const struct field *field)
{
	const char *literal = field->fetch + 1, *type = field->type;
	uint64_t number;

	if (same(literal, format("\"%#x\"", MISSING_MARKER)) ||
	    (parse_number(literal, &number) && number == MISSING_MARKER))
		return "gone";
	literal += *literal == '+';
	if (!type || !strchr("usx", *type) || !is_digit(type[1]))
		return literal;
	return format("(%c%s)%s", *type == 's' ? 's' : 'u', type + 1, literal);
}

static const char *substitute(const char *recipe, const char *name, const char *replacement)
{
	struct text text = {0};

	while (*recipe) {
		size_t length = name_length(recipe);

		if (length == strlen(name) && after_prefix(recipe, name))
			text_add(&text, "(%s)", replacement);
		else
			text_add_bytes(&text, recipe, length ? length : 1);
		recipe += length ? length : 1;
	}
	return text_finish(&text);
}

/* Puts a constant field's number into the values that use it. */
static void fill_in(struct event *event, const struct field *field, const char *constant)
{
	for_each (value, &event->values) {
		if (value->recipe) {
			value->recipe = substitute(value->recipe, field->name, constant);
		} else if (same(value->name, field->name)) {
			value->recipe = constant;
			if (same(value->style, "field"))
				value->style = field->type ? field->type : "x64";
		}
	}
}

/* The event has one site, and values of its own. */
static void fold_constants(struct event *event)
{
	struct fields *fields = &event->definitions.items->fields;
	bool fields_are_values = !event->values.count;
	size_t kept = 0, position = 0;

	for_each (field, fields) {
		/* The kernel names a field by its position, which is about to change. */
		position++;
		if (!field->name)
			field->name = format("arg%zu", position);
		if (CONFIG_VALUES && fields_are_values)
			*vector_add(&event->values) = (struct value){field->name, "field", NULL};
		if (!is_constant(field)) {
			fields->items[kept++] = *field;
			continue;
		}
		const char *constant = CONFIG_VALUES ? constant_recipe(field) : field->fetch + 1;

		note("this kernel records no constants; in %s:%s, %s is always %s", event->group,
		     event->name, field->name, constant);
		if (CONFIG_VALUES)
			fill_in(event, field, constant);
	}
	fields->count = kept;
}

static bool has_constants(const struct definition *site)
{
	for_each (field, &site->fields)
		if (is_constant(field))
			return true;
	return false;
}

static bool can_stay_whole(const struct event *event, uint32_t can)
{
	size_t addresses = 0;

	for_each (site, &event->definitions) {
		if (!(can & CAN_CONSTANTS) && has_constants(site))
			return false;
		addresses += !site->path && !site->symbol;
	}
	/* To the kernel, all raw addresses are one place. */
	return addresses <= 1 && ((can & CAN_MULTI_SITE) || event->definitions.count <= 1);
}

static void add_numbered(struct events *events, const struct event *event, uint32_t can)
{
	size_t count = event->definitions.count;

	if (count > 1)
		note("this kernel needs an event for each site, so %s:%s goes on with %s to %s",
		     event->group, event->name, numbered_name(event->name, 1),
		     numbered_name(event->name, (unsigned)count - 1));
	for (unsigned i = 0; i < count; i++) {
		struct event *part = vector_add(events);

		*part = *event;
		memset(&part->definitions, 0, sizeof(part->definitions));
		memset(&part->values, 0, sizeof(part->values));
		*vector_add(&part->definitions) = event->definitions.items[i];
		for_each (value, &event->values)
			*vector_add(&part->values) = *value;
		if (i > 0)
			part->name = numbered_name(event->name, i);
		if (count > 1 && !part->shown_as)
			part->shown_as = event->name;
		if (!(can & CAN_CONSTANTS) && has_constants(part->definitions.items))
			fold_constants(part);
	}
}

bool events_adapt(struct events *events, const struct abilities *abilities)
{
	struct events adapted = {0};

	for_each (event, events) {
		for_each (site, &event->definitions)
			if (!adapt_site(site, abilities->can))
				return fail("%s:%s needs %s", event->group, event->name, failure());
		if (can_stay_whole(event, abilities->can))
			*vector_add(&adapted) = *event;
		else
			add_numbered(&adapted, event, abilities->can);
	}
	*events = adapted;
	return true;
}
