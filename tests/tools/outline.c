/*
 * outline kernel|module|program FILE [START END]: prints the outline of each function that starts
 * in the range.
 *
 *   function NAME ADDRESS BARRIER EXITS
 *   ADDRESS LENGTH FLOW TARGET OBSTACLE PLACE [sometimes] [joined] [exit|tail]
 */
#include <stdio.h>

#include "core/binary/elf_image.h"

static const char *const flows[] = {"next", "pad", "call", "jump", "indirect", "return", "stop"};
static const char *const reaches[] = {"indirect", "switch", "table", "indirect-tail"};
static const char *const obstacles[] = {"-",       "conditional", "refused", "exclusive",
                                        "patched", "thumb",       "data",    "probed"};
static const char *const barriers[] = {"-", "blacklisted", "notrace", "init", "exit"};

static void print_step(const struct outline *outline, const struct step *step,
                       const struct function_exits *exits)
{
	const struct step *place = outline_place(outline, step->address);
	const struct step *ways[2];

	printf("%" PRIx64 " %u %s %" PRIx64 " %s ", step->address, step->length,
	       step->flow == FLOW_JUMP_INDIRECT ? reaches[step->reach] : flows[step->flow],
	       step->target, obstacles[step->obstacle]);
	if (place)
		printf("%+td", place - step);
	else if (outline_place_both_ways(outline, step->address, ways))
		printf("%+td/%+td", ways[0] - step, ways[1] - step);
	else
		printf("none");
	printf("%s%s", step->falls_through ? " sometimes" : "", step->is_joined ? " joined" : "");
	for_each (way_out, exits)
		if (way_out->step == step)
			printf(way_out->is_tail_call ? " tail" : " exit");
	printf("\n");
}

static bool print_function(struct image *image, const struct symbol *symbol)
{
	struct range range = {symbol->address, symbol->address + symbol->size};
	struct outline outline = {0};
	struct function_exits exits = {0};
	enum barrier barrier = image->kind != IMAGE_PROGRAM && image->ops->barrier
	                               ? image->ops->barrier(image, symbol)
	                               : BARRIER_NONE;

	if (!image->ops->outline(image, &(struct ranges){&range, .count = 1}, &outline))
		return false;

	bool has_exits = outline_exits(&outline, &exits);

	printf("function %s %" PRIx64 " %s %s\n", symbol->name, symbol->address, barriers[barrier],
	       has_exits ? "exits" : failure());
	if (!has_exits)
		exits.count = 0;
	for (size_t i = 0; verbosity != QUIET && i < outline.count; i++)
		print_step(&outline, &outline.items[i], &exits);
	vector_free(&outline);
	vector_free(&exits);
	return true;
}

static struct image *open_image(const char *kind, const char *path)
{
	struct elf *elf = elf_open(path);

	return elf ? elf_image_open(elf, NULL,
	                            same(kind, "kernel")   ? IMAGE_KERNEL
	                            : same(kind, "module") ? IMAGE_MODULE
	                                                   : IMAGE_PROGRAM)
	           : NULL;
}

int main(int count, char **arguments)
{
	struct range wanted = {0, UINT64_MAX};
	struct symbol symbol;
	uint64_t cursor = 0;

	if (count != 3 && count != 5)
		return 2;
	if (count == 5)
		wanted = (struct range){strtoull(arguments[3], NULL, 16),
		                        strtoull(arguments[4], NULL, 16)};
	if (getenv("FUNCTIONS_ONLY"))
		verbosity = QUIET;

	struct image *image = open_image(arguments[1], arguments[2]);
	bool is_good = image;

	while (is_good && image->ops->next_function(image, &cursor, &symbol))
		if (symbol.size && range_holds(wanted, symbol.address))
			is_good = print_function(image, &symbol);
	if (!is_good)
		report_failure();
	return !is_good;
}
