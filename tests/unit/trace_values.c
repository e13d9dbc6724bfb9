/* From payloads to what trace shows: recipes, doubts, pairing, filters and summaries. */
#include <math.h>

#include "core/trace/count_table.h"
#include "core/trace/errno_names.h"
#include "core/trace/guards.h"
#include "core/trace/hit_filter.h"
#include "core/trace/latency.h"
#include "core/trace/pairing.h"
#include "core/trace/show_hit.h"
#include "core/trace/spelling.h"
#include "tests/lib/check.h"

#define WORDS(...) ((const uint32_t[8]){__VA_ARGS__})

static struct hit hit;
static struct record record;

/* A uprobe on a big-endian 32-bit kernel whose fields are all words. */
static struct channel *channel_of(const char *comments, const char *definitions)
{
	static struct channel channels[16];
	static struct events events[16];
	static size_t count;
	struct channel *channel = &channels[count];
	struct text text = {0};
	unsigned offset = 8;

	CHECK(events_parse(format("%s", definitions), &events[count]));
	struct event *event = events[count++].items;

	for (char *rest = format("%s", comments), *line; (line = next_line(&rest));) {
		struct value *value = vector_add(&event->values);

		value->name = next_word(&line);
		value->style = next_word(&line);
		value->recipe = *line ? line : NULL;
	}
	guards_add(event);
	text_add(&text, "field:long __probe_ip; offset:8; size:4;\n");
	for_each (field, &event->definitions.items->fields)
		text_add(&text, "field:int %s; offset:%u; size:4; signed:%d;\n", field->name,
		         offset += 4, same(field->type, "s32"));
	*channel = (struct channel){.name = "event", .probe = event};
	CHECK(format_parse(text_finish(&text), &channel->format) && channel_prepare(channel));
	return channel;
}

/* The first word is the address that was hit. */
static void make_hit(const struct channel *channel, const uint32_t words[8])
{
	static uint8_t payload[40];

	for (size_t i = 0; i < 8; i++)
		store_integer(payload + 8 + 4 * i, 4, true, words[i]);
	record.payload = (struct bytes){payload, sizeof(payload)};
	record.time++;
	hit.record = &record;
	hit.channel = channel;
	hit.comm = "app";
	hit.data.count = 0;
}

static const char *shown(const struct channel *channel, const uint32_t words[8])
{
	struct text text = {0};

	make_hit(channel, words);
	if (channel->entry)
		pairing_return(&hit);
	hit_add_values(&hit, channel, &record.payload);
	show_values(&text, &hit, &hit.data);
	hit_add_context(&hit);
	return text_finish(&text);
}

static void recipes_and_styles_finish_values(void)
{
	const struct channel *channel = channel_of("pair s64 (s64)((u64)hi << 32 | lo)\n"
	                                           "maybe u32 hi ? lo : gone\n"
	                                           "result errno32 lo\n"
	                                           "pointer errptr lo\n"
	                                           "state enum(OFF=0,BAD=-2) lo\n",
	                                           "p:g/e /app:0x10 lo=%r0:u32 hi=%r1:u32\n");

	CHECK_STR(shown(channel, WORDS(0, 0xfffffffe, 0xffffffff)),
	          " pair=-2 maybe=4294967294 result=-2 (ENOENT) pointer=-2 (ENOENT) state=BAD");
	CHECK_STR(shown(channel, WORDS(0, 0xc0001000, 0)),
	          " pair=3221229568 maybe=<optimized out> result=-1073737728 pointer=0xc0001000 "
	          "state=3221229568");
}

static void the_marker_counts_only_in_a_field_that_records_it(void)
{
	const struct channel *channel =
	        channel_of("", "p:g/e /app:0x110 a=%r0:s32 b=%r1:u32\n"
	                       "p:g/e /app:0x220 a=\\0xdeade12d:s32 b=%r1:u32\n");

	CHECK_STR(shown(channel, WORDS(0x400220, MISSING_MARKER, MISSING_MARKER)),
	          " a=<optimized out> b=3735937325");
	CHECK_STR(shown(channel, WORDS(0x400110, 7, 1)), " a=7 b=1");
}

static void sites_of_unlike_depth_share_their_guards(void)
{
	const struct channel *channel =
	        channel_of("", "p:g/e /app:0x10 p=%r0:x32 a=+4(%r0):u32\n"
	                       "p:g/e /app:0x20 p=+0(%r1):x32 a=+4(+0(%r1)):u32\n");

	/* p is a's guard, and only p needs another. */
	CHECK_EQ(channel->format.fields.count, 4);
	CHECK_STR(shown(channel, WORDS(0, 0x10000, 5, 0x20000)), " p=65536 a=5");
	CHECK_STR(shown(channel, WORDS(0, 0, 5, 0x20000)), " p=0 a=<fault>");
	CHECK_STR(shown(channel, WORDS(0, 0x10000, 5, 0)), " p=<fault> a=<fault>");
}

