#include "core/trace/ftrace_records.h"

#include "core/events/stack_record.h"
#include "core/kernel/tracefs.h"
#include "core/trace/address_names.h"
#include "core/trace/output.h"
#include "core/trace/show_hit.h"
#include "core/trace/show_stack.h"
#include "core/trace/spelling.h"
#include "core/trace/thread_names.h"

enum {
	MAX_SHOWN_DEPTH = 100
};

static uint64_t number(const struct hit *hit, const char *name)
{
	return payload_number(&hit->channel->format, name, &hit->record->payload);
}

static void show_function(struct text *text, const char *before, const struct hit *hit,
                          const char *name)
{
	uint64_t address = number(hit, name);
	const char *symbol = place_of(KERNEL_SPACE, 0, address, PLACE_POINTER)->symbol;

	spell_name(text, before, symbol ? symbol : "");
	if (!symbol)
		spell_hex(text, address);
}

/* A line of printk_formats is: 0xADDRESS : "TEXT", with \n, \t and \" spelt so. */
static bool find_format(uint64_t address, struct text *layout)
{
	static struct text formats;
	uint64_t known;

	if (!formats.items)
		tracefs_read("printk_formats", &formats);
	for (const char *line = text_string(&formats), *end; (end = strchr(line, '\n'));
	     line = end + 1) {
		const char *rest = scan_number(line, 16, &known);

		if (!rest || known != address || !(rest = after_prefix(rest, " : \"")))
			continue;
		for (; rest < end - 1; rest++) {
			bool is_escape = *rest == '\\' && strchr("nt\"", rest[1]) && rest + 2 < end;

			rest += is_escape;
			text_add_bytes(layout,
			               is_escape && *rest == 'n'   ? "\n"
			               : is_escape && *rest == 't' ? "\t"
			                                           : rest,
			               1);
		}
		return true;
	}
	return false;
}

/* trace_marker's prints, and trace_printk()'s in their three forms. False for others. */
static bool show_print(struct text *text, const struct hit *hit)
{
	static struct text layout, message;
	const struct event_format *event = &hit->channel->format;
	struct bytes body = payload_field(event, "buf", &hit->record->payload).bytes;
	bool is_plain = same(event->name, "bputs");

	if (is_plain || same(event->name, "bprint")) {
		text_cut(&layout, 0);
		text_cut(&message, 0);
		if (!find_format(number(hit, is_plain ? "str" : "fmt"),
		                 is_plain ? &message : &layout))
			return false;
		print_packed(&message, text_string(&layout), body);
		body = (struct bytes){(const uint8_t *)message.items, message.count};
	} else if (!same(event->name, "print")) {
		return false;
	}
	body.size -= body.size && body.start[body.size - 1] == '\n';
	show_function(text, " ", hit, "ip");
	text_append(text, ": ");
	spell_escaped(text, body.start, body.size, 0);
	return true;
}

static void show_stack_record(struct text *text, const struct hit *hit, enum space space)
{
	static struct stack stack;

	stack.count = 0;
	stack_decode(hit->record, space, &stack);
	show_stack(text, hit, space, &stack);
}

static void show_graph(struct text *text, const struct hit *hit, bool is_exit, bool is_leaf)
{
	uint32_t depth = (uint32_t)number(hit, "depth");

	text_add(text, " %8s | %*s",
	         is_exit ? duration_text(number(hit, "rettime") - number(hit, "calltime")) : "",
	         depth < MAX_SHOWN_DEPTH ? (int)depth * 2 : MAX_SHOWN_DEPTH * 2, "");
	show_function(text, is_exit && !is_leaf ? "} /* " : "", hit, "func");
	text_append(text, is_leaf ? "();" : is_exit ? " */" : "() {");
}

static void show_task(struct text *text, const struct hit *hit, const char *side)
{
	static const char states[] = "RSDTtXZPI";
	static struct text name;
	uint32_t values[3];

	for (size_t i = 0; i < COUNT_OF(values); i++) {
		text_cut(&name, 0);
		text_add(&name, "%s_%s", side, i == 0 ? "pid" : i == 1 ? "prio" : "state");
		values[i] = (uint32_t)number(hit, name.items);
	}
	spell_name(text, " ", thread_name(values[0]));
	text_add(text, "-%" PRIu32 ":%" PRIu32 ":%c", values[0], values[1],
	         values[2] < strlen(states) ? states[values[2]] : '?');
}

static void show_switch(struct text *text, const struct hit *hit, const char *arrow)
{
	show_task(text, hit, "prev");
	text_add(text, " %s [%03" PRIu64 "]", arrow, number(hit, "next_cpu"));
	show_task(text, hit, "next");
}

/* The function that the previous record entered; otherwise its address is 0. */
static struct graph_call {
	uint32_t address, depth, thread, cpu;
} open_function;

static bool closes_previous(const struct hit *hit, bool is_entry, bool is_exit)
{
	struct graph_call call = {(uint32_t)number(hit, "func"), (uint32_t)number(hit, "depth"),
	                          hit->record->thread, hit->record->cpu};
	bool closes = is_exit && !hit->record->ends_gap &&
	              memcmp(&open_function, &call, sizeof(call)) == 0;

	open_function = call;
	if (!is_entry)
		open_function.address = 0;
	return closes;
}

const char *record_meaning(const struct hit *hit)
{
	static struct text text;
	const char *name = hit->channel->format.name;

	if (!same(hit->channel->format.group, "ftrace")) {
		open_function.address = 0;
		return NULL;
	}
	bool is_entry = same(name, "funcgraph_entry"), is_exit = same(name, "funcgraph_exit");
	bool is_leaf =
	        closes_previous(hit, is_entry, is_exit) && !shows_json() && output_retract_line();

	text_cut(&text, 0);
	if (is_entry || is_exit) {
		/* The two names differ in length, and the tree must line up. */
		text_append(&text, is_exit ? " " : "");
		show_graph(&text, hit, is_exit, is_leaf);
	} else if (same(name, "function")) {
		show_function(&text, " ", hit, "ip");
		show_function(&text, " <- ", hit, "parent_ip");
	} else if (has_suffix(name, "_stack")) {
		/* A stack is the text of its record, in JSON too. */
		struct notation usual = notation;

		notation.is_json = false;
		show_stack_record(&text, hit, same(name, "user_stack") ? USER_SPACE : KERNEL_SPACE);
		notation = usual;
	} else if (same(name, "context_switch") || same(name, "wakeup")) {
		show_switch(&text, hit, same(name, "wakeup") ? "+" : "==>");
	} else if (!show_print(&text, hit)) {
		return NULL;
	}
	return text_string(&text);
}
