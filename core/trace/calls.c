/*
 * A call is known by its function, thread and frame. So recursion needs no stack, and a call that
 * never returns (longjmp, a filter in the kernel) is replaced by the next in that frame.
 */
#include "core/trace/calls.h"

enum {
	SET_BITS = 10,
	WAYS = 8,
	SLOTS = WAYS << SET_BITS,
	MAX_KEPT_BYTES = 1 << 20,
};

/* The frame 0 stands for the thread itself: its `outer_frame` is that of the innermost call. */
struct open_call {
	const struct channel *channel;
	uint32_t thread, generation;
	uint64_t frame, time;
	uint64_t outer_frame; /* of the call that this one is within, or 0 */
	size_t size;          /* of the entry's payload, which follows */
};

static struct open_call *slots[SLOTS];
static size_t kept_bytes;
static uint32_t generation;

static void release(struct open_call **slot)
{
	if (*slot)
		kept_bytes -= sizeof(**slot) + (*slot)->size;
	free(*slot);
	*slot = NULL;
}

static bool is_call(const struct open_call *call, const struct open_call *key)
{
	return call && call->frame == key->frame && call->thread == key->thread &&
	       call->channel->entry == key->channel->entry && call->generation == generation;
}

/* The call's slot if it is there, or else the one that is least missed. */
static struct open_call **find(const struct open_call *key)
{
	uint32_t hash = ((uint32_t)key->frame + key->thread * 0x10001U) * 0x9e3779b1U;
	struct open_call **set = &slots[(size_t)(hash >> (32 - SET_BITS)) * WAYS], **oldest = set;

	for (struct open_call **slot = set; slot < set + WAYS; slot++) {
		if (is_call(*slot, key))
			return slot;
		if (*oldest && (!*slot || (*slot)->time < (*oldest)->time))
			oldest = slot;
	}
	return oldest;
}

static struct open_call key_of(const struct channel *channel, const struct record *record)
{
	struct datum frame = column_decode(channel, &channel->frame, record->payload);

	return (struct open_call){channel, record->thread, generation,
	                          frame.presence == PRESENT ? frame.bits : 0, .time = record->time};
}

static struct open_call *keep(const struct open_call *call)
{
	static size_t hand;
	struct open_call **slot = find(call);

	release(slot);
	for (kept_bytes += sizeof(*call) + call->size; kept_bytes > MAX_KEPT_BYTES; hand++)
		release(&slots[hand % SLOTS]);
	*slot = resize(NULL, 1, sizeof(*call) + call->size);
	**slot = *call;
	return *slot;
}

/* Where the frame of the thread's innermost call is kept. */
static uint64_t *innermost_frame(struct open_call key)
{
	key.frame = 0;
	struct open_call *thread = *find(&key);

	if (!is_call(thread, &key))
		thread = keep(&key);
	thread->time = key.time;
	return &thread->outer_frame;
}

void calls_enter(const struct channel *channel, const struct record *record)
{
	struct open_call call = key_of(channel, record);

	if (!call.frame)
		return;
	if (channel->entry->keeps_order) {
		uint64_t *innermost = innermost_frame(call);

		call.outer_frame = *innermost;
		*innermost = call.frame;
	}
	call.size = record->payload.size;
	memcpy(keep(&call) + 1, record->payload.start, call.size);
}

void calls_return(struct hit *hit)
{
	/* The hit's texts lie in its entry, which must outlast it. */
	static struct open_call *finished;
	struct open_call key = key_of(hit->channel, hit->record);
	bool keeps_order = hit->channel->entry->keeps_order;

	if (keeps_order && !(key.frame && is_call(*find(&key), &key)))
		key.frame = *innermost_frame(key);
	struct open_call **slot = find(&key);

	hit->is_paired = key.frame && is_call(*slot, &key);
	if (!hit->is_paired) {
		channel_decode(hit->channel->entry, NULL, &hit->data);
		return;
	}
	release(&finished);
	finished = *slot;
	*slot = NULL;
	if (keeps_order)
		*innermost_frame(key) = finished->outer_frame;
	hit->latency = key.time - finished->time;
	channel_decode(finished->channel,
	               &(struct bytes){(const uint8_t *)(finished + 1), finished->size},
	               &hit->data);
}

void calls_forget(void)
{
	generation++;
}
