/*
 * A deflate encoder for packs. It is far smaller than zlib's, and packs tighter: a pack's streams
 * have few distinct bytes, so a short match often costs more than its literals, and this one
 * counts.
 */
#ifndef CORE_PACK_DEFLATE_H
#define CORE_PACK_DEFLATE_H

#include "core/base/base.h"

/* Appends one zlib stream of the parts, which follow each other and each get codes of their own. */
void deflate_parts(struct text *out, const struct text *parts, size_t count);

#endif
