/* One definition as the kernel spells it: shared by the saved text and the boot-time forms. */
#ifndef CORE_DEFINITION_LINE_H
#define CORE_DEFINITION_LINE_H

#include "core/definition/event.h"

/* Appends the place, then `suffix`, then the fields. Fails on all that the kernel would misread. */
bool site_print(struct text *text, const struct event *event, const struct definition *site,
                const char *suffix);

/* Whether a word is p, r or rN, alone or before a colon. */
bool starts_definition(const char *word);
/* Reads a line in place, filling the event's group and name, and a zeroed definition. */
bool definition_parse(char *line, struct event *event, struct definition *definition);

#endif
