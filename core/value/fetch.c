#include "core/value/fetch.h"

#include "core/source/convention.h"
#include "core/value/bits.h"
#include "core/value/global.h"

/* Stands for the pc among DWARF's register numbers. */
enum {
	PC_REGISTER = -1
};

struct lowering {
	struct fetcher *fetcher;
	const struct site *site;
	struct image *image;
	unsigned word_bits;
	enum loss loss; /* the most telling reason that a fetch was refused for */
	const struct scalar *scalar;
	struct reading *reading;
};

static const char *refuse(struct lowering *lowering, enum loss loss)
{
	lowering->loss = loss;
	return NULL;
}

static bool is_same_section(struct image *image, uint64_t left, uint64_t right)
{
	const char *name;
	uint64_t left_start, right_start;

	return image->ops->section_at && image->ops->section_at(image, left, &name, &left_start) &&
	       image->ops->section_at(image, right, &name, &right_start) &&
	       left_start == right_start;
}

/* A link-time address as a constant or from the pc; NULL if the image's parts move apart. */
static const struct expr *run_time_address(struct lowering *lowering, uint64_t address)
{
	const struct site *site = lowering->site;
	struct image *image = lowering->image;
	struct arena *arena = &site->function->arena;
	uint64_t pc =
	        site->address + (image->kind == IMAGE_PROGRAM ? 0 : image->arch->kprobe_pc_skew);

	if (image->is_fixed)
		return expr_leaf(arena, EXPR_CONSTANT, (int64_t)address);
	/* In a return probe the pc is the caller's, and older kernels get @+OFFSET wrong. */
	if (site->kind == SITE_RETURN_PROBE)
		lowering->fetcher->needs_own_pc = true;
	else if (image->kind != IMAGE_MODULE || is_same_section(image, address, site->address))
		return expr_offset(arena, expr_leaf(arena, EXPR_REGISTER, PC_REGISTER),
		                   (int64_t)(address - pc));
	return NULL;
}

static const char *register_fetch(struct lowering *lowering, int64_t number)
{
	const struct arch *arch = lowering->image->arch;

	if (number == PC_REGISTER)
		return format("%%%s", arch->pc);
	if (lowering->site->kind == SITE_RETURN_PROBE && number == convention_result_register(arch))
		return "$retval";
	const char *name = arch_register(arch, (uint64_t)number);

	return name ? name
	            : refuse(lowering, arch_is_float_register(arch, (uint64_t)number)
	                                       ? LOSS_FLOAT
	                                       : LOSS_UNSUPPORTED);
}

static bool kernel_is_wider(const struct lowering *lowering)
{
	const struct arch *running = lowering->fetcher->target->is_live && lowering->word_bits < 64
	                                     ? arch_of_running_kernel()
	                                     : NULL;

	return running && running->word_size == 8;
}

static const char *load_fetch(struct lowering *lowering, const struct expr *address, bool is_user)
{
	struct function *function = lowering->site->function;
	const char *pointer = NULL;
	int64_t offset;

	address = slice_bits(function, address, 0, lowering->word_bits);
	if (address->op == EXPR_ADDRESS && lowering->image->kind != IMAGE_PROGRAM)
		return kernel_data_fetch(lowering->fetcher, lowering->image,
		                         (uint64_t)address->value, &lowering->loss);
	if (address->op == EXPR_ADDRESS &&
	    !(address = run_time_address(lowering, (uint64_t)address->value)))
		return NULL;
	if (address->op == EXPR_CONSTANT)
		return format("@%#" PRIx64,
		              zero_extend((uint64_t)address->value, lowering->word_bits));

	const struct expr *base =
	        slice_bits(function, expr_split(address, &offset), 0, lowering->word_bits);

	if (base->op == EXPR_REGISTER)
		pointer = register_fetch(lowering, base->value);
	else if (base->op == EXPR_LOAD && base->value * 8 == lowering->word_bits)
		pointer = kernel_is_wider(lowering) ? refuse(lowering, LOSS_NARROW_POINTER)
		                                    : load_fetch(lowering, base->left, false);
	offset = sign_extend((uint64_t)offset, lowering->word_bits);
	/* The kernel cuts an offset to 32 bits without a word. */
	if (!pointer || offset != (int32_t)offset)
		return NULL;
	return format("%c%s%" PRId64 "(%s)", offset < 0 ? '-' : '+', is_user ? "u" : "",
	              offset < 0 ? -offset : offset, pointer);
}

