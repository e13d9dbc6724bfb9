/* Packing: a first pass chooses functions and collects types, and a second writes them. */
#include "core/base/file.h"
#include "core/image/lookup.h"
#include "core/pack/pack.h"
#include "core/pack/writer.h"
#include "core/target/listing.h"

/* How far along each stage starts. */
enum {
	WRITING_PERCENT = 40,
	DEFLATING_PERCENT = 75,
};

struct packing {
	const struct pack_request *request;
	struct pack_summary *summary;
	struct new_file file;
	struct table_writer images;
	struct strings folders; /* each pattern of `only`, as a folder */
	struct set matched;     /* the patterns that have matched anything */
};

static void show_progress(const struct packing *packing, size_t percent)
{
	if (packing->request->show_progress)
		packing->request->show_progress((unsigned)percent);
}

/* Whatever holds an inlined copy of a chosen function is kept too, so that no site goes missing. */
static bool is_chosen(struct packing *packing, const struct function *function)
{
	const struct strings *patterns = &packing->request->only;
	bool chosen = !patterns->count;

	for_each (folder, &packing->folders) {
		const char *pattern = patterns->items[folder - packing->folders.items];

		for_each (scope, &function->scopes) {
			const char *file = scope->declared.file;

			if ((scope->name && name_matches(pattern, scope->name)) ||
			    (file && (path_matches(pattern, file) ||
			              path_matches(*folder, function_file_name(function, file))))) {
				add_name(&packing->matched, pattern);
				chosen = true;
				break;
			}
		}
	}
	return chosen;
}

static bool collect_types(struct writer *writer, const struct variables *variables)
{
	for_each (variable, variables)
		if (!collect_type(writer, variable->type))
			return false;
	return true;
}

/* Those of a function's unit, or with no function those that any can reach. */
static bool find_globals(struct writer *writer, struct function *function,
                         struct variables *globals)
{
	struct source *source = writer->source;

	globals->count = 0;
	return !source->ops->globals || source->ops->globals(source, function, "*", globals);
}

/* Definitions come first, so those are the ones that stay. */
static bool find_externals(struct writer *writer)
{
	struct variables all = {0};
	struct set names = {0};

	if (!find_globals(writer, NULL, &all))
		return false;
	for_each (global, &all) {
		if (!has_name(&names, global->name))
			*vector_add(&writer->externals) = *global;
		add_name(&names, global->name);
	}
	set_free(&names);
	vector_free(&all);
	return collect_types(writer, &writer->externals);
}

static bool survey_function(struct writer *writer, struct function *function, bool is_kept)
{
	for_each (scope, &function->scopes) {
		if (!collect_type(writer, scope->result) ||
		    !collect_types(writer, &scope->variables))
			return false;
		if (!is_kept)
			add_name(&writer->elsewhere, scope->name);
	}
	for_each (row, &function->rows)
		if (!is_kept &&
		    (row == function->rows.items || row->source.file != row[-1].source.file))
			add_name(&writer->elsewhere, row->source.file);
	if (!writer->base)
		writer->base = function->symbol.address;
	return true;
}

/* Even a part needs every type, since any unit may define one that the part only declares. */
static bool survey(struct packing *packing, struct writer *writer, struct function_ids *kept)
{
	struct source *source = writer->source;
	struct function_ids all = {0};
	struct variables globals = {0};
	struct function function = {0};
	uint64_t unit = UINT64_MAX;

	if (!source->ops->search(source, &(struct query){0}, &all))
		return false;
	for_each (id, &all) {
		if (!function_load(source, *id, &function))
			return false;
		bool is_kept = is_chosen(packing, &function);

		if (is_kept)
			*vector_add(kept) = *id;
		if (!survey_function(writer, &function, is_kept) ||
		    (function.unit != unit && !(find_globals(writer, &function, &globals) &&
		                                collect_types(writer, &globals))))
			return false;
		unit = function.unit;
		function_release(&function);
		show_progress(packing, (size_t)(id - all.items) * WRITING_PERCENT / all.count);
	}
	if (!find_externals(writer))
		return false;
	settle_types(&writer->types);
	vector_free(&globals);
	vector_free(&all);
	return true;
}

