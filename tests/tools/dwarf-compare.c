/*
 * Compares minidwarf with libdw over a linked file: every entry with its attributes, ranges and
 * locations, every line row, and the CFA at both ends of every frame row.
 *
 * Usage: dwarf-compare FILE [ONE_IN]    With ONE_IN, a sample of units and frames, drawn by $SEED.
 * Prints the differences, then what was compared.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>

#include "minidwarf/minidwarf.h"
#include "tests/lib/check.h"

struct input {
	struct dw_file file; /* first, so that a section leads back here */
	Elf *elf;
	Elf_Data *data[DW_SECTION_KINDS];
};

static struct input input, supplement;
static Dwarf *oracle;
static size_t one_in = 1;
static struct {
	size_t entries, attributes, ranges, locations, rows, frame_rows;
} compared;

static bool read_section(const struct dw_section *section, size_t offset, void *buffer, size_t size)
{
	const struct input *owner = (const struct input *)section->file;

	memcpy(buffer, (const char *)owner->data[section->kind]->d_buf + offset, size);
	return true;
}

/* libdw has inflated the sections by now. */
static void attach(struct input *target, Dwarf *dwarf, struct dw_reader *reader)
{
	Elf *elf = target->elf = dwarf_getelf(dwarf);
	const char *identity = elf_getident(elf, NULL);
	GElf_Shdr header;
	size_t names;

	dw_file_init(&target->file, reader);
	target->file.big_endian = identity[EI_DATA] == ELFDATA2MSB;
	target->file.address_size = identity[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *name = elf_strptr(elf, names, gelf_getshdr(section, &header)->sh_name);

		for (enum dw_section_kind kind = 0; kind < DW_SECTION_KINDS; kind++) {
			if (header.sh_type == SHT_NOBITS ||
			    strcmp(name, dw_section_name(kind)) != 0)
				continue;
			target->data[kind] = elf_getdata(section, NULL);
			target->file.sections[kind].size = target->data[kind]->d_size;
			if (kind == DW_EH_FRAME)
				target->file.eh_frame_address = header.sh_addr;
		}
	}
}

static void compare_operation(Dwarf_Op *theirs, const struct dw_operation *ours)
{
	unsigned atom = theirs->atom;

	CHECK(!ours->is_unknown);
	if (atom >= DW_OP_lit0 && atom <= DW_OP_breg31) {
		CHECK_EQ(ours->code, atom >= DW_OP_breg0  ? DW_OP_bregx
		                     : atom >= DW_OP_reg0 ? DW_OP_regx
		                                          : DW_OP_consts);
		CHECK_EQ(ours->first, (atom - DW_OP_lit0) % 32);
		CHECK_EQ(ours->second, atom >= DW_OP_breg0 ? theirs->number : 0);
	} else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
		CHECK_EQ(ours->code, DW_OP_consts);
		CHECK_EQ(ours->first, theirs->number);
	} else if (atom == DW_OP_addrx) {
		CHECK_EQ(ours->code, DW_OP_addr);
	} else if (atom != DW_OP_constx) {
		if (atom < DW_OP_lo_user)
			CHECK_EQ(ours->code, atom);
		CHECK_EQ(ours->first, theirs->number);
		if (!ours->block.section || ours->code == DW_OP_bregx ||
		    ours->code == DW_OP_bit_piece || ours->code == DW_OP_regval_type ||
		    ours->code == DW_OP_deref_type)
			CHECK_EQ(ours->second, theirs->number2);
	}
}

static void compare_expression(struct dw_unit *unit, struct dw_cursor ours, Dwarf_Op *theirs,
                               size_t count)
{
	struct dw_operation operation;
	size_t start = ours.at;

	for (size_t i = 0; i < count; i++) {
		if (!CHECK_EQ(ours.at - start, theirs[i].offset) ||
		    !CHECK(dw_next_operation(unit, &ours, &operation)))
			return;
		compare_operation(&theirs[i], &operation);
	}
	CHECK(!dw_more(&ours));
}

