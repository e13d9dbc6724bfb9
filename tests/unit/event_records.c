/* Format files, payloads and ring-buffer pages, in both word sizes and byte orders. */
#include "core/events/payload.h"
#include "core/events/ring_page.h"
#include "core/events/stack_record.h"
#include "core/kernel/tracefs.h"
#include "core/trace/ftrace_records.h"
#include "tests/lib/check.h"

enum {
	KERNEL_KINDS = 4
};

/* Kind 0 is little-endian, with words of 4 bytes. */
static void use_kernel(size_t kind)
{
	kernel_layout = (struct layout){kind & 2 ? 8 : 4, kind == 3 ? 16384 : 4096};
	records_are_big_endian = kind & 1;
}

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

static struct event_format parse(const char *text, size_t kind)
{
	struct event_format event = {.group = "group", .name = "sample"};

	use_kernel(kind);
	CHECK(format_parse(format("%s", text), &event));
	return event;
}

static void formats_describe_their_fields(void)
{
	for (size_t i = 0; i < KERNEL_KINDS; i++) {
		struct event_format event = parse(tracepoint, i);

		CHECK_EQ(event.id, 321);
		if (!CHECK_EQ(event.fields.count, 7))
			return;
		CHECK_EQ(format_field(&event, "comm")->style, STYLE_TEXT);
		CHECK_EQ(format_field(&event, "mask")->element_size, kernel_layout.word_size);
		CHECK_EQ(format_field(&event, "pair")->element_size, 8);
		CHECK_EQ(format_field(&event, "flags")->style, STYLE_HEX);
		CHECK_EQ(format_field(&event, "where")->style, STYLE_SYMBOL);
		vector_free(&event.fields);
	}
}

static void payloads_are_read_within_their_bounds(void)
{
	for (size_t i = 0; i < KERNEL_KINDS; i++) {
		struct event_format event = parse(tracepoint, i);
		uint8_t bytes[56] = {[10] = 'o', 'k', [52] = 'a', 'b'};
		struct bytes payload = {bytes, sizeof(bytes)};
		struct contents data;
		bool big_endian = records_are_big_endian;

		store_integer(bytes + 8, 2, big_endian, (uint64_t)-2);
		store_integer(bytes + 12, 4, big_endian, 8 << 16 | 44);
		store_integer(bytes + 16, 4, big_endian, 3 << 16 | (52 - 20));
		store_integer(bytes + 44, kernel_layout.word_size, big_endian, 0x1234);
		CHECK_EQ(payload_number(&event, "level", &payload), -2);
		struct event_field element = *format_field(&event, "mask");

		field_to_element(&element, &payload,
		                 payload_field(&event, "mask", &payload).bytes.start);
		CHECK(field_read(&element, &payload, &data) && data.bits == 0x1234);
		CHECK_EQ(payload_field(&event, "comm", &payload).bytes.size, 2);
		data = payload_field(&event, "path", &payload);
		CHECK(data.bytes.size == 2 && memcmp(data.bytes.start, "ab", 2) == 0);
		payload.size = 54;
		CHECK(!field_read(format_field(&event, "path"), &payload, &data));
		vector_free(&event.fields);
	}
}

static void a_text_that_faulted_does_not_borrow_the_next(void)
{
	struct event_format event =
	        parse("field:unsigned long __probe_ip; offset:8; size:4; signed:0;\n"
	              "field:__data_loc char[] first; offset:12; size:4; signed:1;\n"
	              "field:__data_loc char[] second; offset:16; size:4; signed:1;\n",
	              0);
	const uint8_t bytes[24] = {[12] = 20, 0, 3, 0, 20, 0, 3, 0, 'h', 'i'};
	struct bytes payload = {bytes, sizeof(bytes)};
	struct contents data;

	CHECK(!field_read(format_field(&event, "first"), &payload, &data));
	CHECK(field_read(format_field(&event, "second"), &payload, &data));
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

	use_kernel(0);
	for (size_t i = 0; i < COUNT_OF(words); i++)
		store_integer(bytes + 4 * i, 4, false, words[i]);
	page_open(&page, sizeof(bytes));
	CHECK(page.follows_loss);
	CHECK(page_next(&page, &record));
	CHECK(record.time == 1005 && record_event_id(&record) == 77 && record.thread == 42);
	CHECK(page_next(&page, &record));
	CHECK_EQ(record.time, 1005 + (2 << 27) + 3);
	CHECK(record_event_id(&record) == 78 && record.thread == 43 && record.payload.size == 8);
	CHECK(!page_next(&page, &record));
}

static void pages_read_back_as_written(void)
{
	static uint8_t bytes[16384], noise[512];
	static struct record written[2048];

	for (size_t i = 0; i < sizeof(noise); i++)
		noise[i] = (uint8_t)random_u64();
	for (size_t round = 0; round < 200; round++) {
		struct page page = {.bytes = bytes};
		struct record record = {.time = random_u64() >> 8};
		size_t count = 0;

		use_kernel(round % KERNEL_KINDS);
		page_clear(&page);
		do {
			record.time += random_u64() >> (24 + random_below(40));
			record.payload = (struct bytes){noise + random_below(256),
			                                8 + 4 * (size_t)random_below(60)};
			written[count] = record;
		} while (page_append(&page, &record) && ++count);
		page_open(&page, kernel_layout.page_size);
		for (size_t i = 0; i < count && CHECK(page_next(&page, &record)); i++) {
			CHECK_EQ(record.time, written[i].time);
			CHECK(record.payload.size == written[i].payload.size &&
			      !memcmp(record.payload.start, written[i].payload.start,
			              record.payload.size));
		}
		CHECK(!page_next(&page, &record));
	}
}

