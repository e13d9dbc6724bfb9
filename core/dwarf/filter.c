/*
 * Parsing every unit of a kernel takes ten times as long as reading it. So a name is first looked
 * up in .debug_str, and only the units whose bytes hold its offset are parsed.
 *
 * The filter may pass too much, but never too little. A name can also be the tail of a longer
 * string, be stored in its entry, go through .debug_str_offsets, or belong to an origin in
 * another unit or file.
 */
#include "core/dwarf/dwarf.h"

#define GCC_NAME "GNU C"

enum {
	MAX_ROOT_START = 10, /* two bytes of an abbreviation code, and an offset */
	OFFSET_BITS = 1 << 21,
	STRIDE = 1 << 16, /* of a section: it is searched for everything before more is read */
};

/* Text that every name which matches a pattern must hold. */
struct literal {
	const char *text;
	size_t size;
	bool starts_name;
};

static void find_literal(struct name_filter *filter, const char *pattern, struct literal *literal)
{
	const char *colon = strrchr(pattern, ':');

	if (!is_glob(pattern) && !(colon && strpbrk(pattern, "< "))) {
		/* Qualifiers are not in an entry's own name, but the arguments of a template are.
		 */
		const char *name = colon ? colon + 1 : pattern;

		*literal = (struct literal){name, strlen(name) + 1, true};
	} else {
		filter->passes_qualified_names = true;
		for (const char *at = pattern; *at && *at != '[' && *at != '\\';
		     at += *at != '\0') {
			size_t size = strcspn(at, "*?[\\");

			if (size > literal->size)
				*literal = (struct literal){at, size, at == pattern};
			at += size - (size != 0);
		}
		/* Only a prefix tells where the names, or their qualifiers, start. */
		filter->passes_every_unit |= colon || !literal->starts_name;
	}
	*vector_add(&filter->needles) = (struct needle){literal->text, literal->size};
	filter->passes_every_name |= literal->size < 2;
}

bool name_filter_mark(struct name_filter *filter, size_t offset)
{
	uint8_t *byte = &filter->offsets[offset % OFFSET_BITS / 8];
	uint8_t before = *byte;

	*byte |= (uint8_t)(1 << offset % 8);
	return *byte != before;
}

/* The bytes in which a match of `size` would start within the next stride. */
static struct dw_cursor stride_of(struct dw_cursor rest, size_t size)
{
	if (rest.end - rest.at > STRIDE + size - 1)
		rest.end = rest.at + STRIDE + size - 1;
	return rest;
}

/* Marks every place where a name that holds the literal could start. */
static void mark_strings(struct name_filter *filter, const struct literal *literal,
                         struct dw_cursor cursor)
{
	for (size_t marked = 0; dw_find(&cursor, literal->text, literal->size);
	     marked = cursor.at++) {
		name_filter_mark(filter, cursor.at);
		if (filter->needles.count <= DW_FINDS_PER_WALK)
			vector_add(&filter->needles)->size_or_offset = cursor.at;
		for (size_t offset = cursor.at;
		     !literal->starts_name && offset > marked &&
		     dw_byte(&(struct dw_cursor){cursor.section, --offset, cursor.end});)
			name_filter_mark(filter, offset);
	}
}

/* Whether any abbreviation could take a name, or a qualifier, from another unit. */
static bool may_have_foreign_origins(const struct name_filter *filter)
{
	static const uint8_t pairs[][2] = {{DW_AT_abstract_origin, DW_FORM_ref_addr},
	                                   {DW_AT_specification, DW_FORM_ref_addr},
	                                   {DW_AT_signature, DW_FORM_ref_sig8}};
	/* Only a glob is found by its qualifiers. */
	size_t count = COUNT_OF(pairs) - !filter->passes_qualified_names;

	for (struct dw_cursor rest = dw_cursor(main_section(filter->dwarf, DW_ABBREV), 0);
	     dw_more(&rest); rest.at += STRIDE) {
		for (size_t i = 0; i < count; i++) {
			struct dw_cursor cursor = stride_of(rest, sizeof(pairs[i]));

			if (dw_find(&cursor, pairs[i], sizeof(pairs[i])))
				return true;
		}
	}
	return false;
}