/* A constant must fit the kernel's word, from which it is zero-extended. */
static const char *constant_fetch(const struct lowering *lowering, uint64_t value, unsigned bits,
                                  bool is_signed)
{
	int64_t number = sign_extend(value, bits);

	value = zero_extend(value, bits);
	if (value != zero_extend(value, lowering->word_bits))
		return NULL;
	if (is_signed || value <= UINT16_MAX)
		return format("\\%" PRId64, is_signed ? number : (int64_t)value);
	return format("\\%#" PRIx64, value);
}

/* The one fetch that gives the expression's low `bits` bits, a whole size; or NULL. */
static const char *exact_fetch(struct lowering *lowering, const struct expr *expr, unsigned bits)
{
	const struct scalar *scalar = lowering->scalar;

	expr = slice_bits(lowering->site->function, expr, 0, bits);
	if (expr->op == EXPR_ADDRESS && !(expr = run_time_address(lowering, (uint64_t)expr->value)))
		return NULL;
	if (expr->op == EXPR_CONSTANT)
		return constant_fetch(lowering, (uint64_t)expr->value, bits,
		                      scalar->is_signed && bits == scalar->bits);
	if (expr->op == EXPR_REGISTER)
		return register_fetch(lowering, expr->value);
	if (expr->op == EXPR_LOAD && expr->value * 8 == bits)
		return load_fetch(lowering, expr->left, scalar->is_user);
	return NULL;
}

/* A register or a load as it stands; or, given `used`, that many bits of one that is shifted. */
static struct fetch operand_fetch(struct lowering *lowering, const struct expr *expr, unsigned used)
{
	bool is_shifted = used && expr->op == EXPR_SHIFT_RIGHT && expr->right->op == EXPR_CONSTANT;
	uint64_t shift = is_shifted ? (uint64_t)expr->right->value : 0;
	const struct expr *unit = is_shifted ? expr->left : expr;
	unsigned size = unit->op == EXPR_LOAD ? (unsigned)unit->value * 8 : lowering->word_bits;

	if ((unit->op != EXPR_LOAD && unit->op != EXPR_REGISTER) || !is_whole_size(size) ||
	    shift >= size || shift + used > size)
		return (struct fetch){0};
	return (struct fetch){exact_fetch(lowering, unit, size),
	                      used ? format("b%u@%" PRIu64 "/%u", used, shift, size)
	                           : format("x%u", size)};
}

static const struct expr *operand_leaf(struct lowering *lowering, struct fetch fetch)
{
	struct reading *reading = lowering->reading;
	unsigned i = 0;

	while (i < reading->operand_count && !(same(reading->operands[i].text, fetch.text) &&
	                                       same(reading->operands[i].type, fetch.type)))
		i++;
	if (!fetch.text || i == MAX_OPERANDS)
		return NULL;
	if (i == reading->operand_count) {
		reading->operands[reading->operand_count++] = fetch;
		reading->leaves[i] =
		        arena_copy(&lowering->fetcher->arena, &(struct expr){.op = EXPR_FIELD},
		                   sizeof(struct expr));
	}
	return reading->leaves[i];
}

static bool heeds_sign(enum expr_op op)
{
	return op == EXPR_DIVIDE || op == EXPR_MODULO ||
	       (op >= EXPR_SHIFT_RIGHT && op <= EXPR_GREATER_EQUAL);
}

