/* The effects of A64 instructions. */
#include "core/arch/effect.h"

/* The register whose number starts at bit `low`, in a place where 31 means zero and not sp. */
static unsigned general(uint32_t word, unsigned low)
{
	unsigned number = bits(word, low + 4, low);

	return number == 31 ? REGISTER_NONE : number;
}

static bool is_vector(uint32_t word)
{
	return bits(word, 26, 26);
}

static void move_data(struct effect *effect, uint32_t word, unsigned low)
{
	effect_move(effect, is_vector(word) ? REGISTER_NONE : general(word, low));
}

/* In pairs and single transfers alike, mode 1 advances the base after and mode 3 before. */
static void advance(struct effect *effect, unsigned mode)
{
	if (mode & 1)
		effect->advance = (int16_t)effect->offset;
	if (mode == 1)
		effect->offset = 0;
}

static void single_transfer(struct effect *effect, uint32_t word)
{
	unsigned operation = bits(word, 23, 22);

	if (is_vector(word) && operation >= 2)
		effect->size = 16;
	else if (operation >= 2) /* ldrsb, ldrsh, ldrsw */
		effect->kind = EFFECT_LOAD;
	if (bits(word, 24, 24)) {
		effect->offset = (int32_t)(bits(word, 21, 10) * effect->size);
	} else if (bits(word, 21, 21)) {
		effect_index(effect, general(word, 16), bits(word, 12, 12) ? effect->size : 1);
	} else {
		effect->offset = signed_bits(word, 20, 12);
		advance(effect, bits(word, 11, 10));
	}
}

static void pair(struct effect *effect, uint32_t word)
{
	int32_t size = 4 << (is_vector(word) ? bits(word, 31, 30) : bits(word, 31, 31));

	effect->size = (uint16_t)(2 * size);
	effect->offset = (int32_t)(signed_bits(word, 21, 15) * size);
	move_data(effect, word, 10);
	advance(effect, bits(word, 24, 23));
}

/* Also acquiring loads, releasing stores, and compare-and-swap. */
static void exclusive(struct effect *effect, uint32_t word)
{
	bool is_ordered = bits(word, 23, 23);
	unsigned status = general(word, 16);

	if (bits(word, 21, 21) && (is_ordered || effect->size < 4)) {
		effect->kind = EFFECT_UPDATE;
		effect->count = 0;
		effect_clobber(effect, status);
		if (!is_ordered) { /* casp */
			effect->size *= 8;
			effect_clobber(effect, status + 1);
		}
		return;
	}
	if (bits(word, 21, 21)) {
		effect->size *= 2;
		move_data(effect, word, 10);
	}
	if (effect->kind == EFFECT_STORE && !is_ordered)
		effect_clobber(effect, status);
}

static void move_wide(struct effect *effect, uint32_t word, unsigned target)
{
	unsigned shift = 16 * bits(word, 22, 21);
	uint64_t value = (uint64_t)bits(word, 20, 5) << shift;

	if (bits(word, 29, 29)) { /* movk */
		effect_sum(effect, target, target, (int32_t)bits(word, 20, 5));
		effect->kind = EFFECT_INSERT;
		effect->shift = (uint8_t)shift;
	} else {
		effect_constant(effect, target, REGISTER_NONE, bits(word, 30, 30) ? value : ~value);
	}
}

/* Of the bitfield moves, those that make an index: lsl, sbfiz, ubfiz and sxtw. */
static void bitfield(struct effect *effect, uint32_t word, unsigned target, unsigned first)
{
	unsigned rotation = bits(word, 21, 16), top = bits(word, 15, 10);
	unsigned width = 32U << bits(word, 31, 31);

	if (top < rotation || (!rotation && top == 31)) {
		effect_shift(effect, target, first, (width - rotation) & (width - 1));
		effect->is_narrow |= !rotation;
	} else {
		effect_clobber(effect, target);
	}
}

