/* What the files of the where applet share. */
#ifndef APPLETS_WHERE_H
#define APPLETS_WHERE_H

#include "applets/applet.h"
#include "core/where/log.h"

struct showing {
	const struct target_request *target;
	bool as_json;
	bool has_dump; /* else an address from a log gets only its lines */
	struct registers registers;
};

/* Appends the answer. False, with a failure, if the address leads nowhere. */
bool where_answer(struct place *place, const struct address *address, const struct showing *showing,
                  struct text *out);

#endif
