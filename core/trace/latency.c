#include "core/trace/latency.h"

#include "core/base/json.h"
#include "core/trace/show_hit.h"
#include "core/trace/spelling.h"

enum {
	STEPS_IN_DECADE = 900,
	BANDS = 56, /* the last starts at 63 years */
	BAR_WIDTH = 40,
};

enum figure {
	MIN,
	MEAN,
	P50,
	P90,
	P99,
	MAX,
	FIGURES
};

/* A band is a row of the histogram. */
struct summary {
	size_t first_band, band_end;
	uint64_t most; /* calls in one band */
	uint64_t figures[FIGURES];
	uint64_t bands[BANDS];
};

void latencies_add(struct latencies *latencies, uint64_t nanoseconds)
{
	size_t step = 0;

	if (!latencies->count++ || nanoseconds < latencies->shortest)
		latencies->shortest = nanoseconds;
	if (nanoseconds > latencies->longest)
		latencies->longest = nanoseconds;
	latencies->total += nanoseconds;
	for (; nanoseconds >= 1000; nanoseconds /= 10)
		step += STEPS_IN_DECADE;
	step += (size_t)nanoseconds;
	while (latencies->steps.count <= step)
		vector_add(&latencies->steps);
	latencies->steps.items[step]++;
}

static uint64_t step_start(size_t step)
{
	return step < 1000 ? step : 10 * step_start(step - STEPS_IN_DECADE);
}

/* 0, 1, 2, 5, 10, 20 and so on. */
static uint64_t band_start(size_t band)
{
	return band < 3 ? band : band == 3 ? 5 : 10 * band_start(band - 3);
}

/* A percentile is the shortest duration that its share of the calls did not exceed. */
static void summarise(const struct latencies *latencies, struct summary *summary)
{
	static const uint8_t percents[] = {[P50] = 50, [P90] = 90, [P99] = 99};
	uint64_t passed = 0;
	size_t band = 0, figure = P50;

	summary->figures[MIN] = latencies->shortest;
	summary->figures[MEAN] = latencies->total / latencies->count;
	summary->figures[MAX] = latencies->longest;
	for (size_t step = 0; step < latencies->steps.count; step++) {
		uint64_t start = step_start(step), count = latencies->steps.items[step];

		while (band + 1 < BANDS && start >= band_start(band + 1))
			band++;
		if (!passed)
			summary->first_band = band;
		summary->bands[band] += count;
		if (summary->bands[band] > summary->most)
			summary->most = summary->bands[band];
		passed += count;
		while (figure < MAX && passed * 100 >= latencies->count * percents[figure])
			summary->figures[figure++] =
			        start > latencies->shortest ? start : latencies->shortest;
	}
	summary->band_end = band + 1;
}

static void print_band(struct text *text, const struct summary *summary, size_t band)
{
	uint64_t start = band_start(band), end = band_start(band + 1), count = summary->bands[band];

	if (shows_json()) {
		json_open(text, NULL, '{');
		text_add(text,
		         "\"from_ns\":%" PRIu64 ",\"to_ns\":%" PRIu64 ",\"calls\":%" PRIu64 "}",
		         start, end, count);
		return;
	}
	text_add(text, "\n%8s .. ", duration_text(start));
	text_add(text, "%-6s %10" PRIu64 " |", duration_text(end), count);
	for (uint64_t drawn = 0; drawn < count * BAR_WIDTH; drawn += summary->most)
		text_append(text, "#");
}

void latencies_print(struct text *text, const struct latencies *latencies)
{
	static const char figure_names[FIGURES][5] = {"min", "mean", "p50", "p90", "p99", "max"};
	struct summary summary = {0};

	if (shows_json()) {
		text_append(text, "{");
		json_string(text, "event", latencies->name);
		json_number(text, "calls", latencies->count);
	} else {
		text_add(text, "%s: %" PRIu64 " call%s", latencies->name, latencies->count,
		         latencies->count == 1 ? "" : "s");
	}
	if (latencies->count)
		summarise(latencies, &summary);
	for (size_t i = 0; summary.band_end && i < FIGURES; i++) {
		if (shows_json())
			json_number(text, format("%s_ns", figure_names[i]), summary.figures[i]);
		else
			text_add(text, "%s  %s %s", i ? "" : "\n", figure_names[i],
			         duration_text(summary.figures[i]));
	}
	if (shows_json())
		json_open(text, "histogram", '[');
	for (size_t band = summary.first_band; band < summary.band_end; band++)
		print_band(text, &summary, band);
	if (shows_json())
		text_append(text, "]}");
}
