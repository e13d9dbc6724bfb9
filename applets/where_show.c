/* What where says of one address. Each part writes either lines of text or members of JSON. */
#include <stdio.h>
#include <unistd.h>

#include "applets/where.h"
#include "core/base/json.h"
#include "core/where/access.h"
#include "core/where/advice.h"

struct answer {
	struct place *place;
	const struct showing *showing;
	const struct arch *arch;
	struct text out;
	struct text scratch;
	bool as_json;
	struct access access;
};

/* An empty text for one passing use. */
static struct text *scratch(struct answer *answer)
{
	text_cut(&answer->scratch, 0);
	return &answer->scratch;
}

static const char *register_name(const struct answer *answer, unsigned number)
{
	const char *fetch = number < GENERAL_REGISTERS ? arch_register(answer->arch, number) : NULL;

	return fetch ? fetch + 1 : "slot";
}

static bool register_content(const struct answer *answer, unsigned number, uint64_t *content)
{
	const struct registers *registers = answer->showing->registers;

	if (!registers || number >= GENERAL_REGISTERS || !(registers->known >> number & 1))
		return false;
	*content = registers->values[number];
	return true;
}

static void add_line(struct answer *answer, const struct source_line *line)
{
	bool is_known = line && line->file;
	const char *file =
	        is_known ? function_file_name(&answer->place->function, line->file) : NULL;

	if (!answer->as_json) {
		text_add(&answer->out, is_known ? "%s:%" PRIu32 "\n" : "(no line information)\n",
		         file, is_known ? line->line : 0);
		return;
	}
	json_string(&answer->out, "file", file);
	if (is_known)
		json_number(&answer->out, "line", line->line);
	else
		json_string(&answer->out, "line", NULL);
}

/* The instruction's own line, and then each call that it was inlined through, innermost first. */
static void add_lines(struct answer *answer)
{
	const struct place *place = answer->place;
	const struct function *function = &place->function;
	const struct row *row =
	        place->has_function ? function_row_at(function, place->address) : NULL;
	const struct scope *scope =
	        place->has_function ? function_scope_at(function, place->address) : NULL;

	add_line(answer, row ? &row->source : NULL);
	if (answer->as_json)
		json_open(&answer->out, "inlined", '[');
	for (; scope; scope = scope_parent(function, scope)) {
		if (scope->kind != SCOPE_INLINED)
			continue;
		if (answer->as_json) {
			json_open(&answer->out, NULL, '{');
			json_string(&answer->out, "function", scope->name);
			json_string(&answer->out, "caller",
			            scope_owner(function, scope_parent(function, scope))->name);
		} else {
			text_add(&answer->out, "  in %s, inlined at ",
			         scope->name ? scope->name : "?");
		}
		add_line(answer, &scope->called);
		if (answer->as_json)
			json_close(&answer->out, '}');
	}
	if (answer->as_json)
		json_close(&answer->out, ']');
}

static void add_unknown_access(struct answer *answer, const char *verb)
{
	const struct access *access = &answer->access;
	enum reason reason = access->object.reason;
	const char *text = reason == REASON_NO_CODE ? failure() : reason_text(reason);

	if (answer->as_json) {
		json_string(&answer->out, "access", NULL);
		json_string(&answer->out, "reason", text);
	} else if (verb) {
		text_add(&answer->out, "  %s %u bytes: %s%s\n", verb, access->effect->size,
		         reason == REASON_REGISTER_SAVE ? "" : "unknown: ", text);
	} else if (reason != REASON_NO_ACCESS || verbosity >= VERBOSE) {
		text_add(&answer->out, "  %s%s\n",
		         reason == REASON_NO_ACCESS ? "" : "access unknown: ", text);
	}
}

