#include "core/arch/effect.h"

#include <elf.h>

static const struct effect_rules all_rules[] = {
        {EM_ARM, 4, 0, 0, 14, 0x2ff0, arm_effect},               /* r4-r11, sp */
        {EM_AARCH64, 8, 0, 0, 30, 0xbff80000, arm64_effect},     /* x19-x29, sp */
        {EM_RISCV, 8, 10, 10, 1, 0x0ffc031c, riscv_effect},      /* sp, gp, tp, s0-s11 */
        {EM_RISCV, 4, 10, 10, 1, 0x0ffc031c, riscv_effect},      /* the same */
        {EM_X86_64, 8, 5, 0, REGISTER_NONE, 0xf0c8, x86_effect}, /* bx, bp, sp, r12-r15 */
};

const struct effect_rules *effect_rules_of(const struct arch *arch)
{
	for (const struct effect_rules *rules = all_rules; rules < all_rules + COUNT_OF(all_rules);
	     rules++)
		if (rules->machine == arch->machine && rules->word_size == arch->word_size)
			return rules;
	return NULL;
}

void effect_decode(const struct effect_rules *rules, const struct decoder *decoder,
                   const struct step *step, const uint8_t *bytes, struct effect *effect)
{
	*effect = (struct effect){
	        .segment = REGISTER_NONE,
	        .base = REGISTER_NONE,
	        .index = REGISTER_NONE,
	        .factor = REGISTER_NONE,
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

void effect_clobber(struct effect *effect, unsigned number)
{
	effect->clobbers |= register_bit(number);
}

void effect_move(struct effect *effect, unsigned number)
{
	effect->moved[effect->count++] = (uint8_t)number;
}

void effect_sum(struct effect *effect, unsigned target, unsigned base, int64_t offset)
{
	effect->kind = EFFECT_SUM;
	effect->base = (uint8_t)base;
	effect->offset = offset;
	effect_move(effect, target);
}

void effect_index(struct effect *effect, unsigned index, int64_t scale)
{
	effect->index = (uint8_t)index;
	effect->scale = scale;
}

void effect_access(struct effect *effect, bool is_load, unsigned size, unsigned base,
                   int64_t offset)
{
	effect->kind = is_load ? EFFECT_LOAD : EFFECT_STORE;
	effect->size = (uint16_t)size;
	effect->base = (uint8_t)base;
	effect->offset = offset;
}