static void compare_locations(const struct dw_entry *entry, Dwarf_Attribute *attribute)
{
	Dwarf_Addr base, start, end;
	Dwarf_Op *operations;
	struct dw_list list;
	ptrdiff_t next = 0;
	size_t count;

	CHECK(dw_locations(entry, dwarf_whatattr(attribute), &list));
	while ((next = dwarf_getlocations(attribute, next, &base, &start, &end, &operations,
	                                  &count)) > 0) {
		if (!CHECK(dw_list_next(&list)))
			return;
		CHECK_EQ(list.start, start);
		CHECK_EQ(list.end, end);
		compare_expression(entry->unit, list.expression, operations, count);
		compared.locations++;
	}
	/* libdw gives up on DW_OP_GNU_uninit. */
	if (next == 0)
		CHECK(!dw_list_next(&list));
}

static void compare_ranges(const struct dw_entry *entry, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;
	struct dw_list list;
	bool has_ranges = dw_ranges(entry, &list);

	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		if (!CHECK(has_ranges && dw_list_next(&list)))
			return;
		CHECK_EQ(list.start, start);
		CHECK_EQ(list.end, end);
		compared.ranges++;
	}
	CHECK(!has_ranges || !dw_list_next(&list));
}

/* libdw turns the offsets of lists into others as it reads them, so lists are compared by content.
 */
static int compare_attribute(Dwarf_Attribute *attribute, void *context)
{
	const struct dw_entry *entry = context;
	unsigned name = dwarf_whatattr(attribute), form = dwarf_whatform(attribute);
	struct dw_entry target;
	struct dw_value value;
	Dwarf_Block block;
	Dwarf_Sword signed_number;
	Dwarf_Word number;
	Dwarf_Die die;
	bool flag;

	compared.attributes++;
	if (!CHECK(dw_attribute(entry, name, &value)))
		return DWARF_CB_OK;
	if (name == DW_AT_location || name == DW_AT_frame_base) {
		compare_locations(entry, attribute);
	} else if (dwarf_formstring(attribute)) {
		CHECK_STR(dw_text(entry, name), dwarf_formstring(attribute));
	} else if (name != DW_AT_sibling && dwarf_formref_die(attribute, &die)) {
		if (CHECK(dw_follow(entry, name, &target)))
			CHECK_EQ(target.offset, dwarf_dieoffset(&die));
	} else if (dwarf_formblock(attribute, &block) == 0) {
		if (CHECK_EQ(value.bytes.end - value.bytes.at, block.length))
			for (size_t i = 0; i < block.length; i++)
				CHECK_EQ(dw_byte(&value.bytes), block.data[i]);
	} else if (dwarf_formflag(attribute, &flag) == 0) {
		CHECK_EQ(value.number, flag);
	} else if (form == DW_FORM_sdata || form == DW_FORM_implicit_const) {
		CHECK(dwarf_formsdata(attribute, &signed_number) == 0 && value.class == DW_SIGNED);
		CHECK_EQ(value.number, signed_number);
	} else if (value.class == DW_ADDRESS) {
		CHECK(dwarf_formaddr(attribute, &number) == 0 && value.number == number);
	} else if (value.class == DW_UNSIGNED) {
		CHECK(dwarf_formudata(attribute, &number) == 0 && value.number == number);
	} else {
		CHECK(name == DW_AT_sibling || form == DW_FORM_sec_offset ||
		      form == DW_FORM_rnglistx);
	}
	return DWARF_CB_OK;
}

