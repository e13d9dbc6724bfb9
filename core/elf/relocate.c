/*
 * Applies relocations to the part of a section that is being read. A table is nearly in order, so
 * knowing which places each run of its entries touches is enough to find the few that matter.
 */
#include "core/elf/internal.h"
#include "core/elf/relocation_kinds.h"
#include "core/elf/window.h"

enum {
	RUN_LENGTH = 128,
	PIECE_SIZE = 16 << 10,
	IMPORT_SPACING = 4,
	MAX_SYMBOLS = 8 << 20,
};

/* Offsets in the section; the end is excluded. */
struct span {
	size_t start, end;
};

struct relocations {
	struct window table;
	struct span *runs; /* NULL until the first read */
};

/* Walks the relocations that lie in a span, in the table's order. */
struct walk {
	struct span places;
	bool has_failed;
	size_t next, place;
	Elf64_Rela relocation;
};

static void attach(struct section *section, struct section *table)
{
	section->relocations = arena_allocate(&section->elf->arena, sizeof(struct relocations));
	section->relocations->table.section = table;
}

void relocations_attach(struct elf *elf)
{
	struct section *dynamic = elf_section(elf, ".rela.dyn");

	for_each (section, &elf->sections) {
		bool is_table = section->type == SHT_REL || section->type == SHT_RELA;

		if (!elf->is_relocatable) {
			if (dynamic && dynamic->type == SHT_RELA && is_wide(elf) &&
			    section->is_allocated && !section->is_code)
				attach(section, dynamic);
		} else if (is_table && section->info < elf->sections.count) {
			attach(&elf->sections.items[section->info], section);
		}
	}
}

void relocations_release(struct relocations *relocations)
{
	window_release(&relocations->table);
}

/* Relocations name symbols in no order, and riscv's name a different one each. */
static bool load_symbol_values(struct elf *elf, struct section *symbols)
{
	struct window window = {.section = symbols};
	size_t count = window_count(&window);
	uint32_t number = 0;
	Elf64_Sym symbol;

	if (count > MAX_SYMBOLS)
		return elf_damaged(elf, symbols->name);

	uint32_t *values = arena_allocate(&elf->arena, count * sizeof(*values));

	while (++number < count && window_symbol(&window, number, &symbol))
		values[number] =
		        symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_COMMON
		                ? elf->imports_start + (number - symbols->info) * IMPORT_SPACING
		                : (uint32_t)symbol.st_value;
	window_release(&window);
	if (number < count)
		return false;
	elf->symbol_values.items = values;
	elf->symbol_values.count = count;
	return true;
}

const char *elf_import_name(struct elf *elf, uint64_t address)
{
	struct window symbols = {.section = elf_section_of_type(elf, SHT_SYMTAB)};
	struct window names = {0};
	uint64_t offset = address - elf->imports_start;
	const char *name = NULL;
	Elf64_Sym symbol;

	if (!elf->is_relocatable || !symbols.section || offset > UINT32_MAX ||
	    offset % IMPORT_SPACING)
		return NULL;

	size_t number = symbols.section->info + (size_t)offset / IMPORT_SPACING;

	if (number < window_count(&symbols) && window_symbol(&symbols, number, &symbol) &&
	    symbol.st_shndx == SHN_UNDEF && (names.section = section_linked(symbols.section)))
		name = duplicate(window_string(&names, symbol.st_name));
	window_release(&symbols);
	window_release(&names);
	return name;
}

/* Reads the next relocation. One that is for another section has the place SIZE_MAX. */
static bool walk_step(struct section *section, struct walk *walk)
{
	walk->has_failed =
	        !window_relocation(&section->relocations->table, walk->next++, &walk->relocation);

	uint64_t offset =
	        walk->relocation.r_offset - (section->elf->is_relocatable ? 0 : section->address);

	walk->place = offset < section->size ? (size_t)offset : SIZE_MAX;
	return !walk->has_failed;
}

static bool survey(struct section *section)
{
	struct elf *elf = section->elf;
	struct section *symbols = elf_section_of_type(elf, SHT_SYMTAB);
	struct window *table = &section->relocations->table;
	size_t count = window_count(table);

	if (section->size > MAX_TABLE_SIZE)
		return elf_damaged(elf, "a section over 2 GiB has relocations");
	if (table->section->compression)
		return elf_damaged(elf, table->section->name);
	if (elf->is_relocatable && symbols && !elf->symbol_values.items &&
	    !load_symbol_values(elf, symbols))
		return false;

	struct span *runs = arena_allocate(&elf->arena, (count / RUN_LENGTH + 1) * sizeof(*runs));

	for (struct walk walk = {0}; walk.next < count;) {
		struct span *run = &runs[walk.next / RUN_LENGTH];

		if (!walk_step(section, &walk))
			return false;
		if (!run->end || walk.place < run->start)
			run->start = walk.place;
		if (walk.place + 1 > run->end)
			run->end = walk.place + 1;
	}
	section->relocations->runs = runs;
	return true;
}