/* The name is left out if it is that of the symbol at the variable's address. */
static bool put_global(struct writer *writer, struct table_writer *table, struct function *function,
                       const struct variable *global)
{
	struct image *image = writer->source->image;
	struct spans spans = {0};
	struct symbol symbol = {0};

	if (!writer->source->ops->locate(writer->source, function, global, &spans))
		return false;
	const struct location *location = spans.count ? &spans.items->location : NULL;

	if (location && location->count == 1 && !location->items->loss &&
	    location->items->expr->op == EXPR_ADDRESS)
		image->ops->symbol_at(image, (uint64_t)location->items->expr->value, &symbol);
	put_string(table, same(global->name, symbol.name) ? NULL : global->name);
	put_number(table, FIELD_TEXT, type_number(writer, global->type));
	put_number(table, FIELD_TEXT, location != NULL);
	if (location)
		put_location(writer, table, *location);
	vector_free(&spans);
	return true;
}

/* The kernel's macros leave one of these for each export and parameter; nobody asks for them. */
static bool is_made_up(const char *name)
{
	return after_prefix(name, "__UNIQUE_ID_");
}

static bool write_unit(struct writer *writer, struct function *function)
{
	struct table_writer *table = &writer->tables[TABLE_UNITS];
	struct variables globals = {0};

	if (!find_globals(writer, function, &globals))
		return false;
	for_each (global, &globals)
		if (!is_made_up(global->name) && !put_global(writer, table, function, global))
			return false;
	writer->unit_number = end_numbered_record(table);
	vector_free(&globals);
	return true;
}

/* A part keeps other files' plain numbers, such as jiffies, and what its own code refers to. */
static bool is_cheap(struct writer *writer, const struct variable *global)
{
	struct type type;

	return has_name(&writer->needed, global->name) ||
	       (type_resolve(writer->source, global->type, &type) && type.kind <= TYPE_ENUM);
}

static bool write_externals(struct writer *writer)
{
	struct table_writer *table = &writer->tables[TABLE_EXTERNALS];
	struct function nowhere;

	function_start(writer->source, &nowhere);

	for_each (global, &writer->externals) {
		if (writer->is_part && !is_cheap(writer, global))
			continue;
		if (!put_global(writer, table, &nowhere, global))
			return false;
		end_record(table, name_key(global->name));
	}
	function_release(&nowhere);
	return true;
}

static bool write_functions(struct packing *packing, struct writer *writer,
                            const struct function_ids *ids)
{
	struct function function;
	uint64_t unit = UINT64_MAX;

	for_each (id, ids) {
		if (!function_load(writer->source, *id, &function) ||
		    (function.unit != unit && !write_unit(writer, &function)) ||
		    !write_function(writer, &function))
			return false;
		unit = function.unit;
		function_release(&function);
		show_progress(packing,
		              WRITING_PERCENT + (size_t)(id - ids->items) *
		                                        (DEFLATING_PERCENT - WRITING_PERCENT) /
		                                        ids->count);
	}
	return true;
}

/* Embeds each file that has rows. Generated ones are often gone, so those are only counted. */
static void write_texts(struct packing *packing, struct writer *writer)
{
	struct table_writer *table = &writer->tables[TABLE_TEXTS];
	struct pairs *lines = &writer->tables[TABLE_LINES].records;
	struct text fields[FIELD_TEXT + 1] = {0};
	uint32_t file = 0;

	sort_pairs(lines);
	for_each (line, lines) {
		if (line->key >> LINE_GROUP_BITS == file)
			continue;
		file = (uint32_t)(line->key >> LINE_GROUP_BITS);
		copy_contents(&writer->tables[TABLE_FILES], file, fields, COUNT_OF(fields), NULL);
		if (source_file_read(writer->source, packing->request->source_files,
		                     fields[FIELD_TEXT].items, &table->fields[FIELD_TEXT])) {
			end_record(table, file);
			packing->summary->source_files++;
		} else {
			detail("%s", failure());
			packing->summary->missing_source_files++;
		}
		vector_free(&fields[FIELD_TEXT]);
		vector_free(&table->fields[FIELD_TEXT]);
	}
}

