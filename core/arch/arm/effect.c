/* The effects of ARM instructions, and what Thumb's have in common with them. */
#include "core/arch/arm/effect.h"

static void negate(struct effect *effect)
{
	effect->offset = -effect->offset;
	effect->scale = -effect->scale;
}

void arm_operate(struct effect *effect, enum arm_operation operation, unsigned target,
                 unsigned first)
{
	if (operation == ARM_REVERSE_SUBTRACT && first == effect->index) {
		effect->scale--; /* how compilers multiply by 3, 7, 15... */
		operation = ARM_MOVE;
	}
	if (operation == ARM_OTHER || operation == ARM_REVERSE_SUBTRACT) {
		effect_clobber(effect, target);
		return;
	}
	if (operation == ARM_SUBTRACT || operation == ARM_MOVE_NOT)
		negate(effect);
	effect_sum(effect, target, operation >= ARM_MOVE ? REGISTER_NONE : first,
	           (int32_t)(effect->offset - (operation == ARM_MOVE_NOT)));
}

void arm_move_half(struct effect *effect, bool is_high, unsigned target, uint32_t half)
{
	effect_sum(effect, target, is_high ? target : REGISTER_NONE, (int32_t)half);
	if (is_high) {
		effect->kind = EFFECT_INSERT;
		effect->shift = 16;
	}
}

void arm_addressing(struct effect *effect, unsigned mode)
{
	if (!(mode & ARM_UPWARDS))
		negate(effect);
	if (mode & ARM_WRITES_BACK) {
		effect->advance = (int16_t)effect->offset;
		if (effect->index != REGISTER_NONE)
			effect_clobber(effect, effect->base);
	}
	if (!(mode & ARM_BEFORE)) {
		effect->offset = 0;
		effect->index = REGISTER_NONE;
	}
}

/* ldm, stm and their floating-point kin. */
static void block(struct effect *effect, uint32_t word, unsigned size)
{
	unsigned mode = arm_mode(word);
	int span = mode & ARM_UPWARDS ? (int)size : -(int)size;
	bool skips_a_word = !(mode & ARM_BEFORE) == !(mode & ARM_UPWARDS);

	effect_access(effect, bits(word, 20, 20), size, bits(word, 19, 16),
	              (span < 0 ? span : 0) + (skips_a_word ? 4 : 0));
	if (mode & ARM_WRITES_BACK)
		effect->advance = (int16_t)span;
}

void arm_multiple(struct effect *effect, uint32_t word)
{
	for (unsigned number = 0; number <= ARM_PC; number++)
		if (word >> number & 1)
			effect_move(effect, number);
	block(effect, word, 4U * effect->count);
}

void arm_coprocessor(struct effect *effect, uint32_t word)
{
	enum {
		READ_TPIDRURO = 0x0e1d0f70,
		READ_TPIDRPRW = 0x0e1d0f90,
	};
	unsigned target = bits(word, 15, 12);
	uint32_t operation = word & 0x0fff0fff;

	if (operation == READ_TPIDRURO || operation == READ_TPIDRPRW) {
		effect_sum(effect, target,
		           operation == READ_TPIDRURO ? REGISTER_THREAD : REGISTER_PER_CPU, 0);
	} else if (bits(word, 25, 25)) {
		if ((word & 0x01100010) == 0x00100010) /* mrc */
			effect_clobber(effect, target);
	} else if (!arm_mode(word)) {
		if (bits(word, 20, 20)) /* mrrc */
			effect->clobbers = 1U << target | 1U << bits(word, 19, 16);
	} else if ((arm_mode(word) | ARM_UPWARDS) == (ARM_BEFORE | ARM_UPWARDS)) { /* vldr, vstr */
		effect_access(effect, bits(word, 20, 20), 4U << bits(word, 8, 8),
		              bits(word, 19, 16), (int32_t)bits(word, 7, 0) * 4);
		arm_addressing(effect, arm_mode(word));
	} else {
		block(effect, word, 4 * bits(word, 7, 0));
	}
}

/* False for a shift other than to the left by a constant. */
static bool shifted_register(struct effect *effect, uint32_t word)
{
	effect_index(effect, bits(word, 3, 0), (int32_t)(1U << bits(word, 11, 7)));
	return !bits(word, 6, 4);
}

static void data_processing(struct effect *effect, uint32_t word)
{
	static const uint8_t operations[16] = {
	        [2] = ARM_SUBTRACT, [3] = ARM_REVERSE_SUBTRACT, [4] = ARM_ADD,
	        [13] = ARM_MOVE,    [15] = ARM_MOVE_NOT,
	};
	enum arm_operation operation = operations[bits(word, 24, 21)];

	if (bits(word, 25, 25))
		effect->offset = arm_constant(word);
	else if (!shifted_register(effect, word))
		operation = ARM_OTHER;
	arm_operate(effect, operation, bits(word, 15, 12), bits(word, 19, 16));
}

