#include "core/elf/relocation_kinds.h"

#include <elf.h>

enum field {
	DATA_6,
	DATA_8,
	DATA_16,
	DATA_31,
	DATA_32,
	DATA_64,
	ARM_BRANCH,
	ARM_MOVE,
	THUMB_BRANCH,
	THUMB_CONDITIONAL,
	THUMB_MOVE,
	A64_BRANCH_26,
	A64_BRANCH_19,
	A64_BRANCH_14,
	A64_ADR,
	A64_ADRP,
	A64_LOW_8,
	A64_LOW_16,
	A64_LOW_32,
	A64_LOW_64,
	A64_LOW_128,
	RISCV_BRANCH,
	RISCV_JUMP,
	RISCV_SHORT_BRANCH,
	RISCV_SHORT_JUMP,
	RISCV_LOAD,
	RISCV_STORE,
	RISCV_UPPER,
	RISCV_CALL,
	DATA_ULEB128,
};

/* `width` bits, from bit `from` of the value, lie at bit `to` of the field's word. */
struct run {
	uint8_t from, width, to;
};

static const struct layout {
	uint8_t size;
	struct run runs[8]; /* from the value's low bits up */
} layouts[] = {
        [DATA_6] = {1, {{0, 6, 0}}},
        [DATA_8] = {1, {{0, 8, 0}}},
        [DATA_16] = {2, {{0, 16, 0}}},
        [DATA_31] = {4, {{0, 31, 0}}},
        [DATA_32] = {4, {{0, 32, 0}}},
        [DATA_64] = {8, {{0, 64, 0}}},
        [ARM_BRANCH] = {4, {{2, 24, 0}}},
        [ARM_MOVE] = {4, {{0, 12, 0}, {12, 4, 16}}},
        [THUMB_BRANCH] = {4, {{1, 11, 0}, {12, 10, 16}, {22, 1, 11}, {23, 1, 13}, {24, 1, 26}}},
        [THUMB_CONDITIONAL] = {4, {{1, 11, 0}, {12, 6, 16}, {18, 1, 13}, {19, 1, 11}, {20, 1, 26}}},
        [THUMB_MOVE] = {4, {{0, 8, 0}, {8, 3, 12}, {11, 1, 26}, {12, 4, 16}}},
        [A64_BRANCH_26] = {4, {{2, 26, 0}}},
        [A64_BRANCH_19] = {4, {{2, 19, 5}}},
        [A64_BRANCH_14] = {4, {{2, 14, 5}}},
        [A64_ADR] = {4, {{0, 2, 29}, {2, 19, 5}}},
        [A64_ADRP] = {4, {{12, 2, 29}, {14, 19, 5}}},
        [A64_LOW_8] = {4, {{0, 12, 10}}},
        [A64_LOW_16] = {4, {{1, 11, 10}}},
        [A64_LOW_32] = {4, {{2, 10, 10}}},
        [A64_LOW_64] = {4, {{3, 9, 10}}},
        [A64_LOW_128] = {4, {{4, 8, 10}}},
        [RISCV_BRANCH] = {4, {{1, 4, 8}, {5, 6, 25}, {11, 1, 7}, {12, 1, 31}}},
        [RISCV_JUMP] = {4, {{1, 10, 21}, {11, 1, 20}, {12, 8, 12}, {20, 1, 31}}},
        [RISCV_SHORT_BRANCH] = {2, {{1, 2, 3}, {3, 2, 10}, {5, 1, 2}, {6, 2, 5}, {8, 1, 12}}},
        [RISCV_SHORT_JUMP] = {2,
                              {{1, 3, 3},
                               {4, 1, 11},
                               {5, 1, 2},
                               {6, 1, 7},
                               {7, 1, 6},
                               {8, 2, 9},
                               {10, 1, 8},
                               {11, 1, 12}}},
        [RISCV_LOAD] = {4, {{0, 12, 20}}},
        [RISCV_STORE] = {4, {{0, 5, 7}, {5, 7, 25}}},
        [RISCV_UPPER] = {4, {{12, 20, 12}}},
        [RISCV_CALL] = {8, {{0, 12, 52}, {12, 20, 12}}}, /* auipc and jalr */
};

