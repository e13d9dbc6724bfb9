/* Loading a function: its scopes, their variables, and what its compiler can be relied on for. */
#include "core/dwarf/dwarf.h"

enum {
	/* Entries and ranges read for one function. A kernel's largest takes under 50,000. */
	MAX_WORK = 1 << 20,
	MAX_SCOPE_VARIABLES = 1 << 14,
};

struct local {
	struct variable variable;
	uint64_t origin;
};

struct loader {
	struct dwarf *dwarf;
	struct function *function;
	size_t work;
	bool has_location_lists;
	struct ranges ranges;
	/* Those of the scope being read. */
	struct {
		VECTOR_OF(struct local);
	} locals;
};

static bool spend(struct loader *loader, const struct dw_entry *entry)
{
	return (++loader->work <= MAX_WORK && loader->locals.count <= MAX_SCOPE_VARIABLES) ||
	       dwarf_reject(entry, "a function is too large");
}

static struct variable *find_local(struct loader *loader, uint64_t origin)
{
	for_each (local, &loader->locals)
		if (local->origin == origin)
			return &local->variable;
	return NULL;
}

/*
 * GCC wraps a copy's outermost variables in a block, which often misses the addresses of their
 * statements. They stay with the scope around, which has them from its origin.
 */
static struct variable *find_in_parent(struct function *function, uint64_t origin)
{
	const struct scope *scope = vector_last(&function->scopes);

	if (scope->kind == SCOPE_BLOCK)
		for_each (variable, &function->scopes.items[scope->parent].variables)
			if (!variable->is_parameter &&
			    variable->handle == (origin | HANDLE_IS_ABSTRACT))
				return variable;
	return NULL;
}

/* A copy's variable takes the place of the abstract one that it comes from. */
static void add_local(struct loader *loader, const struct dw_entry *entry, bool is_abstract)
{
	struct dw_entry origin = entry_abstract(entry);
	uint64_t id = entry_id(entry), origin_id = entry_id(&origin);
	struct variable *known = id == origin_id ? NULL : find_local(loader, origin_id);
	struct dw_value location;
	bool has_location = !is_abstract && dw_attribute(entry, DW_AT_location, &location);

	loader->has_location_lists |= has_location && location.class != DW_BLOCK;
	loader->function->has_views |= has_location && dw_has(entry, DW_AT_GNU_locviews);
	if (!known)
		known = find_in_parent(loader->function, origin_id);
	if (known) {
		if (has_location || (!is_abstract && dw_has(entry, DW_AT_const_value)))
			known->handle = id;
		if (dw_has(entry, DW_AT_type))
			known->type = entry_type(entry);
		return;
	}

	const char *name = dwarf_string(loader->dwarf, &origin, DW_AT_name);
	bool is_parameter = entry->tag == DW_TAG_formal_parameter;

	/* An extern declaration in a block is no variable of its own. */
	if (!is_parameter && (!name || dw_has(&origin, DW_AT_declaration)))
		return;

	struct local *local = vector_add(&loader->locals);

	local->origin = origin_id;
	local->variable.name = name;
	local->variable.type = entry_type(entry);
	local->variable.is_parameter = is_parameter;
	local->variable.handle = is_abstract ? id | HANDLE_IS_ABSTRACT : id;
}

static void add_locals(struct loader *loader, const struct dw_entry *scope, bool is_abstract)
{
	struct dw_entry entry;

	for (bool more = dw_first_child(scope, &entry); more && spend(loader, &entry);
	     more = dw_next(&entry, entry.tag == DW_TAG_GNU_formal_parameter_pack)) {
		if (entry.tag == DW_TAG_formal_parameter || entry.tag == DW_TAG_variable)
			add_local(loader, &entry, is_abstract);
		if (entry.tag == DW_TAG_unspecified_parameters &&
		    loader->function->scopes.count == 1)
			loader->function->is_variadic = true;
	}
}

static void load_variables(struct loader *loader, const struct dw_entry *entry, struct scope *scope)
{
	struct dw_entry origin = entry_abstract(entry);
	struct variables *variables = &scope->variables;

	loader->locals.count = 0;
	if (dw_has(entry, DW_AT_abstract_origin))
		add_locals(loader, &origin, true);
	add_locals(loader, entry, false);
	variables->items = arena_allocate(&loader->function->arena,
	                                  loader->locals.count * sizeof(*variables->items));
	for (int parameters = 1; parameters >= 0; parameters--)
		for_each (local, &loader->locals)
			if (local->variable.is_parameter == parameters)
				variables->items[variables->count++] = local->variable;
}

/* A function is entered at its first range: compilers list the cold part after it. */
static void load_ranges(struct loader *loader, const struct dw_entry *entry, struct scope *scope)
{
	struct ranges *ranges = &loader->ranges;
	struct dw_value stated;
	struct dw_list list;

	ranges->count = 0;
	for (bool has_ranges = dw_ranges(entry, &list);
	     has_ranges && next_code_range(loader->dwarf, &list) && spend(loader, entry);)
		*vector_add(ranges) = (struct range){list.start, list.end};
	scope->entry.address =
	        ranges->count ? ranges->items->start : dw_number(entry, DW_AT_low_pc);
	if (dw_attribute(entry, DW_AT_entry_pc, &stated)) {
		scope->entry.address =
		        stated.number + (stated.class == DW_ADDRESS ? 0 : scope->entry.address);
		scope->entry.view = (uint32_t)dw_number(entry, DW_AT_GNU_entry_view);
		loader->function->has_views |= dw_has(entry, DW_AT_GNU_entry_view);
	}
	if (!ranges->count)
		return;
	vector_sort(ranges, by_leading_64);
	scope->ranges.count = ranges->count;
	scope->ranges.items = arena_copy(&loader->function->arena, ranges->items,
	                                 ranges->count * sizeof(*ranges->items));
}

