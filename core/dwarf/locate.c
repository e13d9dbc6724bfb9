/* Where a variable is, as spans of its function. */
#include "core/dwarf/dwarf.h"

enum {
	MAX_SPANS = 1 << 16
};

struct locator {
	struct function *function;
	const struct variable *variable;
	struct spans *spans;
	struct dw_list list;
};

static const struct moment end_of_time = {UINT64_MAX, LAST_VIEW};

static void add_everywhere(struct spans *spans, struct location location)
{
	*vector_add(spans) = (struct span){.end = end_of_time, .location = location};
}

/* One expression gives several spans where the frame changes under it. */
static void add_spans(struct locator *locator, struct moment start, struct moment end)
{
	struct function *function = locator->function;
	struct dw_list *list = &locator->list;
	bool is_tracked =
	        !list->is_single && start.address != function->scopes.items->entry.address;

	while (moment_compare(start, end) < 0 && start.address != UINT64_MAX) {
		struct viewpoint viewpoint = {function, locator->variable, start.address,
		                              .is_tracked = is_tracked};
		struct span span = {start, .is_blanket = list->is_single};

		span.location = dwarf_reduce(&viewpoint, list->unit, list->expression);
		start = (struct moment){viewpoint.limit, 0};
		span.end = moment_compare(start, end) < 0 ? start : end;
		if (locator->spans->count > MAX_SPANS) {
			dw_fail(&list->expression, "a variable has too many locations");
			return;
		}
		if (!viewpoint.is_outside_frame)
			*vector_add(locator->spans) = span;
	}
}

static void add_listed(struct locator *locator)
{
	struct dw_list *list = &locator->list;
	uint64_t entry = locator->function->scopes.items->entry.address;

	while (dw_list_next(list)) {
		struct moment start = {list->start, list->start_view};
		struct moment end = {list->end, list->end_view};

		/* With no views, GCC says by an empty range where a parameter is on entry. */
		if (start.address == entry && end.address == entry && !end.view)
			end.view = 1;
		add_spans(locator, start, end);
	}
}

static void add_located(struct locator *locator, bool is_own)
{
	struct function *function = locator->function;
	struct dw_list *list = &locator->list;
	struct spans *spans = locator->spans;
	struct viewpoint viewpoint = {function, locator->variable, .address = 0};

	is_own = is_own && function->scopes.count;
	if (!list->is_single) {
		if (is_own)
			add_listed(locator);
		return;
	}

	struct location location = dwarf_reduce(&viewpoint, list->unit, list->expression);

	if (!viewpoint.reads_registers)
		add_everywhere(spans, location);
	else if (is_own && dwarf_is_untracked(function, list->unit, locator->variable, location))
		add_everywhere(spans, location_lost(&function->arena, LOSS_UNTRACKED));
	else if (is_own)
		for_each (range, &function->scopes.items->ranges)
			add_spans(locator, (struct moment){range->start, 0},
			          (struct moment){range->end, 0});
}

/* Compilers write negative constants in a signed form, so the others are zero-extended. */
static struct location constant_location(struct arena *arena, const struct dw_value *value)
{
	if (value->class == DW_BLOCK)
		return dwarf_constant_bytes(arena, value->bytes);
	if (value->class > DW_ADDRESS)
		return location_lost(arena, LOSS_UNSUPPORTED);
	return location_whole(arena, false,
	                      expr_leaf(arena,
	                                value->class == DW_ADDRESS ? EXPR_ADDRESS : EXPR_CONSTANT,
	                                (int64_t)value->number));
}

/* Assembly or a linker script may define what C only declares, such as a kernel's jiffies. */
bool dwarf_declared_symbol(struct dwarf *dwarf, const struct dw_entry *entry, struct symbol *symbol)
{
	const char *name = dwarf_string(dwarf, entry, DW_AT_linkage_name);

	if (!name)
		name = dwarf_string(dwarf, entry, DW_AT_name);
	return name && dw_has(entry, DW_AT_declaration) &&
	       image_symbol(dwarf->source.image, name, symbol) && symbol->is_global &&
	       !symbol->is_function;
}

static struct location symbol_location(struct arena *arena, const struct symbol *symbol)
{
	return location_whole(arena, true,
	                      expr_leaf(arena, EXPR_ADDRESS, (int64_t)symbol->address));
}

bool dwarf_locate(struct source *source, struct function *function, const struct variable *variable,
                  struct spans *spans)
{
	struct dwarf *dwarf = dwarf_of(source);
	struct dw_entry entry, holder;
	struct dw_value constant;
	struct symbol symbol;
	struct locator locator = {function, variable, .spans = spans};

	if (!entry_of_id(dwarf, variable->handle, &entry))
		return dwarf_is_sound(dwarf);
	holder = entry;
	/* An origin can give a constant or a static's address, but never this copy's registers. */
	for (int i = 0; i < MAX_ORIGINS; i++) {
		if (dw_locations(&holder, DW_AT_location, &locator.list)) {
			add_located(&locator, !i && !(variable->handle & HANDLE_IS_ABSTRACT));
			break;
		}
		if (dw_attribute(&holder, DW_AT_const_value, &constant)) {
			/* A parameter of an origin that has code is constant only there. */
			if (!variable->is_parameter ||
			    (!i && !(variable->handle & HANDLE_IS_ABSTRACT)))
				add_everywhere(spans,
				               constant_location(&function->arena, &constant));
			break;
		}
		if (!entry_step_to_origin(&holder)) {
			if (dw_has(&entry, DW_AT_external) &&
			    dwarf_declared_symbol(dwarf, &entry, &symbol))
				add_everywhere(spans, symbol_location(&function->arena, &symbol));
			break;
		}
	}
	return dwarf_is_sound(dwarf);
}
