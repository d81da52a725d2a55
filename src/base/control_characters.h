/* Characters that a terminal obeys, or that reorder the text around them. Names from files may hold them. */
#ifndef HORDE_BASE_CONTROL_CHARACTERS_H
#define HORDE_BASE_CONTROL_CHARACTERS_H

#include <stddef.h>
#include <stdint.h>

/* The size of the one that UTF-8 text starts with, or 0. The text must not be empty. */
static inline size_t horde_control_size(const char *text) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < ' ' || bytes[0] == 0x7F) {
        return 1;
    }
    if (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] <= 0x9F) {
        return 2;
    }
    if (bytes[0] != 0xE2 || (bytes[1] & 0xC0) != 0x80 || (bytes[2] & 0xC0) != 0x80) {
        return 0;
    }
    uint32_t code = 0x2000U | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
    return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ? 3 : 0;
}

#endif
