/* funcs: the functions, and the markers, that can be probed. */
#include "applets/applet.h"
#include "core/base/json.h"
#include "core/site/site.h"
#include "core/spec/filter.h"

/* perf's: the library's and the compiler's own names are shown only when asked for. */
#define DEFAULT_FILTER "!_*"

struct catalogue {
	struct source *source;
	const struct filter *filter;
	bool demangles, is_live;
	struct strings names;
	size_t refused;
	const char *refusal; /* the last one */
};

static void consider(struct catalogue *catalogue, const struct symbol *symbol)
{
	if (!filter_matches(catalogue->filter, symbol->name))
		return;

	const char *name = duplicate(symbol->name);
	const char *refusal =
	        symbol_refusal(catalogue->source->image, symbol, catalogue->is_live, false);

	if (refusal) {
		catalogue->refused++;
		catalogue->refusal = refusal;
	} else {
		strings_add(&catalogue->names, name);
	}
}

/* Aliases, such as a constructor's two, share the name. A symbol may start with an entry pad. */
static void rename_symbols(struct symbols *sorted, const struct scope *function)
{
	uint64_t entry = function->entry.address;

	for (size_t i = vector_count_up_to(sorted, &entry, by_leading_64); i--;) {
		struct symbol *symbol = &sorted->items[i];

		if (entry - symbol->address < symbol->size)
			symbol->name = function->name;
		else if (symbol->size)
			break;
	}
}

/* There is no demangler: qualified names come from one pass over the debug information. */
static bool demangle(struct source *source, struct symbols *symbols)
{
	struct function_ids ids = {0};
	struct function function;
	bool succeeded = source->ops->search(source, &(struct query){0}, &ids);

	vector_sort(symbols, by_leading_64);
	for (size_t i = 0; succeeded && i < ids.count; i++) {
		succeeded = function_load_name(source, ids.items[i], &function);
		if (succeeded)
			rename_symbols(symbols, function.scopes.items);
		function_release(&function);
	}
	return succeeded;
}

static bool add_functions(struct catalogue *catalogue)
{
	struct image *image = catalogue->source->image;
	bool demangles = CONFIG_CXX && catalogue->demangles && !catalogue->source->lacks_lines;
	struct symbols mangled = {0};
	struct symbol symbol;

	for (uint64_t cursor = 0; image->ops->next_function(image, &cursor, &symbol);) {
		if (!is_entry_symbol(symbol.name))
			continue;
		if (demangles && after_prefix(symbol.name, "_Z")) {
			symbol.name = duplicate(symbol.name);
			*vector_add(&mangled) = symbol;
		} else {
			consider(catalogue, &symbol);
		}
	}
	if (demangles && mangled.count && !demangle(catalogue->source, &mangled))
		return false;
	for_each (demangled, &mangled)
		consider(catalogue, demangled);
	return true;
}

static bool add_markers(struct catalogue *catalogue)
{
	struct image *image = catalogue->source->image;
	struct markers markers = {0};

	if (!CONFIG_SDT || !image->ops->markers)
		return true;
	bool succeeded = image->ops->markers(image, &markers);

	for_each (marker, &markers) {
		const char *name = format("%%sdt_%s:%s", marker->provider, marker->name);

		if (filter_matches(catalogue->filter, name) ||
		    filter_matches(catalogue->filter, name + 1))
			strings_add_new(&catalogue->names, name);
	}
	return succeeded;
}

static int run(struct call *call)
{
	const char *words = call_text(call), *flag = call_value(call, &filter_flag);
	const char *filter = words && flag ? format("(%s) & (%s)", words, flag)
	                     : words       ? words
	                     : flag        ? flag
	                                   : DEFAULT_FILTER;
	struct catalogue catalogue = {.filter = filter_parse(filter),
	                              .demangles = !call_has(call, &no_demangle_flag)};
	struct text json = {0};

	if (!catalogue.filter)
		return wrong_call(call);
	catalogue.source = target_open(&call->target);
	catalogue.is_live = call->target.is_live;
	if (!catalogue.source || !add_markers(&catalogue) || !add_functions(&catalogue))
		return status_of(false);
	strings_sort(&catalogue.names);
	for_each (name, &catalogue.names) {
		if (CONFIG_JSON && call_has(call, &json_flag)) {
			json_open(&json, NULL, '{');
			json_string(&json, "name", *name);
			json_string(&json, "kind", **name == '%' ? "marker" : "function");
			json_print(&json);
		} else {
			print("%s\n", *name);
		}
	}
	if (catalogue.refused)
		tell(catalogue.names.count ? VERBOSE : NORMAL,
		     "left out %zu that cannot be probed, as when %s", catalogue.refused,
		     catalogue.refusal);
	else if (!catalogue.names.count && !call->as_perf)
		note("no function of %s matches %s; a FILTER matches whole names, so try * at its "
		     "ends",
		     catalogue.source->path, filter);
	return STATUS_OK;
}

const struct applet funcs_applet = {
        .name = "funcs",
        .summary = "Show the functions and SDT markers that can be probed",
        .usage = "[FILTER]",
        .example = "'vfs_* & !*xattr*'",
        .flags = (const struct flag *const[]){&filter_flag, &no_demangle_flag, &json_flag, NULL},
        .takes_target = true,
        .run = run,
};
