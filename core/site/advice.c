/* What to tell the user about sites that were not found, or were left out. */
#include "core/site/place.h"

enum {
	SKIPS_SHOWN = 3,
	NEARBY_LINES = 100
};

static const char *near_functions(struct source *source, const char *name)
{
	struct image *image = source->image;
	struct near near = {.wanted = name};
	struct symbol symbol;

	for (uint64_t cursor = 0; image->ops->next_function(image, &cursor, &symbol);)
		near_offer(&near, symbol.name);
	/* The names of inlined functions take a walk of every unit. */
	if (HAS_DEBUG_SOURCE && source->ops->suggest &&
	    (!near.best->name || near.best->distance > 1))
		source->ops->suggest(source, &near);
	return near_advice(&near);
}

static const char *near_markers(const struct site_search *search)
{
	struct near near = {.wanted = search->point->function};

	for_each (marker, &search->markers)
		near_offer(&near, format("sdt_%s:%s", marker->provider, marker->name));
	return near_advice(&near);
}

static bool is_template(struct image *image, const char *name)
{
	struct symbols symbols = {0};
	bool is_found = image->kind == IMAGE_PROGRAM &&
	                image->ops->find(image, format("_Z*%zu%sI*", strlen(name), name), false,
	                                 &symbols) &&
	                symbols.count;

	vector_free(&symbols);
	return is_found;
}

static void explain_no_function(struct site_search *search)
{
	const struct point *point = search->point;
	struct source *source = search->source;
	const char *advice = "";

	if (point->file && search->symbols.count)
		advice = source->lacks_lines ? format(": %s", source->lacks_lines)
		                             : "; leave out the @FILE";
	else if (CONFIG_CXX && is_template(source->image, point->function))
		advice = format("; it is a template, whose instances are %s<*>", point->function);
	else if (CONFIG_PACK && source->part)
		advice = format("; this pack holds only %s", source->part);
	else if (!search->options.is_quiet && !is_glob(point->function))
		advice = near_functions(source, point->function);
	if (!*advice)
		advice = format("; %s with -x%s%s",
		                source->image->kind == IMAGE_PROGRAM
		                        ? "name the library that has it"
		                        : "name a module with -m, or a program",
		                source->lacks_lines ? "\n  an inlined function needs line numbers: "
		                                    : "",
		                source->lacks_lines ? source->lacks_lines : "");
	record_failure("%s has no function %s%s%s%s", source->path, point->function,
	               point->file ? " in " : "", point->file ? point->file : "", advice);
}

/* The probeable lines on each side of the point's, within the function or nearby in the file. */
static void explain_no_line(struct site_search *search)
{
	const struct point *point = search->point;
	struct point around = *point;
	struct site_search wider = {search->source, search->target, &around,
	                            .options = search->options};
	struct lines lines = {0};
	struct text nearest = {0};
	const char *meant = NULL; /* FILE:LINE, if the number is a line of the function's file */
	size_t after = 0;

	wider.options.is_quiet = true;
	around.first_line = point->function || point->first_line < NEARBY_LINES
	                            ? 0
	                            : point->first_line - NEARBY_LINES;
	around.last_line = point->function ? LAST_LINE : point->first_line + NEARBY_LINES;
	for (const struct site *site; (site = sites_next(&wider));) {
		lines_add(&lines, site_line(site, point));
		if (point->function && site->owner->declared.line <= point->first_line &&
		    point->first_line <= site->line.line)
			meant = base_name(site->line.file);
	}
	sites_end(&wider);

	while (after < lines.count && lines.items[after] < point->first_line)
		after++;
	for (size_t i = after ? after - 1 : 0; i < lines.count && i <= after; i++)
		text_add(&nearest, "%s %s:%" PRIu32, nearest.count ? " or" : "; try",
		         point->function ? point->function : point->file, lines.items[i]);
	if (meant && after == lines.count)
		text_add(&nearest,
		         ", or %s:%" PRIu32 ": after a function, lines count from its first", meant,
		         point->first_line);
	else if (!lines.count && search->source->part)
		text_add(&nearest, "; this pack holds only %s", search->source->part);
	else if (!lines.count)
		text_add(&nearest, ", or near it, in %s; check the name and the number",
		         search->source->path);
	record_failure("%s: no statement starts on that line%s", point->text,
	               text_finish(&nearest));
	vector_free(&lines);
}

static const char *skip_reasons(const struct site_search *search)
{
	struct strings shown = search->skipped;
	struct text text = {0};

	if (shown.count > SKIPS_SHOWN && verbosity < VERBOSE)
		shown.count = SKIPS_SHOWN;
	text_join(&text, &shown, "\n  ");
	if (shown.count < search->skipped.count)
		text_add(&text, "\n  and %zu more, which -v shows",
		         search->skipped.count - shown.count);
	return text_finish(&text);
}

void explain_no_sites(struct site_search *search)
{
	const struct point *point = search->point;

	if (search->skipped.count)
		record_failure("cannot probe %s", skip_reasons(search));
	else if (CONFIG_SDT && point->kind == POINT_MARKER)
		record_failure("%s has no marker %s%s", search->source->image->path,
		               point->function, near_markers(search));
	else if (point->function && !search->matches)
		explain_no_function(search);
	else if (!HAS_DEBUG_SOURCE || search->options.is_quiet)
		record_failure("%s has no site", point->text);
	else if (search->inlined == search->matches && search->inlined)
		record_failure("%s is only ever inlined; %s",
		               point->function ? point->function : point->text,
		               search->options.no_inlines ? "leave out --no-inlines"
		                                          : "probe its entry or its lines");
	else if (point->pattern)
		record_failure("no line that can be probed matches %s; the pattern must match the "
		               "whole line, so "
		               "try * at its ends",
		               point->text);
	else
		explain_no_line(search);
}

void note_skipped_sites(const struct site_search *search)
{
	if (search->skipped.count)
		tell(search->options.is_listing ? VERBOSE : NORMAL, "skipped %s",
		     skip_reasons(search));
	if (HAS_DEBUG_SOURCE && search->inlined && !search->options.no_inlines)
		note("%s leaves out %zu inlined %s: only an out-of-line function has %s",
		     search->point->text, search->inlined, search->inlined == 1 ? "copy" : "copies",
		     search->point->kind == POINT_RETURN ? "a return" : "offsets");
}
