/* Call frame information, for the canonical frame address alone: saved registers are skipped. */
#include "minidwarf/internal.h"

static uint64_t read_pointer(struct dw_cursor *cursor, const struct dw_format *format,
                             unsigned encoding)
{
	static const uint8_t sizes[8] = {AS_ADDRESS, AS_LEB,     2,          4,
	                                 8,          AS_UNKNOWN, AS_UNKNOWN, AS_UNKNOWN};
	uint64_t place = cursor->section->file->eh_frame_address + cursor->at;
	uint64_t pointer =
	        dw_decode(cursor, format,
	                  sizes[encoding & 7] | (encoding & DW_EH_PE_signed ? SIGNED : 0), NULL);

	return dw_wrap_address(format, pointer + (encoding & DW_EH_PE_pcrel ? place : 0));
}

/* The letters say what the data holds; only the encoding of addresses matters here. */
static bool read_augmentation(struct dw_cursor *cursor, struct dw_cursor letters,
                              struct dw_common_frame *common)
{
	uint8_t letter = dw_byte(&letters);

	if (letter != 'z')
		return !letter;

	struct dw_cursor data = dw_take(cursor, dw_leb(cursor));

	common->has_augmentation = true;
	while ((letter = dw_byte(&letters))) {
		if (letter == 'R')
			common->pointer_encoding = dw_byte(&data);
		else if (letter == 'P')
			read_pointer(&data, &common->format, dw_byte(&data));
		else if (letter == 'L')
			dw_byte(&data);
		else if (!strchr("SBG", letter))
			return false;
	}
	return common->pointer_encoding < 2 * DW_EH_PE_pcrel;
}

#define COMMON_ID SIZE_MAX

/* Where a description's common entry is. .eh_frame's ids are four bytes in the 64-bit format too.
 */
static size_t read_id(struct dw_cursor *cursor, const struct dw_format *format)
{
	bool is_eh = cursor->section->kind == DW_EH_FRAME;
	size_t id = dw_narrow(dw_fixed(cursor, is_eh ? 4 : format->offset_size));

	if (is_eh)
		return id ? cursor->at - 4 - id : COMMON_ID;
	return format->offset_size == 4 && id == UINT32_MAX ? COMMON_ID : id;
}

static void read_common(struct dw_section *section, size_t offset, struct dw_common_frame *common)
{
	struct dw_cursor *cursor = &common->instructions, letters;
	struct dw_format *format = &common->format;

	*common = (struct dw_common_frame){.instructions = dw_cursor(section, offset)};
	common->offset = cursor->at;
	*cursor = dw_take_record(cursor, format);
	if (read_id(cursor, format) != COMMON_ID)
		dw_fail(cursor, "a reference leads to no entry");

	uint8_t version = dw_byte(cursor);

	dw_decode(cursor, format, AS_STRING, &letters);
	format->version = version == 1 ? 2 : version; /* DWARF 2 calls its own 1 */
	format->address_size = section->file->address_size;
	if (version >= 4) {
		format->address_size = dw_byte(cursor);
		dw_skip(cursor, 1); /* the size of a segment selector */
	}
	common->code_factor = (uint32_t)dw_leb(cursor);
	common->data_factor = (int32_t)dw_signed_leb(cursor);
	/* The return address's column. */
	dw_decode(cursor, format, version == 1 ? 1 : AS_LEB, NULL);
	common->is_understood =
	        dw_check_format(cursor, format) && read_augmentation(cursor, letters, common);
}

bool dw_next_frame(struct dw_frames *frames)
{
	struct dw_common_frame *common = &frames->common;
	struct dw_cursor *cursor = &frames->instructions;

	while (dw_more(&frames->entries)) {
		struct dw_format format;

		frames->offset = frames->entries.at;
		*cursor = dw_take_record(&frames->entries, &format);

		size_t common_offset = dw_more(cursor) ? read_id(cursor, &format) : COMMON_ID;

		if (common_offset == COMMON_ID)
			continue;
		if (!common->is_understood || common->offset != common_offset)
			read_common(cursor->section, common_offset, common);
		if (!common->is_understood)
			continue;
		frames->start = read_pointer(cursor, &common->format, common->pointer_encoding);
		frames->end = frames->start +
		              read_pointer(cursor, &common->format, common->pointer_encoding & 7);
		if (common->has_augmentation)
			dw_skip(cursor, dw_leb(cursor));
		return true;
	}
	return false;
}

