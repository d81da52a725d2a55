#include "cli/spawn.h"

#include "os/windows/wide.h"
#include "support/check.h"

enum {
    LONGEST_LINE = 32767
};

/* Backslashes are doubled only before a quote. */
static char *append_quoted(char *end, const char *argument) {
    *end++ = '"';
    for (size_t backslashes = 0;; backslashes = *argument++ == '\\' ? backslashes + 1 : 0) {
        size_t escapes = *argument == '"' ? backslashes + 1 : *argument ? 0 : backslashes;
        end = (char *)memset(end, '\\', escapes) + escapes;
        if (!*argument) {
            break;
        }
        *end++ = *argument;
    }
    *end++ = '"';
    *end++ = ' ';
    return end;
}

static HANDLE create(const wchar_t *name) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(name, GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_ALWAYS, 0, NULL);
}

int spawn_and_wait(const char *program, const char *const *arguments) {
    static char line[LONGEST_LINE];
    static wchar_t wide_line[LONGEST_LINE];
    char *end = line;
    for (; *arguments; arguments++) {
        require(2 * strlen(*arguments) + 4 < (size_t)(line + sizeof line - end));
        end = append_quoted(end, *arguments);
    }
    *end = 0;
    require(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, line, -1, wide_line, LONGEST_LINE));
    horde_wide_path path;
    require(horde_widen_path(program, &path) == 0);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = create(L"stdout.txt"),
                          .hStdError = create(L"stderr.txt")};
    PROCESS_INFORMATION child;
    require(CreateProcessW(wcscat(path.text, L".exe"), wide_line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child));
    DWORD status = 0;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    HANDLE handles[] = {child.hProcess, child.hThread, start.hStdOutput, start.hStdError};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++) {
        CloseHandle(handles[i]);
    }
    return (int)status;
}
