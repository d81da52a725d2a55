#include "os/files.h"

#include "os/windows/wide.h"

#include <io.h>
#include <stdlib.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

enum {
    LARGEST_TRANSFER = 1 << 24
};

static int last_cause(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    default:
        return EIO;
    }
}

static int open_wide(const horde_wide_path *path, DWORD access, DWORD creation, HANDLE *file) {
    DWORD folders_too = access ? 0 : FILE_FLAG_BACKUP_SEMANTICS;
    *file = CreateFileW(path->text, access, SHARE_ALL, NULL, creation, folders_too, NULL);
    return *file == INVALID_HANDLE_VALUE ? last_cause() : 0;
}

static int open_file(const char *path, DWORD access, DWORD creation, HANDLE *file) {
    horde_wide_path wide;
    int cause = horde_widen_path(path, &wide);
    return cause ? cause : open_wide(&wide, access, creation, file);
}

/* Such as NUL, or COM1 in any folder. Even opening one may have an effect. */
static bool is_device(const horde_wide_path *path) {
    return horde_has_prefix(path->text, HORDE_DEVICE_PATH) && !wcsstr(path->text, L":\\");
}

/* ---- Looking ---- */

static int examine(HANDLE file, horde_file_facts *facts) {
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        *facts = (horde_file_facts){.kind = HORDE_KIND_OTHER};
    } else if (GetFileInformationByHandle(file, &info)) {
        *facts = (horde_file_facts){
            .kind = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? HORDE_KIND_FOLDER : HORDE_KIND_FILE,
            .device = info.dwVolumeSerialNumber,
            .inode = (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow,
            .size = (uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow,
            .read_only = info.dwFileAttributes & FILE_ATTRIBUTE_READONLY,
        };
    } else {
        return last_cause();
    }
    return 0;
}

/* FNV-1a. */
static uint64_t hash_path(const wchar_t *path) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (; *path; path++) {
        hash = (hash ^ towlower(*path)) * UINT64_C(0x100000001B3);
    }
    return hash;
}

int horde_examine_file(const char *path, horde_file_facts *facts) {
    *facts = (horde_file_facts){.kind = HORDE_KIND_OTHER};
    horde_wide_path wide;
    HANDLE file;
    int cause = horde_widen_path(path, &wide);
    if (!cause && !is_device(&wide) && (cause = open_wide(&wide, 0, OPEN_EXISTING, &file)) == 0) {
        cause = examine(file, facts);
        CloseHandle(file);
    }
    if (!cause && facts->inode == 0) { /* some network drives do not number their files */
        facts->inode = hash_path(wide.text);
    }
    return cause;
}

int horde_examine_standard_output(horde_file_facts *facts) {
    return examine(GetStdHandle(STD_OUTPUT_HANDLE), facts);
}

bool horde_is_real_folder(const char *path) {
    horde_wide_path wide;
    DWORD attributes = horde_widen_path(path, &wide) ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(wide.text);
    return (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) == FILE_ATTRIBUTE_DIRECTORY;
}

int horde_resolve_path(const char *path, char resolved[HORDE_PATH_SIZE]) {
    horde_wide_path given, final;
    HANDLE file;
    int cause = horde_widen_path(path, &given);
    cause = cause ? cause : is_device(&given) ? ENOENT : open_wide(&given, 0, OPEN_EXISTING, &file);
    if (cause) {
        return cause;
    }
    DWORD size = GetFinalPathNameByHandleW(file, final.text, HORDE_PATH_SIZE, 0);
    CloseHandle(file);
    if (size >= HORDE_PATH_SIZE) {
        return ENAMETOOLONG;
    }
    wchar_t *start = size ? final.text : given.text; /* some RAM disks cannot answer */
    if (horde_has_prefix(start, HORDE_LONG_SHARE_PATH)) {
        start += wcslen(HORDE_LONG_SHARE_PATH) - 2;
        *start = L'\\';
    } else if (horde_has_prefix(start, HORDE_LONG_PATH)) {
        start += wcslen(HORDE_LONG_PATH);
    }
    for (wchar_t *at = start; (at = wcschr(at, L'\\')) != NULL;) {
        *at = L'/';
    }
    return horde_narrow(start, resolved, HORDE_PATH_SIZE) ? 0 : ENAMETOOLONG;
}