static void add_access(struct answer *answer)
{
	static const char verbs[][8] = {"reads", "writes", "updates"};
	static const char storages[][8] = {"pointer", "global", "stack", "spill", "literal"};
	const struct effect *effect = answer->access.effect;
	const struct object *object = &answer->access.object;
	const char *verb =
	        effect && effect->kind >= EFFECT_LOAD ? verbs[effect->kind - EFFECT_LOAD] : NULL;
	struct text *out = &answer->out, *type = scratch(answer);

	if (object->reason || !effect) {
		add_unknown_access(answer, verb);
		return;
	}
	if (object->type)
		type_spell(answer->place->source, object->type, type);
	if (answer->as_json) {
		json_open(out, "access", '{');
		json_string(out, "kind", verb);
		json_number(out, "size", effect->size);
		json_string(out, "storage", storages[object->storage]);
		json_string(out, "expression", object->expression);
		json_string(out, "type", type->count ? type->items : NULL);
		json_string(out, "member", object->member);
		json_number(out, "offset", (uint64_t)object->offset);
		json_close(out, '}');
		return;
	}
	text_add(out, "  %s %u byte%s: %s   (%s", verb, effect->size, effect->size == 1 ? "" : "s",
	         object->expression, type->count ? type->items : storages[object->storage]);
	if (object->member)
		text_add(out, ", offset %" PRId64, object->offset);
	text_add(out, "%s)\n",
	         type->count && object->storage >= STORAGE_STACK ? ", on the stack" : "");
}

/* With a register dump: whether the pointer behind the access is NULL, or lies just past NULL. */
static void add_null(struct answer *answer)
{
	const struct effect *effect = answer->access.effect;
	struct value pointer = answer->access.address;
	uint64_t content, index = 0;

	if (!effect || effect->kind < EFFECT_LOAD || effect->segment != REGISTER_NONE ||
	    !register_content(answer, effect->base, &content))
		return;
	struct text *name = scratch(answer);

	if (pointer.kind == VALUE_POINTER &&
	    (effect->index != REGISTER_NONE ? register_content(answer, effect->index, &index)
	                                    : true)) {
		/* With an unknown index, only the base register says where the pointer was. */
		if (!pointer.stride)
			content += index * (uint64_t)effect->scale + (uint64_t)effect->offset -
			           (uint64_t)pointer.offset;
		pointer.offset = pointer.stride = 0;
		value_spell(&answer->place->routine, &pointer, name);
	} else if (effect->index == REGISTER_NONE) {
		text_add(name, "%s", register_name(answer, effect->base));
	}
	content = zero_extend(content, 8U * answer->arch->word_size);
	if (!name->count || content >= 4096)
		return;
	if (answer->as_json)
		json_string(&answer->out, content ? "near_null" : "null", name->items);
	else
		text_add(&answer->out,
		         content ? "  %s is %#" PRIx64 ", just past NULL\n" : "  %s is NULL\n",
		         name->items, content);
}

/* From the access back to where its pointer came from. */
static void add_clues(struct answer *answer)
{
	for (const struct clue *clue = answer->access.address.clue; clue; clue = clue->value.clue) {
		text_add(&answer->out,
		         "    %s +0x%" PRIx64 ": %s = ", clue->is_declared ? "at" : "from",
		         clue->address - answer->place->function.symbol.address,
		         register_name(answer, clue->number));
		value_spell(&answer->place->routine, &clue->value, &answer->out);
		text_add(&answer->out, "\n");
	}
}

static void add_variable(struct answer *answer, const struct binding *binding)
{
	const char *name = binding->variable->name,
	           *holder = register_name(answer, binding->number);
	const char *owner = scope_owner(&answer->place->function, binding->scope)->name;
	struct text *value = scratch(answer);
	struct type type;
	uint64_t content;

	if (register_content(answer, binding->number, &content) && !binding->size &&
	    type_resolve(answer->place->source, binding->variable->type, &type) && type.size &&
	    type.size <= answer->arch->word_size) {
		content = zero_extend(content + (uint64_t)binding->offset, 8 * (unsigned)type.size);
		if (type.is_signed)
			text_add(value, "%" PRId64, sign_extend(content, 8 * (unsigned)type.size));
		else
			text_add(value,
			         content < 4096 && type.kind != TYPE_POINTER ? "%" PRIu64
			                                                     : "0x%" PRIx64,
			         content);
	}
	if (answer->as_json) {
		json_open(&answer->out, NULL, '{');
		json_string(&answer->out, "name", name);
		json_string(&answer->out, "function", owner);
		json_string(&answer->out, "register", holder);
		json_string(&answer->out, "value", value->count ? value->items : NULL);
		json_close(&answer->out, '}');
		return;
	}
	text_add(&answer->out, "  %s", holder);
	if (binding->offset)
		text_add(&answer->out, "%+" PRId64, binding->offset);
	text_add(&answer->out, ": %s%s%s%s", binding->size ? "part of " : "", name,
	         value->count ? " = " : "", text_string(value));
	if (scope_owner(&answer->place->function, binding->scope)->kind == SCOPE_INLINED && owner)
		text_add(&answer->out, "   (in %s)", owner);
	text_add(&answer->out, "\n");
}