/* Newer than some C libraries' headers, or spelt differently among them. */
enum {
	ARM_THM_CALL = 10,
	RISCV_32_PCREL = 57,
	RISCV_PLT32 = 59,
	RISCV_SET_ULEB128 = 60,
	RISCV_SUB_ULEB128 = 61,
	AARCH64_TLS_DTPREL64 = 1029,
};

/* Type 0 means nothing on every architecture, and ends each table. */
static const struct relocation_kind arm_kinds[] = {
        {R_ARM_ABS32, FORMULA_TARGET, DATA_32},
        {R_ARM_TARGET1, FORMULA_TARGET, DATA_32},
        {R_ARM_TLS_LDO32, FORMULA_TARGET, DATA_32},
        {R_ARM_REL32, FORMULA_DISTANCE, DATA_32},
        {R_ARM_PREL31, FORMULA_DISTANCE, DATA_31},
        {R_ARM_PC24, FORMULA_DISTANCE, ARM_BRANCH},
        {R_ARM_CALL, FORMULA_DISTANCE, ARM_BRANCH},
        {R_ARM_JUMP24, FORMULA_DISTANCE, ARM_BRANCH},
        {R_ARM_MOVW_ABS_NC, FORMULA_TARGET, ARM_MOVE},
        {R_ARM_MOVT_ABS, FORMULA_HIGH_HALF, ARM_MOVE},
        {ARM_THM_CALL, FORMULA_DISTANCE, THUMB_BRANCH},
        {R_ARM_THM_JUMP24, FORMULA_DISTANCE, THUMB_BRANCH},
        {R_ARM_THM_JUMP19, FORMULA_DISTANCE, THUMB_CONDITIONAL},
        {R_ARM_THM_MOVW_ABS_NC, FORMULA_TARGET, THUMB_MOVE},
        {R_ARM_THM_MOVT_ABS, FORMULA_HIGH_HALF, THUMB_MOVE},
        {0},
};

static const struct relocation_kind arm64_kinds[] = {
        {R_AARCH64_ABS32, FORMULA_TARGET, DATA_32},
        {R_AARCH64_ABS64, FORMULA_TARGET, DATA_64},
        {AARCH64_TLS_DTPREL64, FORMULA_TARGET, DATA_64},
        {R_AARCH64_RELATIVE, FORMULA_LOADED, DATA_64},
        {R_AARCH64_PREL32, FORMULA_DISTANCE, DATA_32},
        {R_AARCH64_PREL64, FORMULA_DISTANCE, DATA_64},
        {R_AARCH64_CALL26, FORMULA_DISTANCE, A64_BRANCH_26},
        {R_AARCH64_JUMP26, FORMULA_DISTANCE, A64_BRANCH_26},
        {R_AARCH64_CONDBR19, FORMULA_DISTANCE, A64_BRANCH_19},
        {R_AARCH64_LD_PREL_LO19, FORMULA_DISTANCE, A64_BRANCH_19},
        {R_AARCH64_TSTBR14, FORMULA_DISTANCE, A64_BRANCH_14},
        {R_AARCH64_ADR_PREL_LO21, FORMULA_DISTANCE, A64_ADR},
        {R_AARCH64_ADR_PREL_PG_HI21, FORMULA_PAGES, A64_ADRP},
        {R_AARCH64_ADD_ABS_LO12_NC, FORMULA_TARGET, A64_LOW_8},
        {R_AARCH64_LDST8_ABS_LO12_NC, FORMULA_TARGET, A64_LOW_8},
        {R_AARCH64_LDST16_ABS_LO12_NC, FORMULA_TARGET, A64_LOW_16},
        {R_AARCH64_LDST32_ABS_LO12_NC, FORMULA_TARGET, A64_LOW_32},
        {R_AARCH64_LDST64_ABS_LO12_NC, FORMULA_TARGET, A64_LOW_64},
        {R_AARCH64_LDST128_ABS_LO12_NC, FORMULA_TARGET, A64_LOW_128},
        {0},
};

