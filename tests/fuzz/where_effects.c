/* Any bytes as a function: their effects are well formed, and following each access ends. */
#include <elf.h>

#include "core/where/access.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
	START = 0x10000,
	MAX_CODE = 256,
	RECORD = 1, /* a struct whose members point to it */
	POINTER,
};

static uint8_t code[MAX_CODE + DECODE_WINDOW];

static bool read_code(struct image *image, uint64_t address, void *buffer, size_t size)
{
	(void)image;
	return address - START <= MAX_CODE && memcpy(buffer, code + (address - START), size);
}

static bool no_symbol(struct image *image, uint64_t address, struct symbol *symbol)
{
	(void)image, (void)address, (void)symbol;
	return false;
}

static bool no_symbols(struct image *image, const char *pattern, bool with_data,
                       struct symbols *found)
{
	(void)image, (void)pattern, (void)with_data, (void)found;
	return true;
}

static bool read_type(struct source *source, type_id id, struct type *type)
{
	unsigned word = source->image->arch->word_size;

	*type = id == RECORD ? (struct type){id, TYPE_STRUCT, "node", .size = 16}
	                     : (struct type){id, TYPE_POINTER, .target = RECORD, .size = word};
	return true;
}

static bool read_members(struct source *source, const struct type *type, struct members *members)
{
	(void)source, (void)type;
	*vector_add(members) = (struct member){.name = "left", .type = POINTER};
	*vector_add(members) = (struct member){.name = "right", .type = POINTER, .bit_offset = 64};
	return true;
}

/* A pointer is in the register of the variable's number at the first instruction. */
static bool locate(struct source *source, struct function *function,
                   const struct variable *variable, struct spans *spans)
{
	const struct expr *holder =
	        expr_leaf(&function->arena, EXPR_REGISTER, (int64_t)variable->handle);

	(void)source;
	*vector_add(spans) = (struct span){
	        {START, 0}, {START + 1, 0}, location_whole(&function->arena, false, holder), false};
	return true;
}

static void check_effect(const struct effect *effect)
{
	if (effect->count > COUNT_OF(effect->moved) || effect->kind > EFFECT_UPDATE ||
	    effect->base > REGISTER_UNKNOWN || effect->index > REGISTER_UNKNOWN ||
	    effect->shift > 63)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct image_ops image_ops = {
	        .find = no_symbols, .symbol_at = no_symbol, .read = read_code};
	static const struct source_ops source_ops = {
	        .locate = locate, .type = read_type, .members = read_members};
	static const uint16_t cpus[][2] = {{EM_ARM, 4},   {EM_ARM, 4},   {EM_AARCH64, 8},
	                                   {EM_RISCV, 4}, {EM_RISCV, 8}, {EM_X86_64, 8}};

	if (size < 2 || size > MAX_CODE)
		return 0;
	size_t cpu = data[0] % COUNT_OF(cpus);
	struct image image = {&image_ops, .arch = arch_find(cpus[cpu][0], cpus[cpu][1])};
	struct source source = {.ops = &source_ops, .image = &image};
	struct routine routine = {.function = {.source = &source,
	                                       .image = &image,
	                                       .arch = image.arch,
	                                       .symbol.address = START,
	                                       .outline.is_thumb = cpu == 1}};
	struct function *function = &routine.function;
	struct decoder decoder = {.arch = image.arch, .is_thumb = cpu == 1};
	struct scope *scope = vector_add(&function->scopes);

	memset(code, 0, sizeof(code));
	memcpy(code, data + 1, size - 1);
	for (unsigned number = 0; number < 12; number++)
		*vector_add(&scope->variables) = (struct variable){"node", POINTER, true, number};
	for (size_t offset = 0; offset < size - 1;
	     offset += vector_last(&function->outline)->length)
		decode_step(&decoder, START + offset, code + offset,
		            vector_add(&function->outline));
	for_each (step, &function->outline) {
		struct access access = {0};
		uint64_t until;

		access_at(&routine, step->address, &access);
		check_effect(&graph_at(routine.graph, step->address)->effect);
		entry_value_holders(function, 1, size & 1, step->address, &until);
		if (until <= step->address)
			abort();
		if (!access.object.reason && !access.object.expression)
			abort();
	}
	routine_release(&routine);
	return 0;
}
