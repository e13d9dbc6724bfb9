#include "core/code/tables.h"

#include <elf.h>

#include "core/elf/elf.h"

enum {
	MOST_PATCHES = 1 << 20,
	LONGEST_STRIDE = 16,
	ENTRIES_PER_READ = 512,
	ENTRIES_CHECKED = 4,
};

uint64_t landmark(const struct code *code, const char *name)
{
	struct symbol symbol;

	return image_symbol(code->image, name, &symbol) ? symbol.address : 0;
}

struct range find_table(const struct code *code, const struct table_names *names)
{
	struct range table = {0};

	if (code->image->kind == IMAGE_KERNEL) {
		table = (struct range){landmark(code, names->start), landmark(code, names->end)};
	} else if (CONFIG_MODULES && code->elf) {
		const struct section *section = elf_section(code->elf, names->section);

		if (section)
			table = (struct range){section->address, section->address + section->size};
	}
	return table.start && table.start < table.end ? table : (struct range){0};
}

bool leads_to_stub(const struct code *code, const struct step *step, const struct stub *stub)
{
	if (!step->target || !stub->name)
		return false;
	return CONFIG_MODULES && code->image->kind == IMAGE_MODULE && code->elf
	               ? same(elf_import_name(code->elf, step->target), stub->name)
	               : step->target == stub->address;
}

static void find_stub(const struct code *code, const char *name, struct stub *stub)
{
	stub->name = name;
	if (name && code->elf && code->image->kind == IMAGE_KERNEL)
		stub->address = landmark(code, name);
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
	const struct table_names *done = NULL;

	for (const struct patch_table *layout = code->image->arch->patch_tables; layout->stride;
	     layout++) {
		/* A running kernel has applied its alternatives, and freed their table. */
		if (layout->names == done || (layout->kind == PATCH_ALTERNATIVE && !code->elf))
			continue;

		struct range table = find_table(code, layout->names);

		if (!table.start || !fits_layout(code, layout, table))
			continue;
		if (!read_table(code, layout, table))
			return false;
		done = layout->names;
	}
	return true;
}

struct kernel_tables *tables_of(struct code *code)
{
	const struct arch *arch = code->image->arch;

	if (code->tables)
		return code->tables;
	code->tables = allocate(sizeof(*code->tables));
	find_stub(code, arch->ftrace_stub, &code->tables->ftrace_stub);
	if (CONFIG_ARCH_X86)
		find_stub(code, arch->return_thunk, &code->tables->return_thunk);
	code->tables->refuses_short_jumps = CONFIG_ARCH_RISCV && arch->machine == EM_RISCV &&
	                                    !landmark(code, "simulate_c_j") &&
	                                    landmark(code, "simulate_jal");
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

	if (patch->kind == PATCH_ALTERNATIVE) {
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