static const struct relocation_kind riscv_kinds[] = {
        {R_RISCV_32, FORMULA_TARGET, DATA_32},
        {R_RISCV_64, FORMULA_TARGET, DATA_64},
        {R_RISCV_ADD8, FORMULA_ADD, DATA_8},
        {R_RISCV_ADD16, FORMULA_ADD, DATA_16},
        {R_RISCV_ADD32, FORMULA_ADD, DATA_32},
        {R_RISCV_ADD64, FORMULA_ADD, DATA_64},
        {R_RISCV_SUB6, FORMULA_SUBTRACT, DATA_6},
        {R_RISCV_SUB8, FORMULA_SUBTRACT, DATA_8},
        {R_RISCV_SUB16, FORMULA_SUBTRACT, DATA_16},
        {R_RISCV_SUB32, FORMULA_SUBTRACT, DATA_32},
        {R_RISCV_SUB64, FORMULA_SUBTRACT, DATA_64},
        {RISCV_SUB_ULEB128, FORMULA_SUBTRACT, DATA_ULEB128},
        {R_RISCV_SET6, FORMULA_TARGET, DATA_6},
        {R_RISCV_SET8, FORMULA_TARGET, DATA_8},
        {R_RISCV_SET16, FORMULA_TARGET, DATA_16},
        {R_RISCV_SET32, FORMULA_TARGET, DATA_32},
        {RISCV_SET_ULEB128, FORMULA_TARGET, DATA_ULEB128},
        {R_RISCV_TLS_DTPREL32, FORMULA_TARGET, DATA_32},
        {R_RISCV_TLS_DTPREL64, FORMULA_TARGET, DATA_64},
        {R_RISCV_RELATIVE, FORMULA_LOADED, DATA_64},
        {RISCV_32_PCREL, FORMULA_DISTANCE, DATA_32},
        {RISCV_PLT32, FORMULA_DISTANCE, DATA_32},
        {R_RISCV_BRANCH, FORMULA_DISTANCE, RISCV_BRANCH},
        {R_RISCV_JAL, FORMULA_DISTANCE, RISCV_JUMP},
        {R_RISCV_RVC_BRANCH, FORMULA_DISTANCE, RISCV_SHORT_BRANCH},
        {R_RISCV_RVC_JUMP, FORMULA_DISTANCE, RISCV_SHORT_JUMP},
        {R_RISCV_CALL, FORMULA_DISTANCE, RISCV_CALL},
        {R_RISCV_CALL_PLT, FORMULA_DISTANCE, RISCV_CALL},
        {R_RISCV_PCREL_HI20, FORMULA_DISTANCE, RISCV_UPPER},
        {R_RISCV_PCREL_LO12_I, FORMULA_PAIRED, RISCV_LOAD},
        {R_RISCV_PCREL_LO12_S, FORMULA_PAIRED, RISCV_STORE},
        {R_RISCV_HI20, FORMULA_TARGET, RISCV_UPPER},
        {R_RISCV_LO12_I, FORMULA_TARGET, RISCV_LOAD},
        {R_RISCV_LO12_S, FORMULA_TARGET, RISCV_STORE},
        {R_RISCV_RELAX, FORMULA_NONE, DATA_8},
        {0},
};

static const struct relocation_kind x86_64_kinds[] = {
        {R_X86_64_32, FORMULA_TARGET, DATA_32},       {R_X86_64_32S, FORMULA_TARGET, DATA_32},
        {R_X86_64_64, FORMULA_TARGET, DATA_64},       {R_X86_64_DTPOFF32, FORMULA_TARGET, DATA_32},
        {R_X86_64_DTPOFF64, FORMULA_TARGET, DATA_64}, {R_X86_64_RELATIVE, FORMULA_LOADED, DATA_64},
        {R_X86_64_PC32, FORMULA_DISTANCE, DATA_32},   {R_X86_64_PLT32, FORMULA_DISTANCE, DATA_32},
        {R_X86_64_PC64, FORMULA_DISTANCE, DATA_64},   {0},
};

static const struct relocation_kind i386_kinds[] = {
        {R_386_32, FORMULA_TARGET, DATA_32},
        {R_386_TLS_LDO_32, FORMULA_TARGET, DATA_32},
        {R_386_PC32, FORMULA_DISTANCE, DATA_32},
        {R_386_PLT32, FORMULA_DISTANCE, DATA_32},
        {0},
};

