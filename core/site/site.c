/* The search: the functions that the debug source offers, then the symbols that it left out. */
#include "core/kernel/running.h"
#include "core/site/place.h"

bool point_query(const struct point *point, struct query *query)
{
	*query = (struct query){.name = point->function};
	if (!point->function)
		*query = (struct query){NULL, point->file, point->first_line, point->last_line};
	return point->kind != POINT_ADDRESS && point->kind != POINT_MARKER;
}

static bool start(struct site_search *search)
{
	const struct point *point = search->point;
	struct source *source = search->source;
	struct image *image = source->image;
	struct query query;

	if (point->kind == POINT_MARKER)
		return (CONFIG_SDT && image->ops->markers)
		               ? image->ops->markers(image, &search->markers)
		               : fail("%s: SDT markers need a program, given with -x, and a build "
		                      "with SDT",
		                      point->text);
	if (point->kind == POINT_LINES && (!HAS_DEBUG_SOURCE || source->lacks_lines))
		return fail("%s needs line numbers: %s", point->text, source->lacks_lines);
	if (!point_query(point, &query))
		return true;
	return source->ops->search(source, &query, &search->ids) &&
	       (!point->function ||
	        image->ops->find(image, point->function, false, &search->symbols));
}

/* Says whether the function is new to the search: aliases share one probe. */
static bool claim_entry(struct site_search *search, uint64_t address)
{
	for_each (entry, &search->entries)
		if (*entry == address)
			return false;
	*vector_add(&search->entries) = address;
	return true;
}

bool is_wanted_scope(const struct site_search *search, const struct scope *scope)
{
	const struct point *point = search->point;

	if (scope->kind == SCOPE_BLOCK)
		return false;
	if (scope->kind == SCOPE_FUNCTION && search->found_as)
		return true;
	return !search->found_as &&
	       (!point->function || (scope->name && name_matches(point->function, scope->name))) &&
	       (!point->file ||
	        (scope->declared.file && path_matches(point->file, scope->declared.file)));
}

/* GCC splits a function, inlines the rest back, and describes that as a call from its own heading.
 */
static bool is_rejoined_part(const struct function *function, const struct scope *scope)
{
	const struct scope *caller = scope_owner(function, scope_parent(function, scope));

	return same(caller->name, scope->name) && scope->called.line == scope->declared.line;
}

static void place_own(struct site_search *search)
{
	struct function *function = &search->function;
	const struct scope *own = function->scopes.items;
	struct site site = {.name = search->found_as ? search->found_as : own->name,
	                    .owner = own,
	                    .scope = own,
	                    .at = own->entry};

	if (search->point->kind == POINT_RETURN)
		place_returns(search, &site);
	else if (search->point->offset)
		place_offset(search, &site, function->symbol.address + search->point->offset);
	else
		place_inside(search, &site);
	if (HAS_DEBUG_SOURCE && search->sites.count && function->symbol.name &&
	    strstr(function->symbol.name, ".part.") && !search->found_as &&
	    !search->options.is_quiet)
		note("%s is the rest of %s, split off: a call that goes on into it is hit again",
		     function->symbol.name, own->name);
}

static bool place_in_function(struct site_search *search)
{
	struct function *function = &search->function;
	enum point_kind kind = search->point->kind;

	for_each (scope, &function->scopes) {
		if (!is_wanted_scope(search, scope))
			continue;
		search->matches++;
		if (scope->kind == SCOPE_FUNCTION) {
			if (!claim_entry(search, function->symbol.address))
				return true;
			if (kind != POINT_LINES)
				place_own(search);
		} else if (HAS_DEBUG_SOURCE && !is_rejoined_part(function, scope)) {
			if (search->options.no_inlines || kind == POINT_RETURN ||
			    kind == POINT_OFFSET)
				search->inlined++;
			else if (kind == POINT_ENTRY)
				place_inlined_entry(search, scope);
		}
	}
	return !HAS_DEBUG_SOURCE || kind != POINT_LINES || place_lines(search);
}

bool is_entry_symbol(const char *name)
{
	const char *cold = strstr(name, ".cold");

	return !(cold && (!cold[5] || cold[5] == '.')) && !symbol_is_padding(name);
}

/* The file of FUNC@FILE may be a version instead. */
static bool has_wanted_version(const struct point *point, const struct symbol *symbol)
{
	return symbol->version &&
	       glob_matches(point->file, symbol->version + strspn(symbol->version, "@"));
}

/* Assembler functions, aliases, clones by their own names and mangled names are found this way. */
static bool visit_symbol(struct site_search *search, const struct symbol *symbol)
{
	const struct point *point = search->point;
	struct function *function = &search->function;
	bool by_version = point->file && has_wanted_version(point, symbol);

	if (symbol->is_ifunc)
		search->ifunc = symbol->name;
	for_each (entry, &search->entries)
		if (*entry == symbol->address)
			return true;
	if (!symbol->is_function ||
	    (!is_entry_symbol(symbol->name) && !same(symbol->name, point->function)))
		return true;

	struct function_ids ids = {0};
	bool succeeded =
	        !HAS_DEBUG_SOURCE ||
	        (search->source->ops->search_address(search->source, symbol->address, &ids) &&
	         (!ids.count || function_load(search->source, ids.items[0], function)));

	/* A cold part, or a label in the middle of a function, does not start as the function does.
	 */
	if (succeeded && (!ids.count || function->symbol.address != symbol->address)) {
		function_release(function);
		function_from_symbol(search->source, symbol, function);
	}
	vector_free(&ids);
	if (!succeeded)
		return false;
	const char *file = function->scopes.items->declared.file;

	if (point->file && !by_version && !(file && path_matches(point->file, file)))
		return true;
	search->found_as = is_glob(point->function) || !is_clone_name(symbol->name) ||
	                                   same(symbol->name, point->function)
	                           ? symbol->name
	                           : point->function;
	return place_in_function(search);
}

