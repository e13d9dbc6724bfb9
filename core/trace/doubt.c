#include "core/trace/doubt.h"

#include "core/trace/symbols.h"

/* What a guard records at a site that has no pointer to watch: an address that is never null. */
#define NO_BASE "$stack"

enum {
	/* Null and error pointers lie this near to 0, and nothing is mapped within the next. */
	BAD_POINTER_REACH = 4096,
	MAX_GUARDED_OFFSET = 0x7000,
	/* The kernel's and a program's code move by whole pages. Bit 0 may be the Thumb bit. */
	SITE_MASK = 0xffe,
	UNKNOWN_SITE = 1,
	/* Kept for the event's name, the place and a guard. */
	DEFINITION_RESERVE = 384,
};

/* Steps from "+8(BASE)" to "BASE". `is_near` tells whether a bad base makes that load fault. */
static bool step_inwards(struct bytes *fetch, bool *is_near)
{
	const char *text = (const char *)fetch->start;
	uint64_t offset;

	if (*text != '+' && *text != '-')
		return false;
	const char *open = scan_number(text + 1 + (text[1] == 'u'), 0, &offset);

	if (!open || *open != '(' || text[fetch->size - 1] != ')')
		return false;
	fetch->size -= (size_t)(open - text) + 2;
	fetch->start = (const uint8_t *)open + 1;
	*is_near = offset < MAX_GUARDED_OFFSET && !after_prefix(open, "(%sp)") &&
	           !after_prefix(open, "(" NO_BASE ")");
	return true;
}

/* The pointers that are worth watching in a fetch, outermost first. Empty after the last. */
static struct bytes base_of(const char *fetch, size_t number)
{
	struct bytes base = {(const uint8_t *)fetch, strlen(fetch)};

	for (bool is_near; step_inwards(&base, &is_near);)
		if (is_near && number-- == 0)
			return base;
	return (struct bytes){0};
}

static bool spells(struct bytes base, const char *fetch)
{
	return base.size == strlen(fetch) && memcmp(base.start, fetch, base.size) == 0;
}

/* Whether, at each site, the field `base` records a pointer that the field `index` goes through. */
static bool watches(const struct event *event, size_t base, size_t index)
{
	for_each (definition, &event->definitions) {
		const struct field *fields = definition->fields.items;
		bool is_found = same(fields[base].fetch, NO_BASE);
		struct bytes pointer;

		if (fields[base].type && fields[base].type[0] == 'b')
			return false;
		for (size_t i = 0; !is_found && (pointer = base_of(fields[index].fetch, i)).size;
		     i++)
			is_found = spells(pointer, fields[base].fetch);
		if (!is_found)
			return false;
	}
	return true;
}

static bool has_room(const struct definition *definition)
{
	size_t size = DEFINITION_RESERVE + (definition->path ? strlen(definition->path) : 0);

	for_each (field, &definition->fields)
		size += strlen(field->fetch) + (field->name ? strlen(field->name) : 0) +
		        (field->type ? strlen(field->type) : 0) + strlen(" =:");
	return size < MAX_DEFINITION && definition->fields.count < MAX_FIELDS;
}

/* Adds a guard for one pointer of a field, unless there is one. False if it has no such pointer. */
static bool add_guard(struct event *event, size_t index, size_t number, size_t first_guard)
{
	size_t added = event->definitions.items->fields.count;
	bool is_needed = false, is_repeated = false;

	for_each (definition, &event->definitions) {
		if (!has_room(definition))
			return false;
		is_needed |= base_of(definition->fields.items[index].fetch, number).size > 0;
	}
	if (!is_needed)
		return false;
	for_each (definition, &event->definitions) {
		struct bytes base = base_of(definition->fields.items[index].fetch, number);

		*vector_add(&definition->fields) = (struct field){
		        format(GUARD_PREFIX "%zu", added),
		        base.size ? copy_string((const char *)base.start, base.size) : NO_BASE,
		        NULL};
	}
	for (size_t guard = first_guard; guard < added && !is_repeated; guard++) {
		is_repeated = true;
		for_each (definition, &event->definitions)
			is_repeated &= same(definition->fields.items[guard].fetch,
			                    definition->fields.items[added].fetch);
	}
	for_each (definition, &event->definitions)
		definition->fields.count -= is_repeated;
	return true;
}

