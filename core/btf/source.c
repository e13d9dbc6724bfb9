/*
 * BTF as a debug source. It has prototypes and no locations, so a function is its symbol, and its
 * parameters are where the calling convention puts them, for as long as the entry pad lasts.
 */
#include "core/btf/btf.h"
#include "core/source/convention.h"

struct btf_source {
	struct source source;
	struct btf *btf;
	struct symbols functions; /* those handed out; an id is an index */
	/* GCC renames a function whose arguments it changes; clang does so silently to statics. */
	bool trusts_statics;
	bool has_addresses; /* BTF alone makes them up */
};

static struct btf_source *self_of(struct source *source)
{
	return (struct btf_source *)source;
}

static const char *source_name(const struct symbol *symbol)
{
	return is_clone_name(symbol->name) ? copy_string(symbol->name, strcspn(symbol->name, "."))
	                                   : symbol->name;
}

/* The others are left to the image. Of aliases, BTF names only one. */
static void add_if_described(struct btf_source *self, const struct symbol *symbol,
                             struct function_ids *found)
{
	const struct btf_name *described;

	if (!symbol->is_function || strstr(symbol->name, ".cold") ||
	    (symbol->module && self->source.image->kind == IMAGE_KERNEL) ||
	    !btf_find(self->btf, source_name(symbol), BTF_FUNCTION, &described))
		return;
	*vector_add(found) = self->functions.count;
	*vector_add(&self->functions) = *symbol;
}

static bool search(struct source *source, const struct query *query, struct function_ids *found)
{
	struct symbols symbols = {0};
	struct image *image = source->image;

	if (query->file && !query->name)
		return true;
	bool succeeded = image->ops->find(image, query->name ? query->name : "*", false, &symbols);

	for_each (symbol, &symbols)
		add_if_described(self_of(source), symbol, found);
	vector_free(&symbols);
	return succeeded;
}

static bool search_address(struct source *source, uint64_t address, struct function_ids *found)
{
	struct symbol symbol;

	if (source->image->ops->symbol_at(source->image, address, &symbol))
		add_if_described(self_of(source), &symbol, found);
	return true;
}

static bool read_prototype(struct btf *btf, uint32_t id, struct function *function)
{
	struct scope *own = function->scopes.items;
	struct btf_record record;

	if (!btf_record(btf, id, &record) || !btf_record(btf, record.size_or_type, &record))
		return false;
	if (record.kind != BTF_PROTOTYPE)
		return fail("%s is damaged BTF: %s has no prototype", btf->file.path, own->name);
	own->result = record.size_or_type;
	for (uint32_t index = 0; index < record.count && !record.is_bad; index++) {
		const char *name = btf_next_name(&record);
		uint32_t type = btf_next_word(&record);

		function->is_variadic = type == VOID_TYPE;
		if (!function->is_variadic)
			*vector_add(&own->variables) = (struct variable){name, type, true, index};
	}
	return !record.is_bad;
}

/* BTF ties a prototype to a name and not to an address, so it may be that of any namesake. */
static bool count_namesakes(struct image *image, const char *name, unsigned *count)
{
	struct symbols symbols = {0};
	bool succeeded = image->ops->find(image, name, false, &symbols);

	for_each (symbol, &symbols)
		*count += same(symbol->name, name) &&
		          (!symbol->module || image->kind != IMAGE_KERNEL);
	vector_free(&symbols);
	return succeeded;
}

/* 1 if the nearest function on a side that BTF describes is in the run, -1 if not, 0 if none is. */
static int judge_side(struct btf_source *self, const struct symbol *symbol, unsigned run,
                      bool is_after)
{
	enum {
		PADDING_STEP = 8,
		MAX_TRIES = 16,
	};
	struct image *image = self->source.image;
	uint64_t address = is_after ? symbol->address + symbol->size : symbol->address - 1;
	const struct btf_name *described;
	struct symbol other;

	for (int tries = 0; tries < MAX_TRIES; tries++) {
		if (!image->ops->symbol_at(image, address, &other) || !other.size) {
			/* Where there is padding, functions start at round addresses. */
			address = (is_after ? address + PADDING_STEP : address - 1) &
			          (uint64_t)-PADDING_STEP;
			continue;
		}
		address = is_after ? other.address + other.size : other.address - 1;
		if (btf_find(self->btf, other.name, BTF_FUNCTION, &described))
			return described->run == run ? 1 : -1;
	}
	return 0;
}

/*
 * Up to version 1.24, pahole gives a symbol the prototype of the first function of that name, even
 * one that was inlined everywhere in some other unit. It also lists each unit's functions in one
 * run, so such a symbol lies among those of another run. A static at a unit's edge could be
 * either's. Later versions compare the prototypes, and list all functions in one run.
 */
