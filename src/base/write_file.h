/* Writes a file atomically: a failure or a kill leaves the old file whole. Needs POSIX, so the runtime never uses it.
 */
#ifndef HORDE_BASE_WRITE_FILE_H
#define HORDE_BASE_WRITE_FILE_H

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static inline horde_status horde_cannot_write(const char *path, int cause, horde_error *error) {
    return HORDE_FAIL(error, HORDE_ERROR_IO, "%s: cannot be written: %s", path, strerror(cause));
}

static inline const char *horde_folder_of(const char *path, char buffer[PATH_MAX]) {
    snprintf(buffer, PATH_MAX, "%s", path);
    return dirname(buffer);
}

static inline bool horde_is_same_file(const char *path, const struct stat *file) {
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* Writes the bytes and closes the file. Returns 0 or an errno. */
static inline int horde_fill_file(int file, const char *bytes, size_t size, bool sync) {
    int cause = 0;
    for (size_t done = 0; done < size && !cause;) {
        ssize_t written = write(file, bytes + done, size - done);
        done += written > 0 ? (size_t)written : 0;
        cause = written < 0 && errno != EINTR ? errno : 0;
    }
    if (!cause && sync && fsync(file) != 0 && errno != EINVAL) {
        cause = errno;
    }
    return close(file) != 0 && !cause ? errno : cause;
}

/* Locks the open file, and checks that `path` still names it. The system releases the lock of a killed process. */
static inline bool horde_claim_file(const char *path, int file, bool is_new) {
    struct stat own;
    bool locked = flock(file, LOCK_EX | LOCK_NB) == 0 || (is_new && errno != EWOULDBLOCK); /* or there are no locks */
    return locked && fstat(file, &own) == 0 && horde_is_same_file(path, &own);
}

/* Returns a new, locked file, or -1. Removes any that a killed process left behind, so that they do not pile up. */
static inline int horde_open_temporary(const char *folder, char *path, size_t room) {
    for (unsigned number = 0;; number++) {
        snprintf(path, room, "%s/.horde-%u.tmp", folder, number);
        int left = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (left >= 0) {
            if (horde_claim_file(path, left, false)) {
                unlink(path);
            }
            close(left);
        }
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 ? errno != EEXIST : horde_claim_file(path, file, true)) {
            return file;
        }
        if (file >= 0) {
            close(file);
        }
    }
}

/* Writes a temporary file and renames it to `path`. Returns 0 or an errno. */
static inline int horde_replace_file(const char *path, const struct stat *existing, const void *bytes, size_t size) {
    char buffer[PATH_MAX];
    char temporary[PATH_MAX + 64];
    int file = horde_open_temporary(horde_folder_of(path, buffer), temporary, sizeof temporary);
    if (file < 0) {
        return errno;
    }
    if (existing) {
        (void)fchmod(file, existing->st_mode & 0777); /* some file systems have no modes */
    }
    int copy = fcntl(file, F_DUPFD_CLOEXEC, 0); /* closing it reports late errors, while `file` keeps the lock */
    int cause = copy < 0 ? errno : horde_fill_file(copy, bytes, size, true);
    if (cause || rename(temporary, path) != 0) {
        cause = cause ? cause : errno;
        unlink(temporary);
    }
    close(file);
    return cause;
}

static inline horde_status horde_write_output(const char *path, const void *bytes, size_t size, horde_error *error) {
    struct stat existing;
    char target[PATH_MAX];
    int cause = 0;
    if (stat(path, &existing) != 0) {
        cause = horde_replace_file(path, NULL, bytes, size);
    } else if (S_ISREG(existing.st_mode)) {
        /* A symbolic link stays one. */
        cause = realpath(path, target) ? horde_replace_file(target, &existing, bytes, size) : errno;
    } else {
        /* A pipe or a device is written to, never replaced. */
        int file = open(path, O_WRONLY | O_CLOEXEC);
        cause = file < 0 ? errno : horde_fill_file(file, bytes, size, false);
    }
    return cause ? horde_cannot_write(path, cause, error) : HORDE_OK;
}

#endif
