#include <elf.h>

#include "core/btf/btf.h"

/* Functions are spaced so widely that any real offset stays inside its own. */
enum {
	FUNCTION_SHIFT = 14
};

struct btf_image {
	struct image image;
	const struct btf *btf;
};

const struct arch *btf_arch(struct btf *btf)
{
	static const struct {
		char member[8];
		uint8_t machine, narrow_machine;
	} signs[] = {
	        {"uregs", EM_ARM, EM_ARM},
	        {"orig_x0", EM_AARCH64, EM_AARCH64},
	        {"orig_a0", EM_RISCV, EM_RISCV},
	        {"orig_ax", EM_X86_64, EM_386},
	};
	struct members registers = {0};
	struct btf_record word = {0};
	const struct btf_name *found;

	if (btf_find(btf, "pt_regs", BTF_STRUCT, &found) &&
	    !btf_members(btf, found->id, &registers))
		return NULL;
	if (!btf_find(btf, "long int", BTF_INT, &found) && !btf_find(btf, "long", BTF_INT, &found))
		registers.count = 0;
	else if (!btf_record(btf, found->id, &word))
		return NULL;
	for_each (member, &registers)
		for (size_t index = 0; index < COUNT_OF(signs); index++)
			if (same(member->name, signs[index].member))
				return arch_find(word.size_or_type == 8
				                         ? signs[index].machine
				                         : signs[index].narrow_machine,
				                 word.size_or_type);
	record_failure("%s is not the BTF of an arm, arm64, riscv or x86 kernel", btf->file.path);
	return NULL;
}

/* Symbols are numbered from 1, as the BTF's names are listed. */
static bool symbol_numbered(struct image *image, size_t number, struct symbol *symbol)
{
	const struct btf *btf = ((struct btf_image *)image)->btf;

	if (number - 1 >= btf->names.count || btf->names.items[number - 1].kind != BTF_FUNCTION)
		return false;
	*symbol = (struct symbol){
	        .name = btf->names.items[number - 1].name,
	        .address = (uint64_t)number << FUNCTION_SHIFT,
	        .size = 1 << FUNCTION_SHIFT,
	        .is_function = true,
	};
	return true;
}

static bool next_function(struct image *image, uint64_t *cursor, struct symbol *symbol)
{
	while (*cursor < ((struct btf_image *)image)->btf->names.count)
		if (symbol_numbered(image, (size_t)++ * cursor, symbol))
			return true;
	return false;
}

static bool find(struct image *image, const char *pattern, bool with_data, struct symbols *found)
{
	struct symbol symbol;

	(void)with_data;
	for (uint64_t cursor = 0; next_function(image, &cursor, &symbol);)
		if (glob_matches(pattern, symbol.name))
			*vector_add(found) = symbol;
	return true;
}

static bool symbol_at(struct image *image, uint64_t address, struct symbol *symbol)
{
	return address >> FUNCTION_SHIFT <= SIZE_MAX &&
	       symbol_numbered(image, (size_t)(address >> FUNCTION_SHIFT), symbol);
}

/* The kernel will say so if it refuses a function. */
static enum barrier barrier(struct image *image, const struct symbol *function)
{
	(void)image;
	(void)function;
	return BARRIER_NONE;
}

static bool abilities(struct image *image, struct abilities *result)
{
	result->can = (CAN_ALL & ~(CAN_KRETPROBE | CAN_BUFFER_KPROBES)) | kernel_quirks(image);
	return true;
}

struct image *btf_image(struct btf *btf, const struct arch *arch)
{
	static const struct image_ops ops = {
	        .find = find,
	        .next_function = next_function,
	        .symbol_at = symbol_at,
	        .barrier = barrier,
	        .abilities = abilities,
	};
	struct btf_image *self = allocate(sizeof(*self));

	self->btf = btf;
	self->image.ops = &ops;
	self->image.kind = IMAGE_KERNEL;
	self->image.path = btf->file.path;
	self->image.arch = arch;
	self->image.big_endian = btf->big_endian;
	return &self->image;
}
