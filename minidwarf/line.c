/* Line tables: the header, its paths, and the program that makes the rows. */
#include "minidwarf/internal.h"

bool dw_line_table(struct dw_unit *unit, struct dw_line_table *table)
{
	struct dw_format *format = &table->format;
	struct dw_entry root;
	struct dw_value offset;

	if (skeleton_of(unit))
		unit = unit->skeleton;
	*table = (struct dw_line_table){.unit = unit, .format = unit->format};
	if (is_split(unit->section) || !dw_root(unit, &root) ||
	    !dw_attribute(&root, DW_AT_stmt_list, &offset))
		return false;

	struct dw_cursor *program = &table->program, *header = &table->paths;

	*program = dw_cursor(sibling_section(unit->section, DW_LINE), offset.number);
	*program = dw_take_record(program, format);
	format->version = (uint8_t)dw_fixed(program, 2);
	if (format->version >= 5)
		dw_skip(program, 2); /* the sizes of addresses and of segment selectors */
	*header = dw_take(program, dw_fixed(program, format->offset_size));
	table->instruction_size = dw_byte(header);
	if (format->version >= 4)
		dw_skip(header, 1); /* operations per instruction, for VLIW machines */
	table->starts_as_statement = dw_byte(header);
	table->line_base = (int8_t)dw_byte(header);
	table->line_range = dw_byte(header);
	table->opcode_base = dw_byte(header);
	table->operand_counts = header->at;
	if (!table->line_range || !table->opcode_base)
		return dw_fail(header, "a line table has no opcodes");
	dw_skip(header, table->opcode_base - 1U);
	return dw_check_format(header, format);
}

/* Before version 5, each of the two lists ends with an empty name. */
static bool next_old_path(const struct dw_line_table *table, struct dw_path *path)
{
	struct dw_cursor *cursor = &path->cursor;

	while (dw_more(cursor)) {
		dw_decode(cursor, &table->format, AS_STRING, &path->name);
		if (path->name.end - path->name.at > 1) {
			path->index++;
			if (path->is_file) {
				path->directory = dw_small_leb(cursor);
				dw_leb(cursor); /* its time */
				dw_leb(cursor); /* its size */
			}
			return true;
		}
		if (path->is_file)
			break;
		path->is_file = true;
		path->index = 0;
	}
	return false;
}

/* Since version 5, each starts with the layout of its items, and their count. */
static void start_paths(struct dw_path *path)
{
	struct dw_cursor *cursor = &path->cursor;
	unsigned field_count = dw_byte(cursor);

	path->layout = *cursor;
	for (unsigned i = 0; i < 2 * field_count; i++)
		dw_leb(cursor);
	path->layout.end = cursor->at;
	path->left = dw_small_leb(cursor);
	path->index = SIZE_MAX;
	if (path->left > cursor->end - cursor->at)
		dw_fail(cursor, "the data ends too soon");
}

bool dw_next_path(const struct dw_line_table *table, struct dw_path *path)
{
	if (!path->cursor.section)
		path->cursor = table->paths;
	if (table->format.version < 5)
		return next_old_path(table, path);
	if (!path->layout.section)
		start_paths(path);
	if (!path->left && !path->is_file) {
		path->is_file = true;
		start_paths(path);
	}
	if (!path->left || !dw_more(&path->cursor))
		return false;
	path->left--;
	path->index++;
	path->name.section = NULL;
	for (struct dw_cursor layout = path->layout; dw_more(&layout);) {
		size_t content = dw_small_leb(&layout);
		struct dw_value value;

		dw_read_form(table->unit, &table->format, &path->cursor, dw_small_leb(&layout),
		             &value);
		if (content == DW_LNCT_directory_index)
			path->directory = dw_narrow(value.number);
		else if (content == DW_LNCT_path && value.class == DW_STRING)
			path->name = value.bytes;
	}
	return path->name.section || dw_fail(&path->cursor, "a path has no name");
}

/* Rows at one address count their views from 0, and so do rows after a stated address. */
static void advance(struct dw_row *row, uint64_t distance)
{
	row->address += distance;
	if (distance)
		row->view = 0;
}

static void run_extended(struct dw_cursor *cursor, struct dw_row *row)
{
	struct dw_cursor operation = dw_take(cursor, dw_leb(cursor));
	unsigned code = dw_more(&operation) ? dw_byte(&operation) : 0;
	size_t size = operation.end - operation.at;

	row->ends_sequence = code == DW_LNE_end_sequence;
	if (code == DW_LNE_set_address && size <= 8) {
		row->address = dw_fixed(&operation, size);
		row->view = 0;
	}
}

/* Runs one opcode. True if it makes a row. */
static bool run_opcode(const struct dw_line_table *table, struct dw_cursor *cursor,
                       struct dw_row *row)
{
	unsigned code = next_byte(cursor);
	bool is_special = code >= table->opcode_base;

	if (is_special || code == DW_LNS_const_add_pc) {
		unsigned adjusted = (is_special ? code : UINT8_MAX) - table->opcode_base;

		advance(row, adjusted / table->line_range * table->instruction_size);
		if (is_special)
			row->line += (uint32_t)table->line_base + adjusted % table->line_range;
		return is_special;
	}
	switch (code) {
	case DW_LNS_extended:
		run_extended(cursor, row);
		return row->ends_sequence;
	case DW_LNS_copy:
		return true;
	case DW_LNS_advance_pc:
		advance(row, dw_leb(cursor) * table->instruction_size);
		break;
	case DW_LNS_fixed_advance_pc:
		advance(row, dw_fixed(cursor, 2));
		break;
	case DW_LNS_advance_line:
		row->line += (uint32_t)dw_signed_leb(cursor);
		break;
	case DW_LNS_set_file:
		row->file = (uint32_t)dw_leb(cursor);
		break;
	case DW_LNS_negate_stmt:
		row->is_statement = !row->is_statement;
		break;
	case DW_LNS_set_prologue_end:
		row->ends_prologue = true;
		break;
	case DW_LNS_set_column:
		read_code_number(cursor);
		break;
	default:
		for (uint8_t left = (uint8_t)dw_table_item(cursor->section, table->operand_counts,
		                                           code - 1, 1);
		     left; left--)
			dw_leb(cursor);
	}
	return false;
}

bool dw_next_row(const struct dw_line_table *table, struct dw_row *row)
{
	struct dw_cursor cursor = table->program;

	if (row->next)
		cursor.at = row->next;
	row->view++;
	row->ends_prologue = false;
	if (!row->next || row->ends_sequence)
		*row = (struct dw_row){
		        .file = 1, .line = 1, .is_statement = table->starts_as_statement};
	/* An error ends the cursor, so an earlier one needs looking for only once. */
	for (bool more = dw_more(&cursor); more; more = cursor.at < cursor.end) {
		if (run_opcode(table, &cursor, row)) {
			row->address = dw_wrap_address(&table->format, row->address);
			row->next = cursor.at;
			return true;
		}
	}
	return false;
}