/* `flat` is a second walk, which descends into everything while the first goes by siblings. */
static void compare_tree(const struct dw_entry *entry, Dwarf_Die *die, struct dw_entry *flat)
{
	struct dw_entry child;
	Dwarf_Die their_child;

	compared.entries++;
	if (!CHECK_EQ(entry->offset, dwarf_dieoffset(die)) ||
	    !CHECK_EQ(flat->offset, entry->offset))
		return;
	CHECK_EQ(entry->tag, dwarf_tag(die));
	dwarf_getattrs(die, compare_attribute, (void *)entry, 0);
	compare_ranges(entry, die);

	bool ours = dw_first_child(entry, &child), theirs = dwarf_child(die, &their_child) == 0;

	for (; CHECK_EQ(ours, theirs) && ours; ours = dw_next(&child, false)) {
		CHECK(dw_next(flat, true));
		compare_tree(&child, &their_child, flat);
		theirs = dwarf_siblingof(&their_child, &their_child) == 0;
	}
}

/* By address; at one address the end of a sequence comes first, and the rest keep their order. */
static int compare_row_order(const void *left, const void *right)
{
	const struct dw_row *first = left, *second = right;

	if (first->address != second->address)
		return first->address < second->address ? -1 : 1;
	if (first->ends_sequence != second->ends_sequence)
		return first->ends_sequence ? -1 : 1;
	return (first->next > second->next) - (first->next < second->next);
}

static void compare_row(const struct dw_row *ours, Dwarf_Line *theirs, bool is_last)
{
	Dwarf_Files *files;
	Dwarf_Addr address;
	size_t file;
	int line;
	bool flag;

	CHECK(dwarf_lineaddr(theirs, &address) == 0 && ours->address == address);
	CHECK(dwarf_lineno(theirs, &line) == 0 && ours->line == (uint32_t)line);
	CHECK(dwarf_line_file(theirs, &files, &file) == 0 && ours->file == file);
	CHECK(dwarf_linebeginstatement(theirs, &flag) == 0 && ours->is_statement == flag);
	CHECK(dwarf_lineprologueend(theirs, &flag) == 0 && ours->ends_prologue == flag);
	/* libdw marks the row that it sorts last as an end, whatever it is. */
	CHECK(dwarf_lineendsequence(theirs, &flag) == 0 &&
	      (is_last || ours->ends_sequence == flag));
	compared.rows++;
}

static void compare_paths(const struct dw_line_table *table, Dwarf_Die *root)
{
	const char *const *directories;
	size_t file_count, directory_count;
	Dwarf_Files *files;

	if (!CHECK(dwarf_getsrcfiles(root, &files, &file_count) == 0 &&
	           dwarf_getsrcdirs(files, &directories, &directory_count) == 0))
		return;
	for (struct dw_path path = {0}; dw_next_path(table, &path);) {
		const char *name = dw_string(&path.name);
		char whole[8192];

		if (!path.is_file) {
			if (CHECK(path.index < directory_count))
				CHECK_STR(name, directories[path.index]);
		} else if (CHECK(path.index < file_count && path.directory < directory_count)) {
			bool is_whole = *name == '/' || !directories[path.directory];

			snprintf(whole, sizeof(whole), "%s%s%s",
			         is_whole ? "" : directories[path.directory], is_whole ? "" : "/",
			         name);
			CHECK_STR(whole, dwarf_filesrc(files, path.index, NULL, NULL));
		}
	}
}

static void compare_lines(struct dw_unit *unit, Dwarf_Die *root)
{
	struct dw_line_table table;
	Dwarf_Lines *lines;
	size_t count, ours = 0;
	bool has_lines = dwarf_getsrclines(root, &lines, &count) == 0;

	if (!CHECK_EQ(dw_line_table(unit, &table), has_lines) || !has_lines)
		return;
	compare_paths(&table, root);

	struct dw_row *rows = calloc(count + 1, sizeof(*rows));

	for (struct dw_row row = {0}; rows && ours <= count && dw_next_row(&table, &row);)
		rows[ours++] = row;
	if (CHECK_EQ(ours, count) && rows) {
		qsort(rows, count, sizeof(*rows), compare_row_order);
		for (size_t i = 0; i < count; i++)
			compare_row(&rows[i], dwarf_onesrcline(lines, i), i + 1 == count);
	}
	free(rows);
}

