/* Finding the functions that hold a name or a line, in one pass for any number of queries. */
#include "core/dwarf/dwarf.h"

enum {
	MISMATCHES = 1024
};

struct pass {
	struct dwarf *dwarf;
	struct name_filter filter;
	struct answers *answers;
	/* The functions around the current entry: they can nest. */
	struct {
		VECTOR_OF(struct dw_entry);
	} functions;
	/* The offsets of this unit's origins that no query wants; most are met many times. */
	uint32_t mismatches[MISMATCHES];
};

static void add_function(struct pass *pass, struct function_ids *found)
{
	const struct dw_entry *function = vector_last(&pass->functions);
	uint64_t id = entry_id(function);

	/* Only functions nested in this one can have come since it did. */
	for (size_t i = found->count;
	     i-- && found->items[i] >= id && found->items[i] >> 32 == id >> 32;)
		if (found->items[i] == id)
			return;
	if (dwarf_has_code(pass->dwarf, function, NULL))
		*vector_add(found) = id;
}

/* Gives the innermost function to each query for the entry's name. False if there is none. */
static bool offer_name(struct pass *pass, const struct dw_entry *entry)
{
	const char *name = name_filter_name(&pass->filter, entry);
	bool is_wanted = false;

	if (!name)
		return false;
	for_each (answer, pass->answers) {
		if (answer->query.name && name_matches(answer->query.name, name)) {
			add_function(pass, &answer->found);
			is_wanted = true;
		}
	}
	return is_wanted;
}

static void offer_inlined(struct pass *pass, const struct dw_entry *entry)
{
	struct dw_value origin;
	uint32_t key = 0;

	if (dw_attribute(entry, DW_AT_abstract_origin, &origin) &&
	    origin.class == DW_UNIT_REFERENCE)
		key = (uint32_t)origin.number;

	uint32_t *mismatch = &pass->mismatches[key % MISMATCHES];

	if ((!key || *mismatch != key) && !offer_name(pass, entry))
		*mismatch = key;
}

static void search_names(struct pass *pass, struct dw_unit *unit)
{
	struct dw_entry entry;

	if (!name_filter_passes_unit(&pass->filter, unit) ||
	    !dwarf_unit_root(pass->dwarf, unit, &entry))
		return;
	pass->functions.count = 0;
	memset(pass->mismatches, 0, sizeof(pass->mismatches));
	while (next_function_entry(&entry, true)) {
		while (pass->functions.count && vector_last(&pass->functions)->depth >= entry.depth)
			pass->functions.count--;
		if (entry.tag == DW_TAG_inlined_subroutine) {
			if (pass->functions.count)
				offer_inlined(pass, &entry);
		} else if (dw_has(&entry, DW_AT_high_pc) || dw_has(&entry, DW_AT_ranges)) {
			*vector_add(&pass->functions) = entry;
			offer_name(pass, &entry);
		}
	}
}

static void search_lines(struct dwarf *dwarf, struct dw_unit *unit, struct answer *answer)
{
	struct ranges wanted = {0};

	if (answer->query.file)
		dwarf_find_rows(dwarf, unit, &answer->query, &wanted);
	if (wanted.count || !answer->query.file)
		dwarf_find_overlapping(dwarf, unit, wanted.count ? &wanted : NULL, &answer->found);
	vector_free(&wanted);
}

static void answer_all(struct dwarf *dwarf, struct answers *answers)
{
	struct pass pass = {dwarf, .answers = answers};
	struct strings names = {0};

	for_each (answer, answers)
		if (answer->query.name)
			strings_add(&names, answer->query.name);
	name_filter_start(&pass.filter, dwarf, &names);
	for (struct dw_unit *unit = NULL; (unit = dwarf_next_unit(dwarf, unit));) {
		if (unit->type != DW_UT_compile && unit->type != DW_UT_skeleton)
			continue;
		if (names.count)
			search_names(&pass, unit);
		for_each (answer, answers)
			if (!answer->query.name)
				search_lines(dwarf, unit, answer);
	}
	name_filter_release(&pass.filter);
	vector_free(&pass.functions);
	vector_free(&names);
}

/* With a name, the file and the lines play no part. */
static const struct answer *find_answer(const struct dwarf *dwarf, const struct query *query)
{
	for_each (answer, &dwarf->answers)
		if (same(answer->query.name, query->name) &&
		    (query->name || (same(answer->query.file, query->file) &&
		                     answer->query.first_line == query->first_line &&
		                     answer->query.last_line == query->last_line)))
			return answer;
	return NULL;
}

bool dwarf_expect(struct source *source, const struct query *queries, size_t count)
{
	struct dwarf *dwarf = dwarf_of(source);
	size_t known = dwarf->answers.count;

	for (size_t i = 0; i < count; i++) {
		if (find_answer(dwarf, &queries[i]))
			continue;

		struct query *query = &vector_add(&dwarf->answers)->query;

		*query = queries[i];
		query->name = keep_string(query->name);
		query->file = keep_string(query->file);
	}
	if (dwarf->answers.count > known)
		answer_all(dwarf, &(struct answers){dwarf->answers.items + known,
		                                    dwarf->answers.count - known, 0});
	return dwarf_is_sound(dwarf);
}

bool dwarf_search(struct source *source, const struct query *query, struct function_ids *found)
{
	if (!dwarf_expect(source, query, 1))
		return false;
	for_each (id, &find_answer(dwarf_of(source), query)->found)
		*vector_add(found) = *id;
	return true;
}

void dwarf_suggest(struct source *source, struct near *near)
{
	struct dwarf *dwarf = dwarf_of(source);
	struct name_filter seen;
	struct dw_entry entry;
	struct dw_cursor name;

	name_filter_start(&seen, dwarf, &(struct strings){0});
	for (struct dw_unit *unit = NULL; (unit = dwarf_next_unit(dwarf, unit));) {
		if (!dwarf_unit_root(dwarf, unit, &entry))
			continue;
		while (next_outer_entry(&entry, DW_FUNCTIONS))
			if ((dw_has(&entry, DW_AT_inline) || !unit_is_c(entry.unit)) &&
			    entry_string(&entry, DW_AT_name, &name) &&
			    (name.section != main_section(dwarf, DW_STR) ||
			     name_filter_mark(&seen, name.at)))
				near_offer(near, dw_string(&name));
	}
	name_filter_release(&seen);
}