/* The variables in scope that registers hold. */
static void add_variables(struct answer *answer)
{
	struct place *place = answer->place;
	const struct scope *scope = function_scope_at(&place->function, place->address);

	if (answer->as_json)
		json_open(&answer->out, "variables", '[');
	routine_bind(&place->routine);
	for_each (binding, &place->routine.bindings)
		if (!binding->in_memory && binding_holds(binding, place->address) &&
		    scope_is_within(&place->function, scope, binding->scope))
			add_variable(answer, binding);
	if (answer->as_json)
		json_close(&answer->out, ']');
}

static void add_probe(struct answer *answer)
{
	const struct image *image = answer->place->source->image;
	const struct object *object = &answer->access.object;
	struct text *spec = scratch(answer);

	if (!advise_probe(answer->place, object->storage == STORAGE_POINTED ? object->root : NULL,
	                  spec))
		return;
	if (answer->as_json)
		json_string(&answer->out, "probe", spec->items);
	else if (image->kind == IMAGE_KERNEL)
		text_add(&answer->out, "  probe it: probebox trace '%s'\n", spec->items);
	else
		text_add(&answer->out, "  probe it: probebox trace -%c '%s' '%s'\n",
		         image->kind == IMAGE_MODULE ? 'm' : 'x', image->name, spec->items);
}

static void add_details(struct answer *answer)
{
	struct place *place = answer->place;
	bool is_brief = answer->showing->is_brief;

	answer->access.object.reason = place->is_call ? REASON_NO_ACCESS : REASON_NO_VARIABLE;
	if (is_brief && !answer->as_json)
		return;
	if (place->has_function && !place->is_call)
		access_at(&place->routine, place->address, &answer->access);
	add_access(answer);
	if (!place->has_function)
		return;
	if (!answer->as_json)
		add_clues(answer);
	add_null(answer);
	if (verbosity >= VERBOSE || answer->showing->registers)
		add_variables(answer);
	if (!is_brief)
		add_probe(answer);
}

void show_place(struct place *place, const struct address *address, const struct showing *showing)
{
	struct answer answer = {place, showing, place->source->image->arch,
	                        .as_json = showing->as_json};
	const char *function = place->has_function ? place->function.scopes.items->name : NULL;
	struct text *out = &answer.out;

	if (answer.as_json) {
		json_open(out, NULL, '{');
		json_string(out, "address", address->text);
		json_string(out, "module",
		            place->source->image->kind == IMAGE_MODULE ? place->source->image->name
		                                                       : NULL);
		json_string(out, "function", function ? function : place->symbol.name);
	} else if (address->is_logged) {
		text_add(out, "  %s ", place->is_call ? "calls at" : "at");
	} else if (address->symbol || !place->symbol.name) {
		text_add(out, "%s   ", address->text);
	} else {
		text_add(out, "%s+0x%" PRIx64 "   ", place->symbol.name,
		         place->address - place->symbol.address);
	}
	add_lines(&answer);
	add_details(&answer);
	if (answer.as_json) {
		json_print(out);
	} else {
		/* In a log, colour sets what was added apart from what was there. */
		bool has_colour = address->is_logged && wants_decoration(STDOUT_FILENO);

		fputs(has_colour ? "\033[36m" : "", stdout);
		print("%s", out->items);
		fputs(has_colour ? "\033[m" : "", stdout);
	}
	vector_free(out);
	vector_free(&answer.scratch);
}
