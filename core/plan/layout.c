/*
 * Columns become fields. A field has the value's own name only if it holds the value itself; parts
 * get suffixes, and a recipe puts them together.
 */
#include "core/plan/table.h"

enum {
	SITES_NAMED = 4,
	MAX_CASES = 100
};

#define MARKER "0xdeade12d"
_Static_assert(MISSING_MARKER == 0xdeade12d, "the marker is spelt out above");

struct layout {
	struct table *table;
	const struct layout_options *options;
	struct strings field_names, value_names;
	struct arena arena;

	/* The column in hand. */
	const struct column *column;
	const char *stem;
	const char *flag; /* the field that tells where the value is gone, if there is one */
};

static size_t row_count(const struct layout *layout)
{
	return layout->table->event.definitions.count;
}

/* NULL where the value is missing. */
static const struct reading *reading_at(const struct layout *layout, size_t row)
{
	return column_loss(layout->column, row) ? NULL : layout->column->readings.items[row];
}

static const char *claim_name(struct strings *taken, const char *stem, const char *suffix)
{
	for (unsigned attempt = 1;; attempt++) {
		const char *tail = attempt == 1 ? suffix : format("_%u%s", attempt, suffix);
		const char *name =
		        format("%s%s", legal_name(stem, MAX_FIELD_NAME - strlen(tail)), tail);

		if (strings_add_new(taken, name))
			return name;
	}
}

/* Adds a field to every row, and gives its name. Each row's fetch is set afterwards. */
static const char *add_field(struct layout *layout, const char *suffix, const char *type)
{
	const char *name =
	        layout->stem ? claim_name(&layout->field_names, layout->stem, suffix) : NULL;
	/* A string is fetched through its address, and the marker could be that of a device. */
	const char *marker = !type                        ? "\\" MARKER
	                     : strchr(type, '[')          ? "@0"
	                     : has_suffix(type, "string") ? "\\\"" MARKER "\""
	                                                  : "\\" MARKER;

	for_each (definition, &layout->table->event.definitions)
		*vector_add(&definition->fields) = (struct field){name, marker, type};
	if (!name) {
		name = format("arg%zu", layout->table->event.definitions.items->fields.count);
		strings_add(&layout->field_names, name);
	}
	return name;
}

static void set_fetch(struct layout *layout, size_t row, const char *fetch)
{
	vector_last(&layout->table->event.definitions.items[row].fields)->fetch = fetch;
}

/* Adds the field that each reading has at `offset`. */
static const char *add_part(struct layout *layout, const char *suffix, size_t offset)
{
	const char *name = NULL;

	for (size_t row = 0; row < row_count(layout); row++) {
		const struct reading *reading = reading_at(layout, row);

		if (!reading)
			continue;
		const struct fetch *part = (const struct fetch *)((const char *)reading + offset);

		if (!name)
			name = add_field(layout, suffix, part->type);
		set_fetch(layout, row, part->text);
	}
	return name;
}

/* Adds the field that tells which of the recipes holds at each site, where they differ. */
static const char *choose_recipe(struct layout *layout, const struct strings *by_row)
{
	struct strings cases = {0};
	struct text recipe = {0};

	for_each (text, by_row)
		if (*text)
			strings_add_new(&cases, *text);
	size_t known = cases.count;

	if (strings_have(by_row, NULL))
		strings_add(&cases, NULL);
	if (cases.count > 1) {
		const char *selector = add_field(layout, known == 1 ? "_missing" : "_case", "u8");

		for (size_t i = 0; i < cases.count; i++) {
			for (size_t row = 0; row < by_row->count; row++)
				if (same(by_row->items[row], cases.items[i]))
					set_fetch(layout, row, format("\\%zu", i));
			if (i + 1 < cases.count)
				text_add(&recipe, "%s == %zu ? %s : ", selector, i, cases.items[i]);
		}
		layout->flag = format("%s=%zu", selector, known);
	}
	text_append(&recipe, known && known == cases.count ? *vector_last(&cases) : "gone");
	if (cases.count > MAX_CASES)
		text_cut(&recipe, 0);
	vector_free(&cases);
	return text_finish(&recipe);
}

