/* What where says of one address. Each fact is written once, as text or as a member of JSON. */
#include "applets/where.h"
#include "core/base/json.h"
#include "core/where/advice.h"

enum {
	NULL_PAGE_SIZE = 4096
};

struct answer {
	bool as_json;
	struct text *out;
	struct place *place;
	struct function *function;
	const struct registers *registers;
	const struct arch *arch;
	struct text scratch;
	struct access access;
};

/* `layout` has at most a %s. With no key a fact is only text; with no layout or value, only JSON.
 */
static void put(struct answer *answer, const char *key, const char *layout, const char *value)
{
	if (answer->as_json && key)
		json_string(answer->out, key, value);
	else if (!answer->as_json && layout && value)
		text_add(answer->out, layout, value);
}

static void put_number(struct answer *answer, const char *key, const char *layout, unsigned number)
{
	if (answer->as_json)
		json_number(answer->out, key, number);
	else if (layout)
		text_add(answer->out, layout, number);
}

static void begin(struct answer *answer, const char *key, char bracket)
{
	if (answer->as_json)
		json_open(answer->out, key, bracket);
}

/* In text, an object is a line. */
static void end(struct answer *answer, char bracket)
{
	if (answer->as_json)
		json_close(answer->out, bracket);
	else if (bracket == '}')
		text_append(answer->out, "\n");
}

/* An empty text for one passing use. */
static struct text *scratch(struct answer *answer)
{
	vector_free(&answer->scratch);
	return &answer->scratch;
}

static const char *register_name(const struct answer *answer, unsigned number)
{
	const char *fetch = arch_register(answer->arch, number);

	return fetch ? fetch + 1 : "?";
}

/* NULL unless a dump has it. */
static const uint64_t *register_content(const struct answer *answer, unsigned number)
{
	const struct registers *registers = answer->registers;

	return registers && number < GENERAL_REGISTERS && registers->known >> number & 1
	               ? &registers->values[number]
	               : NULL;
}

static void add_line(struct answer *answer, const struct source_line *line)
{
	put(answer, "file", "%s",
	    line->file ? function_file_name(answer->function, line->file) : NULL);
	if (line->file) {
		put_number(answer, "line", ":%u", line->line);
	} else {
		const char *lack = answer->place->source->lacks_lines;

		put(answer, "line", NULL, NULL);
		put(answer, NULL, "(%s)", lack ? lack : "no line is recorded");
	}
}

/* The instruction's own line, and then each call that it was inlined through, innermost first. */
static void add_lines(struct answer *answer)
{
	const struct place *place = answer->place;
	struct source *source = place->source;
	struct function *function = answer->function;
	uint64_t address = place->address;
	const struct row *row = function_row_at(function, address);
	const struct scope *scope = function_scope_at(function, place->address);
	struct source_line line = {0};

	/* An entry pad may have no row, and then belongs to the first line. */
	if (!row && (function->rows.count || source->image->kind != IMAGE_PROGRAM)) {
		uint64_t pad_end = function_pad_end(function);

		if (pad_end > address)
			address = pad_end;
		row = function_row_at(function, address);
	}
	/* Assembler has lines but no functions. */
	if (!row && source->ops->line_at)
		source->ops->line_at(source, address, &line, &function->directory);
	add_line(answer, row ? &row->source : &line);
	put(answer, NULL, "\n", "");
	begin(answer, "inlined", '[');
	for (; scope; scope = scope_parent(function, scope)) {
		if (scope->kind != SCOPE_INLINED)
			continue;
		begin(answer, NULL, '{');
		put(answer, "function", "  in %s, inlined at ", scope->name ? scope->name : "?");
		put(answer, "caller", NULL,
		    scope_owner(function, scope_parent(function, scope))->name);
		add_line(answer, &scope->called);
		end(answer, '}');
	}
	end(answer, ']');
}

static void add_touch(struct answer *answer)
{
	static const char verbs[][8] = {"reads", "writes", "updates"};
	const struct access *access = &answer->access;

	put(answer, "kind", "  %s", verbs[access->effect->kind - EFFECT_LOAD]);
	put_number(answer, "size", access->size == 1 ? " %u byte: " : " %u bytes: ", access->size);
}

