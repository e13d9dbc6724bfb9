#include "core/code/tables.h"

#include <elf.h>

#include "core/elf/elf.h"

enum {
	MOST_PATCHES = 1 << 20,
	LONGEST_STRIDE = 16,
	ENTRIES_PER_READ = 512,
	ENTRIES_CHECKED = 4,
};

static const char *const stub_names[STUB_NONE] = {
        "__fentry__",
        "__gnu_mcount_nc",
        "_mcount",
        "__x86_return_thunk",
};

static const struct {
	const char *section, *start, *end;
} table_names[PATCH_KINDS] = {
        {"__jump_table", "__start___jump_table", "__stop___jump_table"},
        {"__ex_table", "__start___ex_table", "__stop___ex_table"},
        {"__ex_table", "__start___ex_table", "__stop___ex_table"},
        {".static_call_sites", "__start_static_call_sites", "__stop_static_call_sites"},
        {".altinstructions", "__alt_instructions", "__alt_instructions_end"},
        {".alternative", "__alt_start", "__alt_end"},
};

uint64_t landmark(const struct code *code, const char *name)
{
	struct symbol symbol;

	return image_symbol(code->image, name, &symbol) ? symbol.address : 0;
}

struct range find_table(const struct code *code, const char *section_name, const char *start,
                        const char *end)
{
	struct range table = {0};

	if (code->image->kind == IMAGE_KERNEL) {
		table = (struct range){landmark(code, start), landmark(code, end)};
	} else if (CONFIG_MODULES && code->elf) {
		const struct section *section = elf_section(code->elf, section_name);

		if (section)
			table = (struct range){section->address, section->address + section->size};
	}
	return table.start && table.start < table.end ? table : (struct range){0};
}

enum stub stub_at(const struct code *code, uint64_t address)
{
	const char *import = CONFIG_MODULES && code->image->kind == IMAGE_MODULE && code->elf
	                             ? elf_import_name(code->elf, address)
	                             : NULL;
	enum stub stub = 0;

	while (stub < STUB_NONE && !(address && code->tables->stubs[stub] == address) &&
	       !same(import, stub_names[stub]))
		stub++;
	return stub;
}

/* The address that a field at `address` names. */
static uint64_t field_target(const struct code *code, const struct patch_table *layout,
                             const uint8_t *field, uint64_t address)
{
	uint64_t value = load_integer(field, 4, code->image->big_endian);

	if (layout->is_absolute)
		return value & ~1ULL;
	return zero_extend(address + (uint64_t)sign_extend(value, 32),
	                   code->image->arch->word_size * 8U);
}

/* A wrong stride soon leads to a place that is not code. */
static bool fits_layout(const struct code *code, const struct patch_table *layout,
                        struct range table)
{
	uint64_t address = table.start;
	uint8_t field[4];

	if (table.end - table.start > (uint64_t)MOST_PATCHES * 4 ||
	    (uint32_t)(table.end - table.start) % layout->stride)
		return false;
	for (int i = 0; code->elf && i < ENTRIES_CHECKED && address < table.end; i++) {
		if (!code->image->ops->read(code->image, address, field, sizeof(field)) ||
		    !elf_is_code(code->elf, field_target(code, layout, field, address)))
			return false;
		address += layout->stride;
	}
	return true;
}

static void add_patch(const struct code *code, const struct patch_table *layout,
                      const uint8_t *entry, uint64_t address)
{
	struct kernel_tables *tables = code->tables;
	uint32_t place = (uint32_t)field_target(code, layout, entry, address);
	uint32_t *bucket = &tables->buckets[place % PATCH_BUCKETS];

	tables->patches[tables->patch_count++] = (struct patch){
	        .place = place,
	        .distance = (int32_t)(field_target(code, layout, entry + 4, address + 4) - place),
	        .next = *bucket & 0x1fffff,
	        .kind = layout->kind & 7U,
	        .length = entry[layout->length_offset],
	};
	*bucket = tables->patch_count;
}

static bool read_table(const struct code *code, const struct patch_table *layout,
                       struct range table)
{
	struct kernel_tables *tables = code->tables;
	uint8_t entries[ENTRIES_PER_READ * LONGEST_STRIDE];
	size_t left = (size_t)(table.end - table.start) / layout->stride;

	tables->patches = resize(tables->patches, tables->patch_count + left, sizeof(struct patch));
	while (left) {
		size_t count = left < ENTRIES_PER_READ ? left : ENTRIES_PER_READ;

		if (!code->image->ops->read(code->image, table.start, entries,
		                            count * layout->stride))
			return false;
		for (size_t i = 0; i < count; i++, table.start += layout->stride)
			add_patch(code, layout, entries + i * layout->stride, table.start);
		left -= count;
	}
	return true;
}

