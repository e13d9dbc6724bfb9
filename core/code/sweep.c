/*
 * Data among code is found through the instructions that use it. Mapping symbols would tell too,
 * but stripped files and running kernels have none.
 */
#include "core/code/sweep.h"

enum {
	LONGEST_DATA_STEP = 252,
	MOST_CASES = 4096,
};

enum mark {
	MARK_NONE,
	MARK_DATA = 1,
	MARK_TARGET = 2,
};

struct pass {
	struct sweep *sweep;
	struct range range;
	uint8_t *marks;    /* for each byte */
	uint64_t position; /* the end of what is decoded */
	bool missed_data;  /* some was decoded as code before its user came */
};

static void mark(struct pass *pass, uint64_t address, enum mark kind)
{
	if (!range_holds(pass->range, address))
		return;

	uint8_t *slot = &pass->marks[address - pass->range.start];

	if (kind == MARK_DATA && *slot != MARK_NONE)
		return;
	pass->missed_data |= kind == MARK_DATA && address < pass->position;
	*slot = (uint8_t)kind;
}

static void mark_data(struct pass *pass, struct range data)
{
	for (uint64_t address = data.start; address < data.end; address++)
		mark(pass, address, MARK_DATA);
}

static bool is_in_function(const struct sweep *sweep, uint64_t address)
{
	for_each (range, &sweep->ranges)
		if (range_holds(*range, address))
			return true;
	return false;
}

static bool read_integer(struct image *image, uint64_t address, size_t size, uint64_t *value)
{
	uint8_t bytes[4];

	if (!image->ops->read(image, address, bytes, size))
		return false;
	*value = load_integer(bytes, size, image->big_endian);
	return true;
}

/* Whether every case was found. With no count, a table ends where its first case starts. */
static bool read_cases(struct pass *pass, struct jump_table table)
{
	struct image *image = pass->sweep->code->image;
	uint64_t end = UINT64_MAX, entry;
	uint32_t count = 0;

	if (table.is_elsewhere &&
	    (!table.count || !read_integer(image, table.address, 4, &table.address)))
		return false;
	for (uint64_t address = table.address; count < (table.count ? table.count : MOST_CASES);
	     address += table.entry_size, count++) {
		if (count == MOST_CASES || address >= end ||
		    !read_integer(image, address, table.entry_size, &entry))
			break;
		if (table.is_signed)
			entry = (uint64_t)sign_extend(entry, table.entry_size * 8U);

		uint32_t target = (uint32_t)(table.base + (entry << table.shift)) & ~1U;

		if (!is_in_function(pass->sweep, target) ||
		    range_holds((struct range){table.address, address + 1}, target))
			break;
		if (target > address && target < end)
			end = target;
		*vector_add(&pass->sweep->cases) = target;
		mark(pass, target, MARK_TARGET);
		mark_data(pass, (struct range){address, align_up(address + table.entry_size, 2)});
	}
	return count && count >= table.count;
}

static void skip_data(const struct pass *pass, struct step *step)
{
	const uint8_t *marks = pass->marks + (pass->position - pass->range.start);

	*step = (struct step){pass->position, .flow = FLOW_STOP, .obstacle = OBSTACLE_DATA};
	while (step->length < LONGEST_DATA_STEP && marks[step->length] == MARK_DATA)
		step->length++;
}

static void note_references(struct pass *pass, const struct decoder *decoder, struct step *step)
{
	if (step->flow == FLOW_JUMP)
		mark(pass, step->target, MARK_TARGET);
	if (decoder->role == ROLE_LITERAL)
		mark_data(pass, decoder->literal);
	if (CONFIG_ARCH_ARM && decoder->role == ROLE_TABLE && read_cases(pass, decoder->table))
		step->reach = REACH_JOINS;
}

static void run_pass(struct pass *pass, const uint8_t *bytes)
{
	struct sweep *sweep = pass->sweep;
	struct decoder decoder = sweep->fresh;
	bool may_be_data = false; /* control never runs into data, but for a call that stays away */

	for (pass->position = pass->range.start; pass->position < pass->range.end;) {
		size_t offset = (size_t)(pass->position - pass->range.start);
		uint64_t left = pass->range.end - pass->position;
		struct step *step = vector_add(sweep->outline);

		if (may_be_data && pass->marks[offset] == MARK_DATA) {
			skip_data(pass, step);
			decoder.role = ROLE_NONE;
			decoder.if_then_state = 0;
		} else {
			decode_step(&decoder, pass->position, bytes + offset, step);
		}
		if (step->length > left)
			*step = (struct step){pass->position, .length = (uint8_t)left,
			                      .flow = FLOW_STOP, .obstacle = OBSTACLE_DATA};
		pass->position += step->length;
		*vector_add(&sweep->roles) = (char)decoder.role;
		note_references(pass, &decoder, step);
		may_be_data = decoder.role == ROLE_NOP ||
		              (step->flow != FLOW_NEXT && !step->falls_through);
	}
}

bool sweep_range(struct sweep *sweep, struct range range)
{
	struct image *image = sweep->code->image;
	size_t size = (size_t)(range.end - range.start), padded = size + DECODE_WINDOW;
	uint8_t *bytes = memset(resize(NULL, 2, padded), 0, 2 * padded);
	struct pass pass = {sweep, range, .marks = bytes + padded};
	size_t steps_before = sweep->outline->count, cases_before = sweep->cases.count;
	bool is_read = image->ops->read(image, range.start, bytes, size);

	if (is_read)
		run_pass(&pass, bytes);
	if (pass.missed_data) {
		/* Data that was taken for branches has left false targets. */
		for (size_t i = 0; i < size; i++)
			pass.marks[i] &= MARK_DATA;
		sweep->outline->count = sweep->roles.count = steps_before;
		sweep->cases.count = cases_before;
		run_pass(&pass, bytes);
	}
	free(bytes);
	return is_read;
}
