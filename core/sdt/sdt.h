/* Statically defined tracepoints: the markers that <sys/sdt.h> leaves in programs. */
#ifndef CORE_SDT_SDT_H
#define CORE_SDT_SDT_H

#include "core/expr/location.h"
#include "core/image/image.h"

struct elf;

/* Appends the markers of the file that runs. */
bool markers_read(struct elf *elf, struct markers *markers);

struct marker_argument {
	uint8_t size; /* in bytes: 1, 2, 4, 8 or 16 */
	bool is_signed, is_float;
	/* At the marker's address. The value is the low `size` bytes of a register or constant. */
	struct location location;
};

struct marker_arguments {
	VECTOR_OF(struct marker_argument);
};

/*
 * Appends one item for each argument. An operand that is not understood has a lost location; only
 * text of an absurd length is a failure.
 */
bool marker_arguments(struct image *image, const struct marker *marker, struct arena *arena,
                      struct marker_arguments *arguments);

#endif
