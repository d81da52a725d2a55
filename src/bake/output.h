/* Checks an output path before the work begins; for the library and the program alike. */
#ifndef HORDE_BAKE_OUTPUT_H
#define HORDE_BAKE_OUTPUT_H

#include "os/files.h"

#include <horde/bake.h>

static inline horde_status horde_would_lose_input(const char *path, horde_error *error) {
    return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s: it is one of the inputs, and would be lost", path);
}

/* Finds what is sure to go wrong before the work is done: a missing folder, a read-only file, or one of the inputs. */
static inline horde_status horde_check_output(const char *path, horde_names inputs, horde_error *error) {
    if (!path || !*path) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the path to write to is missing");
    }
    horde_file_facts existing;
    int cause = horde_examine_file(path, &existing);
    if (cause) {
        cause = cause == ENOENT ? horde_check_creatable(path) : cause;
        return cause ? horde_cannot_write(path, cause, error) : HORDE_OK;
    }
    bool is_input = false;
    for (size_t i = 0; i < inputs.count; i++) {
        is_input |= horde_is_same_file(inputs.names[i], &existing);
    }
    if (is_input) {
        return horde_would_lose_input(path, error);
    }
    /* A rename would replace it all the same. Version control marks files so. */
    if (existing.kind == HORDE_KIND_FILE && existing.read_only) {
        return HORDE_FAIL(error, HORDE_ERROR_IO, "%s: cannot be written: it is read-only", path);
    }
    return existing.kind == HORDE_KIND_FOLDER ? horde_cannot_write(path, EISDIR, error) : HORDE_OK;
}

#endif
