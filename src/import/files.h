/* All of the importer's file access. The bytes are in the source's scratch memory, followed by a zero byte. */
#ifndef HORDE_IMPORT_FILES_H
#define HORDE_IMPORT_FILES_H

#include "import/source.h"

/* Reads the file at source->path. */
horde_status horde_load_input(horde_source *source, horde_bytes *bytes);

/* Reads what a model refers to: a data URI, or an ordinary file, which must be under the model's folder unless
 * allow_outside_files is set. A texture that is not at its path is also looked for by its file name alone. */
horde_status horde_load_reference(horde_source *source, const char *uri, bool texture, horde_bytes *bytes);

/* The caller gives all files, and the disk is not read. */
bool horde_bakes_from_memory(const horde_bake_desc *desc);
/* For such a bake. The bytes are the caller's, and are good until the next call. */
bool horde_find_in_memory(const horde_bake_desc *desc, const char *path, horde_bake_file *file);

#endif
