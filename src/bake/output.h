/* Checks an output path before the work begins; for the library and the program alike. */
#ifndef HORDE_BAKE_OUTPUT_H
#define HORDE_BAKE_OUTPUT_H

#include "base/write_file.h"

#include <horde/bake.h>

static inline horde_status horde_would_lose_input(const char *path, horde_error *error) {
    return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "%s: it is one of the inputs, and would be lost", path);
}

/* Finds what is sure to go wrong before the work is done: a missing folder, a read-only file, or one of the inputs. */
static inline horde_status horde_check_output(const char *path, horde_names inputs, horde_error *error) {
    if (!path || !*path) {
        return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "the path to write to is missing");
    }
    struct stat existing;
    if (stat(path, &existing) != 0) {
        char buffer[PATH_MAX];
        bool possible = errno == ENOENT && access(horde_folder_of(path, buffer), W_OK) == 0;
        return possible ? HORDE_OK : horde_cannot_write(path, errno, error);
    }
    bool is_input = false;
    for (size_t i = 0; i < inputs.count; i++) {
        is_input |= horde_is_same_file(inputs.names[i], &existing);
    }
    if (is_input) {
        return horde_would_lose_input(path, error);
    }
    /* A rename would replace it all the same. Version control marks files so. */
    if (S_ISREG(existing.st_mode) && !(existing.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH))) {
        return HORDE_FAIL(error, HORDE_ERROR_IO, "%s: cannot be written: it is read-only", path);
    }
    return S_ISDIR(existing.st_mode) ? horde_cannot_write(path, EISDIR, error) : HORDE_OK;
}

#endif
