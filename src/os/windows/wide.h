/* Paths in UTF-16. The calls that take bytes would read them in the system's code page. */
#ifndef HORDE_OS_WINDOWS_WIDE_H
#define HORDE_OS_WINDOWS_WIDE_H

#include "os/paths.h"
#include "os/windows/api.h"

#include <wchar.h>

/* With this in front, an absolute path may be longer than 260 characters. */
#define HORDE_LONG_PATH L"\\\\?\\"
#define HORDE_LONG_SHARE_PATH L"\\\\?\\UNC\\"
#define HORDE_DEVICE_PATH L"\\\\.\\"

typedef struct horde_wide_path {
    wchar_t text[HORDE_PATH_SIZE + 8];
} horde_wide_path;

static inline bool horde_has_prefix(const wchar_t *path, const wchar_t *prefix) {
    return wcsncmp(path, prefix, wcslen(prefix)) == 0;
}

/* Gives the absolute path. Returns 0 or an errno. */
static inline int horde_widen_path(const char *path, horde_wide_path *wide) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, HORDE_PATH_SIZE)) {
        return GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    }
    wchar_t full[HORDE_PATH_SIZE];
    DWORD size = GetFullPathNameW(wide->text, HORDE_PATH_SIZE, full, NULL);
    if (size == 0 || size >= HORDE_PATH_SIZE) {
        return size ? ENAMETOOLONG : ENOENT;
    }
    if (horde_has_prefix(full, HORDE_LONG_PATH) || horde_has_prefix(full, HORDE_DEVICE_PATH)) {
        wcscpy(wide->text, full);
    } else if (horde_has_prefix(full, L"\\\\")) {
        wcscat(wcscpy(wide->text, HORDE_LONG_SHARE_PATH), full + 2);
    } else {
        wcscat(wcscpy(wide->text, HORDE_LONG_PATH), full);
    }
    return 0;
}

/* Returns false if it does not fit. */
static inline bool horde_narrow(const wchar_t *wide, char *text, size_t room) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)room, NULL, NULL) > 0;
}

/* Like horde_visit_folder, for the names that match a path whose last part has wildcards. */
int horde_visit_matches(const char *pattern, bool (*visit)(void *context, const char *name), void *context);

#endif
