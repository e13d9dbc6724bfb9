/*
 * Writes a C program whose values are known: generate-values SEED FUNCTIONS.
 *
 * Its comments "probe: SPEC" say what to record. Built with -DTRUTH, for any CPU, it prints a line
 * "EVENT NAME=VALUE..." for each pass of each probe's place, as trace should show them.
 *
 * With -DSTEADY it assigns each integer once, and uses all of its bits. That is for the compilers
 * whose DWARF passes off a part of a value, or an earlier or a later one, as the variable.
 */
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	RECORDS = 8,
	MAX_MEMBERS = 5,
	MAX_VARIABLES = 16,
	INTEGERS = 8
};
enum kind {
	INTEGER,
	BOOLEAN,
	REAL,
	RECORD,
	POINTER
};

struct item {
	enum kind kind;
	unsigned which;  /* the integer type, the record, or 1 for a double */
	unsigned bits;   /* of a bitfield */
	unsigned length; /* of an array */
	char name[8];
};

struct list {
	struct item items[MAX_VARIABLES];
	unsigned count;
};

static struct list records[RECORDS];
static uint64_t state;
static unsigned line = 1;

static uint64_t random_bits(void)
{
	uint64_t mixed = state += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return mixed ^ mixed >> 31;
}

static unsigned below(unsigned limit)
{
	return (unsigned)(random_bits() % limit);
}

/* Only the layout may hold newlines. */
__attribute__((format(printf, 1, 2))) static void emit(const char *layout, ...)
{
	va_list arguments;

	va_start(arguments, layout);
	vprintf(layout, arguments);
	va_end(arguments);
	for (; *layout; layout++)
		line += *layout == '\n';
}

static unsigned width(const struct item *item)
{
	return 8U << item->which / 2;
}

static void emit_type(const struct item *item)
{
	if (item->kind == INTEGER)
		emit("%sint%u_t ", item->which % 2 ? "u" : "", width(item));
	else if (item->kind == BOOLEAN)
		emit("_Bool ");
	else if (item->kind == REAL)
		emit("%s ", item->which ? "double" : "float");
	else
		emit("struct r%u %s", item->which, item->kind == POINTER ? "*" : "");
}

static struct item *add_item(struct list *list, char letter, bool may_be_record)
{
	struct item *item = &list->items[list->count];
	unsigned draw = below(may_be_record ? 14 : 10);

	*item = (struct item){.kind = draw < 8    ? INTEGER
	                              : draw < 9  ? BOOLEAN
	                              : draw < 10 ? REAL
	                              : draw < 12 ? RECORD
	                                          : POINTER};
	item->which = below(item->kind == INTEGER ? INTEGERS : item->kind == REAL ? 2 : RECORDS);
	snprintf(item->name, sizeof(item->name), "%c%u", letter, list->count++ % 100);
	return item;
}

static void emit_scalar_value(const struct item *item)
{
	unsigned bits = item->bits ? item->bits : width(item);
	uint64_t value = random_bits() >> (64 - bits), sign = UINT64_C(1) << (bits - 1);

	if (item->kind == BOOLEAN)
		emit("%u", below(2));
	else if (item->kind == REAL)
		emit("%d.5", (int)below(2000) - 1000);
	else if (item->which % 2)
		emit("%" PRIu64 "ULL", value);
	else
		emit("%" PRId64 "LL", (int64_t)((value ^ sign) - sign));
}

static void emit_record_value(const struct list *record)
{
	emit("{");
	for (const struct item *member = record->items; member < record->items + record->count;
	     member++) {
		emit("%s", member->length ? "{" : "");
		for (unsigned i = 0; i < (member->length ? member->length : 1); i++) {
			emit("%s", i ? ", " : "");
			emit_scalar_value(member);
		}
		emit("%s, ", member->length ? "}" : "");
	}
	emit("}");
}

static void emit_record(unsigned number)
{
	struct list *record = &records[number];

	emit("struct %sr%u {", below(6) ? "" : "__attribute__((packed)) ", number);
	for (unsigned count = 1 + below(MAX_MEMBERS); count--;) {
		struct item *member = add_item(record, 'm', false);

		emit_type(member);
		emit("%s", member->name);
		if (member->kind == INTEGER && below(3) == 0)
			emit(":%u", member->bits = 1 + below(width(member)));
		else if (below(8) == 0)
			emit("[%u]", member->length = 2);
		emit("; ");
	}
	emit("};\nstruct r%u g%u = ", number, number);
	emit_record_value(record);
	emit(";\n");
}

