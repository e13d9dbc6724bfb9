/*
 * A call is known by its function, thread and frame. So recursion needs no stack, and a call that
 * never returns (longjmp, a filter in the kernel) is replaced by the next in that frame.
 */
#include "core/trace/pairing.h"

enum {
	CHAINS = 256,
	MAX_KEPT_BYTES = 1 << 20,
};

struct open_call {
	struct open_call *older; /* in its chain */
	const struct channel *channel;
	uint32_t thread;
	uint32_t frame; /* the low half tells one thread's frames apart */
	uint64_t time;
	struct bytes payload; /* the entry's, which follows */
};

static struct {
	size_t bytes;
	struct open_call *finished; /* the latest hit's texts lie in it */
	struct open_call *chains[CHAINS];
} calls;

/* The hit's own call. Each CPU has an idle thread, and they all have the number 0. */
static void identify(const struct hit *hit, struct open_call *call)
{
	const struct record *record = hit->record;
	struct datum frame = {.column = hit->channel->frame, .payload = &record->payload};

	datum_decode(&frame, hit->channel);
	call->channel = hit->channel;
	call->thread = record->thread ? record->thread : ~record->cpu;
	call->frame = frame.presence == PRESENT ? (uint32_t)frame.contents.bits : 0;
}

static struct open_call *finish(struct open_call **link)
{
	free(calls.finished);
	calls.finished = *link;
	*link = calls.finished->older;
	calls.bytes -= sizeof(struct open_call) + calls.finished->payload.size;
	return calls.finished;
}

/* Finishes the thread's innermost call of that function, in that frame or in any. */
static struct open_call *take(const struct open_call *key, bool in_any_frame)
{
	for (struct open_call **link = &calls.chains[key->thread % CHAINS], *call; (call = *link);
	     link = &call->older)
		if (call->thread == key->thread && call->channel->entry == key->channel->entry &&
		    (in_any_frame || call->frame == key->frame))
			return finish(link);
	return NULL;
}

void pairing_forget(void)
{
	for (size_t i = 0; calls.bytes; i++)
		while (calls.chains[i])
			finish(&calls.chains[i]);
}

void pairing_enter(const struct hit *hit)
{
	const struct bytes *payload = &hit->record->payload;
	size_t size = sizeof(struct open_call) + payload->size;
	struct open_call *call = resize(NULL, 1, size);

	/* Most of so many belong to threads that have ended. */
	if (calls.bytes > MAX_KEPT_BYTES)
		pairing_forget();
	identify(hit, call);
	take(call, false);
	call->time = hit->record->time;
	call->payload =
	        (struct bytes){memcpy(call + 1, payload->start, payload->size), payload->size};
	call->older = calls.chains[call->thread % CHAINS];
	calls.chains[call->thread % CHAINS] = call;
	calls.bytes += size;
}

void pairing_return(struct hit *hit)
{
	const struct channel *entry = hit->channel->entry;
	struct open_call key;

	identify(hit, &key);
	const struct open_call *call = key.frame ? take(&key, false) : NULL;

	if (!call && entry->keeps_order)
		call = take(&key, true);
	hit->is_paired = call;
	if (call)
		hit->latency = hit->record->time - call->time;
	hit_add_values(hit, call ? call->channel : entry, call ? &call->payload : NULL);
}
