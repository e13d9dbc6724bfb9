/* From a point to the addresses that get a probe. add, line and vars all ask here, so they agree.
 */
#ifndef CORE_SITE_SITE_H
#define CORE_SITE_SITE_H

#include "core/image/lookup.h"
#include "core/spec/spec.h"
#include "core/target/listing.h"

enum site_kind {
	SITE_INSIDE, /* an entry, a line or an offset */
	SITE_MARKER,
	SITE_PAIRED_ENTRY, /* records the arguments for a return */
	SITE_RETURN_PROBE, /* a kretprobe or uretprobe */
	SITE_RETURN_INSTRUCTION,
	SITE_TAIL_CALL,
};

struct site {
	enum site_kind kind;
	struct function *function;
	const struct scope *owner; /* the function or inlined copy that was asked for */
	const struct scope *scope; /* whose variables are visible; NULL if that cannot be told */
	const char *name;          /* of the function, as it was found */
	uint64_t address;          /* of the probe */
	struct moment at;          /* for variables */
	struct moment wanted;      /* if the probe was moved on from there; else zero */
	struct source_line line;   /* for lines */
	uint8_t frame_offset;      /* at a return or its entry: the CFA, less sp */
	const struct marker *marker;
};

struct sites {
	VECTOR_OF(struct site);
};

struct site_options {
	bool no_inlines;
	bool at_boot;
	bool reads_variables; /* so an unoptimised function's prologue is skipped */
	bool pairs_entries;   /* a return comes with a SITE_PAIRED_ENTRY */
	bool avoids_return_probes;
	bool is_listing; /* a site that is skipped is simply not offered */
	bool is_quiet;   /* no notes, and no search for advice after a failure */
};

/* One function is in memory at a time. Fill in the first four members, and zero the rest. */
struct site_search {
	struct source *source;
	const struct target_request *target;
	const struct point *point;
	struct site_options options;

	bool failed;
	const char *ifunc; /* an IFUNC symbol that the point matched */

	bool has_started;
	struct function_ids ids;
	struct symbols symbols;
	struct markers markers;
	size_t next_id, next_symbol, next_marker;
	struct function function;
	const char *found_as; /* the symbol that led to it, if the debug source did not */
	struct sites sites;   /* the function's */
	size_t next_site, found;
	struct listing listing;
	struct {
		VECTOR_OF(uint64_t);
	} entries;               /* the functions whose own entries were dealt with */
	size_t matches, inlined; /* scopes that have the name; those of them that were left out */
	struct strings skipped;  /* why each site that cannot be probed was dropped */
};

/* The query that a search for the point will make; false if it makes none. */
bool point_query(const struct point *point, struct query *query);

/*
 * The next site, valid until the next call. NULL at the end, with `failed` set after a failure.
 * Finding no site at all is a failure.
 */
const struct site *sites_next(struct site_search *search);
/* Gives false if the search failed. */
bool sites_end(struct site_search *search);

/* Whether a function's symbol is where calls enter: not a cold part, nor padding before it. */
bool is_entry_symbol(const char *name);
/* Why no probe can go anywhere in the function, or NULL. */
const char *symbol_refusal(struct image *image, const struct symbol *symbol, bool is_live,
                           bool at_boot);

/* A set of line numbers, in order. */
struct lines {
	VECTOR_OF(uint32_t);
};

void lines_add(struct lines *lines, uint32_t line);

/* The site's line as the point counts them: from the declaration, if it names a function. */
uint32_t site_line(const struct site *site, const struct point *point);
/* The function's symbol, or that of its cold part. Its name is NULL if there is none. */
struct symbol site_symbol(const struct site *site);
/* "SYMBOL+OFFSET". */
const char *site_label(const struct site *site);

#endif