static void add_unknown_access(struct answer *answer)
{
	const struct access *access = &answer->access;
	enum reason reason = access->object.reason;
	const char *text = reason == REASON_NO_CODE ? failure() : reason_text(reason);
	const char *layout = reason == REASON_REGISTER_SAVE ? "%s"
	                     : access->effect               ? "unknown: %s"
	                     : reason == REASON_NO_ACCESS   ? "  %s"
	                                                    : "  access unknown: %s";

	if (!answer->as_json && reason == REASON_NO_ACCESS && verbosity < VERBOSE)
		return;
	if (!answer->as_json && access->effect)
		add_touch(answer);
	put(answer, "access", NULL, NULL);
	put(answer, "reason", layout, text);
	if (access->address.name) {
		value_spell(&answer->place->routine, &access->address, scratch(answer));
		put(answer, "through", "   (at %s)", answer->scratch.items);
	}
	put(answer, NULL, "\n", "");
}

static void add_access(struct answer *answer)
{
	static const char storages[][9] = {"pointer", "global", "literal",
	                                   "stack",   "spill",  "argument"};
	const struct object *object = &answer->access.object;
	struct text *type = scratch(answer);

	if (object->reason) {
		add_unknown_access(answer);
		return;
	}
	if (object->type)
		type_spell(answer->place->source, object->type, type);
	begin(answer, "access", '{');
	add_touch(answer);
	put(answer, "expression", "%s   (", object->expression);
	put(answer, "storage", type->count ? NULL : "%s", storages[object->storage]);
	put(answer, "type", "%s", type->items);
	put(answer, "member", NULL, object->member);
	put_number(answer, "offset", object->member ? ", offset %u" : NULL,
	           object->type ? (unsigned)object->extent.offset : 0);
	put(answer, NULL, "%s)",
	    type->count && object->storage >= STORAGE_STACK ? ", on the stack" : "");
	end(answer, '}');
}

/* With a register dump: whether the pointer behind the access is NULL, or lies just past NULL. */
static void add_null(struct answer *answer)
{
	const struct effect *effect = answer->access.effect;
	const uint64_t *base = effect ? register_content(answer, effect->base) : NULL;

	if (!base || effect->segment != REGISTER_NONE)
		return;
	const uint64_t *index = register_content(answer, effect->index);
	struct value *pointer = &answer->access.address;
	struct text *name = scratch(answer);
	uint64_t content = *base;

	if (effect->index != REGISTER_NONE && !index)
		return;
	/* An index register may be the pointer, with the base a small offset from it. */
	uint64_t indexed = content + (index ? *index * (uint64_t)effect->scale : 0);

	if (index && effect->scale == 1 && pointer->stride)
		content = indexed;
	if (pointer->kind == VALUE_POINTER) {
		if (!pointer->stride)
			content = indexed + (uint64_t)effect->offset - pointer->offset;
		pointer->offset = pointer->stride = 0;
		value_spell(&answer->place->routine, pointer, name);
	} else if (!index) {
		text_append(name, register_name(answer, effect->base));
	}
	content = routine_word(&answer->place->routine, content);
	if (!name->count || content >= NULL_PAGE_SIZE)
		return;
	put(answer, content ? "near_null" : "null", "  %s is ", name->items);
	if (!answer->as_json)
		text_add(answer->out, content ? "%#x, just past NULL\n" : "NULL\n",
		         (unsigned)content);
}

/* From the access back to where its pointer came from. */
static void add_clues(struct answer *answer)
{
	for (const struct clue *clue = answer->access.address.clue; clue; clue = clue->value.clue) {
		text_add(answer->out,
		         "    %s +0x%" PRIx64 ": %s = ", clue->is_declared ? "at" : "from",
		         clue->step->address - answer->function->symbol.address,
		         register_name(answer, clue->number));
		value_spell(&answer->place->routine, &clue->value, answer->out);
		text_append(answer->out, "\n");
	}
}

/* NULL unless a dump has all of the variable. */
static const char *dumped_value(struct answer *answer, const struct binding *binding)
{
	const uint64_t *content = register_content(answer, binding->number);
	struct type type;

	if (!content || binding->size ||
	    !type_resolve(answer->place->source, binding->variable->type, &type) || !type.size ||
	    type.size > answer->arch->word_size || type.kind == TYPE_FLOAT)
		return NULL;
	unsigned width = 8 * (unsigned)type.size;
	uint64_t value = zero_extend(*content + binding->offset, width);
	bool is_decimal = type.is_signed || (value < NULL_PAGE_SIZE && type.kind != TYPE_POINTER);

	text_add(scratch(answer), is_decimal ? "%" PRId64 : "0x%" PRIx64,
	         type.is_signed ? (uint64_t)sign_extend(value, width) : value);
	return answer->scratch.items;
}