/* Saved text may hold anything; the kernel refuses sites whose fields are not alike. */
static size_t common_field_count(const struct event *event)
{
	size_t count = event->definitions.count ? event->definitions.items->fields.count : 0;

	for_each (definition, &event->definitions)
		if (definition->fields.count != count)
			return 0;
	return count;
}

void doubt_add_guards(struct event *event)
{
	size_t count = common_field_count(event);

	for (size_t index = 0; index < count; index++) {
		const char *type = event->definitions.items->fields.items[index].type;
		size_t number = 0;

		/* A text that faults has no length, which tells. */
		if (type && has_suffix(type, "string"))
			continue;
		while (add_guard(event, index, number, count))
			number++;
	}
}

/* The format's field for the first that the definitions fetch. */
static const struct event_field *first_fetched(const struct channel *channel, size_t *count)
{
	*count = common_field_count(channel->probe);
	if (*count > channel->format.fields.count)
		*count = 0;
	return channel->format.fields.items + channel->format.fields.count - *count;
}

static bool fetches_marker(const struct field *field)
{
	uint64_t constant;

	return field->fetch[0] == '\\' && parse_number(field->fetch + 1, &constant) &&
	       constant == MISSING_MARKER;
}

static void locate_sites(struct channel *channel)
{
	uint16_t *site = allocate(channel->probe->definitions.count * sizeof(*site));

	channel->site_offsets = site;
	for_each (definition, &channel->probe->definitions) {
		uint64_t start = 0;
		bool is_known =
		        definition->path ||
		        (definition->symbol &&
		         kernel_symbol_address(definition->module, definition->symbol, &start));

		*site++ = is_known ? (start + definition->offset) & SITE_MASK : UNKNOWN_SITE;
	}
}

void doubt_prepare(struct channel *channel)
{
	size_t count;
	const struct event_field *fields = first_fetched(channel, &count);

	for (size_t index = 0; index < count; index++) {
		for_each (definition, &channel->probe->definitions)
			if (!channel->site_offsets &&
			    fetches_marker(&definition->fields.items[index]))
				locate_sites(channel);
		for (size_t base = 0; base < count; base++)
			if (base != index && !fields[base].is_array &&
			    fields[base].size == channel->format.layout.word_size &&
			    watches(channel->probe, base, index))
				*vector_add(&channel->guards) =
				        (struct guard){&fields[index], &fields[base]};
	}
}

static uint64_t number_in(const struct channel *channel, const struct event_field *field,
                          struct bytes payload)
{
	struct bytes data;

	return field && field_bytes(&channel->format, field, payload, &data)
	               ? load_integer(data.start, field->element_size,
	                              channel->format.layout.big_endian)
	               : 0;
}

bool doubt_is_fault(const struct channel *channel, const struct event_field *field,
                    struct bytes payload)
{
	for_each (guard, &channel->guards)
		if (guard->field == field &&
		    zero_extend(number_in(channel, guard->base, payload) + BAD_POINTER_REACH,
		                guard->base->size * 8) < UINT64_C(2) * BAD_POINTER_REACH)
			return true;
	return false;
}

bool doubt_is_marker(const struct channel *channel, const struct event_field *field,
                     struct bytes payload)
{
	if (!channel->site_offsets || number_in(channel, field, payload) != MISSING_MARKER)
		return false;
	size_t count, index = (size_t)(field - first_fetched(channel, &count));
	uint64_t hit = number_in(channel, channel->format.site, payload) & SITE_MASK;
	const uint16_t *site = channel->site_offsets;
	bool has_marker = false, is_real_here = false;

	for_each (definition, &channel->probe->definitions) {
		bool is_marker = index < count && fetches_marker(&definition->fields.items[index]);

		if (is_marker && (*site == hit || *site == UNKNOWN_SITE))
			return true;
		has_marker |= is_marker;
		is_real_here |= *site++ == hit;
	}
	return has_marker && !is_real_here;
}
