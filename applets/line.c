/* line: the source lines that can be probed. */
#include "applets/applet.h"
#include "core/base/json.h"
#include "core/site/site.h"

/* One function's lines, or one file's. */
struct excerpt {
	const char *function; /* NULL for a file */
	const char *file;
	uint32_t base; /* the line that is numbered 0 */
	struct lines lines;
};

struct excerpts {
	VECTOR_OF(struct excerpt);
};

static void add_site(struct excerpts *excerpts, const struct site *site, const struct point *point)
{
	uint32_t line = site_line(site, point);
	struct excerpt wanted = {point->function ? site->name : NULL, site->line.file,
	                         .base = site->line.line - line};
	struct excerpt *excerpt = NULL;

	for_each (known, excerpts)
		if (known->base == wanted.base && same(known->function, wanted.function) &&
		    same(known->file, wanted.file))
			excerpt = known;
	if (!excerpt)
		*(excerpt = vector_add(excerpts)) = wanted;
	lines_add(&excerpt->lines, line);
}

static void print_json(const struct excerpt *excerpt, uint32_t line, bool is_probeable,
                       const char *text)
{
	struct text json = {0};

	json_open(&json, NULL, '{');
	json_string(&json, "function", excerpt->function);
	json_string(&json, "file", excerpt->file);
	json_number(&json, "line", excerpt->base + line);
	if (excerpt->function)
		json_number(&json, "relative", line);
	json_bool(&json, "probeable", is_probeable);
	json_string(&json, "text", text);
	json_print(&json);
	vector_free(&json);
}

/* DWARF gives no last line, so a function is shown up to the brace after its last statement. */
static bool ends_function(const char *text)
{
	return !text || *text == '}';
}

static void print_excerpt(const struct excerpt *excerpt, const struct listing *listing,
                          const struct point *point, bool as_json)
{
	uint32_t first = excerpt->function || point->first_line ? point->first_line : 1;
	const uint32_t *next = excerpt->lines.items, *end = next + excerpt->lines.count;

	if (!as_json)
		print("<%s%s%s:%" PRIu32 ">\n", excerpt->function ? excerpt->function : "",
		      excerpt->function ? "@" : "", listing->path, first);
	for (uint32_t line = first; line <= point->last_line; line++) {
		const char *text = listing_line(listing, excerpt->base + line);

		if (!text && next == end)
			break;
		if (!text)
			line = *next;
		bool is_probeable = next < end && *next == line;

		next += is_probeable;
		if (CONFIG_JSON && as_json)
			print_json(excerpt, line, is_probeable, text);
		else if (is_probeable)
			print("%7" PRIu32 "%s%s\n", line, text ? "  " : "", text ? text : "");
		else
			print("%9s%s\n", "", text);
		if (excerpt->function && next == end &&
		    (ends_function(text) || (is_probeable && has_suffix(text, "}") && !line)))
			break;
	}
}

static int run(struct call *call)
{
	struct point point;
	struct excerpts excerpts = {0};
	struct listing listing = {0};

	if (call->words.count != 1)
		return misuse(call, "name one function, or one file and its lines; the target goes "
		                    "after -k or -x");
	if (!range_parse(call->words.items[0], &point))
		return wrong_call(call);
	struct site_search search = {target_open(&call->target), &call->target, .point = &point};

	if (!search.source)
		return status_of(false);
	search.options.no_inlines = call_has(call, &no_inlines_flag);
	search.options.is_listing = true;
	for (const struct site *site; (site = sites_next(&search));)
		add_site(&excerpts, site, &point);
	if (!sites_end(&search))
		return status_of(false);
	for_each (excerpt, &excerpts) {
		if (!listing_load(&listing, search.source, &call->target, excerpt->file))
			note("%s", failure());
		print_excerpt(excerpt, &listing, &point, call_has(call, &json_flag));
	}
	return STATUS_OK;
}

const struct applet line_applet = {
        .name = "line",
        .summary = "Show the source lines that can be probed",
        .usage = "{FUNC[@FILE]|FILE}[:N[+COUNT|-LAST]]",
        .example = "-k vmlinux -s ~/linux vfs_write",
        .flags = (const struct flag *const[]){&no_inlines_flag, &json_flag, NULL},
        .takes_target = true,
        .run = run,
};
