/* Percent escapes and data URIs. */
#ifndef HORDE_IMPORT_URI_H
#define HORDE_IMPORT_URI_H

#include "import/source.h"

/* Works in place, and returns the new size. */
size_t horde_decode_percents(char *text);

/* The bytes are in the source's scratch memory, followed by a zero byte. */
horde_status horde_load_data_uri(horde_source *source, const char *uri, horde_bytes *bytes);

#endif