typedef struct name_list {
    char **names;
    size_t count, capacity;
} name_list;

static bool add_name(name_list *list, const wchar_t *wide) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        char **names = realloc(list->names, list->capacity * sizeof *names);
        if (!names) {
            return false;
        }
        list->names = names;
    }
    size_t room = 3 * wcslen(wide) + 1;
    char *name = malloc(room);
    list->names[list->count] = name;
    list->count += name != NULL;
    return name && horde_narrow(wide, name, room);
}

static int in_byte_order(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int horde_visit_matches(const char *pattern, bool (*visit)(void *context, const char *name), void *context) {
    horde_wide_path wide;
    int cause = horde_widen_path(pattern, &wide);
    WIN32_FIND_DATAW entry;
    HANDLE search = cause ? INVALID_HANDLE_VALUE : FindFirstFileW(wide.text, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return cause ? cause : last_cause();
    }
    name_list list = {0};
    do {
        cause = add_name(&list, entry.cFileName) ? 0 : ENOMEM;
    } while (!cause && FindNextFileW(search, &entry));
    FindClose(search);
    bool going = !cause;
    if (going) {
        qsort(list.names, list.count, sizeof *list.names, in_byte_order);
    }
    for (size_t i = 0; i < list.count; i++) {
        going = going && visit(context, list.names[i]);
        free(list.names[i]);
    }
    free(list.names);
    return cause;
}

int horde_visit_folder(const char *path, bool (*visit)(void *context, const char *name), void *context) {
    char pattern[HORDE_PATH_SIZE];
    size_t size = strlen(path);
    const char *separator = size && horde_is_separator(path[size - 1]) ? "" : "/";
    bool fits = snprintf(pattern, sizeof pattern, "%s%s*", path, separator) < HORDE_PATH_SIZE;
    return fits ? horde_visit_matches(pattern, visit, context) : ENAMETOOLONG;
}

/* ---- Reading and writing ---- */

static DWORD next_transfer(size_t left) {
    return left < LARGEST_TRANSFER ? (DWORD)left : LARGEST_TRANSFER;
}

int horde_read_start(const char *path, void *bytes, size_t *size) {
    HANDLE file;
    int cause = open_file(path, GENERIC_READ, OPEN_EXISTING, &file);
    size_t wanted = *size;
    *size = 0;
    if (cause) {
        return cause;
    }
    for (DWORD count = 1; *size < wanted && count && !cause; *size += count) {
        cause = ReadFile(file, (char *)bytes + *size, next_transfer(wanted - *size), &count, NULL) ? 0 : last_cause();
    }
    CloseHandle(file);
    return cause;
}

/* Only trying would tell whether the folder's permissions allow it. */
int horde_check_creatable(const char *path) {
    size_t size = horde_folder_size(path);
    if (strpbrk(path + size, "<>:\"|?*")) {
        return EINVAL;
    }
    char folder[HORDE_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s%s", (int)size, path, size ? "" : ".");
    horde_file_facts facts;
    int cause = horde_examine_file(folder, &facts);
    return cause || facts.kind == HORDE_KIND_FOLDER ? cause : ENOTDIR;
}

static int write_file(const char *path, DWORD creation, const char *bytes, size_t size) {
    HANDLE file;
    int cause = open_file(path, GENERIC_WRITE, creation, &file);
    if (cause) {
        return cause;
    }
    DWORD count = 0;
    for (size_t done = 0; done < size && !cause; done += count) {
        cause = WriteFile(file, bytes + done, next_transfer(size - done), &count, NULL) ? 0 : last_cause();
    }
    if (!cause && GetFileType(file) == FILE_TYPE_DISK && !FlushFileBuffers(file)) {
        cause = last_cause();
    }
    CloseHandle(file);
    return cause;
}

int horde_write_file(const char *path, const void *bytes, size_t size) {
    return write_file(path, CREATE_ALWAYS, bytes, size);
}

static int write_and_rename(const char *path, const void *bytes, size_t size) {
    char temporary[HORDE_PATH_SIZE + 64];
    int cause = EEXIST;
    for (DWORD number = GetCurrentThreadId(); cause == EEXIST; number++) {
        snprintf(temporary, sizeof temporary, "%.*s.horde-%lu.tmp", (int)horde_folder_size(path), path, number);
        cause = write_file(temporary, CREATE_NEW, bytes, size);
    }
    cause = cause ? cause : horde_rename_file(temporary, path);
    if (cause) {
        horde_remove_file(temporary);
    }
    return cause;
}

int horde_replace_file(const char *path, const void *bytes, size_t size) {
    horde_file_facts existing;
    if (horde_examine_file(path, &existing) != 0) {
        return write_and_rename(path, bytes, size);
    }
    if (existing.kind != HORDE_KIND_FILE) {
        return write_file(path, OPEN_EXISTING, bytes, size);
    }
    char target[HORDE_PATH_SIZE];
    int cause = horde_resolve_path(path, target);
    return cause ? cause : write_and_rename(target, bytes, size);
}

int horde_make_folder(const char *path) {
    horde_file_facts existing;
    if (horde_examine_file(path, &existing) == 0) { /* for the top of a drive, the system would say EACCES */
        return EEXIST;
    }
    horde_wide_path wide;
    int cause = horde_widen_path(path, &wide);
    return cause || CreateDirectoryW(wide.text, NULL) ? cause : last_cause();
}

int horde_make_unique_folder(char *path) {
    char *ending = path + strlen(path) - strlen("XXXXXX");
    int cause = EEXIST;
    for (DWORD number = GetCurrentThreadId(); cause == EEXIST; number++) {
        snprintf(ending, sizeof "XXXXXX", "%06lx", number & 0xFFFFFF);
        cause = horde_make_folder(path);
    }
    return cause;
}

int horde_rename_file(const char *from, const char *to) {
    horde_wide_path wide_from, wide_to;
    int cause = horde_widen_path(from, &wide_from);
    cause = cause ? cause : horde_widen_path(to, &wide_to);
    if (cause || MoveFileExW(wide_from.text, wide_to.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        return cause;
    }
    /* Replacing a file that is open elsewhere gives "access denied". Opening it tells the two apart. */
    cause = last_cause();
    if (cause != EACCES) {
        return cause;
    }
    HANDLE target;
    int opening = open_wide(&wide_to, DELETE, OPEN_EXISTING, &target);
    if (!opening) {
        CloseHandle(target);
    }
    return opening == EBUSY ? EBUSY : cause;
}

void horde_remove_file(const char *path) {
    horde_wide_path wide;
    if (horde_widen_path(path, &wide) == 0) {
        DeleteFileW(wide.text);
    }
}

void horde_remove_folder(const char *path) {
    horde_wide_path wide;
    if (horde_widen_path(path, &wide) == 0) {
        RemoveDirectoryW(wide.text);
    }
}

/* Windows has no open_memstream, but keeps a file that is marked temporary in memory while it can. */
FILE *horde_open_memory_stream(horde_memory_stream *stream) {
    *stream = (horde_memory_stream){0};
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"hrd", 0, path)) {
        stream->file = _wfopen(path, L"w+bTDN");
    }
    return stream->file;
}

bool horde_close_memory_stream(horde_memory_stream *stream) {
    if (!stream->file) {
        return false;
    }
    bool whole = fflush(stream->file) == 0 && !ferror(stream->file);
    stream->size = (size_t)_filelengthi64(_fileno(stream->file));
    stream->bytes = whole ? malloc(stream->size + 1) : NULL;
    rewind(stream->file);
    whole = stream->bytes && fread(stream->bytes, 1, stream->size, stream->file) == stream->size;
    fclose(stream->file);
    return whole;
}
