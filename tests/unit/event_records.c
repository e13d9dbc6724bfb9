/* Format files, payloads and ring-buffer pages, in both word sizes and byte orders. */
#include "core/events/format.h"
#include "core/events/page.h"
#include "core/trace/records.h"
#include "tests/lib/check.h"

static const struct layout layouts[] = {
        {4, 4096, false}, {4, 4096, true}, {8, 4096, false}, {8, 16384, true}};

static const char tracepoint[] =
        "name: sample\nID: 321\nformat:\n"
        "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
        "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
        "\tfield:short level;\toffset:8;\tsize:2;\tsigned:1;\n"
        "\tfield:char comm[TASK_COMM_LEN];\toffset:10;\tsize:2;\tsigned:0;\n"
        "\tfield:__data_loc unsigned long[] mask;\toffset:12;\tsize:4;\tsigned:0;\n"
        "\tfield:__rel_loc char path[];\toffset:16;\tsize:4;\tsigned:0;\n"
        "\tfield:const void * where;\toffset:20;\tsize:4;\tsigned:0;\n"
        "\tfield:sector_t pair[2];\toffset:24;\tsize:16;\tsigned:0;\n"
        "\tfield:u32 flags;\toffset:40;\tsize:4;\tsigned:0;\n\n"
        "print fmt: \"level=%d oflags=%d flags=0x%x where=%pS\", REC->level\n";

static struct event_format parse(const char *text, struct layout layout)
{
	struct event_format event = {"group", "sample", .layout = layout};

	CHECK(format_parse(format("%s", text), &event));
	return event;
}

static void formats_describe_their_fields(void)
{
	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		struct event_format event = parse(tracepoint, layouts[i]);

		CHECK_EQ(event.id, 321);
		if (!CHECK_EQ(event.fields.count, 7))
			return;
		CHECK(format_field(&event, "comm")->is_text);
		CHECK_EQ(format_field(&event, "mask")->element_size, layouts[i].word_size);
		CHECK_EQ(format_field(&event, "pair")->element_size, 8);
		CHECK_EQ(format_field(&event, "flags")->conversion, 'x');
		CHECK_EQ(format_field(&event, "where")->conversion, 'S');
		vector_free(&event.fields);
	}
}

static void payloads_are_read_within_their_bounds(void)
{
	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		struct event_format event = parse(tracepoint, layouts[i]);
		uint8_t bytes[56] = {[10] = 'o', 'k', [52] = 'a', 'b'};
		struct bytes payload = {bytes, sizeof(bytes)}, data;
		bool big_endian = layouts[i].big_endian;

		store_integer(bytes + 8, 2, big_endian, (uint64_t)-2);
		store_integer(bytes + 12, 4, big_endian, 8 << 16 | 44);
		store_integer(bytes + 16, 4, big_endian, 3 << 16 | (52 - 20));
		store_integer(bytes + 44, layouts[i].word_size, big_endian, 0x1234);
		CHECK_EQ(payload_number(&event, "level", payload), -2);
		CHECK_EQ(payload_number(&event, "mask", payload), 0x1234);
		CHECK_EQ(payload_bytes(&event, "comm", payload).size, 2);
		data = payload_bytes(&event, "path", payload);
		CHECK(data.size == 2 && memcmp(data.start, "ab", 2) == 0);
		payload.size = 54;
		CHECK(!field_bytes(&event, format_field(&event, "path"), payload, &data));
		vector_free(&event.fields);
	}
}

static void a_text_that_faulted_does_not_borrow_the_next(void)
{
	struct event_format event =
	        parse("field:unsigned long __probe_ip; offset:8; size:4; signed:0;\n"
	              "field:__data_loc char[] first; offset:12; size:4; signed:1;\n"
	              "field:__data_loc char[] second; offset:16; size:4; signed:1;\n",
	              layouts[0]);
	const uint8_t bytes[24] = {[12] = 20, 0, 3, 0, 20, 0, 3, 0, 'h', 'i'};
	struct bytes payload = {bytes, sizeof(bytes)}, data;

	CHECK(!field_bytes(&event, format_field(&event, "first"), payload, &data));
	CHECK(field_bytes(&event, format_field(&event, "second"), payload, &data));
	vector_free(&event.fields);
}