/* Gives each operand of each site a field of its own type, sharing fields between sites. */
static void add_operands(struct layout *layout)
{
	for (unsigned count = 1;; count++) {
		const char *name = NULL, *type = NULL;

		for (size_t row = 0; row < row_count(layout); row++) {
			const struct reading *reading = reading_at(layout, row);

			for (unsigned i = 0; reading && i < reading->operand_count; i++) {
				if (reading->leaves[i]->name ||
				    (name && !same(type, reading->operands[i].type)))
					continue;
				type = reading->operands[i].type;
				if (!name)
					name = add_field(layout,
					                 count == 1 ? "_raw"
					                            : format("_raw%u", count),
					                 type);
				reading->leaves[i]->name = name;
				set_fetch(layout, row, reading->operands[i].text);
				break;
			}
		}
		if (!name)
			return;
	}
}

static const char *finished_recipe(struct layout *layout, const struct expr *recipe)
{
	const struct scalar *scalar = &layout->column->scalar;
	struct text text = {0};

	expr_print(&text,
	           expr_unary(&layout->arena, EXPR_CAST,
	                      scalar->is_signed ? -scalar->used_bits : scalar->used_bits, recipe));
	return text_finish(&text);
}

static const char *joined_pair(struct layout *layout)
{
	const char *low = add_part(layout, "_lo", offsetof(struct reading, low));
	const char *high = add_part(layout, "_hi", offsetof(struct reading, high));

	return format("(%c64)((%s << 32) | %s)", layout->column->scalar.is_signed ? 's' : 'u', high,
	              low);
}

enum shape {
	SHAPE_WHOLE,
	SHAPE_PAIR,
	SHAPE_COMPUTED
};

static enum shape shape_of(const struct layout *layout)
{
	const struct reading *first = NULL;
	bool is_whole = true, is_pair = true;

	for (size_t row = 0; row < row_count(layout); row++) {
		const struct reading *reading = reading_at(layout, row);

		if (!reading)
			continue;
		if (!first)
			first = reading;
		is_whole &= reading->whole.text && same(reading->whole.type, first->whole.type);
		is_pair &= reading->low.text && reading->high.text;
	}
	return is_whole || !(HAS_DEBUG_SOURCE || CONFIG_VALUES) ? SHAPE_WHOLE
	       : is_pair                                        ? SHAPE_PAIR
	                                                        : SHAPE_COMPUTED;
}

/* Adds the column's fields, and gives its recipe: a field's name, if that is all that it takes. */
static const char *add_fields(struct layout *layout, enum shape shape)
{
	const struct scalar *scalar = &layout->column->scalar;
	const char *shared = NULL;
	struct strings by_row = {0};

	if (shape == SHAPE_WHOLE)
		shared = add_part(layout, "", offsetof(struct reading, whole));
	else if (shape == SHAPE_PAIR)
		shared = joined_pair(layout);
	else
		add_operands(layout);
	/* Only a plain field that shows the whole marker can do without a flag. */
	if (!(HAS_DEBUG_SOURCE || CONFIG_DECODE) ||
	    (shape == SHAPE_WHOLE && !scalar->type && (scalar->raw || scalar->used_bits >= 32) &&
	     !after_prefix(scalar->style, "f")))
		return shared;
	if (!layout->stem)
		layout->stem = shared;
	for (size_t row = 0; row < row_count(layout); row++) {
		const struct reading *reading = reading_at(layout, row);

		strings_add(&by_row, !reading ? NULL
		                     : shared ? shared
		                              : finished_recipe(layout, reading->recipe));
	}
	const char *recipe = choose_recipe(layout, &by_row);

	vector_free(&by_row);
	return recipe;
}

static void explain_gaps(const struct layout *layout)
{
	struct text sites = {0};
	enum loss loss = LOSS_NONE;
	size_t gaps = 0;

	for (size_t row = 0; row < row_count(layout); row++) {
		if (reading_at(layout, row))
			continue;
		if (!loss)
			loss = column_loss(layout->column, row);
		if (++gaps <= SITES_NAMED || verbosity == VERBOSE)
			text_add(&sites, "%s%s", gaps > 1 ? ", " : "",
			         layout->table->labels.items[row]);
		else if (gaps == SITES_NAMED + 1)
			text_append(&sites, " and more, which -v shows");
	}
	if (gaps && layout->options->explains)
		text_add(&sites, "; there the event records %s",
		         layout->flag ? layout->flag : MARKER);
	if (gaps)
		note("%s %s at %zu of %zu sites: %s", layout->column->scalar.label, loss_text(loss),
		     gaps, row_count(layout), sites.items);
	vector_free(&sites);
}

