/* The canonical frame address (CFA) through a function. */
#include "core/dwarf/dwarf.h"

enum {
	RUN_BYTES = 4096, /* of descriptions in one run */
	RUN_GAP = 256,    /* of code between its functions */
};

/* Descriptions come in the order of their code, mostly, so an index of such runs stays small. */
static void index_frames(struct dwarf *dwarf, struct dw_section *section)
{
	struct dw_frames frames = {.entries = dw_cursor(section, 0)};
	struct frame_run *run = NULL;

	while (dw_next_frame(&frames)) {
		if (!elf_is_code(dwarf->main->elf, frames.start))
			continue;
		if (!run || frames.start - run->range.end > RUN_GAP ||
		    frames.offset - run->entries.at > RUN_BYTES) {
			run = vector_add(&dwarf->frame_runs);
			run->range.start = frames.start;
			run->entries = dw_cursor(section, frames.offset);
		}
		run->range.end = frames.end;
		run->entries.end = frames.entries.at;
	}
}

/* A separate debug file has no .eh_frame: that stays in the program. */
static void index_all_frames(struct dwarf *dwarf)
{
	const struct image *image = dwarf->source.image;
	struct debug_file *file = dwarf->main;

	dwarf->has_frame_runs = true;
	index_frames(dwarf, main_section(dwarf, DW_FRAME));
	if (image->kind == IMAGE_PROGRAM && !same(image->path, file->path)) {
		struct elf *program = elf_open(image->path);

		if (program)
			file = dwarf_add_file(dwarf, program, false);
	}
	index_frames(dwarf, &file->contents.sections[DW_EH_FRAME]);
}

static bool find_frame(struct dwarf *dwarf, uint64_t address, struct dw_frames *frames)
{
	for_each (run, &dwarf->frame_runs) {
		if (!range_holds(run->range, address))
			continue;
		*frames = (struct dw_frames){.entries = run->entries};
		while (dw_next_frame(frames))
			if (frames->start >= run->range.start && frames->start <= address &&
			    address < frames->end)
				return true;
	}
	return false;
}

static bool is_same_cfa(const struct dw_cfa *left, const struct dw_cfa *right)
{
	return left->base_register == right->base_register && left->offset == right->offset &&
	       !left->expression.section && !right->expression.section;
}

static const struct frame_rule *rule_at(const struct dwarf *dwarf, uint64_t address)
{
	for_each (rule, &dwarf->frame_rules)
		if (range_holds(rule->range, address))
			return rule;
	return NULL;
}

static void add_rules(struct dwarf *dwarf, const struct dw_frames *frames)
{
	struct dw_frame_row row = {0};
	struct frame_rule *rule = NULL;

	while (dw_next_frame_row(frames, &row)) {
		if (!row.cfa.is_known)
			continue;
		if (!rule || rule->range.end != row.start || !is_same_cfa(&rule->cfa, &row.cfa)) {
			rule = vector_add(&dwarf->frame_rules);
			*rule = (struct frame_rule){{.start = row.start}, row.cfa};
		}
		rule->range.end = row.end;
	}
}

/*
 * The rule at the end of the prologue. If that is still the entry's, the function is a leaf or
 * sets up its frame later, and then the longest of the other rules is the body's.
 */
static const struct frame_rule *find_body_rule(const struct dwarf *dwarf, struct function *function)
{
	const struct frame_rule *entry = rule_at(dwarf, function->scopes.items->entry.address);
	const struct frame_rule *body = entry;
	uint64_t longest = 0;

	for_each (row, &function->rows) {
		if (row->ends_prologue) {
			body = rule_at(dwarf, function_prologue_end(function));
			break;
		}
	}
	if (!entry || body != entry)
		return body;
	for_each (rule, &dwarf->frame_rules) {
		if (!is_same_cfa(&rule->cfa, &entry->cfa) &&
		    rule->range.end - rule->range.start > longest) {
			longest = rule->range.end - rule->range.start;
			body = rule;
		}
	}
	return body;
}

static void read_rules(struct dwarf *dwarf, struct function *function)
{
	struct dw_frames frames;

	if (!dwarf->has_frame_runs)
		index_all_frames(dwarf);
	dwarf->framed_function = function->id;
	dwarf->frame_rules.count = 0;
	for_each (range, &function->scopes.items->ranges)
		for (uint64_t address = range->start;
		     address < range->end && !rule_at(dwarf, address) &&
		     find_frame(dwarf, address, &frames);
		     address = frames.end)
			add_rules(dwarf, &frames);
	dwarf->body_rule = find_body_rule(dwarf, function);
}

const struct frame_rule *dwarf_frame_rule(struct dwarf *dwarf, struct function *function,
                                          uint64_t address)
{
	if (!function->scopes.count)
		return NULL;
	if (dwarf->framed_function != function->id)
		read_rules(dwarf, function);
	return rule_at(dwarf, address);
}

bool dwarf_is_body_rule(const struct dwarf *dwarf, const struct frame_rule *rule)
{
	return !dwarf->body_rule || rule == dwarf->body_rule ||
	       is_same_cfa(&rule->cfa, &dwarf->body_rule->cfa);
}