void name_filter_start(struct name_filter *filter, struct dwarf *dwarf,
                       const struct strings *patterns)
{
	struct {
		VECTOR_OF(struct literal);
	} literals = {0};

	*filter = (struct name_filter){dwarf, .offsets = resize(NULL, OFFSET_BITS / 8, 1)};
	memset(filter->offsets, 0, OFFSET_BITS / 8);
	for_each (pattern, patterns)
		find_literal(filter, *pattern, vector_add(&literals));
	for (struct dw_cursor rest = dw_cursor(main_section(dwarf, DW_STR), 0);
	     !filter->passes_every_name && literals.count && dw_more(&rest); rest.at += STRIDE)
		for_each (literal, &literals)
			mark_strings(filter, literal, stride_of(rest, literal->size));
	vector_free(&literals);
	filter->passes_every_unit |= filter->passes_every_name ||
	                             filter->needles.count > DW_FINDS_PER_WALK ||
	                             dwarf->main->contents.supplement;
	if (filter->passes_every_unit || !patterns->count)
		return;
	filter->has_foreign_origins = may_have_foreign_origins(filter);
	scout_send(filter);
}

void name_filter_release(struct name_filter *filter)
{
	scout_recall(&filter->scout);
	free(filter->offsets);
	vector_free(&filter->needles);
}

/*
 * GCC's first attribute is its own name. If even that is in .debug_str, so is every name that is
 * longer than an offset, and the unit need not be searched for the text. Parsing the unit's
 * abbreviations to read the attribute would cost more than that saves.
 */
static bool shares_long_names(struct name_filter *filter, const struct dw_unit *unit)
{
	struct dw_cursor root = {unit->section, unit->root, unit->end};
	struct dw_section *strings = main_section(filter->dwarf, DW_STR);

	if (unit->end - unit->root < MAX_ROOT_START)
		return false;
	if (dw_byte(&root) & 0x80)
		dw_byte(&root);
	uint64_t offset = dw_fixed(&root, unit->format.offset_size);

	if (offset + 1 != filter->past_gcc_name) {
		if (offset >= strings->size || strings->size - offset < sizeof(GCC_NAME))
			return false;
		struct dw_cursor name = {strings, (size_t)offset,
		                         (size_t)offset + strlen(GCC_NAME)};

		if (!dw_find(&name, GCC_NAME, strlen(GCC_NAME)))
			return false;
	}
	filter->past_gcc_name = offset + 1;
	return true;
}

static bool holds_needle(struct name_filter *filter, const struct dw_unit *unit,
                         struct dw_cursor bytes)
{
	for_each (needle, &filter->needles) {
		struct dw_cursor cursor = bytes;
		uint8_t offset[sizeof(uint64_t)];
		size_t size = unit->format.offset_size;

		if (needle->text && needle->size_or_offset > size &&
		    shares_long_names(filter, unit))
			continue;
		store_integer(offset, size, unit->section->file->big_endian,
		              needle->size_or_offset);
		if (needle->text ? dw_find(&cursor, needle->text, needle->size_or_offset)
		                 : dw_find(&cursor, offset, size))
			return true;
	}
	return false;
}

/* Before version 5 only its root tells a skeleton, but that is all it holds. */
static bool may_be_skeleton(const struct dw_unit *unit)
{
	enum {
		LARGEST_SKELETON = 1 << 14
	};

	return unit->type == DW_UT_skeleton ||
	       (unit->format.version < 5 && unit->end - unit->start < LARGEST_SKELETON);
}

bool name_filter_passes_unit(struct name_filter *filter, struct dw_unit *unit)
{
	if (scout_rules_out(filter, unit))
		return false;
	return filter->passes_every_unit || may_be_skeleton(unit) ||
	       holds_needle(filter, unit,
	                    (struct dw_cursor){unit->section, unit->root, unit->end}) ||
	       holds_needle(filter, unit, dw_string_offsets(unit)) ||
	       (filter->has_foreign_origins && dw_has_foreign_origins(unit));
}

const char *name_filter_name(const struct name_filter *filter, const struct dw_entry *entry)
{
	struct dw_cursor name;

	if (!entry_string(entry, DW_AT_name, &name))
		return NULL;

	bool is_qualified = dwarf_has_qualified_names(entry->unit);

	if (name.section == main_section(filter->dwarf, DW_STR) && !filter->passes_every_name &&
	    !(is_qualified && filter->passes_qualified_names) &&
	    !(filter->offsets[name.at % OFFSET_BITS / 8] >> name.at % 8 & 1))
		return NULL;
	return is_qualified ? dwarf_qualified_name(filter->dwarf, entry) : dw_string(&name);
}
