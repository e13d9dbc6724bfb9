/* Oopses, warnings and stack traces, behind whatever dmesg, syslog or a terminal added. */
#ifndef CORE_WHERE_LOG_H
#define CORE_WHERE_LOG_H

#include "core/where/address.h"

struct registers {
	uint32_t known;
	uint64_t values[GENERAL_REGISTERS];
};

/* Splits a log in place, dropping terminal codes and line noise. */
void log_split(struct text *log, struct strings *lines);
/* The code address that a line reports, if it has one. */
bool log_address(const char *line, const struct arch *arch, struct address *address);
/* Whether the line gives the program counter of a register dump. */
bool log_starts_dump(const char *line);
/* Reads the dump that starts at line number `first`. */
void log_registers(const struct strings *lines, size_t first, const struct arch *arch,
                   struct registers *registers);

#endif
