/* One pass through a line is one hit: of a line's rows, which are reached first? */
#ifndef CORE_SITE_PASSES_H
#define CORE_SITE_PASSES_H

#include "core/site/site.h"

/*
 * Keeps the sites that control can reach without passing another of them since it last came from
 * a different line. All are of one line in one copy of a function, in address order.
 */
void keep_first_of_each_pass(struct function *function, struct sites *sites);

#endif