static void emit_scalar_truth(const struct item *item, const char *name, const char *expression)
{
	const char *macro = item->kind == BOOLEAN ? "BOOLEAN"
	                    : item->kind == REAL  ? "REAL"
	                    : item->which % 2     ? "UNSIGNED"
	                                          : "SIGNED";

	emit(" %s(%s, %s);", macro, name, expression);
}

/* A pointer stands for what it points at. */
static void emit_truth_of(const struct item *item, const char *shown_name)
{
	char name[64], expression[64];

	if (item->kind < RECORD) {
		emit_scalar_truth(item, shown_name, item->name);
		return;
	}
	const struct list *record = &records[item->which];

	for (const struct item *member = record->items; member < record->items + record->count;
	     member++) {
		for (unsigned i = 0; i < (member->length ? member->length : 1); i++) {
			snprintf(name, sizeof(name), member->length ? "%s_%s_%u" : "%s_%s",
			         shown_name, member->name, i);
			snprintf(expression, sizeof(expression),
			         member->length ? "%s%s%s[%u]" : "%s%s%s", item->name,
			         item->kind == POINTER ? "->" : ".", member->name, i);
			emit_scalar_truth(member, name, expression);
		}
	}
}

/* Asks for every variable at a point, and for what each pointer there points at. */
static void emit_probe(const char *point, const char *wildcard, const struct list *visible)
{
	unsigned event = line;

	emit("\tPASS(printf(\"e%u\");", event);
	for (const struct item *item = visible->items; item < visible->items + visible->count;
	     item++)
		emit_truth_of(item, item->name);
	emit(")\n\t/* probe: e%u=%s %s */\n", event, point, wildcard);
	for (const struct item *item = visible->items; item < visible->items + visible->count;
	     item++)
		if (item->kind == POINTER)
			emit("\t/* probe: e%u_%s=%s %s[0] */\n", event, item->name, point,
			     item->name);
}

/* Something computed from the visible variables, with no overflow and no call. */
static void emit_number(const struct list *visible)
{
	static const char *const operations[] = {"",         "",      " + 7",  " - 300",
	                                         " * 3",     " << 2", " >> 5", " ^ 0x5a5a",
	                                         " & 0xff0", " / 10"};
	const struct item *item = &visible->items[below(visible->count)];
	const struct item *member =
	        item->kind >= RECORD
	                ? &records[item->which].items[below(records[item->which].count)]
	                : item;

	if (member->kind == REAL || below(10) == 0) {
		emit("%" PRIu64 "ULL", random_bits() >> below(64));
		return;
	}
	const char *operation = operations[below(sizeof(operations) / sizeof(*operations))];
	bool is_signed = strpbrk(operation, ">/") && below(2);

	emit("((%sint%d_t)%s", is_signed ? "" : "u", below(2) ? 32 : 64, item->name);
	if (member != item)
		emit("%s%s%s", item->kind == POINTER ? "->" : ".", member->name,
		     member->length ? "[1]" : "");
	emit("%s)", operation);
}

static void emit_value(const struct item *item, const struct list *visible)
{
	if (item->kind >= RECORD) {
		for (const struct item *known = visible->items;
		     known < visible->items + visible->count; known++) {
			if (known->kind == item->kind && known->which == item->which) {
				emit("%s", known->name);
				return;
			}
		}
		emit("%sg%u", item->kind == POINTER ? "&" : "", item->which);
	} else if (item->kind == REAL) {
		emit_scalar_value(item);
	} else {
		emit("(");
		emit_type(item);
		emit(")");
		emit_number(visible);
		if (below(4) == 0) {
			emit(" + ");
			emit_number(visible);
		}
	}
}

/* A probed statement. It calls what the compiler cannot see into, and so has code of its own. */
static void emit_use(const char *function, unsigned declared, const struct list *visible)
{
	unsigned pointers = 0;
	char point[32];

	for (const struct item *item = visible->items; item < visible->items + visible->count;
	     item++)
		pointers += item->kind == POINTER;
	snprintf(point, sizeof(point), "%s:%u", function, line + 2 + pointers - declared);
	emit_probe(point, "$vars", visible);
	emit("\tuse(");
	emit_number(visible);
	emit(" + ");
	emit_number(visible);
	emit(");\n");
}

static void emit_keep(const struct item *item)
{
	if (item->kind <= BOOLEAN)
		emit(" KEEP(%s);", item->name);
}

/* Gives the line of the declaration. */
static unsigned emit_heading(const char *name, struct list *parameters, unsigned most)
{
	unsigned declared = line;

	emit("%s(", name);
	for (unsigned count = 1 + below(most); count--;) {
		const struct item *parameter = add_item(parameters, 'p', true);

		emit_type(parameter);
		emit("%s%s", parameter->name, count ? ", " : "");
	}
	emit(")\n{\n");
	emit_probe(name, "$params", parameters);
	for (unsigned i = 0; i < parameters->count; i++)
		emit_keep(&parameters->items[i]);
	emit("\n");
	return declared;
}

