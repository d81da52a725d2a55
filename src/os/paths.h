/* How the system spells paths, and says why one failed. */
#ifndef HORDE_OS_PATHS_H
#define HORDE_OS_PATHS_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#ifdef _WIN32
#define HORDE_ON_WINDOWS true
#else
#define HORDE_ON_WINDOWS false
#endif

enum {
    HORDE_PATH_SIZE = 4096,                           /* with the terminator */
    HORDE_LONGEST_NAME = HORDE_ON_WINDOWS ? 765 : 255 /* in bytes; Windows allows 255 UTF-16 units */
};

static inline bool horde_is_separator(char character) {
    return character == '/' || (HORDE_ON_WINDOWS && character == '\\');
}

/* The size of the "C:" that the path starts with, or 0. */
static inline size_t horde_drive_size(const char *path) {
    return HORDE_ON_WINDOWS && (*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':' ? 2 : 0;
}

static inline bool horde_is_absolute(const char *path) {
    return horde_is_separator(*path) || horde_drive_size(path);
}

/* The size of all that comes before the file's name, with the separator. */
static inline size_t horde_folder_size(const char *path) {
    size_t size = strlen(path);
    while (size > horde_drive_size(path) && !horde_is_separator(path[size - 1])) {
        size--;
    }
    return size;
}

/* Like strerror, with plainer words for two causes that are common on Windows. */
static inline const char *horde_describe_cause(int cause) {
    return HORDE_ON_WINDOWS && cause == EBUSY    ? "another program has it open"
           : HORDE_ON_WINDOWS && cause == EILSEQ ? "the path is not UTF-8"
                                                 : strerror(cause);
}

#endif