static bool put_description(struct packing *packing, const struct writer *writer)
{
	struct table_writer *record = &packing->images;
	struct image *image = writer->source->image;
	struct abilities abilities;
	struct text part = {0};

	if (!image_abilities(image, &abilities))
		return false;
	const uint64_t numbers[] = {
	        (unsigned)image->big_endian << IMAGE_BIG_ENDIAN |
	                (unsigned)image->is_fixed << IMAGE_IS_FIXED |
	                (unsigned)image->is_go << IMAGE_IS_GO | image->kind << IMAGE_KIND,
	        image->arch->machine,
	        image->arch->word_size,
	        image->abi_flags,
	        abilities.can,
	        writer->base,
	        writer->function_count,
	};

	for (size_t index = 0; index < COUNT_OF(numbers); index++)
		put_number(record, FIELD_NUMBERS, numbers[index]);
	text_join(&part, &packing->request->only, ", ");
	put_string(record, image->name);
	put_string(record, image->identity);
	put_string(record, part.count ? text_finish(&part) : writer->source->part);
	return true;
}

static bool write_image(struct packing *packing, struct source *source)
{
	struct writer *writer = allocate(sizeof(*writer));
	struct function_ids ids = {0};

	writer->source = source;
	writer->is_part = packing->request->only.count;
	for (enum table table = 0; table < TABLE_IMAGES; table++)
		writer->tables[table].running_count = table_layouts[table].running_count;
	if (!survey(packing, writer, &ids) || !write_functions(packing, writer, &ids) ||
	    !write_externals(writer))
		return false;
	type_graph_free(&writer->types);
	if (packing->request->source_files)
		write_texts(packing, writer);
	if (!write_symbols(writer) || !write_places(writer) || !put_description(packing, writer))
		return false;
	for (enum table table = 0; table < TABLE_IMAGES; table++) {
		show_progress(packing, table ? 100 - TABLE_IMAGES + table : DEFLATING_PERCENT);
		if (!write_table(&packing->file, &writer->tables[table], table, &packing->images))
			return false;
	}
	end_record(&packing->images, packing->images.records.count);
	packing->summary->functions += writer->function_count;
	return true;
}

bool pack_write(const struct pack_request *request, struct pack_summary *summary)
{
	struct packing packing = {.request = request, .summary = summary};
	struct new_file *file = &packing.file;

	for_each (pattern, &request->only)
		strings_add(&packing.folders,
		            format("%s%s*", *pattern, has_suffix(*pattern, "/") ? "" : "/"));
	if (!new_file_open(file, request->path))
		return false;
	new_file_write(file, PACK_MAGIC, MAGIC_SIZE);
	write_integer(file, VERSION_SIZE, PACK_VERSION);
	write_integer(file, OFFSET_SIZE, 0); /* the root's, which comes last */
	for_each (source, &request->sources)
		if (!write_image(&packing, *source))
			return false;
	for_each (pattern, &request->only)
		if (!has_name(&packing.matched, *pattern))
			return fail("--only %s matches no function, file or folder that has code",
			            *pattern);
	if (summary->missing_source_files && !summary->source_files)
		return fail("none of the source files was found; give their directory with -s");

	uint64_t root = file->offset;

	if (!write_table(file, &packing.images, TABLE_IMAGES, NULL))
		return false;
	summary->size = file->offset;
	file->offset = MAGIC_SIZE + VERSION_SIZE;
	write_integer(file, OFFSET_SIZE, root);
	return new_file_commit(file, 0666);
}
