#include "core/arch/decode.h"

const struct table_names jump_table = {"__jump_table", "__start___jump_table",
                                       "__stop___jump_table"};
const struct table_names exception_table = {"__ex_table", "__start___ex_table",
                                            "__stop___ex_table"};
const struct table_names alternatives_table = {".altinstructions", "__alt_instructions",
                                               "__alt_instructions_end"};

void decode_step(struct decoder *decoder, uint64_t address, const uint8_t *bytes, struct step *step)
{
	*step = (struct step){.address = address, .length = 4};
	decoder->role = ROLE_NONE;
	decoder->arch->decode(decoder, bytes, step);
	if (decoder->role == ROLE_TRAP) {
		step->flow = FLOW_STOP;
		step->obstacle = OBSTACLE_REFUSED;
	}
	if (decoder->role == ROLE_LOAD_EXCLUSIVE || decoder->role == ROLE_STORE_EXCLUSIVE)
		step->obstacle = OBSTACLE_EXCLUSIVE;
	if (decoder->arch->word_size == 4)
		step->target = (uint32_t)step->target;
}

unsigned pattern_find(const struct pattern *table, uint32_t word)
{
	while ((word & table->mask) != table->value)
		table++;
	return table->kind;
}

unsigned short_pattern_find(const struct short_pattern *table, uint32_t half)
{
	while ((half & table->mask) != table->value)
		table++;
	return table->kind;
}

void step_branch(struct step *step, enum flow flow, int32_t offset)
{
	step->flow = (uint8_t)flow;
	step->target = step->address + (uint64_t)offset;
}
