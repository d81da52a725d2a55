#include "os/program.h"

#include "os/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct argument_list {
    char **arguments; /* ends with NULL */
    int count;
    const char *pattern; /* that is being expanded */
    bool failed;
} argument_list;

static UINT console_code_page;
static void (*volatile clean_up_first)(void);

/* Adds the first `size` bytes of `start`, followed by `end`. */
static bool add_argument(argument_list *list, const char *start, size_t size, const char *end) {
    char **arguments = realloc(list->arguments, ((size_t)list->count + 2) * sizeof *arguments);
    char *text = arguments ? malloc(size + strlen(end) + 1) : NULL;
    list->arguments = arguments ? arguments : list->arguments;
    list->failed |= !text;
    if (text) {
        memcpy(text, start, size);
        memcpy(text + size, end, strlen(end) + 1);
        arguments[list->count++] = text;
        arguments[list->count] = NULL;
    }
    return text != NULL;
}

static bool add_match(void *context, const char *name) {
    argument_list *list = context;
    return *name == '.' || add_argument(list, list->pattern, horde_folder_size(list->pattern), name);
}

/* Windows' shells leave wildcards to the program. Only a name with an extension is taken for a pattern, since a bare *
 * means all clips. */
static void add_expanded(argument_list *list, const char *text) {
    const char *name = text + horde_folder_size(text);
    int before = list->count;
    if (*text != '-' && strpbrk(name, "*?") && strchr(name, '.')) {
        list->pattern = text;
        list->failed |= horde_visit_matches(text, add_match, list) == ENOMEM;
    }
    if (list->count == before) {
        add_argument(list, "", 0, text);
    }
}

/* The console outlives the program. */
static void restore_console(void) {
    SetConsoleOutputCP(console_code_page);
}

static BOOL WINAPI on_console_event(DWORD event) {
    (void)event;
    if (clean_up_first) {
        clean_up_first();
    }
    restore_console();
    return FALSE; /* the system then ends the program */
}

bool horde_start_program(int *argc, char ***argv) {
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(on_console_event, TRUE);

    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    argument_list list = {.failed = !wide};
    for (int i = 0; i < count && !list.failed; i++) {
        size_t room = 3 * wcslen(wide[i]) + 1;
        char *text = malloc(room);
        list.failed = !text || !horde_narrow(wide[i], text, room);
        if (!list.failed) {
            add_expanded(&list, text);
        }
        free(text);
    }
    LocalFree(wide);
    *argc = list.count;
    *argv = list.arguments;
    return !list.failed;
}

void horde_on_interrupt(void (*clean_up)(void)) {
    clean_up_first = clean_up;
}

bool horde_errors_go_to_terminal(void) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}
