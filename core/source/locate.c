/* Where a variable is at a moment, allowing for what compilers leave unsaid. */
#include "core/source/source.h"

bool function_locate(struct function *function, const struct variable *variable, struct moment at,
                     struct location *location)
{
	struct spans spans = {0};
	bool succeeded =
	        function->source->ops->locate(function->source, function, variable, &spans);
	const struct span *span = spans_at(&spans, at);

	*location = span ? span->location : location_lost(&function->arena, LOSS_OPTIMIZED_OUT);
	vector_free(&spans);
	return succeeded;
}