static bool is_among_its_unit(struct btf_source *self, const struct symbol *symbol, unsigned run)
{
	if (!self->has_addresses)
		return true;
	int before = judge_side(self, symbol, run, false),
	    after = judge_side(self, symbol, run, true);

	return (before >= 0 && after >= 0) || (symbol->is_global && (before > 0 || after > 0));
}

static bool load(struct source *source, uint64_t id, struct function *function)
{
	struct btf_source *self = self_of(source);
	const struct symbol *symbol = &self->functions.items[id];
	const char *name = source_name(symbol);
	const struct btf_name *prototype;
	unsigned prototypes = btf_find(self->btf, name, BTF_FUNCTION, &prototype), namesakes = 0;

	if (!prototypes)
		return fail("%s does not describe %s", source->path, name);
	function_from_symbol(source, symbol, function);
	function->id = id;
	function->lacks_variables = NULL;
	function->is_optimized = true;
	function->scopes.items->name = name;
	if (!count_namesakes(source->image, name, &namesakes))
		return false;
	function->is_conventional = prototypes == 1 && namesakes == 1 &&
	                            (symbol->is_global || self->trusts_statics) &&
	                            is_among_its_unit(self, symbol, prototype->run);
	return read_prototype(self->btf, prototype->id, function);
}

static bool locate(struct source *source, struct function *function,
                   const struct variable *variable, struct spans *spans)
{
	struct span *span = vector_add(spans);

	(void)source;
	span->start.address = function->symbol.address;
	span->end.address = function_pad_end(function) + 1;
	return convention_parameter(function, (size_t)variable->handle, &span->location);
}

static bool read_type(struct source *source, type_id id, struct type *type)
{
	return btf_type(self_of(source)->btf, source->image->arch->word_size, (uint32_t)id, type);
}

static bool read_members(struct source *source, const struct type *type, struct members *members)
{
	return btf_members(self_of(source)->btf, (uint32_t)type->id, members);
}

static bool complete(struct source *source, struct type *type)
{
	enum btf_kind kind = type->kind == TYPE_UNION ? BTF_UNION : BTF_STRUCT;
	unsigned count = 0;
	const struct btf_name *found;

	if (type->name && type->kind != TYPE_ENUM)
		for (const struct btf *btf = self_of(source)->btf; btf; btf = btf->base)
			count += btf_find(btf, type->name, kind, &found);
	return count != 1 || read_type(source, found->id, type);
}

/* Clang indexes arrays with a type of its own, and has not always spelt "long" as GCC does. */
static bool is_by_gcc(const struct btf *btf)
{
	const struct btf_name *found;

	return btf_find(btf, "long unsigned int", BTF_INT, &found) &&
	       !btf_find(btf, "__ARRAY_SIZE_TYPE__", BTF_INT, &found);
}

/* Raw BTF carries no build-id, so only its CPU can be checked. */
static struct image *image_for(struct btf *kernel, struct image *image)
{
	const char *path = kernel->file.path;

	if (image && (kernel->section || after_prefix(path, "/sys/")))
		return image;
	const struct arch *arch = btf_arch(kernel);

	if (!arch)
		return NULL;
	if (image && (arch != image->arch || kernel->big_endian != image->big_endian)) {
		record_failure("%s is for another CPU (%s)", path, arch->name);
		return NULL;
	}
	tell(image ? NORMAL : VERBOSE,
	     "%s has no build-id, so it cannot be checked against a kernel", path);
	return image ? image : btf_image(kernel, arch);
}

struct source *btf_source(struct image *image, struct btf *btf)
{
	static const struct source_ops ops = {
	        .search = search,
	        .search_address = search_address,
	        .load = load,
	        .locate = locate,
	        .type = read_type,
	        .members = read_members,
	        .complete = complete,
	};
	struct btf *kernel = btf->base ? btf->base : btf;
	const char *path = btf->file.path;
	bool has_addresses = image;

	image = image_for(kernel, image);
	if (!image)
		return NULL;
	struct btf_source *self = allocate(sizeof(*self));

	self->btf = btf;
	self->has_addresses = has_addresses;
	self->trusts_statics = is_by_gcc(kernel);
	self->source.ops = &ops;
	self->source.image = image;
	self->source.path = path;
	self->source.lacks_lines = format(
	        "%s is BTF, which has no lines or local variables; give -k a vmlinux or a pack",
	        path);
	return &self->source;
}

struct source *btf_source_open(struct image *image, const char *path, const char *base_path)
{
	struct btf *base = base_path ? allocate(sizeof(*base)) : NULL;
	struct btf *btf = allocate(sizeof(*btf));

	if ((base && !btf_open(base, base_path, NULL)) || !btf_open(btf, path, base))
		return NULL;
	return btf_source(image, btf);
}