static void entries_and_rows_agree(void)
{
	struct dw_section *section = &input.file.sections[DW_INFO];
	Dwarf_CU *theirs = NULL;
	Dwarf_Die their_root;
	size_t offset = 0;

	while (dwarf_get_units(oracle, theirs, &theirs, NULL, NULL, &their_root, NULL) == 0) {
		if (offset == section->size) {
			section = &input.file.sections[DW_TYPES];
			offset = 0;
		}

		struct dw_unit *unit = dw_unit_at(section, offset);
		struct dw_entry root, flat;

		if (!CHECK(unit != NULL) || !unit || !CHECK(dw_root(unit, &root)))
			break;
		offset = unit->end;
		if (random_below(one_in))
			continue;
		flat = root;
		compare_tree(&root, &their_root, &flat);
		CHECK(!dw_next(&flat, true));
		compare_lines(unit, &their_root);
	}
	CHECK_EQ(offset, section->size);
	CHECK_STR(dw_error(input.file.reader)->what, NULL);
}

static void compare_cfa(Dwarf_CFI *frames, const struct dw_cfa *ours, uint64_t address)
{
	struct dw_unit unit = {.format = {4, 4, input.file.address_size}};
	Dwarf_Frame *frame;
	Dwarf_Op *operations;
	size_t count;

	if (!CHECK(dwarf_cfi_addrframe(frames, address, &frame) == 0))
		return;
	if (CHECK(dwarf_frame_cfa(frame, &operations, &count) == 0) &&
	    CHECK_EQ(ours->is_known, count != 0) && count) {
		if (ours->expression.section) {
			compare_expression(&unit, ours->expression, operations, count);
		} else {
			CHECK_EQ(operations->atom, DW_OP_bregx);
			CHECK_EQ(ours->base_register, operations->number);
			CHECK_EQ(ours->offset, operations->number2);
		}
	}
	free(frame);
}

static void compare_frames(enum dw_section_kind kind, Dwarf_CFI *theirs)
{
	struct dw_frames frames = {.entries = dw_cursor(&input.file.sections[kind], 0)};

	while (dw_next_frame(&frames)) {
		uint64_t covered = frames.start;

		/* Discarded functions all start at 0, so that they overlap. */
		if (random_below(one_in) || !frames.start)
			continue;
		for (struct dw_frame_row row = {0}; dw_next_frame_row(&frames, &row);
		     covered = row.end) {
			CHECK_EQ(row.start, covered);
			compare_cfa(theirs, &row.cfa, row.start);
			compare_cfa(theirs, &row.cfa, row.end - 1);
			compared.frame_rows++;
		}
		CHECK_EQ(covered, frames.end);
	}
}

static void frames_agree(void)
{
	compare_frames(DW_FRAME, dwarf_getcfi(oracle));
	compare_frames(DW_EH_FRAME, dwarf_getcfi_elf(input.elf));
	CHECK_STR(dw_error(input.file.reader)->what, NULL);
}

int main(int count, char **arguments)
{
	struct dw_reader *reader = dw_reader_new(read_section);

	oracle = count > 1 ? dwarf_begin(open(arguments[1], O_RDONLY), DWARF_C_READ) : NULL;
	if (!oracle || !reader) {
		fprintf(stderr, "usage: dwarf-compare FILE_WITH_DWARF [ONE_IN]\n");
		return 2;
	}
	if (count > 2)
		one_in = strtoul(arguments[2], NULL, 10);
	attach(&input, oracle, reader);
	if (dwarf_getalt(oracle)) {
		attach(&supplement, dwarf_getalt(oracle), reader);
		input.file.supplement = &supplement.file;
	}
	RUN(entries_and_rows_agree);
	RUN(frames_agree);
	printf("entries=%zu attributes=%zu ranges=%zu locations=%zu rows=%zu frame_rows=%zu\n",
	       compared.entries, compared.attributes, compared.ranges, compared.locations,
	       compared.rows, compared.frame_rows);
	return check_status();
}