static const char *stem_of(const struct layout *layout, enum shape shape)
{
	const struct argument *argument = layout->column->argument;
	const char *name = layout->column->scalar.name;

	if (!argument || argument->name || argument->chain.count)
		return name;
	if (argument->kind == ARGUMENT_RESULT && !layout->options->names_result &&
	    shape == SHAPE_WHOLE && same(name, argument->base))
		return NULL;
	if (argument->kind == ARGUMENT_VARIABLE && argument->cast && layout->options->marks_casts)
		return format("%s_%s", name, argument->cast);
	return name;
}

static bool lay_out_column(struct layout *layout)
{
	const struct column *column = layout->column;
	enum shape shape = shape_of(layout);
	const char *stem = stem_of(layout, shape);

	/* The value's name is claimed first, so that its fields follow any change to it. */
	layout->flag = NULL;
	layout->stem = stem ? claim_name(&layout->value_names, stem, "") : NULL;
	struct value value = {layout->stem, column->scalar.style, add_fields(layout, shape)};

	if (HAS_DEBUG_SOURCE && same(value.recipe, ""))
		return fail("%s is computed in more than %d ways; name fewer sites",
		            column->scalar.label, MAX_CASES);
	if (column->argument && column->argument->name && same(stem, column->argument->name) &&
	    !same(value.name, stem))
		return fail("the name %s is reserved, or is given twice; choose another", stem);
	if (!stem)
		value.name = layout->stem ? layout->stem : value.recipe;
	if (same(value.recipe, value.name))
		value.recipe = NULL;
	*vector_add(&layout->table->event.values) = value;

	if (shape != SHAPE_WHOLE && column->argument && layout->options->explains)
		note("the kernel cannot compute %s; read it as %s, as trace does",
		     column->scalar.label, value.recipe);
	if (HAS_DEBUG_SOURCE || CONFIG_DECODE)
		explain_gaps(layout);
	return true;
}

static bool is_same_definition(const struct definition *left, const struct definition *right)
{
	bool is_same = left->offset == right->offset && same(left->symbol, right->symbol) &&
	               same(left->module, right->module);

	for (size_t i = 0; is_same && i < left->fields.count; i++)
		is_same = same(left->fields.items[i].fetch, right->fields.items[i].fetch);
	return is_same;
}

/* Copies that share an address and all their values cannot be told apart, and the kernel refuses
 * them. */
static void drop_repeats(struct event *event)
{
	size_t kept = 0;

	for_each (definition, &event->definitions) {
		bool is_repeat = false;

		for (size_t i = 0; i < kept; i++)
			is_repeat |= is_same_definition(&event->definitions.items[i], definition);
		if (!is_repeat)
			event->definitions.items[kept++] = *definition;
	}
	event->definitions.count = kept;
}

bool table_lay_out(struct table *table, const struct layout_options *options)
{
	static const char *const reserved[] = {
	        "common_type",    "common_flags", "common_preempt_count",
	        "common_pid",     "common_tgid",  "__probe_ip",
	        "__probe_ret_ip", "__probe_func", "gone"};
	struct layout layout = {.table = table, .options = options};
	bool succeeded = true;

	for (size_t i = 0; i < COUNT_OF(reserved); i++)
		strings_add(&layout.value_names, reserved[i]);
	if (options->taken)
		for_each (name, options->taken)
			strings_add(&layout.value_names, *name);
	for_each (column, &table->columns) {
		layout.column = column;
		succeeded = succeeded && (column_is_empty(column) || lay_out_column(&layout));
	}
	drop_repeats(&table->event);
	vector_free(&layout.field_names);
	vector_free(&layout.value_names);
	arena_release(&layout.arena);
	return succeeded;
}