static void single_transfer(struct effect *effect, uint32_t word)
{
	unsigned target = bits(word, 15, 12), mode = arm_mode(word);

	effect_access(effect, bits(word, 20, 20), 4, bits(word, 19, 16), 0);
	effect_move(effect, target);
	if (bits(word, 26, 26)) {
		if (bits(word, 22, 22))
			effect->size = 1;
		if (!bits(word, 25, 25))
			effect->offset = bits(word, 11, 0);
		else if (!shifted_register(effect, word))
			effect_index(effect, REGISTER_UNKNOWN, 1);
	} else {
		if (effect->kind == EFFECT_STORE && bits(word, 6, 6)) { /* ldrd, strd */
			effect->kind = bits(word, 5, 5) ? EFFECT_STORE : EFFECT_LOAD;
			effect->size = 8;
			effect_move(effect, target + 1);
		} else {
			effect->size = bits(word, 5, 5) ? 2 : 1;
		}
		if (bits(word, 22, 22))
			effect->offset = bits(word, 11, 8) << 4 | bits(word, 3, 0);
		else
			effect_index(effect, bits(word, 3, 0), 1);
	}
	arm_addressing(effect, mode & ARM_BEFORE ? mode : mode | ARM_WRITES_BACK);
}

static void exclusive(struct effect *effect, uint32_t word)
{
	static const uint8_t sizes[] = {4, 8, 1, 2};
	unsigned size = sizes[bits(word, 22, 21)], target = bits(word, 15, 12);

	effect_access(effect, bits(word, 20, 20), size, bits(word, 19, 16), 0);
	if (effect->kind == EFFECT_LOAD && size < 8)
		effect_move(effect, target);
	else /* a status, or a pair */
		effect->clobbers = (effect->kind == EFFECT_LOAD ? 3U : 1U) << target;
}

enum form {
	NOTHING,
	VECTOR_TRANSFER,
	MULTIPLY,
	EXCLUSIVE,
	TRANSFER,
	MOVE_HALF,
	DATA,
	MULTIPLE,
	COPROCESSOR,
	SYSTEM_CALL,
	SETS_ONE, /* the register in bits 15 to 12 */
	SETS_TWO, /* that, and the one in bits 19 to 16 */
};

static const struct pattern forms[] = {
        {0xff100000, 0xf4000000, VECTOR_TRANSFER},
        {0xf0000000, 0xf0000000, NOTHING},
        {0x0fc000f0, 0x00000090, MULTIPLY},
        {0x0f8000f0, 0x01800090, EXCLUSIVE},
        {0x0e0000f0, 0x00000090, SETS_TWO}, /* long multiplies, swp */
        {0x0e000090, 0x00000090, TRANSFER},
        {0x0fb00000, 0x03000000, MOVE_HALF},
        {0x0f900080, 0x01000080, SETS_TWO}, /* halfword multiplies */
        {0x0d900000, 0x01000000, SETS_ONE}, /* mrs, clz; others have the pc's number there */
        {0x0d900000, 0x01100000, NOTHING},  /* comparisons */
        {0x0c000000, 0x00000000, DATA},
        {0x0ff000f0, 0x07f000f0, NOTHING},  /* udf, which a kernel's WARN resumes from */
        {0x0f800010, 0x07000010, SETS_TWO}, /* signed multiplies, divisions */
        {0x0ff00010, 0x07800010, SETS_TWO}, /* usad8 */
        {0x0e000010, 0x06000010, SETS_ONE},
        {0x0c000000, 0x04000000, TRANSFER},
        {0x0e000000, 0x08000000, MULTIPLE},
        {0x0f000000, 0x0f000000, SYSTEM_CALL},
        {0x0c000000, 0x0c000000, COPROCESSOR},
        {0, 0, NOTHING},
};

static void word_effect(struct effect *effect, uint32_t word)
{
	unsigned high = bits(word, 19, 16), low = bits(word, 15, 12);

	switch (pattern_find(forms, word)) {
	case VECTOR_TRANSFER:
		effect->kind = EFFECT_OPAQUE;
		effect_clobber(effect, high);
		break;
	case MULTIPLY:
		effect_product(effect, high, bits(word, 21, 21) ? low : REGISTER_NONE,
		               bits(word, 3, 0), bits(word, 11, 8));
		break;
	case EXCLUSIVE:
		exclusive(effect, word);
		break;
	case TRANSFER:
		single_transfer(effect, word);
		break;
	case MOVE_HALF:
		arm_move_half(effect, bits(word, 22, 22), low, high << 12 | bits(word, 11, 0));
		break;
	case DATA:
		data_processing(effect, word);
		break;
	case MULTIPLE:
		arm_multiple(effect, word);
		break;
	case COPROCESSOR:
		arm_coprocessor(effect, word);
		break;
	case SYSTEM_CALL:
		effect_clobber(effect, 0);
		break;
	case SETS_TWO:
		effect_clobber(effect, high);
		/* fall through */
	case SETS_ONE:
		effect_clobber(effect, low);
		break;
	default:
		break;
	}
}

static void decode_effect(const struct decoder *decoder, const struct step *step,
                          const uint8_t *bytes, struct effect *effect)
{
	uint32_t pc = arm_pc(decoder, step);

	(void)bytes;
	if (!decoder->is_thumb)
		word_effect(effect, decoder->previous);
	else if (step->length == 2)
		thumb_narrow_effect(effect, decoder->previous);
	else
		thumb_wide_effect(effect, decoder->previous);
	if (decoder->condition < CONDITION_ALWAYS)
		effect->condition = CONDITION_FIRST + decoder->condition;

	if (effect->base == ARM_PC) {
		effect->base = REGISTER_IMAGE;
		effect->offset += pc & ~3U;
	} else if (effect->index == ARM_PC) { /* as an operand, Thumb does not round it */
		effect->index = REGISTER_IMAGE;
		effect->offset += pc;
	}
}

const struct effect_rules arm_effects = {
        .decode = decode_effect,
        .preserved = 0x2ff0, /* r4-r11, sp */
        .returned = 0x400f,  /* r0-r3, lr */
        .warns_by_call = true,
};
