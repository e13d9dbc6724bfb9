/* An image that is only bytes, and what must hold for the outline of any bytes. */
#ifndef TESTS_LIB_RAW_CODE_H
#define TESTS_LIB_RAW_CODE_H

#include "core/code/code.h"

enum {
	RAW_START = 0x10000
};

struct raw_code {
	struct image image;
	struct code code;
	const uint8_t *bytes;
	size_t size;
	bool is_thumb;
};

static inline bool raw_read(struct image *image, uint64_t address, void *buffer, size_t size)
{
	const struct raw_code *raw = (const struct raw_code *)image;
	uint64_t offset = address - RAW_START;

	if (offset > raw->size || size > raw->size - offset)
		return fail("outside the bytes");
	memcpy(buffer, raw->bytes + offset, size);
	return true;
}

static inline bool raw_symbol_at(struct image *image, uint64_t address, struct symbol *symbol)
{
	*symbol = (struct symbol){.name = "raw",
	                          .address = address,
	                          .is_thumb = ((struct raw_code *)image)->is_thumb};
	return true;
}

static inline bool raw_find(struct image *image, const char *pattern, bool with_data,
                            struct symbols *found)
{
	(void)image, (void)pattern, (void)with_data, (void)found;
	return true;
}

/* There is one such image, which each call replaces. Its kernel tables are always empty. */
static inline struct raw_code *raw_code_open(const struct arch *arch, enum image_kind kind,
                                             const uint8_t *bytes, size_t size)
{
	static const struct image_ops ops = {
	        .find = raw_find, .symbol_at = raw_symbol_at, .read = raw_read};
	static struct raw_code raw;

	raw = (struct raw_code){{&ops, kind, .arch = arch},
	                        {&raw.image, .tables = raw.code.tables},
	                        bytes,
	                        .size = size};
	return &raw;
}

static inline const char *place_flaw(const struct outline *outline, const struct step *step)
{
	const struct step *place = outline_place(outline, step->address);

	if (!step->obstacle && place != step)
		return "a probe moved for no reason";
	if (!place)
		return NULL;
	for (const struct step *passed = place < step ? place : step;
	     passed < (place < step ? step : place); passed++)
		if (passed->flow > FLOW_PAD || passed[1].is_joined)
			return "a probe left its straight-line run";
	return place->obstacle ? "a probe is on an obstacle" : NULL;
}

/* `choice` picks the CPU and the kind of image. NULL if all is well. */
static inline const char *raw_code_flaw(unsigned choice, const uint8_t *bytes, size_t size)
{
	static const struct arch *const arches[] = {&arch_arm,   &arch_arm,     &arch_arm,
	                                            &arch_arm64, &arch_riscv32, &arch_riscv64,
	                                            &arch_i386,  &arch_x86_64};
	static struct outline outline;
	static struct function_exits exits;
	struct raw_code *raw = raw_code_open(
	        arches[choice & 7], choice & 8 ? IMAGE_KERNEL : IMAGE_PROGRAM, bytes, size);
	struct range whole = {RAW_START, RAW_START + size};
	uint64_t next = RAW_START;

	raw->is_thumb = choice & 16;
	if (!code_outline(&raw->code, &(struct ranges){&whole, .count = 1}, &outline))
		return failure();
	for_each (step, &outline) {
		const struct step *target = outline_step(&outline, step->target);
		const char *flaw = place_flaw(&outline, step);

		if (step->address != next || !step->length)
			return "steps overlap or leave a gap";
		if (step->flow == FLOW_JUMP && target && !target->is_joined)
			return "a jump's target is not joined";
		if (flaw)
			return flaw;
		next += step->length;
	}
	exits.count = 0;
	if (outline_exits(&outline, &exits) && !exits.count)
		return "no exit, and no failure";
	return next == whole.end ? NULL : "the steps do not end with the bytes";
}

#endif