/* Spelt out as the kernel writes it, so that reading is not only checked against writing. */
static void a_page_has_extended_times_padding_and_losses(void)
{
	static const uint32_t words[] = {
	        1000,        0,  56 | 1U << 31, /* time; length, and events were lost */
	        5 << 5 | 2,  77, 42,            /* a record */
	        1 << 5 | 29, 8,  0,             /* a discarded one */
	        3 << 5 | 30, 2,                 /* time passes */
	        0,           12, 78,
	        43,             /* a record with its length apart */
	        29,          0, /* the end */
	};
	uint8_t bytes[4096] = {0};
	struct page page = {.bytes = bytes};
	struct record record;

	for (size_t i = 0; i < COUNT_OF(words); i++)
		store_integer(bytes + 4 * i, 4, false, words[i]);
	page_open(&page, &layouts[0], sizeof(bytes));
	CHECK(page.follows_loss);
	CHECK(page_next(&page, &layouts[0], &record));
	CHECK(record.time == 1005 && record.id == 77 && record.thread == 42);
	CHECK(page_next(&page, &layouts[0], &record));
	CHECK_EQ(record.time, 1005 + (2 << 27) + 3);
	CHECK(record.id == 78 && record.thread == 43 && record.payload.size == 8);
	CHECK(!page_next(&page, &layouts[0], &record));
}

static void pages_read_back_as_written(void)
{
	static uint8_t bytes[16384], noise[512];
	static struct record written[2048];

	for (size_t i = 0; i < sizeof(noise); i++)
		noise[i] = (uint8_t)random_u64();
	for (size_t round = 0; round < 200; round++) {
		const struct layout *layout = &layouts[round % COUNT_OF(layouts)];
		struct page page = {.bytes = bytes};
		struct record record = {.time = random_u64() >> 8};
		size_t count = 0;

		page_clear(&page, layout);
		do {
			record.time += random_u64() >> (24 + random_below(40));
			record.payload = (struct bytes){noise + random_below(256),
			                                8 + 4 * (size_t)random_below(60)};
			written[count] = record;
		} while (page_append(&page, layout, &record) && ++count);
		page_open(&page, layout, layout->page_size);
		for (size_t i = 0; i < count && CHECK(page_next(&page, layout, &record)); i++) {
			CHECK_EQ(record.time, written[i].time);
			CHECK(record.payload.size == written[i].payload.size &&
			      !memcmp(record.payload.start, written[i].payload.start,
			              record.payload.size));
		}
		CHECK(!page_next(&page, layout, &record));
	}
}

static void packed_prints_are_unpacked(void)
{
	static const uint8_t narrow[] = {'x', 'o', 'k', 0, 0xfe, 0xff, 0,   0,   0xff, 0, 0,
	                                 0,   1,   0,   0, 0,    1,    0,   0,   0,    3, 0,
	                                 0,   0,   7,   0, 0,    0,    '1', '.', '2',  0};
	struct text text = {0};

	print_packed(&text, "%c %-3s|%hd %#lx %llu %0*d %pI4 100%%",
	             (struct bytes){narrow, sizeof(narrow)}, &layouts[0]);
	CHECK_STR(text_string(&text), "x ok |-2 0xff 4294967297 007 1.2 100%");
	vector_free(&text);
}

int main(void)
{
	RUN(formats_describe_their_fields);
	RUN(payloads_are_read_within_their_bounds);
	RUN(a_text_that_faulted_does_not_borrow_the_next);
	RUN(a_page_has_extended_times_padding_and_losses);
	RUN(pages_read_back_as_written);
	RUN(packed_prints_are_unpacked);
	return check_status();
}
