#include "core/arch/x86/split.h"

enum {
	LONGEST_INSTRUCTION = 15,
	REX = 0x40,
	REX_W = 8,
	REX_R = 4,
	REX_X = 2,
	REX_B = 1,
};

/*
 * What follows each opcode, sixteen to a row:
 *   .  nothing       1 to 3  so many bytes    z  two or four, by operand size
 *   m  ModRM         B  ModRM, a byte         Z  ModRM, as z
 *   v  an operand    a  an address            t  as B or Z for test, else as m
 *   r  a branch's    f  a far pointer         c  ModRM that always names a register
 *   -  no instruction
 */
static const char plain_operands[] = "mmmm1z..mmmm1z.-"
                                     "mmmm1z..mmmm1z.."
                                     "mmmm1z-.mmmm1z-."
                                     "mmmm1z-.mmmm1z-."
                                     "................"
                                     "................"
                                     "..mm----zZ1B...."
                                     "1111111111111111"
                                     "BZBBmmmmmmmmmmmm"
                                     "..........f....."
                                     "aaaa....1z......"
                                     "11111111vvvvvvvv"
                                     "BB2.mmBZ3.2..1.."
                                     "mmmm11-.mmmmmmmm"
                                     "11111111rrf1...."
                                     "-.--..tt......mm";

static const char escaped_operands[] = "mmmm-.....-.-m.B"
                                       "mmmmmmmmmmmmmmmm"
                                       "cccc----mmmmmmmm"
                                       "......-.--------"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "BBBBmmm.mmmmmmmm"
                                       "rrrrrrrrrrrrrrrr"
                                       "mmmmmmmmmmmmmmmm"
                                       "...mBmmm...mBmmm"
                                       "mmmmmmmmmmBmmmmm"
                                       "mmBmBBBm........"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm";

static const uint8_t *read_prefixes(const uint8_t *bytes, bool is_64_bit, struct x86_parts *parts)
{
	for (const uint8_t *end = bytes + LONGEST_INSTRUCTION; bytes < end; bytes++) {
		uint8_t byte = *bytes;

		if (is_64_bit && (byte & 0xf0) == REX) {
			parts->rex = byte;
			continue;
		}
		if (byte == 0x66)
			parts->has_operand_prefix = true;
		else if (byte == 0x67)
			parts->has_address_prefix = true;
		else if (byte == 0xf0)
			parts->has_lock = true;
		else if (byte == 0xf2 || byte == 0xf3)
			parts->repeat = byte;
		else if ((byte & 0xe7) == 0x26 || byte == 0x64 || byte == 0x65)
			parts->segment = byte;
		else
			break;
		parts->rex = 0; /* it counts only just before the opcode */
	}
	return bytes;
}

/* These prefixes reuse the opcodes of les, lds, bound and pop, with ModRMs that those never have.
 */
static bool is_vector_prefix(const uint8_t *bytes, bool is_64_bit)
{
	if (bytes[0] == 0x8f)
		return (bytes[1] & 0x1f) >= 8;
	return (bytes[0] == 0xc4 || bytes[0] == 0xc5 || bytes[0] == 0x62) &&
	       (is_64_bit || bytes[1] >= 0xc0);
}

static const uint8_t *read_vector_prefix(const uint8_t *bytes, struct x86_parts *parts)
{
	bool is_short = bytes[0] == 0xc5;
	uint8_t last = bytes[is_short ? 1 : 2];
	unsigned extensions = ~bits(bytes[1], 7, 5) & (is_short ? REX_R : REX_R | REX_X | REX_B);

	parts->is_evex = bytes[0] == 0x62;
	parts->map = (uint8_t)(is_short ? X86_MAP_0F : bits(bytes[1], parts->is_evex ? 2 : 4, 0));
	parts->rex = (uint8_t)(REX | extensions | (!is_short && last >> 7 ? REX_W : 0));
	parts->has_operand_prefix = (last & 3) == 1;
	parts->repeat = (last & 3) == 2 ? 0xf3 : (last & 3) == 3 ? 0xf2 : 0;
	parts->vector_size =
	        (uint8_t)(16 << (parts->is_evex ? bits(bytes[3], 6, 5) : bits(last, 2, 2)));
	return bytes + (is_short ? 2 : parts->is_evex ? 4 : 3);
}