/* The attribute of each kind of line comes right after that of its file. */
static void read_line(struct dwarf *dwarf, const struct dw_entry *entry, unsigned file,
                      struct source_line *place)
{
	struct dw_entry holder;

	place->line = (uint32_t)entry_number(entry, file + 1);
	if (entry_holder(entry, file, &holder))
		place->file = dwarf_file_path(dwarf, holder.unit, dw_number(&holder, file));
}

static const char *function_name(struct dwarf *dwarf, const struct dw_entry *entry)
{
	const char *name = dwarf_qualified_name(dwarf, entry);

	if (!name)
		name = dwarf_string(dwarf, entry, DW_AT_linkage_name);
	return name ? name : "";
}

static void describe_function(struct dwarf *dwarf, const struct dw_entry *entry,
                              struct scope *scope)
{
	scope->name = function_name(dwarf, entry);
	scope->result = entry_type(entry);
	read_line(dwarf, entry, DW_AT_decl_file, &scope->declared);
	if (scope->kind == SCOPE_INLINED)
		read_line(dwarf, entry, DW_AT_call_file, &scope->called);
}

static void load_scope(struct loader *loader, const struct dw_entry *entry, enum scope_kind kind,
                       uint32_t parent)
{
	struct function *function = loader->function;
	uint32_t index = (uint32_t)function->scopes.count;
	struct scope *scope = vector_add(&function->scopes);
	struct dw_entry child;

	scope->kind = kind;
	scope->parent = parent;
	load_ranges(loader, entry, scope);
	if (kind == SCOPE_INLINED && !scope->entry.address) {
		function->scopes.count--;
		return;
	}
	if (kind != SCOPE_BLOCK)
		describe_function(loader->dwarf, entry, scope);
	load_variables(loader, entry, scope);
	/* A block with no variables says nothing, and nor does one with no code left in it. */
	if (kind == SCOPE_BLOCK && !scope->variables.count) {
		function->scopes.count--;
		index = parent;
	}
	for (bool more = dw_first_child(entry, &child); more; more = dw_next(&child, false))
		if (dw_is(&child, DW_INLINED | DW_BLOCKS) && spend(loader, &child))
			load_scope(loader, &child,
			           dw_is(&child, DW_BLOCKS) ? SCOPE_BLOCK : SCOPE_INLINED, index);
	if (kind == SCOPE_BLOCK && index != parent && function->scopes.count == index + 1 &&
	    !vector_last(&function->scopes)->ranges.count)
		function->scopes.count--;
}

static bool is_conventional(struct loader *loader, const struct dw_entry *entry,
                            const struct compiler *compiler)
{
	enum {
		CLANG_MARKS_CHANGES = 15 /* with DW_CC_nocall */
	};
	const struct function *function = loader->function;
	const struct scope *own = function->scopes.items;
	bool is_i386 = same(loader->dwarf->source.image->arch->name, "i386");

	if (entry_number(entry, DW_AT_calling_convention) > DW_CC_normal)
		return false;
	/* These change how a static function is called, and leave no trace of it. */
	if (function->is_optimized && !entry_number(entry, DW_AT_external) &&
	    (is_i386 || (compiler->is_clang && compiler->version < CLANG_MARKS_CHANGES)))
		return false;
	if (!function->is_cplusplus)
		return unit_is_c(entry->unit);
	if (!CONFIG_CXX)
		return false;
	for_each (variable, &own->variables)
		if (variable->is_parameter && !dwarf_is_plain_type(loader->dwarf, variable->type))
			return false;
	return dwarf_is_plain_type(loader->dwarf, own->result);
}

static void judge(struct loader *loader, const struct dw_entry *entry)
{
	enum {
		GCC_MARKS_STATEMENTS = 8
	};
	struct function *function = loader->function;
	struct compiler compiler = read_compiler(entry->unit);

	/* clang describes every call only when it optimises; GCC does so always. */
	function->is_optimized = compiler.optimizes || function->has_views;
	if (compiler.is_clang)
		function->is_optimized |= dw_has(entry, DW_AT_call_all_calls) ||
		                          dw_has(entry, DW_AT_GNU_all_call_sites);
	if (!compiler.states_level && (!compiler.is_clang || entry->unit->format.version < 5))
		function->is_optimized |= loader->has_location_lists;
	function->marks_statements = compiler.is_gcc && function->is_optimized &&
	                             compiler.version >= GCC_MARKS_STATEMENTS;
	function->is_cplusplus = unit_is_cplusplus(entry->unit);
	function->is_conventional = is_conventional(loader, entry, &compiler);
}

bool dwarf_load(struct source *source, uint64_t id, struct function *function)
{
	struct dwarf *dwarf = dwarf_of(source);
	struct loader loader = {dwarf, .function = function};
	struct dw_entry entry;

	if (!entry_of_id(dwarf, id, &entry))
		return dwarf_is_sound(dwarf);
	if (CONFIG_CXX && function->is_only_named) {
		vector_add(&function->scopes)->name = function_name(dwarf, &entry);
		load_ranges(&loader, &entry, function->scopes.items);
	} else {
		load_scope(&loader, &entry, SCOPE_FUNCTION, 0);
		dwarf_load_rows(dwarf, entry.unit, function);
		function->directory = dwarf_directory(dwarf, entry.unit);
		function->unit = entry.unit->number;
		judge(&loader, &entry);
	}
	vector_free(&loader.ranges);
	vector_free(&loader.locals);
	return dwarf_is_sound(dwarf);
}
