#include "core/trace/guards.h"

/* What a guard records at a site that has no pointer to watch: an address that is never null. */
#define NO_BASE "$stack"
#define MARKER_FETCH "\\0xdeade12d"
_Static_assert(MISSING_MARKER == 0xdeade12d, "the marker is spelt out above");

enum {
	/* Nothing is mapped this far beyond a null pointer or an error pointer. */
	MAX_GUARDED_OFFSET = 0x7000,
	/* Kept for a longer group's name, and one more field. */
	DEFINITION_RESERVE = 192,
	NO_GUARD_NEEDED = INT32_MAX,
};

/*
 * A pointer in a fetch such as "+8(+0(%r0))" that makes it fault by being bad. Level 0 is the
 * outermost. It lasts until the next call.
 */
static const char *base_of(const char *fetch, unsigned level)
{
	static struct text base;
	uint64_t offset;

	for (size_t depth = 1; *fetch == '+' || *fetch == '-'; depth++) {
		fetch = scan_number(fetch + 1 + (fetch[1] == 'u'), 0, &offset);
		if (!fetch || *fetch++ != '(' || strlen(fetch) <= depth ||
		    after_prefix(fetch, "%sp)"))
			break;
		if (offset < MAX_GUARDED_OFFSET && level-- == 0) {
			base.count = 0;
			text_add_bytes(&base, fetch, strlen(fetch) - depth);
			return base.items;
		}
	}
	return NO_BASE;
}

static bool is_whole_word(const char *type)
{
	return !type || same(type + 1, kernel_layout.word_size == 8 ? "64" : "32");
}

/* Saved text may hold anything; the kernel refuses sites whose fields are not alike. */
static size_t field_count(const struct event *event)
{
	size_t count = event->definitions.items->fields.count;

	for_each (site, &event->definitions)
		if (site->fields.count != count)
			return 0;
	return count;
}

/* The field that records that pointer at every site. If there is none, the count of fields. */
static size_t find_guard(const struct event *event, size_t index, unsigned level)
{
	size_t guard = 0;

	for (; guard < event->definitions.items->fields.count; guard++) {
		bool is_needed = false, fits = true;

		for_each (site, &event->definitions) {
			const struct field *fields = site->fields.items;
			const char *base = base_of(fields[index].fetch, level);

			is_needed |= !same(base, NO_BASE);
			fits &= same(base, fields[guard].fetch) &&
			        is_whole_word(fields[guard].type);
		}
		if (!is_needed)
			return NO_GUARD_NEEDED;
		if (fits)
			break;
	}
	return guard;
}

bool event_add_field(struct event *event, const char *name, const char *fetch)
{
	for_each (site, &event->definitions) {
		const char *line = definition_line(event, site);

		if (!line || strlen(line) > MAX_DEFINITION - DEFINITION_RESERVE ||
		    site->fields.count >= MAX_FIELDS)
			return false;
	}
	for_each (site, &event->definitions)
		*vector_add(&site->fields) = (struct field){name, fetch, NULL};
	return true;
}

/* A guard is a field like the others, so it gets a guard of its own in turn. */
void guards_add(struct event *event)
{
	for (size_t index = 0, count; index < (count = field_count(event)); index++) {
		const char *type = event->definitions.items->fields.items[index].type;

		/* A text that faults has no length, which tells. */
		if ((type && has_suffix(type, "string")) || find_guard(event, index, 0) != count ||
		    !event_add_field(event, format(HIDDEN_PREFIX "%zu", count), NULL))
			continue;
		for_each (site, &event->definitions) {
			struct field *fields = site->fields.items;

			fields[count].fetch = duplicate(base_of(fields[index].fetch, 0));
		}
	}
}

void guards_attach(const struct event *probe, struct event_format *event)
{
	size_t count = field_count(probe);

	if (count > event->fields.count)
		return;
	/* The kernel's own come first. */
	struct event_field *fields = event->fields.items + event->fields.count - count;

	for (size_t index = 0; index < count; index++) {
		struct event_field *field = &fields[index];
		size_t guard = count;

		for (unsigned level = 0; guard == count; level++)
			guard = find_guard(probe, index, level);
		if (guard < count)
			field->guard = &fields[guard];
		for_each (site, &probe->definitions)
			field->may_hold_marker |=
			        !field->is_array && field->style != STYLE_TEXT &&
			        same(site->fields.items[index].fetch, MARKER_FETCH);
	}
}
