#include "core/expr/location.h"

const char *loss_text(enum loss loss)
{
	static const char *const texts[] = {
	        [LOSS_OPTIMIZED_OUT] = "is optimised out",
	        [LOSS_ENTRY_VALUE] = "was in a register at entry that has since been reused",
	        [LOSS_NOT_PASSED] = "is no longer passed to this optimised clone",
	        [LOSS_IMPLICIT_POINTER] = "points at something that was optimised out of memory",
	        [LOSS_FLOAT] = "is in a floating-point register, which the kernel cannot fetch",
	        [LOSS_THREAD_LOCAL] = "is thread-local, which the kernel cannot fetch",
	        [LOSS_NO_FRAME] = "is on the stack, and the file has no frame information",
	        [LOSS_UNSUPPORTED] = "has a location that the kernel cannot follow",
	        [LOSS_NOT_STORED] = "is not yet stored in its stack slot",
	        [LOSS_UNVOUCHED] = "may not be where the calling convention puts it",
	        [LOSS_PER_CPU] = "is per-CPU, which the kernel cannot fetch",
	        [LOSS_FREED] = "is init data, which was freed after start-up",
	        [LOSS_NOT_IN_SCOPE] = "does not exist",
	        [LOSS_NOT_IN_MEMORY] = "is not in memory, where that type must be read",
	        [LOSS_TOO_WIDE] = "is wider than 64 bits, and needs a cast such as :x64[2]",
	        [LOSS_TOO_MANY] = "has too many members to record unasked",
	        [LOSS_TAIL_CALL] = "is left to a tail call",
	        [LOSS_MISDESCRIBED] = "has a kind of location that this compiler gets wrong",
	        [LOSS_UNTRACKED] = "was not tracked by the compiler, as under "
	                           "CONFIG_DEBUG_INFO_REDUCED or -fno-var-tracking",
	        [LOSS_VOID] = "is void",
	        [LOSS_NO_SYMBOL] = "has no unique symbol that the kernel could find it by",
	        [LOSS_NARROW_POINTER] =
	                "is behind a 32-bit pointer, which a 64-bit kernel misreads",
	};

	return texts[loss != LOSS_NONE && loss < COUNT_OF(texts) ? loss : LOSS_UNSUPPORTED];
}

static struct location of_one_piece(struct arena *arena, struct piece piece)
{
	return (struct location){arena_copy(arena, &piece, sizeof(piece)), 1};
}

struct location location_whole(struct arena *arena, bool in_memory, const struct expr *expr)
{
	return of_one_piece(arena, (struct piece){.in_memory = in_memory, .expr = expr});
}

struct location location_lost(struct arena *arena, enum loss loss)
{
	return of_one_piece(arena, (struct piece){.loss = loss});
}

int moment_compare(struct moment left, struct moment right)
{
	if (left.address != right.address)
		return left.address < right.address ? -1 : 1;
	return (left.view > right.view) - (left.view < right.view);
}

const struct span *spans_at(const struct spans *spans, struct moment at)
{
	for_each (span, spans)
		if (moment_compare(span->start, at) <= 0 && moment_compare(at, span->end) < 0)
			return span;
	return NULL;
}