static bool walk_next(struct section *section, struct walk *walk)
{
	size_t count = window_count(&section->relocations->table);

	while (walk->next < count) {
		const struct span *run = &section->relocations->runs[walk->next / RUN_LENGTH];

		if (run->start >= walk->places.end || run->end <= walk->places.start)
			walk->next += RUN_LENGTH;
		else if (!walk_step(section, walk))
			break;
		else if (walk->places.start <= walk->place && walk->place < walk->places.end)
			return true;
	}
	return false;
}

static uint64_t target_of(const struct elf *elf, const Elf64_Rela *relocation)
{
	uint64_t symbol = ELF64_R_SYM(relocation->r_info);

	return (uint64_t)relocation->r_addend +
	       (symbol < elf->symbol_values.count ? elf->symbol_values.items[symbol] : 0);
}

/* riscv's second instruction of a pair names the first, and that one names the target. */
static uint64_t distance_computed_at(struct section *section, uint64_t address)
{
	size_t offset = (size_t)(address - section->address);
	struct walk walk = {.places = {offset, offset + 1}};

	while (walk_next(section, &walk))
		if (ELF64_R_TYPE(walk.relocation.r_info) == R_RISCV_PCREL_HI20)
			return target_of(section->elf, &walk.relocation) - address;
	return 0;
}

static bool apply(struct section *section, const Elf64_Rela *relocation, unsigned char *field)
{
	const struct elf *elf = section->elf;
	uint32_t type = ELF64_R_TYPE(relocation->r_info);
	const struct relocation_kind *kind = relocation_kind(elf, type);
	uint64_t place = section->address + relocation->r_offset;
	uint64_t value = target_of(elf, relocation);

	if (!elf->is_relocatable) {
		if (kind && kind->formula == FORMULA_LOADED)
			field_store(elf, kind, field, value);
		return true;
	}
	/* Code has many kinds that say nothing of control flow; debug information needs all. */
	if (!kind)
		return section->is_allocated ||
		       fail("%s of %s has a relocation of type %" PRIu32
		            ", which probebox does not know; it needs a newer probebox",
		            section->name, elf->path, type);
	if (ELF64_R_SYM(relocation->r_info) >= elf->symbol_values.count)
		return elf_damaged(elf, section->relocations->table.section->name);

	uint64_t stored = field_load(elf, kind, field);

	if (section->relocations->table.section->type == SHT_REL)
		value += stored;
	switch (kind->formula) {
	case FORMULA_NONE:
		return true;
	case FORMULA_DISTANCE:
		value -= place;
		break;
	case FORMULA_ADD:
		value += stored;
		break;
	case FORMULA_SUBTRACT:
		value = stored - value;
		break;
	case FORMULA_HIGH_HALF:
		value >>= 16;
		break;
	case FORMULA_PAGES:
		value = (value | 0xfff) - (place | 0xfff);
		break;
	case FORMULA_PAIRED:
		value = CONFIG_ARCH_RISCV ? distance_computed_at(section, value) : 0;
		break;
	default:
		break;
	}
	field_store(elf, kind, field, value);
	return true;
}

/* A field that crosses either end of the piece is read and relocated whole. */
static bool read_piece(struct section *section, size_t offset, void *buffer, size_t size)
{
	unsigned char bytes[PIECE_SIZE + 2 * MAX_FIELD_SIZE];
	size_t before = offset < MAX_FIELD_SIZE ? offset : MAX_FIELD_SIZE;
	size_t left = (size_t)section->size - offset - size;
	size_t after = left < MAX_FIELD_SIZE ? left : MAX_FIELD_SIZE;
	struct walk walk = {.places = {offset - before, offset + size}};

	memset(bytes + before + size, 0, MAX_FIELD_SIZE);
	if (!section_read_stored(section, offset - before, bytes, before + size + after))
		return false;
	while (walk_next(section, &walk))
		if (!apply(section, &walk.relocation, bytes + (walk.place - walk.places.start)))
			return false;
	memcpy(buffer, bytes + before, size);
	return !walk.has_failed;
}

bool relocations_read(struct section *section, uint64_t offset, void *buffer, size_t size)
{
	if (!section->relocations->runs && !survey(section))
		return false;
	for (size_t done = 0; done < size; done += PIECE_SIZE)
		if (!read_piece(section, (size_t)offset + done, (char *)buffer + done,
		                size - done < PIECE_SIZE ? size - done : PIECE_SIZE))
			return false;
	return true;
}
