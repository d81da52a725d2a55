#include "windows/stand_ins/posix.h"

#include "os/files.h"
#include "os/windows/wide.h"
#include "support/scratch.h"

static horde_wide_path widen(const char *path) {
    horde_wide_path wide;
    require(horde_widen_path(path, &wide) == 0);
    return wide;
}

FILE *posix_fopen(const char *path, const char *mode) {
    return _wfopen(widen(path).text, (wchar_t[]){(wchar_t)*mode, L'b', strchr(mode, '+') ? L'+' : 0, 0});
}

int posix_access(const char *path, int mode) {
    (void)mode;
    return GetFileAttributesW(widen(path).text) == INVALID_FILE_ATTRIBUTES ? -1 : 0;
}

int posix_chdir(const char *path) {
    return SetCurrentDirectoryW(widen(path).text + wcslen(HORDE_LONG_PATH)) ? 0 : -1;
}

int posix_mkdir(const char *path, int mode) {
    (void)mode;
    return CreateDirectoryW(widen(path).text, NULL) ? 0 : -1;
}

int posix_remove(const char *path) {
    horde_wide_path wide = widen(path);
    return DeleteFileW(wide.text) || RemoveDirectoryW(wide.text) ? 0 : -1;
}

char *mkdtemp(char *path) {
    char *ending = path + strlen(path) - strlen("XXXXXX");
    for (unsigned number = 0; number <= 0xFFF; number++) {
        snprintf(ending, sizeof "XXXXXX", "群%03x", number);
        if (mkdir(path, 0) == 0) {
            return path;
        }
    }
    return NULL;
}

typedef struct walk {
    const char *folder;
    posix_visitor *visit;
} walk;

static bool walk_into(void *context, const char *name) {
    const walk *self = context;
    char path[HORDE_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", self->folder, name);
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || nftw(path, self->visit, 0, 0) == 0;
}

int posix_nftw(const char *path, posix_visitor *visit, int descriptors, int flags) {
    (void)descriptors, (void)flags;
    if (horde_is_real_folder(path)) {
        horde_visit_folder(path, walk_into, &(walk){path, visit});
    }
    return visit(path, NULL, 0, NULL);
}

int symlink(const char *target, const char *path) {
    if (strncmp(target, "..", 2) == 0) {
        skip();
    }
    return CopyFileW(widen(target).text, widen(path).text, TRUE) ? 0 : -1;
}

int mkfifo(const char *path, int mode) {
    (void)path, (void)mode;
    skip();
    return -1;
}

double erand48(unsigned short state[3]) {
    uint64_t bits = 0;
    memcpy(&bits, state, 6);
    bits = (bits * UINT64_C(0x5DEECE66D) + 11) & UINT64_C(0xFFFFFFFFFFFF);
    memcpy(state, &bits, 6);
    return ldexp((double)bits, -48);
}

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size) {
    for (size_t at = 0; at + wanted_size <= size; at++) {
        if (memcmp((const char *)bytes + at, wanted, wanted_size) == 0) {
            return (char *)bytes + at;
        }
    }
    return NULL;
}

char *strndup(const char *text, size_t size) {
    char *copy = calloc(size + 1, 1);
    return copy ? strncpy(copy, text, size) : NULL;
}

char *strsep(char **text, const char *separators) {
    char *start = *text;
    *text = start ? strpbrk(start, separators) : NULL;
    if (*text) {
        *(*text)++ = 0;
    }
    return start;
}