static void the_layout_comes_from_the_header(void)
{
	CHECK(layout_parse("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
	                   "\tfield: local_t commit;\toffset:8;\tsize:4;\tsigned:1;\n"
	                   "\tfield: char data;\toffset:12;\tsize:8180;\tsigned:0;\n"));
	CHECK(kernel_layout.word_size == 4 && kernel_layout.page_size == 8192);
	CHECK(!layout_parse("field: local_t commit; offset:8; size:2;"));
}

static void a_kernel_stack_has_as_many_callers_as_it_says(void)
{
	for (size_t i = 0; i < KERNEL_KINDS; i++) {
		uint8_t bytes[128];
		struct record record = {.payload = {bytes, sizeof(bytes)}};
		struct stack stack = {0};

		use_kernel(i);
		memset(bytes, 1, sizeof(bytes));
		store_integer(bytes + 8, 4, records_are_big_endian, 10);
		store_integer(bytes + (i & 2 ? 16 : 12), kernel_layout.word_size,
		              records_are_big_endian, 0x1234);
		stack_decode(&record, KERNEL_SPACE, &stack);
		CHECK(stack.count == 10 && stack.items[0] == 0x1234);
		vector_free(&stack);
	}
}

static void packed_prints_are_unpacked(void)
{
	static const uint8_t narrow[] = {'x', 'o', 'k', 0, 0xfe, 0xff, 0,   0,   0xff, 0, 0,
	                                 0,   1,   0,   0, 0,    1,    0,   0,   0,    3, 0,
	                                 0,   0,   7,   0, 0,    0,    '1', '.', '2',  0};
	struct text text = {0};

	use_kernel(0);
	print_packed(&text, "%c %-3s|%hd %#lx %llu %0*d %pI4 100%%",
	             (struct bytes){narrow, sizeof(narrow)});
	CHECK_STR(text_string(&text), "x ok |-2 0xff 4294967297 007 1.2 100%");
	vector_free(&text);
}

static const char *meaning_of(const char *name, const char *fields, const uint32_t words[10])
{
	uint8_t bytes[48] = {0};
	struct channel channel = {.format = parse(fields, 0)};
	struct record record = {.payload = {bytes, sizeof(bytes)}};

	channel.format.group = "ftrace";
	channel.format.name = name;
	for (size_t i = 0; i < 10; i++)
		store_integer(bytes + 8 + 4 * i, 4, false, words[i]);
	const char *meaning = record_meaning(&(struct hit){.record = &record, .channel = &channel});

	vector_free(&channel.format.fields);
	return meaning;
}

/* Distributions' kernels make none of these. */
static void switches_and_packed_records_are_shown_by_their_meaning(void)
{
	static const char switch_fields[] = "field:unsigned int prev_pid; offset:8; size:4;\n"
	                                    "field:unsigned int next_pid; offset:12; size:4;\n"
	                                    "field:unsigned int next_cpu; offset:16; size:4;\n"
	                                    "field:unsigned char prev_prio; offset:20; size:1;\n"
	                                    "field:unsigned char prev_state; offset:21; size:1;\n"
	                                    "field:unsigned char next_prio; offset:22; size:1;\n"
	                                    "field:unsigned char next_state; offset:23; size:1;\n";
	const uint32_t words[10] = {0, 0, 3, 120 | 1 << 8 | 9 << 16};
	char root[] = "/tmp/tracefs.XXXXXX";
	const char *path = format("%s/printk_formats", mkdtemp(root));
	FILE *formats = fopen(path, "w");

	if (!CHECK(formats))
		return;
	fputs("0xc0de : \"got %d\\t\\\"%x\\\"\\n\"\n", formats);
	fclose(formats);
	setenv("TRACEFS_PATH", root, 1);
	CHECK(tracefs_find());
	CHECK_STR(meaning_of("context_switch", switch_fields, words),
	          " <idle>-0:120:S ==> [003] <idle>-0:9:R");
	CHECK_STR(meaning_of("wakeup", switch_fields, words),
	          " <idle>-0:120:S + [003] <idle>-0:9:R");
	CHECK_STR(meaning_of("bprint",
	                     "field:unsigned long ip; offset:8; size:4;\n"
	                     "field:const char * fmt; offset:12; size:4;\n"
	                     "field:u32 buf[]; offset:16; size:0;\n",
	                     (const uint32_t[10]){0, 0xc0de, (uint32_t)-5, 255}),
	          " 0x0: got -5\\t\"ff\"");
	remove(path);
	remove(root);
}

int main(void)
{
	RUN(formats_describe_their_fields);
	RUN(payloads_are_read_within_their_bounds);
	RUN(a_text_that_faulted_does_not_borrow_the_next);
	RUN(a_page_has_extended_times_padding_and_losses);
	RUN(pages_read_back_as_written);
	RUN(the_layout_comes_from_the_header);
	RUN(a_kernel_stack_has_as_many_callers_as_it_says);
	RUN(packed_prints_are_unpacked);
	RUN(switches_and_packed_records_are_shown_by_their_meaning);
	return check_status();
}
