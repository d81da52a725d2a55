#include "os/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= HORDE_PATH_SIZE, "realpath needs that much room");

static int cause_of(int result) {
    return result == 0 ? 0 : errno;
}

/* ---- Looking ---- */

static horde_file_facts facts_of(const struct stat *info) {
    return (horde_file_facts){
        .kind = S_ISREG(info->st_mode)   ? HORDE_KIND_FILE
                : S_ISDIR(info->st_mode) ? HORDE_KIND_FOLDER
                                         : HORDE_KIND_OTHER,
        .device = (uint64_t)info->st_dev,
        .inode = (uint64_t)info->st_ino,
        .size = (uint64_t)info->st_size,
        .read_only = !(info->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)),
    };
}

int horde_examine_file(const char *path, horde_file_facts *facts) {
    struct stat info = {0};
    int cause = cause_of(stat(path, &info));
    *facts = facts_of(&info);
    return cause;
}

static int examine_open_file(int file, horde_file_facts *facts) {
    struct stat info = {0};
    int cause = cause_of(fstat(file, &info));
    *facts = facts_of(&info);
    return cause;
}

int horde_examine_standard_output(horde_file_facts *facts) {
    return examine_open_file(STDOUT_FILENO, facts);
}

bool horde_is_real_folder(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

int horde_resolve_path(const char *path, char resolved[HORDE_PATH_SIZE]) {
    return realpath(path, resolved) ? 0 : errno;
}

static int in_byte_order(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

int horde_visit_folder(const char *path, bool (*visit)(void *context, const char *name), void *context) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, in_byte_order);
    if (count < 0) {
        return errno;
    }
    bool going = true;
    for (int i = 0; i < count; i++) {
        going = going && visit(context, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return 0;
}

/* ---- Reading and writing ---- */

int horde_read_start(const char *path, void *bytes, size_t *size) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    size_t wanted = *size;
    *size = 0;
    if (file < 0) {
        return errno;
    }
    int cause = 0;
    for (ssize_t count = 1; *size < wanted && count != 0 && !cause;) {
        count = read(file, (char *)bytes + *size, wanted - *size);
        *size += count > 0 ? (size_t)count : 0;
        cause = count < 0 && errno != EINTR ? errno : 0;
    }
    close(file);
    return cause;
}

static const char *folder_of(const char *path, char buffer[PATH_MAX]) {
    snprintf(buffer, PATH_MAX, "%s", path);
    return dirname(buffer);
}

int horde_check_creatable(const char *path) {
    char buffer[PATH_MAX];
    return cause_of(access(folder_of(path, buffer), W_OK));
}

/* Writes the bytes and closes the file. Returns 0 or an errno. */
static int fill_file(int file, const char *bytes, size_t size, bool sync) {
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

int horde_write_file(const char *path, const void *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return file < 0 ? errno : fill_file(file, bytes, size, true);
}

/* Locks the open file, and checks that `path` still names it. The system releases the lock of a killed process. */
static bool claim_file(const char *path, int file, bool is_new) {
    horde_file_facts own;
    bool locked = flock(file, LOCK_EX | LOCK_NB) == 0 || (is_new && errno != EWOULDBLOCK); /* or there are no locks */
    return locked && examine_open_file(file, &own) == 0 && horde_is_same_file(path, &own);
}

/* Returns a new, locked file, or -1. Removes any that a killed process left behind, so that they do not pile up. */
static int open_temporary(const char *folder, char *path, size_t room) {
    for (unsigned number = 0;; number++) {
        snprintf(path, room, "%s/.horde-%u.tmp", folder, number);
        int left = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (left >= 0) {
            if (claim_file(path, left, false)) {
                unlink(path);
            }
            close(left);
        }
        int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 ? errno != EEXIST : claim_file(path, file, true)) {
            return file;
        }
        if (file >= 0) {
            close(file);
        }
    }
}

static int write_and_rename(const char *path, const struct stat *existing, const void *bytes, size_t size) {
    char buffer[PATH_MAX];
    char temporary[PATH_MAX + 64];
    int file = open_temporary(folder_of(path, buffer), temporary, sizeof temporary);
    if (file < 0) {
        return errno;
    }
    if (existing) {
        (void)fchmod(file, existing->st_mode & 0777); /* some file systems have no modes */
    }
    int copy = fcntl(file, F_DUPFD_CLOEXEC, 0); /* closing it reports late errors, while `file` keeps the lock */
    int cause = copy < 0 ? errno : fill_file(copy, bytes, size, true);
    if (cause || rename(temporary, path) != 0) {
        cause = cause ? cause : errno;
        unlink(temporary);
    }
    close(file);
    return cause;
}

int horde_replace_file(const char *path, const void *bytes, size_t size) {
    struct stat existing;
    if (stat(path, &existing) != 0) {
        return write_and_rename(path, NULL, bytes, size);
    }
    if (S_ISREG(existing.st_mode)) {
        char target[PATH_MAX];
        return realpath(path, target) ? write_and_rename(target, &existing, bytes, size) : errno;
    }
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : fill_file(file, bytes, size, false);
}

int horde_make_folder(const char *path) {
    return cause_of(mkdir(path, 0777));
}

int horde_make_unique_folder(char *path) {
    return mkdtemp(path) ? 0 : errno;
}

int horde_rename_file(const char *from, const char *to) {
    return cause_of(rename(from, to));
}

void horde_remove_file(const char *path) {
    unlink(path);
}

void horde_remove_folder(const char *path) {
    rmdir(path);
}

FILE *horde_open_memory_stream(horde_memory_stream *stream) {
    *stream = (horde_memory_stream){0};
    stream->file = open_memstream(&stream->bytes, &stream->size);
    return stream->file;
}

bool horde_close_memory_stream(horde_memory_stream *stream) {
    bool whole = stream->file && !ferror(stream->file);
    return stream->file && fclose(stream->file) == 0 && whole;
}
