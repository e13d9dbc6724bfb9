/* The words of the saved text, which docs/definitions.md describes. */
#ifndef CORE_DEFINITION_SAVED_H
#define CORE_DEFINITION_SAVED_H

#define SAVED_FIRST_LINE "# probebox definitions, format "
#define SAVED_LAST_LINE "# end of definitions, lines: "

enum {
	SAVED_FORMAT = 1
};

#endif
