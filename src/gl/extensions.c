/* GLSL wants #extension before any code, and a host's shading source comes after Horde's. So those lines are moved. */
#include "gl/renderer.h"

static void blank(char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        text[i] = text[i] == '\n' ? '\n' : ' ';
    }
}

static void blank_comments(char *text) {
    for (char *at = text; (at = strchr(at, '/')); at++) {
        if (at[1] == '/') {
            blank(at, strcspn(at, "\n"));
        } else if (at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            blank(at, close ? (size_t)(close + 2 - at) : strlen(at));
        }
    }
}

/* Includes the lines that a backslash joins to it, and the last newline. */
static size_t line_length(const char *line) {
    size_t length = 0;
    for (bool joined = false; line[length] && (line[length] != '\n' || joined); length++) {
        joined = line[length] == '\\' || (joined && line[length] == '\r');
    }
    return length + (line[length] != 0);
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

void horde_gl_hoist_extensions(char *top, char *undo, char *rest) {
    size_t top_end = 0, undo_end = 0, undo_length = 0;
    int depth = 0;
    bool wanted = false;
    blank_comments(top);
    for (size_t at = 0, length; top[at]; at += length) {
        length = line_length(&top[at]);
        const char *word = skip_spaces(&top[at]);
        word = *word == '#' ? skip_spaces(word + 1) : "";
        bool opens = starts_with(word, "if"), closes = starts_with(word, "endif");
        if (starts_with(word, "extension")) {
            wanted = true;
            for (size_t i = at; i < at + length; i++) {
                blank(&rest[i], top[i] != ' '); /* a comment stays, since it may go on past this line */
            }
        } else if (starts_with(word, "define ") || starts_with(word, "define\t")) {
            const char *name = skip_spaces(word + strlen("define"));
            undo_length += (size_t)snprintf(&undo[undo_length], length + 1, "#undef %.*s\n",
                                            (int)strcspn(name, " \t\r\n(\\"), name);
        } else if (!opens && !closes && !starts_with(word, "el") && !starts_with(word, "undef")) {
            blank(&top[at], length);
        }
        depth += opens - closes;
        if (wanted && depth == 0) {
            top_end = at + length;
            undo_end = undo_length;
            wanted = false;
        }
    }
    top[top_end] = undo[undo_end] = 0;
}
