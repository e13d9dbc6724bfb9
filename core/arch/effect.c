#include "core/arch/effect.h"

void effect_decode(const struct effect_rules *rules, const struct decoder *decoder,
                   const struct step *step, const uint8_t *bytes, struct effect *effect)
{
	*effect = (struct effect){
	        .segment = REGISTER_NONE,
	        .base = REGISTER_NONE,
	        .index = REGISTER_NONE,
	        .factor = REGISTER_NONE,
	        .accumulator = REGISTER_NONE,
	        .repeats = REGISTER_NONE,
	};
	rules->decode(decoder, step, bytes, effect);
}

static uint32_t register_bit(unsigned number)
{
	return number < GENERAL_REGISTERS ? 1U << number : 0;
}

uint32_t effect_writes(const struct effect *effect)
{
	uint32_t writes = effect->clobbers;

	if (effect->advance)
		writes |= register_bit(effect->base);
	if (effect->kind != EFFECT_STORE)
		for (unsigned i = 0; i < effect->count; i++)
			writes |= register_bit(effect->moved[i]);
	return writes;
}

/* Each has dozens of callers, and compilers underrate what inlining them costs. */
#define SHARED __attribute__((noinline))

SHARED void effect_clobber(struct effect *effect, unsigned number)
{
	effect->clobbers |= register_bit(number);
}

SHARED void effect_move(struct effect *effect, unsigned number)
{
	effect->moved[effect->count++] = (uint8_t)number;
}

SHARED void effect_sum(struct effect *effect, unsigned target, unsigned base, int32_t offset)
{
	effect->kind = EFFECT_SUM;
	effect->base = (uint8_t)base;
	effect->offset = offset;
	effect_move(effect, target);
}

SHARED void effect_index(struct effect *effect, unsigned index, int32_t scale)
{
	effect->index = (uint8_t)index;
	effect->scale = scale;
}

SHARED void effect_access(struct effect *effect, bool is_load, unsigned size, unsigned base,
                          int32_t offset)
{
	effect->kind = is_load ? EFFECT_LOAD : EFFECT_STORE;
	effect->size = (uint16_t)size;
	effect->base = (uint8_t)base;
	effect->offset = offset;
}

SHARED void effect_shift(struct effect *effect, unsigned target, unsigned index, unsigned shift)
{
	effect_sum(effect, target, REGISTER_NONE, 0);
	effect->index = (uint8_t)index;
	effect->scale = (int64_t)((uint64_t)1 << shift);
}

SHARED void effect_product(struct effect *effect, unsigned target, unsigned base, unsigned index,
                           unsigned factor)
{
	effect_sum(effect, target, base, 0);
	effect_index(effect, index, 1);
	effect->factor = (uint8_t)factor;
}

SHARED void effect_constant(struct effect *effect, unsigned target, unsigned base, uint64_t value)
{
	effect_sum(effect, target, base, 0);
	effect->offset = (int64_t)value;
}
