/* Running an applet from its command line. */
#ifndef APPLETS_COMMON_CALL_H
#define APPLETS_COMMON_CALL_H

#include "applets/applet.h"

/* Parses the arguments, which end with NULL, and runs the applet. Gives the exit status. */
int call_applet(const struct applet *applet, char **arguments);

/* Notes a flag that names the target; any other flag is ignored. */
void target_take_flag(struct target_request *target, const struct given_flag *given);

#endif
