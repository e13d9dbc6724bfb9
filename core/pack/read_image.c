/* A pack as an image: symbols, outlines and file offsets. */
#include "core/image/lookup.h"
#include "core/pack/reader.h"

struct packed_symbol {
	struct symbol symbol; /* its strings are the record's */
	enum barrier barrier;
	bool is_shadowed;
};

static struct pack *pack_of(struct image *image)
{
	return (struct pack *)((char *)image - offsetof(struct pack, image));
}

/* Takes the record's next symbol, if it has one. */
static bool read_symbol(struct record *record, struct packed_symbol *packed)
{
	struct symbol *symbol = &packed->symbol;

	if (!record_has(record, FIELD_NUMBERS))
		return false;
	uint32_t bits = record_number(record, FIELD_NUMBERS);

	symbol->name = record_string(record);
	symbol->version = bits_at(bits, SYMBOL_HAS_VERSION, 1) ? record_string(record) : NULL;
	symbol->module = NULL;
	symbol->address = record->address + record_difference(record, FIELD_NUMBERS);
	symbol->size = record_wide_number(record, FIELD_SIZES);
	symbol->is_function = bits_at(bits, SYMBOL_IS_FUNCTION, 1);
	symbol->is_global = bits_at(bits, SYMBOL_IS_GLOBAL, 1);
	symbol->is_thumb = bits_at(bits, SYMBOL_IS_THUMB, 1);
	symbol->is_ifunc = bits_at(bits, SYMBOL_IS_IFUNC, 1);
	record->address = symbol->address + symbol->size;
	packed->barrier = (enum barrier)bits_at(bits, SYMBOL_BARRIER, 3);
	packed->is_shadowed = bits_at(bits, SYMBOL_IS_SHADOWED, 1);
	return pack_expect(record->pack, symbol->name && packed->barrier <= BARRIER_EXIT);
}

static void keep_symbol(struct symbol *kept, const struct symbol *symbol)
{
	*kept = *symbol;
	kept->name = keep_string(symbol->name);
	kept->version = keep_string(symbol->version);
}

static void find_in_page(struct record *page, const char *pattern, bool with_data,
                         struct symbols *found)
{
	struct packed_symbol packed;

	while (read_symbol(page, &packed))
		if ((with_data || packed.symbol.is_function) &&
		    symbol_name_fits(pattern, packed.symbol.name))
			keep_symbol(vector_add(found), &packed.symbol);
}

static bool find(struct image *image, const char *pattern, bool with_data, struct symbols *found)
{
	struct pack *pack = pack_of(image);
	uint32_t key = symbol_key(pattern);
	uint64_t number = pack->base >> PAGE_SHIFT;
	struct record index, page;

	if (is_glob(pattern))
		for (bool more = record_first(&page, pack, TABLE_SYMBOLS); more;
		     more = record_next(&page))
			find_in_page(&page, pattern, with_data, found);
	else if (record_seek(&index, &pack->tables[TABLE_SYMBOL_NAMES], key) && index.key == key)
		while (record_has(&index, FIELD_NUMBERS) &&
		       record_find(&page, &pack->tables[TABLE_SYMBOLS],
		                   number += record_difference(&index, FIELD_NUMBERS)))
			find_in_page(&page, pattern, with_data, found);
	return pack_is_sound(pack);
}

/* It has a cache of its own, so that the caller may look symbols up along the way. */
struct symbol_walk {
	struct table_reader table;
	struct record record;
};

static bool next_function(struct image *image, uint64_t *cursor, struct symbol *symbol)
{
	struct pack *pack = pack_of(image);
	struct symbol_walk *walk = (struct symbol_walk *)(uintptr_t)*cursor;
	struct packed_symbol packed;
	bool more = true;

	if (!walk) {
		walk = allocate(sizeof(*walk));
		*cursor = (uintptr_t)walk;
		walk->table = pack->tables[TABLE_SYMBOLS];
		walk->table.cache = NULL;
		more = record_seek(&walk->record, &walk->table, 0);
	}
	for (; more; more = record_next(&walk->record)) {
		while (read_symbol(&walk->record, &packed)) {
			*symbol = packed.symbol;
			if (symbol->is_function)
				return true;
		}
	}
	pack_is_sound(pack);
	return false;
}

/* Finds the innermost symbol that is not a mere label, or with a `name` that one. */
static bool find_covering(struct pack *pack, uint64_t address, const char *name,
                          struct packed_symbol *best)
{
	struct record record;
	struct packed_symbol packed;
	const struct symbol *symbol = &packed.symbol;
	bool more = record_seek(&record, &pack->tables[TABLE_SYMBOLS], address >> PAGE_SHIFT);
	bool found = false;

	/* It ends in the address's own page, or else in the next page where anything does. */
	for (int pages = 2; more && pages--; more = record_next(&record)) {
		while (read_symbol(&record, &packed)) {
			if ((address != symbol->address &&
			     address - symbol->address >= symbol->size) ||
			    !(symbol->size || symbol->is_function) ||
			    (name && !same(name, symbol->name)) ||
			    (found && symbol->address < best->symbol.address + packed.is_shadowed))
				continue;
			*best = packed;
			keep_symbol(&best->symbol, symbol);
			found = true;
		}
	}
	return found;
}

static bool symbol_at(struct image *image, uint64_t address, struct symbol *symbol)
{
	struct packed_symbol packed;
	bool found = find_covering(pack_of(image), address, NULL, &packed);

	if (found)
		*symbol = packed.symbol;
	return found;
}

static enum barrier barrier(struct image *image, const struct symbol *function)
{
	struct packed_symbol packed;

	return find_covering(pack_of(image), function->address, function->name, &packed)
	               ? packed.barrier
	               : BARRIER_NONE;
}

