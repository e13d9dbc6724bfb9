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

struct relocations {
	struct window table;
	struct range *runs; /* of r_offset; NULL until the first read */
};

/* Walks the relocations whose r_offset lies in a range, in the table's order. */
struct walk {
	struct range places;
	uint64_t next;
	Elf64_Rela relocation;
	bool has_failed;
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
	uint64_t count = window_count(&window);
	bool done = count <= MAX_SYMBOLS || elf_damaged(elf, symbols->name);
	uint32_t *values =
	        done ? arena_allocate(&elf->arena, (size_t)count * sizeof(*values)) : NULL;

	for (uint32_t number = 1; done && number < count; number++) {
		Elf64_Sym symbol;

		done = window_symbol(&window, number, &symbol);
		if (done && (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_COMMON))
			symbol.st_value = elf->imports_start +
			                  (uint64_t)(number - symbols->info) * IMPORT_SPACING;
		if (done)
			values[number] = (uint32_t)symbol.st_value;
	}
	window_release(&window);
	if (done) {
		elf->symbol_values.items = values;
		elf->symbol_values.count = (size_t)count;
	}
	return done;
}

const char *elf_import_name(struct elf *elf, uint64_t address)
{
	struct window symbols = {.section = elf_section_of_type(elf, SHT_SYMTAB)};
	struct window names = {0};
	uint64_t offset = address - elf->imports_start;
	const char *name = NULL;
	Elf64_Sym symbol;

	if (!elf->is_relocatable || !symbols.section || offset % IMPORT_SPACING)
		return NULL;

	uint64_t number = symbols.section->info + offset / IMPORT_SPACING;

	if (number < window_count(&symbols) && window_symbol(&symbols, number, &symbol) &&
	    symbol.st_shndx == SHN_UNDEF && (names.section = section_linked(symbols.section)))
		name = window_string(&names, symbol.st_name);
	if (name)
		name = copy_string(name, strlen(name));
	window_release(&symbols);
	window_release(&names);
	return name;
}

static bool survey(struct elf *elf, struct relocations *relocations)
{
	struct section *symbols = elf_section_of_type(elf, SHT_SYMTAB);
	struct window *table = &relocations->table;
	uint64_t count = window_count(table);

	if (table->section->compression)
		return elf_damaged(elf, table->section->name);
	if (elf->is_relocatable && symbols && !elf->symbol_values.items &&
	    !load_symbol_values(elf, symbols))
		return false;

	size_t run_count = (size_t)(count / RUN_LENGTH) + 1;
	struct range *runs = arena_allocate(&elf->arena, run_count * sizeof(*runs));

	for (uint64_t number = 0; number < count; number++) {
		struct range *run = &runs[number / RUN_LENGTH];
		Elf64_Rela relocation;

		if (!window_relocation(table, number, &relocation))
			return false;
		if (number % RUN_LENGTH == 0 || relocation.r_offset < run->start)
			run->start = relocation.r_offset;
		if (relocation.r_offset >= run->end)
			run->end = relocation.r_offset + 1;
	}
	relocations->runs = runs;
	return true;
}

static bool walk_next(struct relocations *relocations, struct walk *walk)
{
	uint64_t count = window_count(&relocations->table);

	while (walk->next < count) {
		struct range run = relocations->runs[walk->next / RUN_LENGTH];

		if (run.start >= walk->places.end || run.end <= walk->places.start) {
			walk->next += RUN_LENGTH;
			continue;
		}
		walk->has_failed =
		        !window_relocation(&relocations->table, walk->next++, &walk->relocation);
		if (walk->has_failed)
			break;
		if (range_holds(walk->places, walk->relocation.r_offset))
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
	uint64_t offset = address - section->address;
	struct walk walk = {.places = {offset, offset + 1}};

	while (walk_next(section->relocations, &walk))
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
		return section->is_allocated || fail("%s of %s has a relocation of type %" PRIu32
		                                     ", which probebox does not "
		                                     "know; it needs a newer probebox",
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
static bool read_piece(struct section *section, uint64_t offset, void *buffer, size_t size)
{
	unsigned char bytes[PIECE_SIZE + 2 * MAX_FIELD_SIZE];
	size_t before = offset < MAX_FIELD_SIZE ? (size_t)offset : MAX_FIELD_SIZE;
	uint64_t left = section->size - offset - size;
	size_t after = left < MAX_FIELD_SIZE ? (size_t)left : MAX_FIELD_SIZE;
	uint64_t place = offset + (section->elf->is_relocatable ? 0 : section->address);
	struct walk walk = {.places = {place - before, place + size}};

	memset(bytes + before + size, 0, MAX_FIELD_SIZE);
	if (!section_read_stored(section, offset - before, bytes, before + size + after))
		return false;
	while (walk_next(section->relocations, &walk))
		if (!apply(section, &walk.relocation,
		           bytes + (walk.relocation.r_offset - walk.places.start)))
			return false;
	memcpy(buffer, bytes + before, size);
	return !walk.has_failed;
}

bool relocations_read(struct section *section, uint64_t offset, void *buffer, size_t size)
{
	if (!section->relocations->runs && !survey(section->elf, section->relocations))
		return false;
	for (size_t done = 0; done < size; done += PIECE_SIZE)
		if (!read_piece(section, offset + done, (char *)buffer + done,
		                size - done < PIECE_SIZE ? size - done : PIECE_SIZE))
			return false;
	return true;
}
