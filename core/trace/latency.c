#include "core/trace/latency.h"

#include "core/base/json.h"
#include "core/trace/spell.h"

enum {
	STEPS = 1000,
	BAR_WIDTH = 40,
	FIGURES = 6,
};

static const char figure_names[FIGURES][5] = {"min", "mean", "p50", "p90", "p99", "max"};

/* A row of the histogram. Their bounds go 1, 2, 5, 10. */
struct band {
	struct range durations;
	uint64_t count;
};

void latencies_add(struct latencies *latencies, uint64_t nanoseconds)
{
	size_t decade = 0;

	if (!latencies->count++ || nanoseconds < latencies->shortest)
		latencies->shortest = nanoseconds;
	if (nanoseconds > latencies->longest)
		latencies->longest = nanoseconds;
	latencies->total += nanoseconds;
	for (; nanoseconds >= STEPS && decade + 1 < LATENCY_DECADES; decade++)
		nanoseconds /= 10;
	if (!latencies->decades[decade])
		latencies->decades[decade] = allocate(STEPS * sizeof(uint64_t));
	latencies->decades[decade][nanoseconds < STEPS ? nanoseconds : STEPS - 1]++;
}

/* Walks the kept durations upwards, until one reaches `limit` or `rank` calls have been passed. */
static uint64_t walk(const struct latencies *latencies, uint64_t limit, uint64_t rank,
                     uint64_t *passed)
{
	uint64_t unit = 1;

	*passed = 0;
	for (size_t decade = 0; decade < LATENCY_DECADES; decade++, unit *= 10) {
		for (uint64_t step = 0; latencies->decades[decade] && step < STEPS; step++) {
			if (step * unit >= limit)
				break;
			*passed += latencies->decades[decade][step];
			if (*passed >= rank)
				return step * unit;
		}
	}
	return 0;
}

uint64_t latencies_percentile(const struct latencies *latencies, unsigned percent)
{
	uint64_t passed, rank = (latencies->count * percent + 99) / 100;
	uint64_t duration = walk(latencies, UINT64_MAX, rank, &passed);

	return duration > latencies->shortest ? duration : latencies->shortest;
}

static void find_figures(const struct latencies *latencies, uint64_t figures[FIGURES])
{
	figures[0] = latencies->shortest;
	figures[1] = latencies->total / latencies->count;
	figures[2] = latencies_percentile(latencies, 50);
	figures[3] = latencies_percentile(latencies, 90);
	figures[4] = latencies_percentile(latencies, 99);
	figures[5] = latencies->longest;
}

/* Steps from a zeroed band through those between the shortest and the longest call. */
static bool next_band(const struct latencies *latencies, struct band *band)
{
	uint64_t before, through;

	do {
		uint64_t start = band->durations.end, digit = start;

		if (!latencies->count || start > latencies->longest || start > UINT64_MAX / 3)
			return false;
		while (digit >= 10)
			digit /= 10;
		band->durations = (struct range){start, !start       ? 1
		                                        : digit == 2 ? start / 2 * 5
		                                                     : start * 2};
	} while (band->durations.end <= latencies->shortest);
	walk(latencies, band->durations.start, UINT64_MAX, &before);
	walk(latencies, band->durations.end, UINT64_MAX, &through);
	band->count = through - before;
	return true;
}

void latencies_print(struct text *text, const struct latencies *latencies, const char *event)
{
	uint64_t figures[FIGURES], most = 1;

	text_add(text, "%s: %" PRIu64 " call%s", event, latencies->count,
	         latencies->count == 1 ? "" : "s");
	if (!latencies->count)
		return;
	find_figures(latencies, figures);
	for (size_t i = 0; i < FIGURES; i++)
		text_add(text, "%s  %s %s", i ? "" : "\n", figure_names[i],
		         duration_text(figures[i]));
	for (struct band band = {0}; next_band(latencies, &band);)
		most = band.count > most ? band.count : most;
	for (struct band band = {0}; next_band(latencies, &band);) {
		text_add(text, "\n%8s .. ", duration_text(band.durations.start));
		text_add(text, "%-6s %10" PRIu64 " |", duration_text(band.durations.end),
		         band.count);
		for (uint64_t drawn = 0; drawn < band.count * BAR_WIDTH; drawn += most)
			spell(text, "#");
	}
}

void latencies_print_json(struct text *json, const struct latencies *latencies, const char *event)
{
	uint64_t figures[FIGURES];

	spell(json, "{");
	json_string(json, "event", event);
	json_number(json, "calls", latencies->count);
	if (latencies->count) {
		find_figures(latencies, figures);
		for (size_t i = 0; i < FIGURES; i++)
			json_number(json, format("%s_ns", figure_names[i]), figures[i]);
	}
	json_open(json, "histogram", '[');
	for (struct band band = {0}; next_band(latencies, &band);) {
		json_open(json, NULL, '{');
		json_number(json, "from_ns", band.durations.start);
		json_number(json, "to_ns", band.durations.end);
		json_number(json, "calls", band.count);
		json_close(json, '}');
	}
	spell(json, "]}");
}