static const uint8_t operands[][2] = {
        [DW_CFA_advance_loc1] = {1, 0},
        [DW_CFA_advance_loc2] = {2, 0},
        [DW_CFA_advance_loc4] = {4, 0},
        [DW_CFA_offset_extended] = {AS_LEB, AS_LEB},
        [DW_CFA_restore_extended] = {AS_LEB, 0},
        [DW_CFA_undefined] = {AS_LEB, 0},
        [DW_CFA_same_value] = {AS_LEB, 0},
        [DW_CFA_register] = {AS_LEB, AS_LEB},
        [DW_CFA_def_cfa] = {AS_LEB, AS_LEB},
        [DW_CFA_def_cfa_register] = {AS_LEB, 0},
        [DW_CFA_def_cfa_offset] = {0, AS_LEB},
        [DW_CFA_def_cfa_expression] = {0, AS_BLOCK},
        [DW_CFA_expression] = {AS_LEB, AS_BLOCK},
        [DW_CFA_offset_extended_sf] = {AS_LEB, AS_LEB},
        [DW_CFA_def_cfa_sf] = {AS_LEB, AS_SIGNED_LEB},
        [DW_CFA_def_cfa_offset_sf] = {0, AS_SIGNED_LEB},
        [DW_CFA_val_offset] = {AS_LEB, AS_LEB},
        [DW_CFA_val_offset_sf] = {AS_LEB, AS_LEB},
        [DW_CFA_val_expression] = {AS_LEB, AS_BLOCK},
};

/* An instruction that says nothing of the CFA comes as another with the same operands. */
static unsigned plain_instruction(unsigned code)
{
	if (code >= DW_CFA_restore || code == DW_CFA_GNU_window_save)
		return DW_CFA_nop;
	if (code >= DW_CFA_offset || code == DW_CFA_GNU_args_size)
		return DW_CFA_undefined;
	return code == DW_CFA_GNU_negative_offset_extended ? DW_CFA_register : code;
}

static void save_or_restore(struct dw_frame_row *row, bool saves)
{
	if (row->saved_count == (saves ? DW_MAX_SAVED_FRAMES : 0))
		dw_fail(&row->cursor, "saved frame states do not nest");
	else if (saves)
		row->saved[row->saved_count++] = row->cfa;
	else
		row->cfa = row->saved[--row->saved_count];
}

/* Runs one instruction, which may move the row's end. */
static void run_instruction(const struct dw_frames *frames, struct dw_frame_row *row)
{
	const struct dw_common_frame *common = &frames->common;
	struct dw_cursor *cursor = &row->cursor, block;
	struct dw_cfa *cfa = &row->cfa;
	unsigned code = plain_instruction(dw_byte(cursor));

	if (code >= DW_CFA_advance_loc) {
		row->end += (code - DW_CFA_advance_loc) * common->code_factor;
		return;
	}
	if (code > DW_CFA_val_expression) {
		/* A vendor's: what follows cannot be decoded. */
		cfa->is_known = false;
		cursor->at = cursor->end;
		return;
	}

	uint32_t first = (uint32_t)dw_decode(cursor, &common->format, operands[code][0], NULL);
	uint64_t second = dw_decode(cursor, &common->format, operands[code][1], &block);

	if (code == DW_CFA_def_cfa_sf || code == DW_CFA_def_cfa_offset_sf) {
		second *= (uint64_t)common->data_factor;
		code = code == DW_CFA_def_cfa_sf ? DW_CFA_def_cfa : DW_CFA_def_cfa_offset;
	}
	if (code == DW_CFA_def_cfa || code == DW_CFA_def_cfa_offset)
		cfa->offset = (int64_t)second;
	if (code == DW_CFA_def_cfa || code == DW_CFA_def_cfa_register) {
		cfa->is_known = true;
		cfa->base_register = first;
		cfa->expression.section = NULL;
	} else if (code == DW_CFA_def_cfa_expression) {
		cfa->is_known = true;
		cfa->expression = block;
	} else if (code == DW_CFA_set_loc) {
		row->end = read_pointer(cursor, &common->format, common->pointer_encoding);
	} else if (code >= DW_CFA_advance_loc1 && code <= DW_CFA_advance_loc4) {
		row->end += (uint64_t)first * common->code_factor;
	} else if (code == DW_CFA_remember_state || code == DW_CFA_restore_state) {
		save_or_restore(row, code == DW_CFA_remember_state);
	}
}

bool dw_next_frame_row(const struct dw_frames *frames, struct dw_frame_row *row)
{
	if (!row->cursor.section) {
		for (row->cursor = frames->common.instructions; dw_more(&row->cursor);)
			run_instruction(frames, row);
		row->cursor = frames->instructions;
		row->end = frames->start;
	}
	row->start = row->end;
	while (row->end == row->start && dw_more(&row->cursor))
		run_instruction(frames, row);
	if (row->end < row->start)
		return dw_fail(&row->cursor, "frame rows go backwards");
	if (row->end == row->start || row->end > frames->end)
		row->end = frames->end;
	return row->start < row->end;
}
