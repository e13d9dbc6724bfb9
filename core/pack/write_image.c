/* Writing what an image knows: outlines, symbols, file offsets and markers. */
#include "core/pack/writer.h"

static unsigned step_bits(const struct step *step)
{
	return step->flow | (unsigned)step->is_joined << STEP_IS_JOINED |
	       (unsigned)step->falls_through << STEP_FALLS_THROUGH |
	       (unsigned)step->obstacle << STEP_OBSTACLE |
	       (unsigned)step->is_inert << STEP_IS_INERT | (unsigned)step->reach << STEP_REACH |
	       (unsigned)step->pops << STEP_POPS;
}

/* A joined step is told by how many such lie on the way; any other target by its distance. */
static void put_target(struct table_writer *table, const struct outline *steps,
                       const struct step *jump)
{
	const struct step *target = outline_step(steps, jump->target);
	int way = jump->target > jump->address ? 1 : -1;
	ptrdiff_t joins = 0;

	while (target && target->is_joined && jump != target) {
		jump += way;
		joins += jump->is_joined ? way : 0;
	}
	put_difference(table, FIELD_STEP_TARGETS, (uint64_t)joins);
	if (!joins)
		put_difference(table, FIELD_NUMBERS, jump->target - jump->address);
}

static void put_steps(struct table_writer *table, const struct outline *outline, struct range range)
{
	const unsigned longest_run = (1U << STEP_RUN_BITS) - 1;
	struct outline steps = {0};
	bool has_lengths = false;
	unsigned plain = 0;

	for_each (step, outline) {
		if (step->address != range.start || range.start >= range.end)
			continue;
		if (!steps.count++)
			steps.items = step;
		has_lengths |= step->length != USUAL_STEP_LENGTH;
		range.start += step->length;
	}
	for_each (step, &steps) {
		if (has_lengths)
			put_number(table, FIELD_STEP_LENGTHS, step->length);
		if (!step_bits(step) && plain < longest_run && step != vector_last(&steps)) {
			plain++;
			continue;
		}
		put_number(table, FIELD_STEPS, step_bits(step) << STEP_RUN_BITS | plain);
		if (step->flow == FLOW_JUMP)
			put_target(table, &steps, step);
		plain = 0;
	}
}

bool write_code(struct writer *writer, struct function *function, uint32_t number)
{
	struct table_writer *table = &writer->tables[TABLE_CODE];
	const struct scope *own = function->scopes.items;
	bool has_symbol = false;

	/* Where the image has no code, as in a separate debug file, the pack has none either. */
	function_outline(function);
	add_name(&writer->needed, function->symbol.name);
	for_each (each, &own->ranges) {
		struct range range = *each;

		if (range.start == own->entry.address)
			range.start = function->symbol.address;
		size_t known = writer->code_starts.count;

		if (range.start >= range.end ||
		    set_add(&writer->code_starts, &range.start, sizeof(range.start)) <= known)
			continue;
		add_pair(&writer->extents, range.start, range.end);
		put_number(table, FIELD_NUMBERS, range.end - 1 - range.start);
		table->running[RUNNING_FUNCTION] = number;
		put_steps(table, &function->outline, range);
		end_record(table, range.end - 1);
		has_symbol |= range.start == function->symbol.address;
	}
	return has_symbol;
}

/* A part keeps what it refers to, their namesakes, and the linker's landmarks such as _text. */
static bool is_needed(const struct writer *writer, const struct symbol *symbol)
{
	return !writer->is_part || has_name(&writer->needed, symbol->name) ||
	       (!symbol->size && symbol->is_global && symbol->name[0] == '_');
}

static void put_symbol(struct writer *writer, const struct symbol *symbol)
{
	struct table_writer *table = &writer->tables[TABLE_SYMBOLS];
	struct image *image = writer->source->image;
	bool has_barrier = symbol->is_function && image->ops->barrier;
	unsigned barrier = has_barrier ? image->ops->barrier(image, symbol) : BARRIER_NONE;
	struct symbol preferred;
	bool is_shadowed =
	        image->ops->symbol_at(image, symbol->address, &preferred) &&
	        !(same(preferred.name, symbol->name) && same(preferred.version, symbol->version));

	put_number(table, FIELD_NUMBERS,
	           (unsigned)symbol->is_function << SYMBOL_IS_FUNCTION |
	                   (unsigned)symbol->is_global << SYMBOL_IS_GLOBAL |
	                   (unsigned)symbol->is_thumb << SYMBOL_IS_THUMB |
	                   (unsigned)is_shadowed << SYMBOL_IS_SHADOWED | barrier << SYMBOL_BARRIER |
	                   (unsigned)symbol->is_ifunc << SYMBOL_IS_IFUNC |
	                   (unsigned)(symbol->version != NULL) << SYMBOL_HAS_VERSION);
	put_string(table, symbol->name);
	if (symbol->version)
		put_string(table, symbol->version);
	put_difference(table, FIELD_NUMBERS, symbol->address - writer->base - table->address);
	put_number(table, FIELD_SIZES, symbol->size);
	table->address = symbol->address + symbol->size - writer->base;
}

