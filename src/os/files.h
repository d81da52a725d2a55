/* The file system, for the baker and the programs. Paths are UTF-8. A function that returns an int gives 0, or an errno
 * for horde_describe_cause. */
#ifndef HORDE_OS_FILES_H
#define HORDE_OS_FILES_H

#include "base/error.h"
#include "os/paths.h"

#include <errno.h>

typedef enum horde_file_kind {
    HORDE_KIND_FILE,
    HORDE_KIND_FOLDER,
    HORDE_KIND_OTHER /* such as a pipe or a device */
} horde_file_kind;

typedef struct horde_file_facts {
    horde_file_kind kind;
    uint64_t device, inode; /* the same by whichever path the file is reached */
    uint64_t size;
    bool read_only; /* for everyone */
} horde_file_facts;

/* Follows links. */
int horde_examine_file(const char *path, horde_file_facts *facts);
int horde_examine_standard_output(horde_file_facts *facts);
/* False for a link to a folder. */
bool horde_is_real_folder(const char *path);
/* Gives the absolute path, with its links resolved and with forward slashes. */
int horde_resolve_path(const char *path, char resolved[HORDE_PATH_SIZE]);
/* Passes each name in the folder to `visit`, in byte order, until that returns false. "." and ".." may be among them.
 */
int horde_visit_folder(const char *path, bool (*visit)(void *context, const char *name), void *context);

/* Reads up to `*size` bytes of an ordinary file, and leaves there how many it got. */
int horde_read_start(const char *path, void *bytes, size_t *size);

/* Whether a file that does not exist could be made at `path`. */
int horde_check_creatable(const char *path);
/* Writes an ordinary file through to the disk. */
int horde_write_file(const char *path, const void *bytes, size_t size);
/* The same, atomically: a failure or a kill leaves the old file whole. A link stays one, and a pipe or a device is
 * written to. */
int horde_replace_file(const char *path, const void *bytes, size_t size);
int horde_make_folder(const char *path);
/* `path` ends in XXXXXX, which is replaced to make a new name. */
int horde_make_unique_folder(char *path);
/* Replaces any file at `to`. */
int horde_rename_file(const char *from, const char *to);
/* These two are safe in a signal handler. The folder must be empty. */
void horde_remove_file(const char *path);
void horde_remove_folder(const char *path);

/* A stream whose bytes end up in memory. */
typedef struct horde_memory_stream {
    FILE *file;  /* NULL if it could not be opened */
    char *bytes; /* once it is closed; the caller frees them, also after a failure */
    size_t size;
} horde_memory_stream;

/* `stream` must not move while it is open. Returns its `file`. */
FILE *horde_open_memory_stream(horde_memory_stream *stream);
/* Returns false if it was not opened, or lost some bytes. */
bool horde_close_memory_stream(horde_memory_stream *stream);

static inline bool horde_is_same_file(const char *path, const horde_file_facts *file) {
    horde_file_facts other;
    return path && horde_examine_file(path, &other) == 0 && other.device == file->device && other.inode == file->inode;
}

static inline horde_status horde_cannot_write(const char *path, int cause, horde_error *error) {
    return HORDE_FAIL(error, HORDE_ERROR_IO, "%s: cannot be written: %s", path, horde_describe_cause(cause));
}

static inline horde_status horde_write_output(const char *path, const void *bytes, size_t size, horde_error *error) {
    int cause = horde_replace_file(path, bytes, size);
    return cause ? horde_cannot_write(path, cause, error) : HORDE_OK;
}

#endif