/* A copy of the expression in which all that the kernel can fetch has become an operand. */
static const struct expr *recipe_of(struct lowering *lowering, const struct expr *expr,
                                    bool sign_matters)
{
	struct arena *arena = &lowering->fetcher->arena;
	struct expr node = *expr;

	if (expr->op == EXPR_ADDRESS)
		return (expr = run_time_address(lowering, (uint64_t)expr->value))
		               ? recipe_of(lowering, expr, sign_matters)
		               : NULL;
	if (expr->op == EXPR_REGISTER || expr->op == EXPR_LOAD) {
		struct fetch fetch = operand_fetch(lowering, expr, 0);
		const struct expr *leaf = operand_leaf(lowering, fetch);

		/* A 64-bit field is unsigned in a recipe, where what it stands for was not. */
		return leaf && sign_matters && same(fetch.type, "x64")
		               ? expr_unary(arena, EXPR_CAST, -64, leaf)
		               : leaf;
	}
	sign_matters = expr->op != EXPR_CAST && (sign_matters || heeds_sign(expr->op));
	if ((expr->left && !(node.left = recipe_of(lowering, expr->left, sign_matters))) ||
	    (expr->right && !(node.right = recipe_of(lowering, expr->right, sign_matters))))
		return NULL;
	return expr->op == EXPR_CAST ? expr_unary(arena, EXPR_CAST, expr->value, node.left)
	                             : arena_copy(arena, &node, sizeof(node));
}

static void read_number(struct lowering *lowering)
{
	const struct scalar *scalar = lowering->scalar;
	struct function *function = lowering->site->function;
	struct reading *reading = lowering->reading;
	unsigned used = scalar->used_bits;
	const struct expr *low_bits = slice_bits(function, scalar->expr, 0, used);
	const struct expr *value =
	        used < scalar->bits
	                ? expr_unary(&function->arena, EXPR_CAST,
	                             scalar->is_signed ? -(int)used : (int)used, low_bits)
	                : low_bits;
	struct fetch bitfield = {0};

	reading->whole = (struct fetch){
	        exact_fetch(lowering, value, scalar->bits),
	        scalar->type ? scalar->type : format("%c%u", scalar->letter, scalar->bits)};
	if (!reading->whole.text && !scalar->type)
		bitfield = operand_fetch(lowering, low_bits, used);
	/* The kernel's bitfields are unsigned. */
	if (bitfield.text && !scalar->is_signed)
		reading->whole = bitfield;
	if (scalar->bits > lowering->word_bits) {
		reading->low = (struct fetch){exact_fetch(lowering, value, 32), "x32"};
		reading->high = (struct fetch){
		        exact_fetch(lowering, slice_bits(function, value, 32, 32), 32), "x32"};
	}
	if (!scalar->type)
		reading->recipe = bitfield.text ? operand_leaf(lowering, bitfield)
		                                : recipe_of(lowering, low_bits, false);
}

void scalar_read(struct fetcher *fetcher, const struct site *site, const struct scalar *scalar,
                 struct reading *reading)
{
	struct image *image = site->function->image;
	struct lowering lowering = {
	        fetcher,           site, image, image->arch->word_size * 8U, .scalar = scalar,
	        .reading = reading};

	*reading = (struct reading){.loss = scalar->loss};
	if (scalar->loss)
		return;
	if (scalar->raw || !(HAS_DEBUG_SOURCE || CONFIG_VALUES))
		reading->whole = (struct fetch){scalar->raw, scalar->type};
	else
		read_number(&lowering);
	if (!reading->whole.text && !reading->recipe)
		reading->loss = lowering.loss ? lowering.loss : LOSS_UNSUPPORTED;
}

bool any_is_readable(const struct target_request *target, const struct site *site,
                     const struct scalars *scalars)
{
	struct fetcher fetcher = {.target = target};
	struct reading reading = {.loss = LOSS_OPTIMIZED_OUT};

	for_each (scalar, scalars)
		if (reading.loss)
			scalar_read(&fetcher, site, scalar, &reading);
	arena_release(&fetcher.arena);
	return !reading.loss;
}

bool variable_is_readable(const struct target_request *target, const struct site *site,
                          const struct variable *variable)
{
	enum {
		SCALARS_TRIED = 16
	};
	struct scalars scalars = {0};
	bool is_readable = variable_scalars(site, variable, SCALARS_TRIED, &scalars) &&
	                   any_is_readable(target, site, &scalars);

	vector_free(&scalars);
	return is_readable;
}
