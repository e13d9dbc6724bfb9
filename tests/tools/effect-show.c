/*
 * Puts the effect of each instruction before its line of a disassembly, for a test to compare.
 * Lines are "ADDRESS: BYTE BYTE...<tab>TEXT", as llvm-objdump writes them.
 *
 *   effect-show MACHINE WORD_SIZE [thumb]
 */
#include <stdio.h>

#include "core/arch/effect.h"

static void show(const struct effect_rules *rules, struct decoder *decoder, const char *line)
{
	uint8_t bytes[DECODE_WINDOW] = {0};
	uint64_t address, byte;
	size_t count = 0;
	struct effect effect;
	struct step step;
	const char *next = scan_number(line + strspn(line, " "), 16, &address);
	const char *text = strchr(line, '\t');

	if (!next || !text || *next++ != ':')
		return;
	while (count < 15 && (next = scan_number(next + 1, 16, &byte)))
		bytes[count++] = (uint8_t)byte;
	decode_step(decoder, address, bytes, &step);
	if (step.length != count || step.flow != FLOW_NEXT)
		return;
	effect_decode(rules, decoder, &step, bytes, &effect);
	printf("%u %u %u %u %" PRId64 " %" PRId64 " %d ,", effect.kind, effect.size, effect.base,
	       effect.index, effect.scale, effect.offset, effect.advance);
	for (unsigned number = 0; number < GENERAL_REGISTERS; number++)
		if (effect_writes(&effect) >> number & 1)
			printf("%u,", number);
	printf("%s", text);
}

int main(int count, char **arguments)
{
	uint64_t machine, word_size;
	char line[512];

	if (count < 3 || !parse_number(arguments[1], &machine) ||
	    !parse_number(arguments[2], &word_size))
		return 2;
	struct decoder decoder = {
	        .arch = arch_find((uint16_t)machine, (unsigned)word_size),
	        .is_thumb = count > 3,
	};

	while (decoder.arch && fgets(line, sizeof(line), stdin))
		show(effect_rules_of(decoder.arch), &decoder, line);
	return !decoder.arch;
}
