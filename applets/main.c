/* The dispatcher: picks the applet by the program's name or its first argument. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "applets/common/call.h"

#define LINK_PREFIX "probe-"

#define DECLARE(name) extern const struct applet name##_applet;
APPLETS(DECLARE)

#define ADDRESS_OF(name) &name##_applet,
static const struct applet *const applets[] = {APPLETS(ADDRESS_OF) NULL};

static void print_overview(void)
{
	print("Usage: probebox APPLET [OPTION]... [ARGUMENT]...\n"
	      "Probe a kernel or a program by function, source line and variable.\n\n");
	for (const struct applet *const *applet = applets; *applet; applet++)
		print("  %-7s%s\n", (*applet)->name, (*applet)->summary);
	print("\n  APPLET --help  its options, and an example\n"
	      "  --list         the applets in this build\n"
	      "  --install DIR  make a " LINK_PREFIX "APPLET link to this program for each\n"
	      "  --version\n");
}

/* As BusyBox does, it leaves alone whatever already has a link's name. */
static bool install_links(const char *directory)
{
	char self[PATH_MAX] = "";

	if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
		return fail_errno("cannot find this program; mount /proc");
	for (const struct applet *const *applet = applets; *applet; applet++) {
		const char *link = format("%s/" LINK_PREFIX "%s", directory, (*applet)->name);

		if (symlink(self, link) != 0 && errno != EEXIST)
			return fail_errno("cannot make %s", link);
	}
	return true;
}

static int run_applet(const char *name, char **arguments)
{
	struct near near = {.wanted = name};

	for (const struct applet *const *applet = applets; *applet; applet++) {
		if (same((*applet)->name, name))
			return call_applet(*applet, arguments);
		near_offer(&near, (*applet)->name);
	}
	if (*name == '-')
		return misuse(NULL, "the applet comes first, before %s", name);
	return misuse(NULL, "this build has no applet %s%s", name,
	              same(name, "record") ? "; trace -e GROUP:EVENT shows an event's hits"
	                                   : near_advice(&near));
}

static int dispatch(char **arguments)
{
	const char *linked_as = after_prefix(base_name(arguments[0]), LINK_PREFIX);
	const char *word = arguments[1];

	if (linked_as)
		return run_applet(linked_as, arguments + 1);
	if (!word) {
		print_overview();
		return STATUS_WRONG_CALL;
	}
	if (same(word, "help") || same(word, "--help") || same(word, "-h")) {
		if (arguments[2])
			return run_applet(arguments[2], (char *[]){"-h", NULL});
		print_overview();
	} else if (same(word, "--version")) {
		print("probebox " PROBEBOX_VERSION "\n");
	} else if (same(word, "--list")) {
		for (const struct applet *const *applet = applets; *applet; applet++)
			print("%s\n", (*applet)->name);
	} else if (same(word, "--install")) {
		/* BusyBox's -s asks for symbolic links, which are the only kind made here. */
		char **directory = arguments + 2 + same(arguments[2], "-s");

		if (!directory[0] || directory[1])
			return misuse(NULL, "--install takes one directory");
		return status_of(install_links(*directory));
	} else {
		return run_applet(word, arguments + 2);
	}
	return STATUS_OK;
}

/*
 * With no console, init starts with nothing open. A file of tracefs must not become the standard
 * output or error, where it would take messages for commands.
 */
static void occupy_standard_descriptors(void)
{
	int descriptor;

	do
		descriptor = open("/", O_PATH | O_CLOEXEC);
	while (descriptor >= 0 && descriptor <= STDERR_FILENO);
	close(descriptor);
}

int main(int count, char **arguments)
{
	occupy_standard_descriptors();

	int status = count > 0 ? dispatch(arguments) : STATUS_WRONG_CALL;

	if (status == STATUS_OK && (fflush(stdout) != 0 || ferror(stdout)))
		return status_of(fail_errno("cannot write the output"));
	return status;
}