static bool read_tables(const struct code *code)
{
	unsigned done = PATCH_KINDS;

	for (const struct patch_table *layout = code->image->arch->patch_tables; layout->stride;
	     layout++) {
		unsigned kind = layout->kind;

		/* A running kernel has applied its alternatives, and freed their table. */
		if (kind == done || (kind >= PATCH_ALTERNATIVE && !code->elf))
			continue;

		struct range table = find_table(code, table_names[kind].section,
		                                table_names[kind].start, table_names[kind].end);

		if (!table.start || !fits_layout(code, layout, table))
			continue;
		if (!read_table(code, layout, table))
			return false;
		done = kind;
	}
	return true;
}

struct kernel_tables *tables_of(struct code *code)
{
	if (code->tables)
		return code->tables;
	code->tables = allocate(sizeof(*code->tables));
	if (code->image->kind == IMAGE_KERNEL) {
		for (size_t i = 0; code->elf && i < STUB_NONE; i++)
			code->tables->stubs[i] = landmark(code, stub_names[i]);
		code->tables->refuses_short_jumps =
		        CONFIG_ARCH_RISCV && code->image->arch->machine == EM_RISCV &&
		        !landmark(code, "simulate_c_j") && landmark(code, "simulate_jal");
	}
	if (!read_tables(code))
		code->tables = NULL;
	return code->tables;
}

const struct patch *next_patch(const struct kernel_tables *tables, uint64_t address,
                               const struct patch *previous)
{
	uint32_t place = (uint32_t)address;
	uint32_t number = previous ? previous->next : tables->buckets[place % PATCH_BUCKETS];

	while (number && tables->patches[number - 1].place != place)
		number = tables->patches[number - 1].next;
	return number ? &tables->patches[number - 1] : NULL;
}

static void make_conditional_jump(struct step *step, uint64_t target)
{
	step->flow = FLOW_JUMP;
	step->target = target;
	step->falls_through = true;
}

/*
 * Either version may be running. Both start at the first byte, so a probe fits there if it suits
 * both; further in, their instructions may not even line up.
 */
static void apply_alternative(const struct code *code, struct decoder decoder,
                              struct outline *outline, struct step *first, unsigned length,
                              uint64_t replacement)
{
	const struct step *end = outline->items + outline->count;
	uint8_t bytes[DECODE_WINDOW] = {0};
	struct step other = {0};

	for (size_t size = 16; size >= 4 && !other.length; size /= 4)
		if (code->image->ops->read(code->image, replacement, bytes, size))
			decode_step(&decoder, replacement, bytes, &other);
	if (other.obstacle)
		first->obstacle = OBSTACLE_PATCHED;
	if (other.flow == FLOW_JUMP && outline_step(outline, other.target))
		make_conditional_jump(first, other.target);
	else if (first->flow == FLOW_JUMP && first->length <= length &&
	         outline_step(outline, first->target))
		first->falls_through = true;
	for (struct step *step = first + 1; step < end && step->address - first->address < length;
	     step++)
		step->obstacle = OBSTACLE_PATCHED;
}

static void apply_patch(const struct code *code, const struct decoder *fresh,
                        const struct patch *patch, struct outline *outline, struct step *step)
{
	uint64_t target = step->address + (uint64_t)(int64_t)patch->distance;

	if (patch->kind >= PATCH_ALTERNATIVE) {
		if (CONFIG_ARCH_ARM64 || CONFIG_ARCH_RISCV || CONFIG_ARCH_X86)
			apply_alternative(code, *fresh, outline, step, patch->length, target);
		return;
	}
	if (patch->kind != PATCH_PLAIN_FIX_UP)
		step->obstacle = OBSTACLE_PATCHED;
	if (patch->kind == PATCH_JUMP_LABEL)
		make_conditional_jump(step, target);
	if (patch->kind == PATCH_FIX_UP || patch->kind == PATCH_PLAIN_FIX_UP) {
		/* After a fault, control goes on at the fix-up and perhaps not at the next step. */
		struct step *fix_up = step_to_change(outline, target);

		if (fix_up)
			fix_up->is_joined = fix_up->is_case = true;
		if (step != vector_last(outline))
			step[1].is_joined = true;
	}
}

void apply_patches(const struct code *code, const struct decoder *fresh, struct outline *outline)
{
	const struct kernel_tables *tables = code->tables;

	for_each (step, outline) {
		const struct patch *patch = NULL;

		while ((patch = next_patch(tables, step->address, patch)))
			apply_patch(code, fresh, patch, outline, step);
		if (CONFIG_ARCH_RISCV && tables->refuses_short_jumps && step->length == 2 &&
		    step->flow >= FLOW_CALL)
			step->obstacle = OBSTACLE_REFUSED;
	}
}
