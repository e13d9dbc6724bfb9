/* The forms of attributes: how each is stored, and what it means. */
#include "minidwarf/internal.h"

/* Classes that dw_read_form() resolves into public ones. */
enum {
	STRING_OFFSET = DW_SIGNATURE + 1,
	LINE_STRING_OFFSET,
	SUPPLEMENT_STRING_OFFSET,
	STRING_INDEX,
	ADDRESS_INDEX,
};

static const struct form {
	uint8_t encoding, class;
} forms[] = {
        [0] = {AS_UNKNOWN, 0},
        [DW_FORM_addr] = {AS_ADDRESS, DW_ADDRESS},
        [2] = {AS_UNKNOWN, 0},
        [DW_FORM_block2] = {2 | COUNTED, DW_BLOCK},
        [DW_FORM_block4] = {4 | COUNTED, DW_BLOCK},
        [DW_FORM_data2] = {2, DW_UNSIGNED},
        [DW_FORM_data4] = {4, DW_UNSIGNED},
        [DW_FORM_data8] = {8, DW_UNSIGNED},
        [DW_FORM_string] = {AS_STRING, DW_STRING},
        [DW_FORM_block] = {AS_BLOCK, DW_BLOCK},
        [DW_FORM_block1] = {1 | COUNTED, DW_BLOCK},
        [DW_FORM_data1] = {1, DW_UNSIGNED},
        [DW_FORM_flag] = {1, DW_UNSIGNED},
        [DW_FORM_sdata] = {AS_SIGNED_LEB, DW_SIGNED},
        [DW_FORM_strp] = {AS_OFFSET, STRING_OFFSET},
        [DW_FORM_udata] = {AS_LEB, DW_UNSIGNED},
        [DW_FORM_ref_addr] = {AS_REFERENCE, DW_FILE_REFERENCE},
        [DW_FORM_ref1] = {1, DW_UNIT_REFERENCE},
        [DW_FORM_ref2] = {2, DW_UNIT_REFERENCE},
        [DW_FORM_ref4] = {4, DW_UNIT_REFERENCE},
        [DW_FORM_ref8] = {8, DW_UNIT_REFERENCE},
        [DW_FORM_ref_udata] = {AS_LEB, DW_UNIT_REFERENCE},
        [DW_FORM_indirect] = {AS_UNKNOWN, 0},
        [DW_FORM_sec_offset] = {AS_OFFSET, DW_OFFSET},
        [DW_FORM_exprloc] = {AS_BLOCK, DW_BLOCK},
        [DW_FORM_flag_present] = {0, DW_UNSIGNED},
        [DW_FORM_strx] = {AS_LEB, STRING_INDEX},
        [DW_FORM_addrx] = {AS_LEB, ADDRESS_INDEX},
        [DW_FORM_ref_sup4] = {4, DW_SUPPLEMENT_REFERENCE},
        [DW_FORM_strp_sup] = {AS_OFFSET, SUPPLEMENT_STRING_OFFSET},
        [DW_FORM_data16] = {AS_SIXTEEN_BYTES, DW_BLOCK},
        [DW_FORM_line_strp] = {AS_OFFSET, LINE_STRING_OFFSET},
        [DW_FORM_ref_sig8] = {8, DW_SIGNATURE},
        [DW_FORM_implicit_const] = {0, DW_SIGNED},
        [DW_FORM_loclistx] = {AS_LEB, DW_LIST_INDEX},
        [DW_FORM_rnglistx] = {AS_LEB, DW_LIST_INDEX},
        [DW_FORM_ref_sup8] = {8, DW_SUPPLEMENT_REFERENCE},
        [DW_FORM_strx1] = {1, STRING_INDEX},
        [DW_FORM_strx2] = {2, STRING_INDEX},
        [DW_FORM_strx3] = {3, STRING_INDEX},
        [DW_FORM_strx4] = {4, STRING_INDEX},
        [DW_FORM_addrx1] = {1, ADDRESS_INDEX},
        [DW_FORM_addrx2] = {2, ADDRESS_INDEX},
        [DW_FORM_addrx3] = {3, ADDRESS_INDEX},
        [DW_FORM_addrx4] = {4, ADDRESS_INDEX},
};

static const struct form *find_form(size_t form)
{
	static const struct form alternate_reference = {AS_OFFSET, DW_SUPPLEMENT_REFERENCE};

	if (form < sizeof(forms) / sizeof(forms[0]))
		return &forms[form];
	switch (form) {
	case DW_FORM_GNU_addr_index:
		return &forms[DW_FORM_addrx];
	case DW_FORM_GNU_str_index:
		return &forms[DW_FORM_strx];
	case DW_FORM_GNU_ref_alt:
		return &alternate_reference;
	case DW_FORM_GNU_strp_alt:
		return &forms[DW_FORM_strp_sup];
	default:
		return &forms[0];
	}
}

unsigned dw_form_encoding(size_t form)
{
	return find_form(form)->encoding;
}

uint64_t dw_indexed_address(struct dw_unit *unit, uint64_t index)
{
	if (skeleton_of(unit))
		unit = unit->skeleton;
	return dw_table_item(sibling_section(unit->section, DW_ADDR), unit->addr_base, index,
	                     unit->format.address_size);
}

static void resolve(struct dw_unit *unit, struct dw_cursor *cursor, unsigned class,
                    struct dw_value *value)
{
	struct dw_file *file = unit->section->file;

	if (class <= DW_SIGNATURE) {
		value->class = class;
		return;
	}
	if (class == ADDRESS_INDEX) {
		value->class = DW_ADDRESS;
		value->number = dw_indexed_address(unit, value->number);
		return;
	}
	if (class == STRING_INDEX)
		value->number =
		        dw_table_item(&file->sections[DW_STR_OFFSETS], unit->str_offsets_base,
		                      value->number, unit->format.offset_size);
	if (class == SUPPLEMENT_STRING_OFFSET && file->supplement)
		file = file->supplement;
	else if (class == SUPPLEMENT_STRING_OFFSET)
		dw_fail(cursor, "no supplementary file is named");
	value->class = DW_STRING;
	value->bytes = dw_cursor(
	        &file->sections[class == LINE_STRING_OFFSET ? DW_LINE_STR : DW_STR], value->number);
}

void dw_read_form(struct dw_unit *unit, const struct dw_format *format, struct dw_cursor *cursor,
                  size_t form, struct dw_value *value)
{
	const struct form *found =
	        find_form(form == DW_FORM_indirect ? dw_small_leb(cursor) : form);
	uint64_t number = dw_decode(cursor, format, found->encoding, value ? &value->bytes : NULL);

	if (!value)
		return;
	value->number = found == &forms[DW_FORM_flag_present] ? 1 : number;
	resolve(unit, cursor, found->class, value);
}