static void a_heading_keeps_every_digit(void)
{
	struct text text = {0};

	make_hit(channel_of("", "p:g/e /app:0x10\n"), WORDS(0));
	hit.comm = "a\nb";
	record.thread = 212;
	record.time = UINT64_C(5000000000004210417);
	show_heading(&text, &hit);
	CHECK_STR(text_finish(&text), "a\\nb-212 [000] 5000000000.004210: event:");
	notation.is_json = true;
	show_heading(&text, &hit);
	notation.is_json = false;
	CHECK_STR(text_finish(&text), "{\"comm\":\"a\\u000ab\",\"pid\":212,\"cpu\":0,"
	                              "\"time\":5000000000.004210417,\"event\":\"event\"");
}

static void a_load_through_a_bad_pointer_is_a_fault(void)
{
	const struct channel *channel = channel_of(
	        "near u32\nfar u32 far + 1\nlocal u32\n",
	        "p:g/e /app:0x10 near=+4(%r0):u32 far=+8(+0(%r0)):u32 local=+4(%sp):u32\n");

	CHECK_EQ(channel->format.fields.count, 6);
	CHECK_STR(shown(channel, WORDS(0, 1, 2, 3, 0x10000, 0x20000)), " near=1 far=3 local=3");
	CHECK_STR(shown(channel, WORDS(0, 1, 2, 3, 0x10000, (uint32_t)-22)),
	          " near=1 far=<fault> local=3");
	CHECK_STR(shown(channel, WORDS(0, 1, 2, 3, 0, 0x20000)),
	          " near=<fault> far=<fault> local=3");
}

static void enter(const struct channel *entry, uint32_t frame, uint32_t argument)
{
	make_hit(entry, WORDS(0, frame, argument));
	pairing_enter(&hit);
}

static void returns_meet_their_own_entries(void)
{
	struct channel *entry = channel_of("", "p:g/in /app:0x10 __frame=%sp:u32 n=%r0:u32\n");
	struct channel *back = channel_of("", "p:g/out /app:0x20 __frame=%sp:u32\n");

	entry->entry = back->entry = entry;
	record.thread = 1;
	enter(entry, 900, 1);
	enter(entry, 800, 2); /* never returns */
	record.thread = 2;
	enter(entry, 900, 3);
	record.thread = 1;
	CHECK_STR(shown(back, WORDS(0, 900)), " n=1");
	CHECK_EQ(hit.latency, 3);
	CHECK_STR(shown(back, WORDS(0, 900)), " n=<entry not seen>");
	pairing_forget();
	record.thread = 2;
	CHECK_STR(shown(back, WORDS(0, 900)), " n=<entry not seen>");

	/* An old kernel's kretprobe, which records no true frame. */
	entry->keeps_order = true;
	enter(entry, 900, 4);
	enter(entry, 800, 5);
	CHECK_STR(shown(back, WORDS(0, 12345)), " n=5");
	CHECK_STR(shown(back, WORDS(0, 0)), " n=4");
	CHECK_STR(shown(back, WORDS(0, 12345)), " n=<entry not seen>");

	/* The idle threads share a number. */
	record.thread = 0;
	enter(entry, 900, 6);
	record.cpu = 1;
	enter(entry, 800, 7);
	record.cpu = 0;
	CHECK_STR(shown(back, WORDS(0, 12345)), " n=6");

	/* When the table overflows, an entry is forgotten and never mistaken. */
	entry->keeps_order = false;
	for (uint32_t thread = 1; thread <= 50000; thread++) {
		record.thread = thread;
		enter(entry, 16, thread);
	}
	CHECK_STR(shown(back, WORDS(0, 16)), " n=50000");
	record.thread = 1;
	CHECK_STR(shown(back, WORDS(0, 16)), " n=<entry not seen>");
}

static void filters_pass_hits_and_brief_the_kernel(void)
{
	static const struct {
		const char *text, *for_kernel;
		bool passes;
	} cases[] = {
	        {"$retval < 0", "retval<0", true},
	        {"retval == -ENOENT && size & 4", "(retval==-2 && size&4)", true},
	        {"size > 100 || retval > 0", "(size>100 || retval>0)", false},
	        {"size > 100 || twice == 24", NULL, true},
	        {"size == 12 && twice != 24", "size==12", false},
	        {"!(size > 100)", NULL, true},
	        {"size < 0x100000000", NULL, true},
	        {"comm ~ 'a*' && cpu == 0", NULL, true},
	};
	static const char *const refused[] = {"size < 0", "size == -1", "comm == 1", "comm",
	                                      "size ~ 1", "sise > 1",   "size >",    ""};
	const struct channel *channel = channel_of("retval errno32\nsize u32\ntwice u32 size * 2\n",
	                                           "p:g/e /app:0x10 retval=%r0:s32 size=%r1:u32\n");

	shown(channel, WORDS(0, (uint32_t)-2, 12));
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct expr *filter = hit_filter_parse(cases[i].text, channel);

		if (!CHECK(filter))
			continue;
		CHECK_STR(hit_filter_for_kernel(filter, channel), cases[i].for_kernel);
		CHECK_EQ(hit_filter_passes(filter, &hit), cases[i].passes);
	}
	for (size_t i = 0; i < COUNT_OF(refused); i++)
		CHECK(!hit_filter_parse(refused[i], channel));
}

