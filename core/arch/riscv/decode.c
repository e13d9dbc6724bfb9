/* RV32 and RV64, with compressed instructions. */
#include "core/arch/decode.h"
#include "core/arch/riscv/fields.h"

enum {
	RA = 1,
	OPCODE_AUIPC = 0x17,
};

/* Those up to ROLE_TABLE are values of enum role. */
enum kind {
	REFUSED = ROLE_TABLE + 1,
	JAL,
	JALR,
	BRANCH,
	C_J,
	C_JAL, /* c.addiw on RV64 */
	C_JR,
	C_BRANCH,
	ADD,
	LOAD_WORD,
	C_LOAD_WORD,
	WRITES, /* sets the register in bits 11 to 7, as a function pointer might be */
	C_LOAD_DOUBLE,
};

static const struct pattern wide_patterns[] = {
        {0x0000007f, 0x0000006f, JAL},
        {0x0000707f, 0x00000067, JALR},
        {0x0000007f, 0x00000063, BRANCH},
        {0xffffffff, 0x00100073, ROLE_TRAP}, /* ebreak */
        {0xffffffff, 0xc0001073, ROLE_TRAP}, /* unimp */
        {0xdfffffff, 0x10200073, ROLE_TRAP}, /* sret, mret */
        {0x0000007f, 0x00000073, REFUSED},   /* system */
        {0x0000007f, 0x0000000f, REFUSED},   /* fence */
        {0xf800007f, 0x1000002f, ROLE_LOAD_EXCLUSIVE},
        {0xf800007f, 0x1800002f, ROLE_STORE_EXCLUSIVE},
        {0xffffffff, 0x00000013, ROLE_NOP},
        {0x00000fff, 0x00000297, ROLE_SAVE_LINK},  /* auipc t0 */
        {0x800fffff, 0x00010113, ROLE_FREE_STACK}, /* addi sp, sp, +N */
        {0xfe00707f, 0x00000033, ADD},
        {0x0000307f, 0x00002003, LOAD_WORD},
        {0x0000006f, 0x00000003, WRITES}, /* loads, addi */
        {0x0000005f, 0x00000017, WRITES}, /* auipc, lui */
        {0, 0, ROLE_NONE},
};

static const struct short_pattern compressed_patterns[] = {
        {0xe003, 0xa001, C_J},
        {0xe003, 0x2001, C_JAL},
        {0xc003, 0xc001, C_BRANCH},
        {0xffff, 0x9002, ROLE_TRAP}, /* c.ebreak */
        {0xffff, 0x0000, ROLE_TRAP}, /* c.unimp */
        {0xe07f, 0x8002, C_JR},
        {0xffff, 0x0001, ROLE_NOP},
        {0xff83, 0x0101, ROLE_FREE_STACK}, /* c.addi sp, +N */
        {0xff83, 0x6101, ROLE_FREE_STACK}, /* c.addi16sp +N */
        {0xf003, 0x9002, ADD},
        {0xe003, 0x4000, C_LOAD_WORD},
        {0xe003, 0x6000, C_LOAD_DOUBLE},
        {0xf003, 0x8002, WRITES}, /* c.mv */
        {0xc003, 0x4002, WRITES}, /* loads from the stack */
        {0, 0, ROLE_NONE},
};

static void branch(struct step *step, enum flow flow, const struct field *offset, uint32_t word)
{
	step_branch(step, flow, (int32_t)field_get(offset, word));
}

static void jump_register(const struct decoder *decoder, uint32_t word, unsigned link,
                          unsigned base, struct step *step)
{
	uint32_t before = decoder->previous;

	if (bits(before, 6, 0) == OPCODE_AUIPC && bits(before, 11, 7) == base)
		step_branch(
		        step, link ? FLOW_CALL : FLOW_JUMP,
		        (int32_t)((before & 0xfffff000) + (uint32_t)signed_bits(word, 31, 20) - 4));
	else if (link)
		step->flow = FLOW_CALL;
	else if (base == RA)
		step->flow = FLOW_RETURN;
	else {
		step->flow = FLOW_JUMP_INDIRECT;
		step->reach = decoder->sums >> base & 1 ? REACH_INSIDE : REACH_UNKNOWN;
	}
}

/* A switch jumps to a sum, or on RV64 to a 32-bit entry. A function pointer is neither. */
static void track_sums(struct decoder *decoder, unsigned kind, uint32_t word)
{
	bool is_short = kind == C_LOAD_WORD || kind == C_LOAD_DOUBLE;
	uint32_t destination = 1U << (is_short ? 8 + bits(word, 4, 2) : bits(word, 11, 7));

	decoder->sums &= ~destination;
	if (kind == ADD || (kind < WRITES && decoder->arch->word_size == 8))
		decoder->sums |= destination;
}

void riscv_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step)
{
	step->length = (bytes[0] & 3) == 3 ? 4 : 2;

	uint32_t word = (uint32_t)load_integer(bytes, step->length, false);
	unsigned kind = step->length == 4 ? pattern_find(wide_patterns, word)
	                                  : short_pattern_find(compressed_patterns, word);
	unsigned destination = bits(word, 11, 7);

	if (kind == C_JAL && decoder->arch->word_size == 8)
		kind = ROLE_NONE;
	switch (kind) {
	case JAL:
		branch(step, destination ? FLOW_CALL : FLOW_JUMP, &riscv_jump, word);
		break;
	case BRANCH:
		branch(step, FLOW_JUMP, &riscv_branch, word);
		break;
	case C_J:
	case C_JAL:
		branch(step, kind == C_J ? FLOW_JUMP : FLOW_CALL, &riscv_short_jump, word);
		break;
	case C_BRANCH:
		branch(step, FLOW_JUMP, &riscv_short_branch, word);
		break;
	case JALR:
		jump_register(decoder, word, destination, bits(word, 19, 15), step);
		break;
	case C_JR:
		jump_register(decoder, word, bits(word, 12, 12), destination, step);
		break;
	default:
		if (kind >= ADD)
			track_sums(decoder, kind, word);
		else if (kind != REFUSED)
			decoder->role = (enum role)kind;
	}
	if (kind == REFUSED || kind == C_JAL)
		step->obstacle = OBSTACLE_REFUSED;
	if (step->flow != FLOW_NEXT)
		decoder->sums = 0;
	step->falls_through = kind == BRANCH || kind == C_BRANCH;
	decoder->previous = word;
}
