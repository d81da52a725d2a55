/* Contents to the bytes of a .horde file. Needs libc alone. */
#ifndef HORDE_BAKE_SERIALIZE_H
#define HORDE_BAKE_SERIALIZE_H

#include "asset/format.h"

/* Writes the contents without checking them. `frames` must come from malloc: it is reallocated into the result,
 * since a copy would double a long bake's memory, and is NULL on success. The caller frees `*bytes`. */
horde_status horde_serialize(horde_contents *contents, void **bytes, size_t *size, horde_error *error);

#endif