static void set_step_bits(struct step *step, uint32_t bits)
{
	step->flow = (uint8_t)bits_at(bits, STEP_FLOW, 3);
	step->obstacle = (uint8_t)bits_at(bits, STEP_OBSTACLE, 3);
	step->reach = (uint8_t)bits_at(bits, STEP_REACH, 2);
	step->pops = (uint8_t)bits_at(bits, STEP_POPS, 8);
	step->is_joined = bits_at(bits, STEP_IS_JOINED, 1);
	step->is_inert = bits_at(bits, STEP_IS_INERT, 1);
	step->falls_through = bits_at(bits, STEP_FALLS_THROUGH, 1);
}

static void read_steps(struct record *record, uint64_t address, struct outline *steps)
{
	bool has_lengths = record_has(record, FIELD_STEP_LENGTHS);

	while (record_has(record, FIELD_STEPS)) {
		uint32_t number = record_number(record, FIELD_STEPS);
		unsigned plain = bits_at(number, 0, STEP_RUN_BITS);
		struct step *step;

		do {
			step = vector_add(steps);
			step->address = address;
			step->length = has_lengths
			                       ? (uint8_t)record_number(record, FIELD_STEP_LENGTHS)
			                       : USUAL_STEP_LENGTH;
			address += step->length;
			pack_expect(record->pack, step->length);
		} while (plain--);
		set_step_bits(step, number >> STEP_RUN_BITS);
		pack_expect(record->pack,
		            step->flow <= FLOW_STOP && step->obstacle <= OBSTACLE_DATA);
	}
}

static uint64_t read_target(struct record *record, const struct outline *steps, size_t index)
{
	size_t number = record_number(record, FIELD_STEP_TARGETS), way = number & 1 ? SIZE_MAX : 1;

	for (size_t joins = (number + 1) / 2;
	     joins && pack_expect(record->pack, index + way < steps->count);) {
		index += way;
		joins -= steps->items[index].is_joined;
	}
	return steps->items[index].address +
	       (number ? 0 : record_difference(record, FIELD_NUMBERS));
}

/* Appends the steps in a range, if one record has them from its start. */
static bool outline_range(struct pack *pack, const struct range *range, struct outline *outline)
{
	struct outline steps = {0};
	struct record record;
	size_t before = outline->count;

	if (!record_seek(&record, &pack->tables[TABLE_CODE], range->start))
		return false;
	uint64_t start = record.key - record_wide_number(&record, FIELD_NUMBERS);

	if (start <= range->start)
		read_steps(&record, start, &steps);
	for_each (step, &steps) {
		if (step->flow == FLOW_JUMP)
			step->target = read_target(&record, &steps, (size_t)(step - steps.items));
		if (range_holds(*range, step->address))
			*vector_add(outline) = *step;
	}
	vector_free(&steps);
	return outline->count > before;
}

static bool outline(struct image *image, const struct ranges *ranges, struct outline *steps)
{
	struct pack *pack = pack_of(image);

	for_each (range, ranges)
		if (range->start < range->end && !outline_range(pack, range, steps))
			return pack_is_sound(pack) && fail("%s does not hold the code at %#" PRIx64,
			                                   image->path, range->start);
	return pack_is_sound(pack);
}

static bool abilities(struct image *image, struct abilities *result)
{
	*result = pack_of(image)->abilities;
	return true;
}

/* Leaves the record at the region's name, and gives its origin. */
static bool find_region(struct image *image, struct record *record, uint64_t place, bool is_offset,
                        uint64_t *origin)
{
	struct pack *pack = pack_of(image);

	for (bool more = record_first(record, pack, TABLE_REGIONS); more;
	     more = record_next(record)) {
		*origin = record_wide_number(record, FIELD_NUMBERS);
		uint64_t offset = is_offset ? place : place - *origin;

		offset -= record_wide_number(record, FIELD_NUMBERS);
		if (offset < record_wide_number(record, FIELD_NUMBERS))
			return true;
	}
	return pack_is_sound(pack) && fail("%s has nothing at %#" PRIx64, image->path, place);
}

static bool file_offset(struct image *image, uint64_t address, uint64_t *offset)
{
	struct record record;

	if (!find_region(image, &record, address, false, offset))
		return false;
	*offset = address - *offset;
	return true;
}

static bool address_of(struct image *image, uint64_t offset, uint64_t *address)
{
	struct record record;

	if (!find_region(image, &record, offset, true, address))
		return false;
	*address += offset;
	return true;
}

static bool section_at(struct image *image, uint64_t address, const char **name, uint64_t *start)
{
	struct record record;

	if (!find_region(image, &record, address, false, start))
		return false;
	*name = record_kept_string(&record);
	if (!*name)
		*name = "";
	return true;
}

static bool markers(struct image *image, struct markers *found)
{
	struct pack *pack = pack_of(image);
	struct record record;

	for (bool more = record_first(&record, pack, TABLE_MARKERS); more;
	     more = record_next(&record)) {
		struct marker *marker = vector_add(found);

		marker->address = record_wide_number(&record, FIELD_NUMBERS);
		marker->semaphore = record_wide_number(&record, FIELD_NUMBERS);
		marker->provider = record_kept_string(&record);
		marker->name = record_kept_string(&record);
		marker->arguments = record_kept_string(&record);
		if (!marker->arguments)
			marker->arguments = "";
		pack_expect(pack, marker->provider && marker->name);
	}
	return pack_is_sound(pack);
}

const struct image_ops pack_image_ops = {
        .find = find,
        .next_function = next_function,
        .symbol_at = symbol_at,
        .outline = outline,
        .barrier = barrier,
        .abilities = abilities,
        .file_offset = file_offset,
        .address_of = address_of,
        .markers = markers,
        .section_at = section_at,
};
