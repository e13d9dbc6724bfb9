/* x86-64 and i386. */
#include "core/arch/x86/split.h"

/* Those up to ROLE_TABLE are values of enum role. */
enum kind {
	REFUSED = ROLE_TABLE + 1,
	CONDITIONAL_JUMP,
	JUMP,
	CALL,
	JUMP_INDIRECT,
	CALL_INDIRECT,
	RETURN,
};

enum {
	SEGMENT_DS = 0x3e, /* also `notrack`, and what a kernel on one CPU makes of `lock` */
	SEGMENT_FS = 0x64,
	STACK_POINTER = 4,
};

/* Matched against 0xRMOO: ModRM's reg field, the opcode's map, and the opcode. */
static const struct short_pattern patterns[] = {
        {0x0ff0, 0x0070, CONDITIONAL_JUMP},
        {0x0ff0, 0x0180, CONDITIONAL_JUMP},
        {0x0ffc, 0x00e0, CONDITIONAL_JUMP}, /* loop, jcxz */
        {0x0ffd, 0x00e9, JUMP},
        {0x0fff, 0x00e8, CALL},
        {0x0ffe, 0x00c2, RETURN},
        {0x7fff, 0x20ff, CALL_INDIRECT},
        {0x7fff, 0x40ff, JUMP_INDIRECT},
        {0x0fff, 0x011f, ROLE_NOP},
        {0x0ff8, 0x0058, ROLE_FREE_STACK}, /* pop */
        {0x0fff, 0x00c9, ROLE_FREE_STACK}, /* leave */
        {0x0fff, 0x00cc, ROLE_TRAP},       /* int3 */
        {0x0fff, 0x010b, ROLE_TRAP},       /* ud2, ud1, ud0 */
        {0x0fff, 0x01b9, ROLE_TRAP},
        {0x0fff, 0x01ff, ROLE_TRAP},
        {0x0fff, 0x00cf, ROLE_TRAP}, /* iret */
        {0x0ffe, 0x00ca, ROLE_TRAP}, /* far returns and jumps */
        {0x0fff, 0x00ea, ROLE_TRAP},
        {0x7fff, 0x50ff, ROLE_TRAP},
        {0x7fff, 0x30ff, REFUSED}, /* far calls */
        {0x0fff, 0x009a, REFUSED},
        {0x0ffc, 0x00cc, REFUSED}, /* int */
        {0x0fff, 0x00f1, REFUSED},
        {0x0fff, 0x00f4, REFUSED}, /* hlt */
        {0x0ffe, 0x00fa, REFUSED}, /* cli, sti */
        {0x0ff4, 0x00e4, REFUSED}, /* in, out */
        {0x0ffc, 0x006c, REFUSED},
        {0x7fff, 0x208e, REFUSED}, /* mov and pop into ss */
        {0x0fff, 0x0017, REFUSED},
        {0x7fff, 0x0101, REFUSED}, /* vmcall and its kin */
        {0x0ffd, 0x0105, REFUSED}, /* syscall, sysret */
        {0x0ffe, 0x0134, REFUSED}, /* sysenter, sysexit */
        {0, 0, ROLE_NONE},
};

static unsigned kind_of(const struct x86_parts *parts, const uint8_t *bytes)
{
	uint32_t start = (uint32_t)load_integer(bytes, 4, true);

	/* The kernel takes a VEX opcode for the plain one of that number: vzeroupper for a jump. */
	if (parts->vector_size)
		return REFUSED;
	/* endbr, and the nop that a kernel seals one with. */
	if ((start & ~1U) == 0xf30f1efa || start == 0x660f1f00)
		return ROLE_LANDING;
	if (parts->map == X86_MAP_PLAIN) {
		if (parts->opcode == 0x90 && !parts->rex && !parts->repeat)
			return ROLE_NOP;
		if ((parts->opcode & ~2) == 0x81 && parts->reg == 0 && !parts->has_memory &&
		    parts->rm == STACK_POINTER && parts->immediate > 0)
			return ROLE_FREE_STACK;
	}
	return short_pattern_find(patterns,
	                          (uint32_t)(parts->reg << 12 | parts->map << 8 | parts->opcode));
}

/* A position-independent switch adds its table's address to an entry, and jumps to the sum. */
static uint32_t sum_made_by(const struct x86_parts *parts)
{
	if (parts->map != X86_MAP_PLAIN)
		return 0;
	if (parts->opcode == 0x03)
		return 1U << parts->reg;
	return parts->opcode == 0x01 && !parts->has_memory ? 1U << parts->rm : 0;
}

static enum obstacle prefix_obstacle(const struct decoder *decoder, const struct x86_parts *parts)
{
	if (decoder->is_kernel)
		return parts->has_lock || parts->segment == SEGMENT_DS ? OBSTACLE_PATCHED
		                                                       : OBSTACLE_NONE;
	return parts->has_lock || (parts->segment && parts->segment < SEGMENT_FS) ? OBSTACLE_REFUSED
	                                                                          : OBSTACLE_NONE;
}

void x86_decode(struct decoder *decoder, const uint8_t *bytes, struct step *step)
{
	struct x86_parts parts;

	if (!x86_split(bytes, decoder->arch->word_size == 8, &parts)) {
		step->length = 1;
		step->flow = FLOW_STOP;
		step->obstacle = OBSTACLE_DATA;
		return;
	}

	unsigned kind = kind_of(&parts, bytes);

	step->length = parts.length;
	step->obstacle = (uint8_t)prefix_obstacle(decoder, &parts);
	switch (kind) {
	case CONDITIONAL_JUMP:
	case JUMP:
	case CALL:
		step_branch(step, kind == CALL ? FLOW_CALL : FLOW_JUMP,
		            (int32_t)(parts.length + parts.immediate));
		step->falls_through = kind == CONDITIONAL_JUMP;
		break;
	case JUMP_INDIRECT:
	case CALL_INDIRECT:
		step->flow = kind == CALL_INDIRECT ? FLOW_CALL : FLOW_JUMP_INDIRECT;
		if (kind == JUMP_INDIRECT && (parts.segment == SEGMENT_DS ||
		                              (!parts.has_memory && decoder->sums >> parts.rm & 1)))
			step->reach = REACH_INSIDE;
		if (decoder->is_kernel && parts.has_memory)
			step->obstacle = OBSTACLE_REFUSED;
		break;
	case RETURN:
		step->flow = FLOW_RETURN;
		step->pops = (uint8_t)(decoder->arch->word_size + parts.immediate);
		break;
	case REFUSED:
		step->obstacle = OBSTACLE_REFUSED;
		break;
	default:
		decoder->role = (enum role)kind;
	}
	decoder->sums = sum_made_by(&parts);
}