static const struct relocation_kind *kinds_of(uint16_t machine)
{
	if (CONFIG_ARCH_ARM && machine == EM_ARM)
		return arm_kinds;
	if (CONFIG_ARCH_ARM64 && machine == EM_AARCH64)
		return arm64_kinds;
	if (CONFIG_ARCH_RISCV && machine == EM_RISCV)
		return riscv_kinds;
	if (CONFIG_ARCH_X86)
		return machine == EM_386 ? i386_kinds : x86_64_kinds;
	return NULL;
}

const struct relocation_kind *relocation_kind(const struct elf *elf, uint32_t type)
{
	for (const struct relocation_kind *kind = kinds_of(elf->arch->machine); kind; kind++) {
		if (kind->type == type)
			return kind;
		if (!kind->type)
			break;
	}
	return NULL;
}

static bool is_big_endian(const struct elf *elf, enum field field)
{
	return field <= DATA_64 ? elf->big_endian : elf->has_big_endian_code;
}

/* Between a word as loaded, and one with a Thumb instruction's first half on top. */
static uint64_t order_halves(const struct elf *elf, enum field field, uint64_t word)
{
	if (field < THUMB_BRANCH || field > THUMB_MOVE || elf->has_big_endian_code)
		return word;
	return (word << 16 | word >> 16) & UINT32_MAX;
}

/* A Thumb branch forwards holds two of its bits inverted. */
static uint64_t flip_branch_bits(enum field field, uint64_t value)
{
	return field == THUMB_BRANCH && !(value & 1 << 24) ? value ^ 3 << 22 : value;
}

/* The assembler chose the length, and it stays. */
static size_t uleb128_size(const unsigned char *place)
{
	size_t size = 1;

	while (size < MAX_FIELD_SIZE && place[size - 1] & 0x80)
		size++;
	return size;
}

uint64_t field_load(const struct elf *elf, const struct relocation_kind *kind,
                    const unsigned char *place)
{
	enum field field = kind->field;
	uint64_t value = 0;
	unsigned top = 0;

	if (CONFIG_ARCH_RISCV && field == DATA_ULEB128) {
		for (size_t i = uleb128_size(place); i--;)
			value = value << 7 | (place[i] & 0x7f);
		return value;
	}

	const struct layout *layout = &layouts[field];
	uint64_t word = order_halves(elf, field,
	                             load_integer(place, layout->size, is_big_endian(elf, field)));

	for (size_t i = 0; i < COUNT_OF(layout->runs) && layout->runs[i].width; i++) {
		struct run run = layout->runs[i];

		value |= zero_extend(word >> run.to, run.width) << run.from;
		top = (unsigned)run.from + run.width;
	}
	return (uint64_t)sign_extend(flip_branch_bits(field, value), top);
}

void field_store(const struct elf *elf, const struct relocation_kind *kind, unsigned char *place,
                 uint64_t value)
{
	enum field field = kind->field;

	if (CONFIG_ARCH_RISCV && field == DATA_ULEB128) {
		for (size_t i = 0, size = uleb128_size(place); i < size; i++, value >>= 7)
			place[i] = (unsigned char)((place[i] & 0x80U) | (value & 0x7f));
		return;
	}
	/* The low twelve bits are added as a signed number, so the upper ones make up for it. */
	if (CONFIG_ARCH_RISCV && (field == RISCV_UPPER || field == RISCV_CALL))
		value += (value & 0x800) << 1;
	value = flip_branch_bits(field, value);

	const struct layout *layout = &layouts[field];
	bool big_endian = is_big_endian(elf, field);
	uint64_t word = order_halves(elf, field, load_integer(place, layout->size, big_endian));

	for (size_t i = 0; i < COUNT_OF(layout->runs) && layout->runs[i].width; i++) {
		struct run run = layout->runs[i];

		word ^= zero_extend(word >> run.to ^ value >> run.from, run.width) << run.to;
	}
	store_integer(place, layout->size, big_endian, order_halves(elf, field, word));
}