/* The variables in scope that registers hold. */
static void add_variables(struct answer *answer)
{
	struct place *place = answer->place;
	const struct scope *scope = function_scope_at(answer->function, place->address);

	routine_bind(&place->routine);
	begin(answer, "variables", '[');
	for_each (binding, &place->routine.bindings) {
		if (binding->in_memory || !binding_holds(binding, place->address) ||
		    !scope_is_within(answer->function, scope, binding->scope))
			continue;
		const struct scope *owner = scope_owner(answer->function, binding->scope);

		begin(answer, NULL, '{');
		text_add(scratch(answer), binding->offset ? "%s%+" PRId64 : "%s",
		         register_name(answer, binding->number), (int64_t)binding->offset);
		put(answer, "register", "  %s: ", answer->scratch.items);
		put(answer, binding->size ? "part_of" : "name", binding->size ? "part of %s" : "%s",
		    binding->variable->name);
		put(answer, "value", " = %s", dumped_value(answer, binding));
		put(answer, "function", owner->kind == SCOPE_INLINED ? "   (in %s)" : NULL,
		    owner->name);
		end(answer, '}');
	}
	end(answer, ']');
}

/* As one word of a shell command, after a blank. */
static void add_quoted(struct text *out, const char *word)
{
	text_append(out, " '");
	for (; *word; word++)
		text_add(out, *word == '\'' ? "'\\%c'" : "%c", *word);
	text_append(out, "'");
}

static void add_probe(struct answer *answer)
{
	struct place *place = answer->place;
	const struct image *image = place->source->image;
	struct text *spec = scratch(answer);

	if (!advise_probe(&place->routine, place->address, &answer->access, spec))
		return;
	put(answer, "probe", "  probe it: probebox trace", spec->items);
	if (answer->as_json)
		return;
	if (image->kind != IMAGE_KERNEL) {
		text_append(answer->out, image->kind == IMAGE_MODULE ? " -m" : " -x");
		add_quoted(answer->out, image->name);
	}
	add_quoted(answer->out, spec->items);
	text_append(answer->out, "\n");
}

static void add_details(struct answer *answer, bool is_brief)
{
	struct place *place = answer->place;

	answer->access.object.reason = REASON_NO_ACCESS;
	if (is_brief && !answer->as_json)
		return;
	if (!place->is_call)
		access_at(&place->routine, place->address, &answer->access);
	add_access(answer);
	if (place->is_call)
		return;
	if (verbosity >= VERBOSE && !answer->as_json)
		add_clues(answer);
	add_null(answer);
	if (verbosity >= VERBOSE || answer->registers)
		add_variables(answer);
	if (!is_brief)
		add_probe(answer);
}

static void add_heading(struct answer *answer, const struct address *address)
{
	const struct place *place = answer->place;
	const struct image *image = place->source->image;
	const char *name = answer->function->scopes.items->name;

	put(answer, "module", NULL, image->kind == IMAGE_MODULE ? image->name : NULL);
	put(answer, "function", NULL, name ? name : place->symbol.name);
	if (answer->as_json)
		return;
	if (address->is_logged)
		text_append(answer->out, place->is_call ? "  calls at " : "  at ");
	else if (address->symbol || !place->symbol.name)
		text_add(answer->out, "%s   ", address->text);
	else
		text_add(answer->out, "%s+0x%" PRIx64 "   ", place->symbol.name,
		         place->address - place->symbol.address);
}

bool where_answer(struct place *place, const struct address *address, const struct showing *showing,
                  struct text *out)
{
	struct answer answer = {showing->as_json, out, place, &place->routine.function,
	                        .registers = showing->has_dump ? &showing->registers : NULL};
	bool is_found = place_find(place, showing->target, address);

	begin(&answer, NULL, '{');
	put(&answer, "address", NULL, address->text);
	if (is_found) {
		answer.arch = place->source->image->arch;
		add_heading(&answer, address);
		add_lines(&answer);
		add_details(&answer, address->is_logged && !showing->has_dump);
	} else {
		put(&answer, "error", NULL, failure());
	}
	if (answer.as_json)
		text_append(out, "}\n");
	vector_free(&answer.scratch);
	return is_found;
}