static void floats_read_back_exactly(void)
{
	struct text text = {0};

	spell_float(&text, 0x3dcccccd, 32);
	text_append(&text, " ");
	spell_float(&text, 0x3fd3333333333334, 64);
	CHECK_STR(text.items, "0.1 0.30000000000000004");
	for (size_t i = 0; i < 40000; i++) {
		/* Powers of two are the hard cases. */
		uint64_t bits = random_u64() & (i % 4 ? UINT64_MAX : 0xfff00000ff800000);
		union {
			double value;
			uint64_t bits;
		} wide;
		union {
			float value;
			uint32_t bits;
		} narrow;

		text_cut(&text, 0);
		spell_float(&text, bits, 64);
		wide.value = strtod(text.items, NULL);
		CHECK(isnan(wide.value) || wide.bits == bits);
		text_cut(&text, 0);
		spell_float(&text, bits, 32);
		narrow.value = strtof(text.items, NULL);
		CHECK(isnan(narrow.value) || narrow.bits == (uint32_t)bits);
	}
	vector_free(&text);
}

static void texts_cannot_drive_a_terminal(void)
{
	const char *bytes = "caf\xc3\xa9 \xc2\x9b\xff\r\\\"\x7f";
	struct text text = {0};

	spell_escaped(&text, bytes, strlen(bytes), '"');
	CHECK_STR(text_finish(&text), "\"caf\xc3\xa9 \\xc2\\x9b\\xff\\x0d\\\\\\\"\\x7f\"");
	/* Saved definitions can hold any names. */
	CHECK_STR(shown(channel_of("\033c enum(\033d=1) a\n", "p:g/e /app:0x10 a=%r0:u32\n"),
	                WORDS(0, 1)),
	          " \\x1bc=\\x1bd");
	CHECK_STR(error_name(7), "2BIG");
	CHECK_STR(error_name(517), "PROBE_DEFER");
	CHECK_STR(error_name(41), NULL);
}

static void latencies_give_percentiles_and_bands(void)
{
	static struct latencies latencies = {.name = "f"};
	struct text text = {0};

	for (uint64_t i = 1; i <= 100; i++)
		latencies_add(&latencies, i * 10050);
	latencies_print(&text, &latencies);
	CHECK_HAS(text.items, "f: 100 calls\n  min 10 us  mean 507 us  p50 502 us  p90 904 us  "
	                      "p99 994 us  max 1 ms\n   10 us .. 20 us           1 |#\n");
	CHECK_HAS(text.items,
	          "  500 us .. 1 ms           50 |########################################\n"
	          "    1 ms .. 2 ms            1 |#");
	vector_free(&text);
}

static void counts_stay_bounded_and_add_up(void)
{
	static struct counts counts;
	struct text key = {0};
	uint64_t total = 0;

	for (unsigned i = 0; i < 60000; i++) {
		text_cut(&key, 0);
		text_add(&key, "%u", i % 2 ? i : 0);
		counts_add(&counts, &key);
	}
	counts_sort(&counts);
	for_each (counted, &counts.keys)
		total += counted->count;
	CHECK_STR(counts.keys.items->key, "0");
	CHECK_EQ(counts.keys.items->count, 30000);
	CHECK(counts.others > 0 && total + counts.others == 60000);
	vector_free(&key);
}

int main(void)
{
	kernel_layout.word_size = 4;
	records_are_big_endian = true;
	RUN(recipes_and_styles_finish_values);
	RUN(the_marker_counts_only_in_a_field_that_records_it);
	RUN(sites_of_unlike_depth_share_their_guards);
	RUN(a_heading_keeps_every_digit);
	RUN(a_load_through_a_bad_pointer_is_a_fault);
	RUN(returns_meet_their_own_entries);
	RUN(filters_pass_hits_and_brief_the_kernel);
	RUN(floats_read_back_exactly);
	RUN(texts_cannot_drive_a_terminal);
	RUN(latencies_give_percentiles_and_bands);
	RUN(counts_stay_bounded_and_add_up);
	return check_status();
}
