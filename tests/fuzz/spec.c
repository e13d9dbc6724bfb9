/* The command line's languages: specs, line ranges and name filters. */
#include "core/spec/spec.h"

#include "core/spec/filter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct text text = {0};
	struct spec spec;
	struct point point;

	/* The parsers keep their strings until exit, so long inputs would only fill memory. */
	text_add_bytes(&text, data, size < 96 ? size : 96);
	if (spec_parse(text.items, &spec) && spec.point.function)
		glob_matches(spec.point.function, text.items);
	for_each (argument, &spec.arguments)
		vector_free(&argument->chain);
	vector_free(&spec.arguments);
	range_parse(text.items, &point);
	const struct filter *filter = filter_parse(text.items);

	if (filter)
		filter_matches_event(filter, "probe", text.items, true);
	vector_free(&text);
	return 0;
}