static void write_bare_code(struct writer *writer, const struct symbol *symbol)
{
	struct function function;

	if (!symbol->is_function ||
	    set_find(&writer->code_starts, &symbol->address, sizeof(symbol->address)))
		return;
	function_from_symbol(writer->source, symbol, &function);
	write_code(writer, &function, 0);
	function_release(&function);
}

bool write_symbols(struct writer *writer)
{
	struct image *image = writer->source->image;
	struct symbols symbols = {0};
	struct pairs order = {0}; /* last addresses, and indexes */

	if (!image->ops->find(image, "*", true, &symbols))
		return false;
	for_each (symbol, &symbols)
		if (is_needed(writer, symbol))
			add_pair(&order, symbol->address + symbol->size - (symbol->size != 0),
			         (uint64_t)(symbol - symbols.items));
	sort_pairs(&order);
	for_each (entry, &order) {
		const struct symbol *symbol = &symbols.items[entry->value];
		uint64_t page = entry->key >> PAGE_SHIFT;

		put_symbol(writer, symbol);
		if (entry == vector_last(&order) || entry[1].key >> PAGE_SHIFT != page)
			end_record(&writer->tables[TABLE_SYMBOLS], page);
		add_pair(&writer->tables[TABLE_SYMBOL_NAMES].records, symbol_key(symbol->name),
		         page - (writer->base >> PAGE_SHIFT));
		add_pair(&writer->extents, symbol->address, entry->key + 1);
		/* In a part, a namesake's code would pass for one with no debug information. */
		if (!writer->is_part)
			write_bare_code(writer, symbol);
	}
	vector_free(&order);
	vector_free(&symbols);
	return true;
}

/* False where the image has nothing, as for a program's zeroed data. */
static bool find_region(struct image *image, uint64_t address, struct region *region)
{
	uint64_t offset;

	if (image->kind == IMAGE_MODULE)
		return image->ops->section_at &&
		       image->ops->section_at(image, address, &region->name, &region->origin);
	if (image->kind != IMAGE_PROGRAM || !image->ops->file_offset(image, address, &offset))
		return false;
	region->origin = address - offset;
	return true;
}

static void write_region(struct table_writer *table, const struct region *region)
{
	if (region->range.start == region->range.end)
		return;
	put_number(table, FIELD_NUMBERS, region->origin);
	put_number(table, FIELD_NUMBERS, region->range.start - region->origin);
	put_number(table, FIELD_NUMBERS, region->range.end - region->range.start);
	put_string(table, region->name);
	end_numbered_record(table);
}

static void write_regions(struct writer *writer)
{
	struct region last = {0};

	sort_pairs(&writer->extents);
	for_each (extent, &writer->extents) {
		struct region region = {.range = {extent->key, extent->value}};

		if (!find_region(writer->source->image, extent->key, &region))
			continue;
		if (!last.range.end || last.origin != region.origin) {
			write_region(&writer->tables[TABLE_REGIONS], &last);
			last = region;
		} else if (last.range.end < region.range.end) {
			last.range.end = region.range.end;
		}
	}
	write_region(&writer->tables[TABLE_REGIONS], &last);
}

bool write_places(struct writer *writer)
{
	struct table_writer *table = &writer->tables[TABLE_MARKERS];
	struct image *image = writer->source->image;
	struct markers markers = {0};

	if (image->kind == IMAGE_PROGRAM && image->ops->markers &&
	    !image->ops->markers(image, &markers))
		return false;
	for_each (marker, &markers) {
		add_pair(&writer->extents, marker->address, marker->address + 1);
		put_number(table, FIELD_NUMBERS, marker->address);
		put_number(table, FIELD_NUMBERS, marker->semaphore);
		put_string(table, marker->provider);
		put_string(table, marker->name);
		put_string(table, marker->arguments);
		end_numbered_record(table);
	}
	vector_free(&markers);
	write_regions(writer);
	return true;
}