static void emit_call(const char *name, const struct list *parameters, const struct list *visible)
{
	emit("%s(", name);
	for (unsigned i = 0; i < parameters->count; i++) {
		emit("%s", i ? ", " : "");
		emit_value(&parameters->items[i], visible);
	}
	emit(")");
}

static void emit_statement(struct list *visible, const char *helper,
                           const struct list *helper_parameters)
{
	const struct item *changed = &visible->items[below(visible->count)];
	const struct list before = *visible;
	unsigned draw = below(4);

	emit("\t");
	if (draw == 0) {
		emit_call(helper, helper_parameters, visible);
	} else if (draw == 1 && changed->kind == INTEGER) {
		emit("CHANGE(%s = ", changed->name);
		emit_value(changed, visible);
		emit(")");
		/* With no views, a location can say only what holds between instructions. */
		emit("; use(0)");
	} else {
		const struct item *local = add_item(visible, 'v', true);

		emit_type(local);
		emit("%s = ", local->name);
		emit_value(local, &before);
		emit(";");
		emit_keep(local);
		emit(" use(0)");
	}
	emit(";\n");
}

static void emit_function(unsigned number)
{
	struct list helper_parameters = {0}, parameters = {0}, results = {0};
	struct item *result = add_item(&results, 'r', true);
	char helper[16], name[16];

	snprintf(helper, sizeof(helper), "h%u", number);
	snprintf(name, sizeof(name), "f%u", number);
	emit("static inline __attribute__((always_inline)) void ");
	emit_use(helper, emit_heading(helper, &helper_parameters, 4), &helper_parameters);
	emit("}\n%s__attribute__((noinline)) ", below(3) ? "" : "static ");
	emit_type(result);
	unsigned declared = emit_heading(name, &parameters, 10);
	struct list visible = parameters;

	for (unsigned rounds = 2; rounds--;) {
		for (unsigned count = 1 + below(3); count--;)
			emit_statement(&visible, helper, &helper_parameters);
		emit_use(name, declared, &visible);
	}
	emit("\t");
	emit_call(helper, &helper_parameters, &visible);
	emit(";\n\t");
	emit_type(result);
	emit("%s = ", result->name);
	emit_value(result, &visible);
	emit(";\n\t/* probe: e%u=%s%%return $retval%s */\n", line + 1, name,
	     result->kind == POINTER ? "[0]" : "");
	emit("\tPASS(printf(\"e%u\");", line - 1);
	emit_truth_of(result, "retval");
	emit(")\n\treturn %s;\n}\n", result->name);

	const struct list seeds = {{{INTEGER, INTEGERS - 1, .name = "seed"}}, 1};

	emit_type(result);
	emit("kept%u;\nvoid call%u(uint64_t seed) { kept%u = ", number, number, number);
	emit_call(name, &parameters, &seeds);
	emit("; }\n");
}

int main(int count, char **arguments)
{
	if (count != 3)
		return 2;
	unsigned functions = (unsigned)strtoul(arguments[2], NULL, 10);

	state = strtoull(arguments[1], NULL, 10);
	emit("#include <stdint.h>\n#include <stdio.h>\n"
	     "#ifdef TRUTH\n#define PASS(statements) statements puts(\"\");\n#else\n#define "
	     "PASS(statements)\n#endif\n"
	     "#define SIGNED(name, value) printf(\" \" #name \"=%%lld\", (long long)(value))\n"
	     "#define UNSIGNED(name, value) printf(\" \" #name \"=%%llu\", (unsigned long "
	     "long)(value))\n"
	     "#define BOOLEAN(name, value) printf(\" \" #name \"=%%s\", (value) ? \"true\" : "
	     "\"false\")\n"
	     "#define REAL(name, value) printf(\" \" #name \"=%%g\", (double)(value))\n"
	     "#ifdef STEADY\n#define KEEP(value) use(value)\n#define CHANGE(assignment)\n"
	     "#else\n#define KEEP(value)\n#define CHANGE(assignment) assignment\n#endif\n"
	     "volatile uint64_t sink;\n"
	     "__attribute__((weak)) void use(uint64_t value) { sink = value; }\n");
	for (unsigned i = 0; i < RECORDS; i++)
		emit_record(i);
	for (unsigned i = 0; i < functions; i++)
		emit_function(i);
	emit("int main(void)\n{\n");
	for (unsigned i = 0; i < functions; i++)
		emit("\tsink = %" PRIu64 "ULL; call%u(sink);\n", random_bits(), i);
	emit("}\n");
	return 0;
}
