/* Letter case, of ASCII letters alone and in any locale. */
#ifndef HORDE_BASE_ASCII_H
#define HORDE_BASE_ASCII_H

#include <stdbool.h>
#include <stddef.h>

static inline char horde_lower_case(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* In any letter case. */
static inline bool horde_starts_with(const char *text, const char *prefix) {
    while (*prefix && horde_lower_case(*text) == horde_lower_case(*prefix)) {
        text++;
        prefix++;
    }
    return !*prefix;
}

/* Where `word` first occurs, in any letter case; or NULL. */
static inline const char *horde_find_word(const char *text, const char *word) {
    while (*text && !horde_starts_with(text, word)) {
        text++;
    }
    return *text ? text : NULL;
}

#endif