static void add(struct effect *effect, uint32_t word)
{
	int32_t sign = bits(word, 30, 30) ? -1 : 1;
	bool is_shifted = bits(word, 27, 27) && !bits(word, 21, 21);
	/* Only the forms with a constant or an extension can name sp. */
	unsigned target = is_shifted || bits(word, 29, 29) ? general(word, 0) : bits(word, 4, 0);

	effect_sum(effect, target, is_shifted ? general(word, 5) : bits(word, 9, 5), 0);
	if (!bits(word, 27, 27))
		effect->offset =
		        (int32_t)(sign * (int32_t)(bits(word, 21, 10) << 12 * bits(word, 22, 22)));
	else if (bits(word, 23, 22) || (is_shifted && bits(word, 15, 14)))
		effect_index(effect, REGISTER_UNKNOWN, 1);
	else
		effect_index(effect, general(word, 16),
		             sign * (1 << bits(word, is_shifted ? 13 : 12, 10)));
}

enum form {
	NOTHING,
	LITERAL,
	EXCLUSIVE,
	PAIR,
	ATOMIC,
	TRANSFER,
	OTHER_TRANSFER,
	ADDRESS,
	READS_THREAD,
	READS_PER_CPU,
	SYSTEM_CALL,
	SETS_TARGET,
	SETS_TARGET_OR_SP,
	/* From here on, bit 31 tells 64 bits from 32. */
	ADD,
	MOVE_WIDE,
	BITFIELD,
	MOVE,
	SELECT,
	MULTIPLY,
};

static const struct pattern forms[] = {
        {0xff000000, 0xd8000000, NOTHING}, /* prfm */
        {0x3b000000, 0x18000000, LITERAL},
        {0x3f000000, 0x08000000, EXCLUSIVE},
        {0x3a000000, 0x28000000, PAIR},
        {0x3f200c00, 0x38200000, ATOMIC},
        {0x3b200400, 0x38200400, OTHER_TRANSFER}, /* ldraa */
        {0xfec00000, 0xf8800000, NOTHING},        /* prfm */
        {0x3a000000, 0x38000000, TRANSFER},
        {0x0a000000, 0x08000000, OTHER_TRANSFER},
        {0x1f000000, 0x10000000, ADDRESS},
        {0x1f800000, 0x11000000, ADD},
        {0x1f000000, 0x0b000000, ADD},
        {0x1f800000, 0x12800000, MOVE_WIDE},
        {0x3f800000, 0x13000000, BITFIELD},
        {0x7f800000, 0x12000000, SETS_TARGET_OR_SP}, /* and */
        {0x7fe0ffe0, 0x2a0003e0, MOVE},
        {0x7fe00c00, 0x1a800000, SELECT},
        {0x7f600000, 0x1b200000, MULTIPLY},
        {0x7fe00000, 0x1b000000, MULTIPLY},
        {0x1fe00000, 0x1a400000, NOTHING},       /* ccmp */
        {0xffffffe0, 0xd5384100, READS_THREAD},  /* sp_el0 */
        {0xffffffe0, 0xd53bd040, READS_THREAD},  /* tpidr_el0 */
        {0xffffffe0, 0xd538d080, READS_PER_CPU}, /* tpidr_el1 */
        {0xffe00000, 0xd5200000, SETS_TARGET},   /* mrs, sysl */
        {0xffe00000, 0xd4000000, SYSTEM_CALL},
        {0x1c000000, 0x14000000, NOTHING},     /* branches, hints */
        {0x5f26fc00, 0x1e220000, NOTHING},     /* scvtf, ucvtf */
        {0x5f27fc00, 0x1e270000, NOTHING},     /* fmov from a general register */
        {0x5f20fc00, 0x1e200000, SETS_TARGET}, /* the conversions that go the other way */
        {0x5f200000, 0x1e000000, SETS_TARGET},
        {0xbfe0ec00, 0x0e002c00, SETS_TARGET}, /* smov, umov */
        {0x0e000000, 0x0e000000, NOTHING},     /* the rest of floating point and SIMD */
        {0, 0, SETS_TARGET},
};

