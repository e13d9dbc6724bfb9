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
	bool demangles;
	struct strings names;
	size_t refused;
	const char *refusal; /* the last one */
};

/* There is no demangler: a C++ function's qualified name comes from its debug information. */
static const char *shown_name(const struct catalogue *catalogue, const struct symbol *symbol)
{
	struct function function = {0};
	const char *name = symbol->name;

	if (CONFIG_CXX && catalogue->demangles && after_prefix(name, "_Z") &&
	    !catalogue->source->lacks_lines &&
	    function_load_at(catalogue->source, symbol->address, &function) &&
	    !function.lacks_variables && function.scopes.items->name)
		name = function.scopes.items->name;
	function_release(&function);
	return name;
}

static void add_functions(struct catalogue *catalogue, const struct target_request *target)
{
	struct image *image = catalogue->source->image;
	struct symbol symbol;

	for (uint64_t cursor = 0; image->ops->next_function(image, &cursor, &symbol);) {
		const char *name =
		        is_entry_symbol(symbol.name) ? shown_name(catalogue, &symbol) : NULL;

		if (!name || !filter_matches(catalogue->filter, name))
			continue;
		name = copy_string(name, strlen(name));
		const char *refusal = symbol_refusal(image, &symbol, target->is_live, false);

		if (refusal) {
			catalogue->refused++;
			catalogue->refusal = refusal;
		} else {
			strings_add(&catalogue->names, name);
		}
	}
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
	if (!catalogue.source || !add_markers(&catalogue))
		return status_of(false);
	add_functions(&catalogue, &call->target);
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
