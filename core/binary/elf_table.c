/* Which records of a symbol table are symbols, and their names and versions. */
#include "core/binary/elf_table.h"

#include "core/image/lookup.h"

enum {
	MAX_SYMBOLS = (1 << 23) - 1,
	VERSION_HIDDEN = 0x8000,
};

bool table_open(struct symbol_table *table, struct section *section)
{
	struct elf *elf = section->elf;
	struct section *definitions = elf_section_of_type(elf, SHT_GNU_verdef);

	*table = (struct symbol_table){
	        .elf = elf, .records.section = section, .names.section = section_linked(section)};

	size_t count = window_count(&table->records);

	if (!table->names.section)
		return false;
	if (count > MAX_SYMBOLS || table->names.section->size > INT32_MAX)
		return fail("%s is over the limit of 8 million symbols and 2 GiB of names",
		            elf->path);
	table->count = (uint32_t)count;
	if (section->type != SHT_DYNSYM || !definitions)
		return true;
	table->version_numbers.section = elf_section_of_type(elf, SHT_GNU_versym);
	return section_load(definitions, &table->version_definitions);
}

void table_close(struct symbol_table *table)
{
	window_release(&table->records);
	window_release(&table->names);
	window_release(&table->version_numbers);
	vector_free(&table->version_definitions);
	vector_free(&table->name);
	vector_free(&table->entries);
	free(table->chains);
}

bool table_describe(const struct symbol_table *table, const Elf64_Sym *record,
                    struct symbol *symbol)
{
	const struct elf *elf = table->elf;
	unsigned type = ELF64_ST_TYPE(record->st_info);
	bool is_global = ELF64_ST_BIND(record->st_info) != STB_LOCAL;

	bool is_typed_code = type == STT_FUNC || type == STT_GNU_IFUNC;
	/* Assembly gives some functions only a size; the linker gives bounds such as _text none. */
	bool is_untyped = type == STT_NOTYPE && (is_global || record->st_size);

	if (!(is_typed_code || is_untyped || type == STT_OBJECT) ||
	    record->st_shndx >= elf->sections.count)
		return false;

	const struct section *section = &elf->sections.items[record->st_shndx];
	bool is_thumb = is_typed_code && arch_has_thumb(elf->arch) && (record->st_value & 1);

	*symbol = (struct symbol){
	        .address = record->st_value - is_thumb,
	        .size = record->st_size,
	        .is_function =
	                section->is_code && (is_typed_code || (is_untyped && record->st_size)),
	        .is_global = is_global,
	        .is_ifunc = type == STT_GNU_IFUNC,
	        .is_thumb = is_thumb,
	};
	return section->is_allocated;
}

/* A member of the record at `offset` of the version definitions; 0 past their end. */
#define DEFINITION_FIELD(table, offset, type, member) \
	load_definition(table, (offset) + offsetof(type, member), sizeof((type){0}.member))

static uint32_t load_definition(const struct symbol_table *table, size_t offset, size_t size)
{
	const struct text *bytes = &table->version_definitions;

	if (offset > bytes->count || size > bytes->count - offset)
		return 0;
	return (uint32_t)load_integer(bytes->items + offset, size, table->elf->big_endian);
}

static bool add_version(struct symbol_table *table, uint32_t symbol_number)
{
	const char *entry = window_bytes(&table->version_numbers, 2 * (size_t)symbol_number, 2);

	if (!entry)
		return false;

	uint32_t number = (uint32_t)load_integer(entry, 2, table->elf->big_endian);
	uint32_t wanted = number % VERSION_HIDDEN;
	size_t offset = 0;

	if (wanted <= VER_NDX_GLOBAL)
		return true;
	while (DEFINITION_FIELD(table, offset, Elf32_Verdef, vd_ndx) != wanted) {
		uint32_t step = DEFINITION_FIELD(table, offset, Elf32_Verdef, vd_next);

		if (!step || step > table->version_definitions.count)
			return true;
		offset += step;
	}
	offset += DEFINITION_FIELD(table, offset, Elf32_Verdef, vd_aux);

	const char *version = window_string(
	        &table->names, DEFINITION_FIELD(table, offset, Elf32_Verdaux, vda_name));

	if (version)
		text_add(&table->name, number & VERSION_HIDDEN ? "@%s" : "@@%s", version);
	return version;
}

static bool is_label(const char *name)
{
	return !*name || after_prefix(name, ".L") || symbol_is_padding(name);
}

bool table_read(struct symbol_table *table, uint32_t number, bool with_data, struct symbol *symbol)
{
	Elf64_Sym record;

	symbol->name = NULL;
	if (!window_symbol(&table->records, number, &record))
		return false;
	if (!table_describe(table, &record, symbol) || !(with_data || symbol->is_function))
		return true;

	const char *name = window_string(&table->names, record.st_name);

	if (!name || is_label(name))
		return name;

	/* .symtab spells a version in the name; .dynsym keeps it apart. */
	size_t length = (size_t)(strchrnul(name, '@') - name);

	table->name.count = 0;
	text_add_bytes(&table->name, name, length);
	text_add_bytes(&table->name, "", 1);
	if (name[length])
		text_append(&table->name, name + length);
	else if (table->version_numbers.section && !add_version(table, number))
		return false;
	symbol->name = table->name.items;
	if (table->name.count > length + 1)
		symbol->version = symbol->name + length + 1;
	return true;
}