static bool visit_marker(struct site_search *search, const struct marker *marker)
{
	const char *name = format("sdt_%s:%s", marker->provider, marker->name);
	struct function *function = &search->function;

	if (!glob_matches(search->point->function, name))
		return true;
	search->matches++;
	/* A marker is a no-op, and a stripped file need have no function around it. */
	if (!function_load_at(search->source, marker->address, function)) {
		function_release(function);
		function_from_symbol(search->source,
		                     &(struct symbol){marker->address, .size = 4, .name = name},
		                     function);
	}
	const struct scope *scope = function_scope_at(function, marker->address);

	place_inside(search, &(struct site){SITE_MARKER, .owner = scope_owner(function, scope),
	                                    .scope = scope, .name = marker->name,
	                                    .at = {marker->address, LAST_VIEW}, .marker = marker});
	return true;
}

/* As for perf, a program's address is a file offset, and a live kernel's is a run-time one. */
static uint64_t given_address(const struct site_search *search, uint64_t given)
{
	struct image *image = search->source->image;
	struct image *running;
	struct symbol symbol;
	uint64_t address, linked, loaded;

	if (image->kind == IMAGE_PROGRAM)
		return image->ops->address_of(image, given, &address) &&
		                       image->ops->symbol_at(image, address, &symbol) &&
		                       symbol.is_function
		               ? address
		               : given;
	if (image->kind == IMAGE_KERNEL && search->target->is_live && !image->is_fixed &&
	    (running = running_image_open(NULL)) && image_address(image, KERNEL_ANCHOR, &linked) &&
	    image_address(running, KERNEL_ANCHOR, &loaded))
		return given - loaded + linked;
	return given;
}

static bool visit_address(struct site_search *search)
{
	uint64_t address = given_address(search, search->point->offset);

	if (!function_load_at(search->source, address, &search->function))
		return false;
	search->matches++;
	place_offset(search, &(struct site){.name = search->function.scopes.items->name}, address);
	return true;
}

/* Moves on to the next function. False at the end, or with `failed` set. */
static bool advance(struct site_search *search)
{
	bool succeeded;

	function_release(&search->function);
	search->sites.count = search->next_site = 0;
	search->found_as = NULL;
	if (!search->has_started) {
		search->has_started = true;
		succeeded = start(search) &&
		            (search->point->kind != POINT_ADDRESS || visit_address(search));
	} else if (HAS_DEBUG_SOURCE && search->next_id < search->ids.count) {
		succeeded = function_load(search->source, search->ids.items[search->next_id++],
		                          &search->function) &&
		            place_in_function(search);
	} else if (search->next_symbol < search->symbols.count) {
		succeeded = visit_symbol(search, &search->symbols.items[search->next_symbol++]);
	} else if (CONFIG_SDT && search->next_marker < search->markers.count) {
		succeeded = visit_marker(search, &search->markers.items[search->next_marker++]);
	} else {
		return false;
	}
	search->failed = !succeeded;
	return succeeded;
}

const struct site *sites_next(struct site_search *search)
{
	while (search->next_site == search->sites.count) {
		if (advance(search))
			continue;
		if (!search->failed && !search->found) {
			explain_no_sites(search);
			search->failed = true;
		} else if (!search->failed && !search->options.is_quiet) {
			note_skipped_sites(search);
		}
		return NULL;
	}
	search->found++;
	return &search->sites.items[search->next_site++];
}

bool sites_end(struct site_search *search)
{
	function_release(&search->function);
	listing_free(&search->listing);
	vector_free(&search->ids);
	vector_free(&search->symbols);
	vector_free(&search->markers);
	vector_free(&search->sites);
	vector_free(&search->entries);
	vector_free(&search->skipped);
	return !search->failed;
}

uint32_t site_line(const struct site *site, const struct point *point)
{
	return site->line.line - (point->function ? site->owner->declared.line : 0);
}

struct symbol site_symbol(const struct site *site)
{
	struct image *image = site->function->image;
	struct symbol symbol = site->function->symbol;
	bool is_inside = site->address >= symbol.address &&
	                 (!symbol.size || site->address - symbol.address < symbol.size);

	if (!is_inside && !image->ops->symbol_at(image, site->address, &symbol))
		symbol.name = NULL;
	return symbol;
}

const char *site_label(const struct site *site)
{
	struct symbol symbol = site_symbol(site);

	return symbol.name ? format("%s+%" PRIu64, symbol.name, site->address - symbol.address)
	                   : format("%#" PRIx64, site->address);
}

void lines_add(struct lines *lines, uint32_t line)
{
	size_t place = lines->count;

	while (place && lines->items[place - 1] > line)
		place--;
	if (place && lines->items[place - 1] == line)
		return;
	vector_add(lines);
	memmove(&lines->items[place + 1], &lines->items[place],
	        (lines->count - 1 - place) * sizeof(line));
	lines->items[place] = line;
}
