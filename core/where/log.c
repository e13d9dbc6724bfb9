#include "core/where/log.h"

#include "core/arch/names.h"

enum {
	ESCAPE = 0x1b,
	MAX_DUMP_LINES = 40, /* a serial terminal may put a blank line after each */
};

void log_split(struct text *log, struct strings *lines)
{
	char *end = log->items + log->count, *kept = log->items, *start = kept;

	for (char *next = log->items; next < end; next++) {
		if (*next == ESCAPE && next[1] == '[') {
			next += 2 + strspn(next + 2, "0123456789;?");
		} else if (*next == '\n' ||
		           (*next == '\r' && next[1] != '\n' && next[1] != '\r' && kept > start)) {
			*kept++ = '\0';
			strings_add(lines, start);
			start = kept;
		} else if (*next && *next != '\r') {
			*kept++ = *next;
		}
	}
	if (kept > start) {
		*kept = '\0';
		strings_add(lines, start);
	}
}

bool log_starts_dump(const char *line)
{
	return strstr(line, "PC is at ") || strstr(line, "RIP: ") ||
	       (strstr(line, "pc : ") && !strstr(line, "lr : ") && !strstr(line, " ra : "));
}

static const char *find_last(const char *line, const char *part)
{
	const char *last = NULL;

	for (; (line = strstr(line, part)); line++)
		last = line;
	return last;
}

/* Where the name before the line's last "+0x" starts: in arm's "f from g+0x8", g is the news. */
static const char *last_symbol(const char *line)
{
	const char *start = find_last(line, "+0x");

	while (start && start > line && (is_name_character(start[-1]) || start[-1] == '.'))
		start--;
	return start && *start != '+' && !is_digit(*start) ? start : NULL;
}

/* With no symbols a kernel prints "PC is at 0xc0123456", "[<c0123456>]" or the like. */
static const char *last_number(const char *line)
{
	const char *bracket = find_last(line, "[<");

	/* After the brackets there may be a name or a register dump. */
	if (bracket)
		return strstr(bracket, ">] ") && !strstr(bracket, ">] 0x") ? NULL : bracket + 2;
	return log_starts_dump(line) || strstr(line, "LR is at ") || strstr(line, " from 0x")
	               ? find_last(line, "0x")
	               : NULL;
}

bool log_address(const char *line, const struct arch *arch, struct address *address)
{
	const char *start = last_symbol(line);
	const char *end =
	        start || (start = last_number(line)) ? address_scan(start, address) : NULL;

	/* Kernels always give the size, so a line without one was cut, perhaps in the offset. */
	if (!end || (address->symbol && !address->size))
		return false;
	address->is_logged = true;
	address->is_frame =
	        !log_starts_dump(line) &&
	        (!strstr(line, "WARNING: ") || (arch->effects && arch->effects->warns_by_call));
	return true;
}

/* Takes "NAME: VALUE" at a colon. A value that a lost character has cut short is left out. */
static void take_register(const char *line, const char *colon, const struct arch *arch,
                          struct registers *registers)
{
	const char *digits = colon + 1 + strspn(colon + 1, " "), *name_end = colon;
	uint64_t value;
	const char *end = scan_number(digits, 16, &value);

	if (end && end == digits + 4 && *end == ':') /* a segment */
		end = scan_number(digits += 5, 16, &value);
	if (!end || end - digits != 2 * arch->word_size || is_name_character(*end))
		return;
	while (name_end > line && name_end[-1] == ' ')
		name_end--;
	const char *name = name_end;

	while (name > line && is_name_character(name[-1]))
		name--;
	char lower[5] = {0};

	if ((size_t)(name_end - name) >= sizeof(lower))
		return;
	for (size_t i = 0; name + i < name_end; i++)
		lower[i] = (char)(name[i] | 0x20);
	int8_t number = register_named(arch, lower).number;

	if (number >= 0 && !(registers->known >> number & 1)) {
		registers->known |= 1U << number;
		registers->values[number] = value;
	}
}

void log_registers(const struct strings *lines, size_t first, const struct arch *arch,
                   struct registers *registers)
{
	registers->known = 0;
	for (size_t i = first + 1; i < lines->count && i < first + MAX_DUMP_LINES; i++) {
		const char *line = lines->items[i];

		/* arm's "Backtrace:" shows the registers that each frame saved. */
		if (log_starts_dump(line) || strstr(line, "race:"))
			break;
		for (const char *colon = line; (colon = strchr(colon, ':')); colon++)
			take_register(line, colon, arch, registers);
	}
}