/* Starts from the direction, size and registers as most forms have them, and amends those. */
static void memory_effect(struct effect *effect, enum form form, uint32_t word, uint64_t address)
{
	effect_access(effect, bits(word, 22, 22), 1U << bits(word, 31, 30), bits(word, 9, 5), 0);
	move_data(effect, word, 0);
	if (form == LITERAL) {
		effect->kind = EFFECT_LOAD;
		effect->size = (uint16_t)(4 << (is_vector(word) ? bits(word, 31, 30)
		                                                : bits(word, 30, 30)));
		effect->base = REGISTER_IMAGE;
		effect->offset = (int64_t)(address + (uint64_t)(signed_bits(word, 23, 5) * 4));
	} else if (form == EXCLUSIVE) {
		exclusive(effect, word);
	} else if (form == PAIR) {
		pair(effect, word);
	} else if (form == ATOMIC) {
		effect->kind = bits(word, 15, 12) == 12 ? EFFECT_LOAD : EFFECT_UPDATE; /* ldapr */
	} else {
		single_transfer(effect, word);
	}
}

static void other_transfer(struct effect *effect, uint32_t word)
{
	effect->kind = EFFECT_OPAQUE;
	if (!is_vector(word))
		effect->clobbers = 1U << bits(word, 4, 0) | 1U << bits(word, 20, 16);
	if (!is_vector(word) || bits(word, 23, 23))
		effect_clobber(effect, bits(word, 9, 5));
}

static uint64_t relative_address(uint32_t word, uint64_t address)
{
	uint64_t offset = (uint64_t)signed_bits(word, 23, 5) << 2 | bits(word, 30, 29);

	return bits(word, 31, 31) ? ((address >> 12) + offset) << 12 : address + offset;
}

static void decode_effect(const struct decoder *decoder, const struct step *step,
                          const uint8_t *bytes, struct effect *effect)
{
	uint32_t word = (uint32_t)load_integer(bytes, 4, false);
	enum form form = pattern_find(forms, word);
	unsigned target = general(word, 0), first = general(word, 5), second = general(word, 16);

	(void)decoder;
	effect->is_narrow = form >= ADD && !bits(word, 31, 31);
	switch (form) {
	case NOTHING:
		break;
	case OTHER_TRANSFER:
		other_transfer(effect, word);
		break;
	case ADDRESS:
		effect_constant(effect, target, REGISTER_IMAGE,
		                relative_address(word, step->address));
		break;
	case READS_THREAD:
	case READS_PER_CPU:
		effect_sum(effect, target,
		           form == READS_THREAD ? REGISTER_THREAD : REGISTER_PER_CPU, 0);
		break;
	case SYSTEM_CALL:
		effect->clobbers = 0xf; /* firmware answers in x0 to x3 */
		break;
	case SETS_TARGET:
	case SETS_TARGET_OR_SP:
		effect_clobber(effect, form == SETS_TARGET ? target : bits(word, 4, 0));
		break;
	case ADD:
		add(effect, word);
		break;
	case MOVE_WIDE:
		move_wide(effect, word, target);
		break;
	case BITFIELD:
		bitfield(effect, word, target, first);
		break;
	case MOVE:
	case SELECT:
		effect_sum(effect, target, second, 0);
		if (form == SELECT) {
			effect->kind = EFFECT_CHOICE;
			effect_index(effect, first, 1);
		}
		break;
	case MULTIPLY:
		effect_product(effect, target, general(word, 10), first, second);
		if (bits(word, 15, 15))
			effect->scale = -1;
		break;
	default:
		memory_effect(effect, form, word, step->address);
	}
}

const struct effect_rules arm64_effects = {
        .decode = decode_effect,
        .preserved = 0xbff80000, /* x19-x29, sp */
        .returned = 0x400000ff,  /* x0-x7, lr */
};
