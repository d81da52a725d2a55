/* Opens a file to read by its UTF-8 path. It is all of the file system that the runtime uses. */
#ifndef HORDE_OS_OPEN_H
#define HORDE_OS_OPEN_H

#include "os/paths.h"

#include <stdio.h>

#ifdef _WIN32
#include "os/windows/wide.h"
#endif

/* Returns NULL with errno set on failure. */
static inline FILE *horde_open_to_read(const char *path) {
#ifdef _WIN32
    horde_wide_path wide;
    errno = horde_widen_path(path, &wide);
    return errno ? NULL : _wfopen(wide.text, L"rbN");
#else
    return fopen(path, "rb");
#endif
}

#endif