static const uint8_t *read_signed(const uint8_t *bytes, unsigned size, int64_t *value)
{
	*value = size ? sign_extend(load_integer(bytes, size, false), size * 8) : 0;
	return bytes + size;
}

static uint8_t extended(const struct x86_parts *parts, unsigned number, unsigned rex_bit)
{
	return (uint8_t)((number & 7) | (parts->rex & rex_bit ? 8 : 0));
}

static const uint8_t *read_modrm(const uint8_t *bytes, bool is_64_bit, bool is_register,
                                 struct x86_parts *parts)
{
	unsigned modrm = *bytes++, mode = modrm >> 6, base = modrm & 7;

	parts->has_modrm = true;
	parts->reg = extended(parts, modrm >> 3, REX_R);
	parts->rm = extended(parts, base, REX_B);
	if (mode == 3 || is_register)
		return bytes;
	parts->has_memory = true;
	if (!is_64_bit && parts->has_address_prefix)
		return read_signed(bytes, mode == 0 && base == 6 ? 2 : mode, &parts->displacement);

	bool has_sib = base == 4;

	if (has_sib) {
		unsigned sib = *bytes++;
		uint8_t index = extended(parts, sib >> 3, REX_X);

		parts->index = index == 4 ? X86_NO_REGISTER : index;
		parts->scale = (uint8_t)(1 << (sib >> 6));
		base = sib & 7;
	}
	if (mode == 0 && base == 5) {
		parts->base = is_64_bit && !has_sib ? X86_RIP : X86_NO_REGISTER;
		return read_signed(bytes, 4, &parts->displacement);
	}
	parts->base = extended(parts, base, REX_B);
	return read_signed(bytes, mode == 2 ? 4 : mode, &parts->displacement);
}

static char operands_of(const struct x86_parts *parts)
{
	switch (parts->map) {
	case X86_MAP_PLAIN:
		return plain_operands[parts->opcode];
	case X86_MAP_0F:
		return escaped_operands[parts->opcode];
	case X86_MAP_0F3A:
	case 8: /* XOP's */
		return 'B';
	case 10:
		return 'Z';
	default:
		return 'm';
	}
}

static unsigned immediate_size(char operands, bool is_64_bit, const struct x86_parts *parts)
{
	unsigned word = parts->operand_size == 2 ? 2 : 4;

	if (operands == 't' && (parts->reg & 7) <= 1)
		operands = parts->opcode & 1 ? 'Z' : 'B';
	if (is_digit(operands))
		return (unsigned)(operands - '0');
	if (operands == 'B')
		return 1;
	if (operands == 'z' || operands == 'Z')
		return word;
	if (operands == 'r')
		return is_64_bit ? 4 : word;
	if (operands == 'f')
		return word + 2;
	if (operands == 'a')
		return (is_64_bit ? 8U : 4U) >> parts->has_address_prefix;
	return operands == 'v' ? parts->operand_size : 0;
}

bool x86_split(const uint8_t *bytes, bool is_64_bit, struct x86_parts *parts)
{
	*parts = (struct x86_parts){.base = X86_NO_REGISTER, .index = X86_NO_REGISTER, .scale = 1};

	const uint8_t *next = read_prefixes(bytes, is_64_bit, parts);

	if (is_vector_prefix(next, is_64_bit)) {
		next = read_vector_prefix(next, parts);
		if (parts->map == X86_MAP_PLAIN)
			return false;
	} else if (next[0] == 0x0f) {
		parts->map = next[1] == 0x38   ? X86_MAP_0F38
		             : next[1] == 0x3a ? X86_MAP_0F3A
		                               : X86_MAP_0F;
		next += parts->map == X86_MAP_0F ? 1 : 2;
	}
	parts->opcode = *next++;
	parts->operand_size = parts->rex & REX_W ? 8 : parts->has_operand_prefix ? 2 : 4;

	char operands = operands_of(parts);

	if (strchr("mBZtc", operands))
		next = read_modrm(next, is_64_bit, operands == 'c', parts);
	next = read_signed(next, immediate_size(operands, is_64_bit, parts), &parts->immediate);
	parts->length = (uint8_t)(next - bytes);
	return operands != '-' && parts->length <= LONGEST_INSTRUCTION;
}
