/* It only reads: no probe is set, and a tracefs that it had to mount is unmounted again. */
#include <sys/utsname.h>
#include <unistd.h>

#include "applets/applet.h"
#include "core/kernel/probes.h"
#include "core/kernel/running.h"
#include "core/kernel/tracefs.h"

#define KPROBES_SWITCH "/sys/kernel/debug/kprobes/enabled"

enum {
	LABEL_WIDTH = 18,
	TEXT_WIDTH = 79 - LABEL_WIDTH
};

static const struct {
	uint16_t ability;
	const char *label, *lack;
} optional_abilities[] = {
        {CAN_MULTI_SITE, "multi-site events",
         "each site gets a numbered event; Linux 5.4 has them"},
        {CAN_CONSTANTS, "constants", "trace fills them in; Linux 5.4 has them"},
        {CAN_USER_ACCESS, "user strings", "they are read as the kernel's; Linux 5.3 has them"},
        {CAN_ARRAYS, "arrays", "name each element; Linux 4.20 has them"},
        {CAN_SEMAPHORES, "SDT semaphores", "markers with one are refused; Linux 4.20 has them"},
};

/* Folded between words, for a serial console. */
static void show(const char *label, const char *text)
{
	while (*text) {
		size_t length = strcspn(text, "\n");

		if (length > TEXT_WIDTH) {
			const char *blank = memrchr(text, ' ', TEXT_WIDTH + 1);

			length = blank ? (size_t)(blank - text) : strcspn(text, " \n");
		}
		print("%-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
		text += length + strspn(text + length, " \n");
		label = "";
	}
}

/* With no `lack`, the latest failure says it. */
static bool verdict(const char *label, bool holds, const char *lack)
{
	show(label, holds ? "yes" : format("no: %s", lack ? lack : failure()));
	return holds;
}

static bool exists(const char *path)
{
	return access(path, F_OK) == 0;
}

/* Opening is what lockdown and permissions forbid. */
static bool can_define(enum probe_kind kind)
{
	return probes_are_configured(kind) && tracefs_text(probe_file(kind)) &&
	       (kind == UPROBE || !same(system_text(KPROBES_SWITCH), "0\n") ||
	        fail("they are switched off; run: echo 1 >" KPROBES_SWITCH));
}

static void check_transport(uint32_t can)
{
	bool has_perf = exists("/proc/sys/kernel/perf_event_paranoid");

	if (can & CAN_BUFFER_KPROBES)
		show("transport",
		     has_perf ? "the ftrace buffer, or perf events" : "the ftrace buffer");
	else
		show("transport", format("%s: the ftrace buffer drops kprobe hits, so %s",
		                         has_perf ? "perf events" : "none",
		                         has_perf ? "read them with 'probebox trace'"
		                                  : "build with CONFIG_PERF_EVENTS"));
}

static bool check_tracefs(void)
{
	struct abilities abilities;

	if (!tracefs_attach())
		return verdict("tracefs", false, NULL);
	show("tracefs", tracefs_root());
	bool has_kprobes = verdict("kprobes", can_define(KPROBE), NULL);
	bool has_uprobes = verdict("uprobes", can_define(UPROBE), NULL);

	if (!has_kprobes && !has_uprobes)
		return false;
	if (!running_abilities(&abilities))
		return verdict("abilities", false, NULL);
	show("return probes",
	     abilities.can & CAN_KRETPROBE
	             ? "yes"
	             : "by probing return instructions: the kernel has its own only "
	               "without CONFIG_DYNAMIC_FTRACE");
	for (size_t i = 0; i < COUNT_OF(optional_abilities); i++)
		verdict(optional_abilities[i].label, abilities.can & optional_abilities[i].ability,
		        optional_abilities[i].lack);
	verdict("error log", tracefs_has("error_log"),
	        "dmesg gives the reason for a refusal; Linux 5.2 has it");
	check_transport(abilities.can);
	return true;
}

/* Only a file that the user named must be right for the check to pass. */
static bool check_debug_information(struct target_request *target)
{
	target->is_live = true;
	const struct source *source = target_open(target);

	if (!source) {
		verdict("debug information", false, NULL);
		return !target->kernel && !target->module && !target->program;
	}
	const char *identity = source->image->identity, *module = source->image->name;
	bool is_program = source->image->kind == IMAGE_PROGRAM;
	bool matches = !is_program && identity && same(identity, running_identity(module));

	if (source->lacks_lines && source->lacks_variables) {
		verdict("debug information", false, source->lacks_lines);
		return true;
	}
	show("debug information",
	     format("%s%s", source->path,
	            matches      ? ", which matches what is running"
	            : is_program ? ""
	                         : ", which cannot be compared with what is running"));
	verdict("  lines", !source->lacks_lines, source->lacks_lines);
	verdict("  variables", !source->lacks_variables, source->lacks_variables);
	return true;
}

static int run(struct call *call)
{
	struct utsname system;
	const char *identity = running_identity(NULL);

	if (call->words.count)
		return misuse(call, "check takes only options");
	uname(&system);
	show("kernel", format("%s %s", system.release, system.machine));
	show("build", identity ? identity : format("unknown: %s", failure()));
	bool can_probe = check_tracefs();

	verdict("symbols", running_image_open(NULL) && running_addresses_are_real(), NULL);
	verdict("kernel code", exists(KCORE),
	        "without CONFIG_PROC_KCORE (arm has none), instructions come only from a vmlinux "
	        "or a pack");
	if (running_fears_pushes())
		show("Thumb-2",
		     "a probe on a 16-bit push or pop can crash this kernel, so kprobes need "
		     "its vmlinux or a pack, and few returns take one; a kernel without "
		     "CONFIG_THUMB2_KERNEL has no such limit");
	verdict("BTF", exists("/sys/kernel/btf/vmlinux"),
	        "CONFIG_DEBUG_INFO_BTF gives parameters and members with no file on the board");
	bool is_matched = check_debug_information(&call->target);

	tracefs_detach();
	return status_of((can_probe || fail("no probe can be set here; see above")) &&
	                 (is_matched || fail("that file cannot be used here; see above")));
}

const struct applet check_applet = {
        .name = "check",
        .summary = "Show what this kernel can and cannot do, and the cure",
        .usage = "",
        .example = "-k vmlinux",
        .takes_target = true,
        .run = run,
};
