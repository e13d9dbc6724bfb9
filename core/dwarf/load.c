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

static struct local *find_local(struct loader *loader, uint64_t origin)
{
	for_each (local, &loader->locals)
		if (local->origin == origin)
			return local;
	return NULL;
}

/* GCC wraps a copy's outermost variables in a block, so the scope around must not list them too. */
static void claim_from_parent(struct function *function, uint64_t origin)
{
	const struct scope *scope = vector_last(&function->scopes);
	struct variables *outer = &function->scopes.items[scope->parent].variables;
	size_t kept = 0;

	if (scope->kind != SCOPE_BLOCK)
		return;
	for_each (variable, outer)
		if (variable->is_parameter || variable->handle != (origin | HANDLE_IS_ABSTRACT))
			outer->items[kept++] = *variable;
	outer->count = kept;
}

/* A copy's variable takes the place of the abstract one that it comes from. */
static void add_local(struct loader *loader, const struct dw_entry *entry, bool is_abstract)
{
	struct dw_entry origin = entry_abstract(entry);
	struct local *local = origin.offset == entry->offset && origin.unit == entry->unit
	                              ? NULL
	                              : find_local(loader, entry_id(&origin));
	struct dw_value location;
	bool has_location = !is_abstract && dw_attribute(entry, DW_AT_location, &location);

	loader->has_location_lists |= has_location && location.class != DW_BLOCK;
	loader->function->has_views |= has_location && dw_has(entry, DW_AT_GNU_locviews);
	if (local) {
		if (has_location || dw_has(entry, DW_AT_const_value))
			local->variable.handle = entry_id(entry);
		if (dw_has(entry, DW_AT_type))
			local->variable.type = entry_type(entry);
		return;
	}

	struct variable variable = {
	        .name = dwarf_string(loader->dwarf, &origin, DW_AT_name),
	        .type = entry_type(entry),
	        .is_parameter = entry->tag == DW_TAG_formal_parameter,
	        .handle = entry_id(entry) | (is_abstract ? HANDLE_IS_ABSTRACT : 0),
	};

	claim_from_parent(loader->function, entry_id(&origin));
	/* An extern declaration in a block is no variable of its own. */
	if (variable.is_parameter || (variable.name && !dw_has(&origin, DW_AT_declaration)))
		*vector_add(&loader->locals) = (struct local){variable, entry_id(&origin)};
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
	ranges_sort(ranges);
	scope->ranges.count = ranges->count;
	scope->ranges.items = arena_copy(&loader->function->arena, ranges->items,
	                                 ranges->count * sizeof(*ranges->items));
}

static struct source_line read_line(struct dwarf *dwarf, const struct dw_entry *entry,
                                    unsigned file, unsigned line)
{
	struct source_line place = {.line = (uint32_t)entry_number(entry, line)};
	struct dw_entry holder;

	if (entry_holder(entry, file, &holder))
		place.file = dwarf_file_path(dwarf, holder.unit, dw_number(&holder, file));
	return place;
}

static void describe_function(struct dwarf *dwarf, const struct dw_entry *entry,
                              struct scope *scope)
{
	scope->name = dwarf_qualified_name(dwarf, entry);
	if (!scope->name)
		scope->name = dwarf_string(dwarf, entry, DW_AT_linkage_name);
	if (!scope->name)
		scope->name = "";
	scope->result = entry_type(entry);
	scope->declared = read_line(dwarf, entry, DW_AT_decl_file, DW_AT_decl_line);
	if (scope->kind == SCOPE_INLINED)
		scope->called = read_line(dwarf, entry, DW_AT_call_file, DW_AT_call_line);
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
	for (bool more = dw_first_child(entry, &child); more; more = dw_next(&child, false)) {
		if (child.tag == DW_TAG_inlined_subroutine)
			load_scope(loader, &child, SCOPE_INLINED, index);
		else if (child.tag == DW_TAG_lexical_block || child.tag == DW_TAG_try_block ||
		         child.tag == DW_TAG_catch_block)
			load_scope(loader, &child, SCOPE_BLOCK, index);
	}
	/* A block with no code left says nothing, unless something was inlined inside it. */
	if (kind == SCOPE_BLOCK && function->scopes.count == index + 1 &&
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

	if (entry_of_id(dwarf, id, &entry)) {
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
