#include "core/arch/decode.h"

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

void step_branch(struct step *step, enum flow flow, int64_t offset)
{
	step->flow = (uint8_t)flow;
	step->target = step->address + (uint64_t)offset;
}
