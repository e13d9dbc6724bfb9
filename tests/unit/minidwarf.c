/* What real files seldom reach: the edges of pages, rare encodings, damage and the limits. */
#include "tests/lib/check.h"
#include "tests/lib/dwarf_bytes.h"

static const char *error(void)
{
	return dw_error(bytes_file.reader)->what;
}

static void fill_randomly(size_t size, unsigned alphabet)
{
	for (size_t i = 0; i < size; i++)
		ADD_BYTES(DW_ARANGES, (uint8_t)(random_below(alphabet) * 37));
}

static void numbers_cross_pages_in_either_order(void)
{
	enum {
		SIZE = 100000
	};

	for (int big_endian = 0; big_endian < 2; big_endian++) {
		bytes_start(big_endian);
		fill_randomly(SIZE, 256);
		for (int i = 0; i < 20000; i++) {
			size_t size = random_below(9),
			       offset =
			               (1 + random_below(SIZE / 2048 - 1)) * 2048 - random_below(9);
			struct dw_cursor cursor = dw_cursor(bytes_section(DW_ARANGES), offset);

			CHECK_EQ(dw_fixed(&cursor, size),
			         load_integer(bytes_contents[DW_ARANGES].items + offset, size,
			                      big_endian));
		}
		CHECK_STR(error(), NULL);
	}
}

static void searching_finds_what_memmem_does(void)
{
	enum {
		SIZE = 80000
	};

	for (unsigned alphabet = 2; alphabet <= 256; alphabet *= 2) {
		bytes_start(false);
		fill_randomly(SIZE, alphabet);

		const char *all = bytes_contents[DW_ARANGES].items;

		for (int i = 0; i < 300; i++) {
			size_t size = 2 + random_below(7),
			       place = (1 + random_below(SIZE / 2048 - 1)) * 2048 - random_below(9);
			struct dw_cursor cursor =
			        dw_cursor(bytes_section(DW_ARANGES), random_below(place + 2));

			cursor.end = i % 2 ? SIZE : place + 1 + random_below(size + 1);

			const char *expected =
			        memmem(all + cursor.at, cursor.end - cursor.at, all + place, size);

			if (CHECK_EQ(dw_find(&cursor, all + place, size), expected != NULL) &&
			    expected)
				CHECK_EQ(cursor.at, expected - all);
		}
		CHECK_STR(error(), NULL);
	}
}

static void the_first_error_sticks(void)
{
	bytes_start(false);
	ADD_BYTES(DW_STR, 'a', 'b', 'c');

	struct dw_cursor cursor = dw_cursor(bytes_section(DW_STR), 1), other = cursor;

	dw_string(&cursor);
	dw_cursor(bytes_section(DW_LINE), 9);
	CHECK_STR(error(), "the data ends too soon");
	CHECK(dw_error(bytes_file.reader)->section == bytes_section(DW_STR));
	CHECK_EQ(dw_error(bytes_file.reader)->offset, 3);
	CHECK(!dw_more(&other));
}

/* 1 is the root, 2 a block, and 3 a block with a sibling link. */
static void begin_tree(void)
{
	bytes_start(false);
	ADD_BYTES(DW_ABBREV, 1, DW_TAG_compile_unit, 1, 0, 0, 2, DW_TAG_lexical_block, 1, 0, 0, 3,
	          DW_TAG_lexical_block, 1, DW_AT_sibling, DW_FORM_ref4, 0, 0);
	bytes_begin_unit(4);
	ADD_BYTES(DW_INFO, 1);
}

static bool first_entry(struct dw_entry *entry)
{
	bytes_end_unit();

	struct dw_unit *unit = dw_unit_at(bytes_section(DW_INFO), 0);

	return unit && dw_root(unit, entry) && dw_first_child(entry, entry);
}

static void sibling_links_must_go_forwards_in_the_unit(void)
{
	for (uint8_t link = 0; link < 30; link++) {
		struct dw_entry entry;

		begin_tree();
		ADD_BYTES(DW_INFO, 3, link, 0, 0, 0, 0, 2, 0, 0);
		if (CHECK(first_entry(&entry)))
			CHECK_EQ(dw_next(&entry, false), link == 18);
		CHECK_EQ(error() != NULL, link < 17 || link > 21);
	}
}

static void nesting_has_a_limit(void)
{
	struct dw_entry entry;

	begin_tree();
	for (int i = 0; i <= DW_MAX_DEPTH; i++)
		ADD_BYTES(DW_INFO, 2);
	CHECK(first_entry(&entry) && !dw_next(&entry, false));
	CHECK_STR(error(), "entries are nested too deeply");
}

static void strings_and_abbreviations_have_limits(void)
{
	struct dw_entry entry;

	begin_tree();
	for (int i = 0; i <= DW_MAX_STRING; i++)
		ADD_BYTES(DW_STR, 'a');

	struct dw_cursor cursor = dw_cursor(bytes_section(DW_STR), 0);

	CHECK_STR(dw_string(&cursor), "");
	CHECK_STR(error(), "a string is too long");

	begin_tree();
	ADD_BYTES(DW_ABBREV, 4, DW_TAG_variable, 0);
	for (int i = 0; i <= DW_MAX_ATTRIBUTES; i++)
		ADD_BYTES(DW_ABBREV, DW_AT_external, DW_FORM_flag_present);
	CHECK(!first_entry(&entry));
	CHECK_STR(error(), "an abbreviation is too large");
}

static void rare_forms_and_codes_out_of_order_are_read(void)
{
	struct dw_entry entry, target;

	begin_tree();
	ADD_BYTES(DW_ABBREV, 0x80, 0x80, 1, DW_TAG_variable, 0, DW_AT_decl_line, DW_FORM_indirect,
	          DW_AT_decl_file, DW_FORM_implicit_const, 0x7e, DW_AT_const_value, DW_FORM_data16,
	          DW_AT_type, DW_FORM_ref_udata, DW_AT_name, DW_FORM_string, 0, 0);
	ADD_BYTES(DW_INFO, 0x80, 0x80, 1, DW_FORM_data2, 1, 2);
	bytes_add(DW_INFO, "sixteen bytes...", 16);
	ADD_BYTES(DW_INFO, 11, 'x', 0, 0);
	if (!CHECK(first_entry(&entry)))
		return;
	CHECK_EQ(dw_number(&entry, DW_AT_decl_line), 0x201);
	CHECK_EQ(dw_number(&entry, DW_AT_decl_file), -2);
	CHECK(dw_follow(&entry, DW_AT_type, &target) && target.tag == DW_TAG_compile_unit);
	CHECK_STR(dw_text(&entry, DW_AT_name), "x");
	CHECK(!dw_next(&entry, true));
	CHECK_STR(error(), NULL);
}

int main(void)
{
	RUN(numbers_cross_pages_in_either_order);
	RUN(searching_finds_what_memmem_does);
	RUN(the_first_error_sticks);
	RUN(sibling_links_must_go_forwards_in_the_unit);
	RUN(nesting_has_a_limit);
	RUN(strings_and_abbreviations_have_limits);
	RUN(rare_forms_and_codes_out_of_order_are_read);
	return check_status();
}
